import { z } from 'zod';
import { networkMetadataSchema } from './metadata.js';
import { migrated } from './migrate.js';

const size = z.int().min(1).max(4096);
const rate = z.number().min(0).max(0.9);
const binsShape = {
  radius: z.number().positive(),
  shells: z.int().min(1).max(8),
  azimuths: z.int().min(1).max(32),
  polars: z.int().min(1).max(8),
};

const scnSchema = z.strictObject({
  architecture: z.literal('scn'),
  ...binsShape,
  widths: z.array(size).min(1),
  /** How many blocks, from the first, select a context. The others see each point alone. */
  contextBlocks: z.int().nonnegative(),
});

const ascnSchema = z
  .strictObject({
    architecture: z.literal('ascn'),
    widths: z.array(size).min(1),
    keyWidths: z.array(size).min(1),
    /** Q = K */
    sharedKeys: z.boolean(),
    /** ReLU on Q, K and V. */
    relu: z.boolean(),
    /** Batch norm on Q and K; V always has it. */
    normKeys: z.boolean(),
    skip: z.boolean(),
    heads: z.int().min(1),
  })
  .refine(({ widths, keyWidths }) => widths.length === keyWidths.length, 'widths and keyWidths differ in length')
  .refine(
    ({ widths, keyWidths, heads }) => [...widths, ...keyWidths].every((width) => width % heads === 0),
    'heads must divide every width',
  );

const scnFastSchema = z.strictObject({
  architecture: z.literal('scn-fast'),
  /** The bins of the stem; the radius doubles with each level. */
  ...binsShape,
  stemNeighbours: z.int().min(1).max(32),
  neighbours: z.int().min(1).max(32),
  /** Gives the head a shape context of each point's own, from this many neighbours. */
  pointNeighbours: z.int().min(1).max(32).optional(),
  /** Gives a scene's decoder what that of parts always has: a block at each level, and a layer on each point's pairs. */
  fineDecoder: z.boolean().optional(),
  /** Neighbours pass on this many learned features, in place of all their channels. */
  neighbourFeatures: size.optional(),
  /** Each level has a quarter of the points of the one before. */
  levels: z.array(z.strictObject({ width: size.multipleOf(8), blocks: z.int().nonnegative() })).min(1),
  dropPath: rate,
});

/** A network that its author passes as a function. */
const customSchema = z.strictObject({ architecture: z.literal('custom') });

const networkSchema = z.discriminatedUnion('architecture', [scnSchema, ascnSchema, scnFastSchema, customSchema]);
export type NetworkSettings = z.infer<typeof networkSchema>;
export type Architecture = NetworkSettings['architecture'];
export type SettingsOf<A extends Architecture> = Extract<NetworkSettings, { architecture: A }>;

const ownSettingsSchema = networkMetadataSchema.omit({ architecture: true }).extend({
  network: networkSchema,
  /** Whether objects are turned to a standard heading first. */
  alignHeading: z.boolean(),
  /** Logits are divided by this, so that scores match how often they are right. */
  temperature: z.number().positive(),
});

/** A checkpoint's JSON: the metadata that its export will carry, and how to build its network and its judge. */
export const modelSettingsSchema = z.preprocess(
  migrated,
  ownSettingsSchema.extend({ judge: ownSettingsSchema.optional() }),
);
export type ModelSettings = z.infer<typeof modelSettingsSchema>;
