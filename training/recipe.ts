import { z } from 'zod';
import { validate } from '../cloud/validate.js';
import { channelsSchema, outputsSchema, taskSchema, tilingSchema, type Task } from '../model/metadata.js';

const share = z.number().min(0).max(1);

/** Everything that decides a training run, besides the data. */
export const recipeSchema = z.strictObject({
  /** For the reader. */
  about: z.string().optional(),
  architecture: z.enum(['scn-fast', 'scn', 'ascn', 'custom']),
  task: taskSchema,
  /** Changes to the architecture's preset. */
  network: z.record(z.string(), z.unknown()).optional(),
  tiling: tilingSchema.partial().optional(),
  channels: channelsSchema.optional(),
  /** Besides `probabilities`. */
  outputs: outputsSchema.optional(),
  alignHeading: z.boolean().optional(),
  points: z.int().min(32).optional(),
  /** Stages on fewer points, each `until` a share of the run: far cheaper for the paper's networks. */
  early: z.array(z.strictObject({ points: z.int().min(32), until: share })).optional(),
  epochs: z.int().positive(),
  batchSize: z.int().min(2),
  /** Threads that each take a batch of their own part of the data. A step follows the mean of their gradients. */
  replicas: z.int().min(1).max(256).optional(),
  optimizer: z.enum(['adamw', 'muon']),
  /** bfloat16 is twice as fast on a processor with AVX-512 BF16, and slower on one without. */
  wideProducts: z.enum(['float32', 'bfloat16']),
  learningRate: z.number().positive(),
  weightDecay: z.number().nonnegative(),
  labelSmoothing: share,
  /** A class's weight in the loss is its frequency to the power of minus this. */
  balance: share,
  /** `basic` turns, stretches and mirrors; `full` also thins, cuts, roughens and warps. */
  augment: z.enum(['none', 'basic', 'full']),
  /** For a classifier, with `full`: the share of its shapes that are shown as a simulated scan. */
  scanned: share.optional(),
  /** Held out of the training data, where the dataset has no validation split of its own. */
  validationShare: z.number().gt(0).max(0.5),
  /** How much of a dataset's own validation split is trained on instead. */
  trainedValidation: z.number().gt(0).max(0.95).optional(),
  seed: z.int().min(0).max(1e6),
});
export type Recipe = z.infer<typeof recipeSchema>;
export type WideProducts = Recipe['wideProducts'];
export const recipeChangesSchema = recipeSchema.partial();

/** `examples` is the size of the training set: a small one needs more passes, in smaller batches. */
export function completeRecipe(changes: Partial<Recipe>, task: Task, examples: number): Recipe {
  const architecture = changes.architecture ?? 'scn-fast';
  const small = examples < 1000;
  return validate(recipeSchema, 'The recipe', {
    architecture,
    task,
    epochs: task === 'scene' ? 20 : small ? 60 : 40,
    batchSize: task === 'scene' && architecture === 'scn-fast' ? 4 : small || architecture !== 'scn-fast' ? 16 : 48,
    optimizer: 'muon',
    wideProducts: 'float32',
    learningRate: 0.004,
    weightDecay: 0.05,
    labelSmoothing: { classify: 0.2, parts: 0, scene: 0.1 }[task],
    balance: 0.5,
    augment: 'full',
    ...(task === 'classify' && architecture === 'scn-fast' && { scanned: 0.2 }),
    validationShare: small ? 0.15 : 0.05,
    seed: 1,
    ...changes,
  });
}
