import { z } from 'zod';

export const METADATA_KEY = 'shapecontext';
export const FORMAT_VERSION = 1;

export const taskSchema = z.enum(['classify', 'parts', 'scene']);
export type Task = z.infer<typeof taskSchema>;

/** Colours run from 0 to 255; `roomX` to `roomZ` are the position divided by the size of the scene. */
export const channelSchema = z.enum(['x', 'y', 'z', 'red', 'green', 'blue', 'roomX', 'roomY', 'roomZ']);
export type Channel = z.infer<typeof channelSchema>;

/** How a scene is cut up for the network, in metres. */
export const tilingSchema = z.strictObject({
  /** The points in each cube of this size are averaged into one. */
  voxel: z.number().positive(),
  /** The widest tile, without its margins. */
  size: z.number().positive(),
  /** Neighbouring tiles overlap by twice this, and their answers are blended there. */
  margin: z.number().nonnegative(),
  /** Whether the model knows only rooms, so that it can infer units and must refuse aerial scans. */
  indoor: z.boolean(),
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

/** All that a pipeline needs to know of a model. An exported file carries it as JSON under `METADATA_KEY`. */
export const metadataSchema = z.object({
  formatVersion: z.literal(FORMAT_VERSION),
  architecture: z.string(),
  task: taskSchema,
  labels: z.array(z.string()).min(2),
  /** For parts: the `category` input indexes this list, and `parts` indexes `labels`. */
  categories: z.array(z.object({ name: z.string(), parts: z.array(z.int().nonnegative()) })).optional(),
  channels: z.array(channelSchema).min(2),
  minPoints: z.int().positive(),
  trainedPoints: z.int().positive(),
  maxPoints: z.int().positive(),
  /** Whether the graph has the second output `upright`: the probability that its input stands the right way up. */
  upright: z.boolean(),
  /** Whether the default model of its task settles `up=auto` for it. Object models must share its classes. */
  borrowsUp: z.boolean().optional(),
  tiling: tilingSchema.optional(),
  /** The lower precisions that cost at most 0.3 points on validation data, which the server may therefore use. */
  precisions: z.array(z.enum(['int8', 'fp16'])).optional(),
  card: cardSchema,
});
export type ModelMetadata = z.infer<typeof metadataSchema>;

export function dimensionsOf({ channels }: Pick<ModelMetadata, 'channels'>): 2 | 3 {
  return channels.includes('z') ? 3 : 2;
}
