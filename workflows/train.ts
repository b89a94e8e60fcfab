import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { z } from 'zod';
import { InputError } from '../cloud/errors.js';
import { validate } from '../cloud/validate.js';
import { exportOnnx } from '../export/index.js';
import { writeSafely } from '../formats/safe-write.js';
import { locateModel, PACKAGE_ROOT } from '../model/built-in.js';
import {
  judgeIn,
  ONNX_FILE,
  readCheckpoint,
  withJudge,
  writeCheckpoint,
  type Checkpoint,
} from '../model/checkpoint.js';
import { DEFAULT_MODELS } from '../runtime/catalog.js';
import type { ReadingOptions } from '../training/datasets/dataset.js';
import { datasetOptionsSchema } from '../training/datasets/options.js';
import type { RelabelledDataset } from '../training/datasets/relabel.js';
import { recipeChangesSchema } from '../training/recipe.js';
import { STATE_FILE, type RunState } from '../training/run-state.js';
import type { TrainOptions as RunOptions } from '../training/run.js';
import type { ReplicaTask } from './train-replica.js';
import { openTrainingData, withFramer } from './training-data.js';
import { safeUpMargin, survivesInt8 } from './validation-checks.js';

export interface TrainOptions extends Omit<RunOptions, 'from' | 'up' | 'findFrame' | 'startReplica'>, ReadingOptions {
  /** A folder in one of the known layouts, or one labelled scan. */
  data: string;
  /** A built-in model or a checkpoint folder to fine-tune. */
  from?: string;
  /** A model whose judge, or else which itself, is to tell this one how an input sits. */
  judge?: string;
  /** Is told the classes, before training starts. */
  onData?(dataset: RelabelledDataset): void;
}

const REPLICA = join(PACKAGE_ROOT, 'dist/workflows/train-replica.js');

async function readNamed(nameOrPath?: string): Promise<Checkpoint | undefined> {
  return nameOrPath === undefined ? undefined : readCheckpoint(await locateModel(nameOrPath));
}

/** The export is a run's last file. */
async function finishedRun(folder: string): Promise<Checkpoint | undefined> {
  if (![STATE_FILE, ONNX_FILE].every((file) => existsSync(join(folder, file)))) return undefined;
  return readCheckpoint(folder);
}

/** A fine-tuned model keeps its judge while it is for the same kind of input. Any other room model gets the default one's. */
async function inheritedJudge({ settings }: Checkpoint, from?: Checkpoint): Promise<Checkpoint | undefined> {
  const kept = from?.settings.kind === settings.kind ? judgeIn(from) : undefined;
  return (
    kept ?? (settings.kind === 'room' ? judgeIn((await readNamed(DEFAULT_MODELS.scene)) as Checkpoint) : undefined)
  );
}

/** From a folder of data to a checkpoint and its `model.onnx` in `out`. This alone loads TensorFlow. */
export async function train(options: TrainOptions): Promise<Checkpoint> {
  const { data, out, network } = options;
  validate(
    datasetOptionsSchema.extend({ data: z.string(), out: z.string(), recipe: recipeChangesSchema.optional() }),
    'The options',
    options,
  );
  const finished = options.resume ? await finishedRun(out) : undefined;
  if (finished) return finished;

  const [from, chosenJudge] = await Promise.all([options.from, options.judge].map(readNamed));
  const request = { ...datasetOptionsSchema.parse(options), data, recipe: options.recipe, from };
  const dataset = await openTrainingData(request);
  options.onData?.(dataset);
  if (dataset.labels.length < 2)
    throw new InputError(`${data} needs two classes or more to learn, and has ${dataset.labels.length}`);
  const { trainOn } = await import('../training/run.js');
  const startReplica = (state: RunState, rank: number): Worker =>
    new Worker(REPLICA, { workerData: { request, state, rank } satisfies ReplicaTask });
  const trained = await withFramer(dataset, { ...request, network }, (findFrame) =>
    trainOn(dataset, { ...options, from, findFrame, startReplica }),
  );

  const judge = chosenJudge ?? (await inheritedJudge(trained.checkpoint, from));
  const checkpoint = judge ? withJudge(trained.checkpoint, judge) : trained.checkpoint;
  const { settings } = checkpoint;
  if (await survivesInt8(checkpoint, trained.validated, network)) settings.precisions = ['int8'];
  if (settings.usualUp && settings.kind === 'object')
    settings.usualUp.margin = await safeUpMargin(checkpoint, trained.validated, network);
  await writeCheckpoint(out, checkpoint);
  await writeSafely(join(out, ONNX_FILE), exportOnnx(checkpoint, { network }));
  return checkpoint;
}
