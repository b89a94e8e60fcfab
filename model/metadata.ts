import { z } from 'zod';
import { KINDS } from '../cloud/frame.js';
import { UP_AXES } from '../cloud/orientation.js';
import { areWholeGroups, CHANNELS } from './channels.js';
import { OUTPUT_NAMES } from './outputs.js';

export const METADATA_KEY = 'shapecontext';
export const FORMAT_VERSION = 2;

export const taskSchema = z.enum(['classify', 'parts', 'scene']);
export type Task = z.infer<typeof taskSchema>;

export const channelsSchema = z
  .array(z.enum(CHANNELS))
  .refine(areWholeGroups, 'must be the coordinates, and then whole groups of channels');
export const outputsSchema = z.array(z.enum(OUTPUT_NAMES));

/** How a scene is cut up for the network, in metres. */
export const tilingSchema = z.strictObject({
  /** The points in each cube of this size are averaged into one. */
  voxel: z.number().positive(),
  /** The widest tile, without its margins. */
  size: z.number().positive(),
  /** Neighbouring tiles overlap by twice this, and their answers are blended there. */
  margin: z.number().nonnegative(),
  /** `tiles` keep every voxel. `columns` are the paper's: each is thinned or repeated to the trained number of points. */
  cut: z.enum(['tiles', 'columns']),
  /** Whether heights count from the floor of each storey, or from the lowest points of each tile. */
  floor: z.enum(['storey', 'tile']),
  /** Each tile is shown at this many headings, and the answers are averaged. One by default. */
  headings: z.int().min(1).max(16).optional(),
});
export type Tiling = z.infer<typeof tilingSchema>;

const cardSchema = z.object({
  data: z.string().optional(),
  credit: z.string().optional(),
  terms: z.string().optional(),
  command: z.string().optional(),
  training: z.string().optional(),
  /** The data and the training of the model that this one was fine-tuned from. */
  startedFrom: z.string().optional(),
  scores: z.record(z.string(), z.number()).optional(),
});
export type ModelCard = z.infer<typeof cardSchema>;

/** What is said of one network, be it a model's own or its judge. */
export const networkMetadataSchema = z.object({
  formatVersion: z.literal(FORMAT_VERSION),
  architecture: z.string(),
  task: taskSchema,
  /** The kind of input that it knows. */
  kind: z.enum(KINDS),
  labels: z.array(z.string()).min(2),
  /** The ASPRS code of each label, where they have codes: LAS output gets them as its Classification. */
  codes: z.array(z.int().min(0).max(255)).optional(),
  /** For parts: the `category` input indexes this list, and `parts` indexes `labels`. */
  categories: z.array(z.object({ name: z.string(), parts: z.array(z.int().nonnegative()) })).optional(),
  channels: channelsSchema,
  outputs: outputsSchema,
  minPoints: z.int().positive(),
  trainedPoints: z.int().positive(),
  maxPoints: z.int().positive(),
  /**
   * For a model of a user's own files: the axis that was up in them. `up=auto` keeps to it, unless another is more plausible
   * by `margin`, which validation data sets. Without a margin it always does.
   */
  usualUp: z.object({ axis: z.enum(UP_AXES), margin: z.number().optional() }).optional(),
  tiling: tilingSchema.optional(),
  /** The lower precisions that cost at most 0.3 points on validation data, which the server may therefore use. */
  precisions: z.array(z.enum(['int8', 'fp16'])).optional(),
  card: cardSchema,
});

/** All that a pipeline needs to know of a model. An exported file carries it as JSON under `METADATA_KEY`. */
export const metadataSchema = networkMetadataSchema.extend({
  /** A second, small network in the same file, which tells how an input sits. Its channels are the model's first. */
  judge: networkMetadataSchema.optional(),
});
export type ModelMetadata = z.infer<typeof metadataSchema>;

export function dimensionsOf({ channels }: Pick<ModelMetadata, 'channels'>): 2 | 3 {
  return channels.includes('z') ? 3 : 2;
}
