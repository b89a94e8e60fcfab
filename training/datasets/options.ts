import { z } from 'zod';
import { UP_AXES } from '../../cloud/orientation.js';

import { readOptionsSchema } from '../../formats/read-options.js';

/** How labelled data is read, by `train` and `eval` alike. */
export const datasetOptionsSchema = z.object({
  labelField: z.string().optional().describe('the field of the scans that holds the class'),
  ignore: z
    .array(z.string().trim().min(1))
    .optional()
    .describe('classes to leave out, by name or code, such as 1,water'),
  map: z
    .array(
      z
        .string()
        .trim()
        .regex(/^[^=]+=[^=]+$/, 'Write each change as FROM=TO'),
    )
    .optional()
    .describe('classes to merge or rename, by name or code, such as 3=5,4=5'),
  ...readOptionsSchema.shape,
  up: z.enum(UP_AXES).optional().describe('the up axis of your own files (default: z)'),
  simulate: z.int().min(1).max(10_000).optional().describe("the built-in models' data, with this many simulated rooms"),
  testArea: z.int().min(1).optional().describe("S3DIS: the area to test on, in place of the folder's own lists"),
});
