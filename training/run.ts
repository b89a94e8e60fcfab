import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Worker } from 'node:worker_threads';
import { InputError } from '../cloud/errors.js';
import { CHECKPOINT_FILES, ONNX_FILE, writeCheckpoint, type Checkpoint } from '../model/checkpoint.js';
import { buildNetwork } from '../model/networks/index.js';
import type { Dataset, Example } from './datasets/dataset.js';
import { TrainingLoop } from './loop.js';
import { HEADLINE } from './metrics.js';
import { writeCurves } from './reports.js';
import { readRunState, STATE_FILE, writeRunState, type EpochRecord, type RunState } from './run-state.js';
import { loadSplit } from './sources.js';
import { startRun, type StartOptions } from './start.js';
import { leadTeam, type Team } from './team.js';
import { trainingDevice } from './tensorflow/backend.js';
import { fitTemperature, validationScores, type ValidatedBatch } from './validation.js';

export interface TrainOptions extends StartOptions {
  /** The folder for the checkpoint, the curves and the state to resume from. */
  out: string;
  /** Goes on with the run in `out`, under its own recipe, where there is one. */
  resume?: boolean;
  /** For the model card. */
  command?: string;
  /** Starts a thread that calls `followRun`. */
  startReplica(state: RunState, rank: number): Worker;
  onStep?(progress: { step: number; steps: number; loss: number }): void;
  onEpoch?(record: EpochRecord, state: RunState): void;
}

/** The user types none of these names, so a new run replaces none of them. */
const RUN_FILES = [...CHECKPOINT_FILES, STATE_FILE, ONNX_FILE, 'curves.json', 'curves.svg'];

async function openRun(dataset: Dataset, examples: Example[], options: TrainOptions): Promise<RunState> {
  const { out, resume, recipe = {} } = options;
  if (resume && existsSync(join(out, STATE_FILE))) {
    const state = await readRunState(out);
    if (String(state.settings.labels) !== String(dataset.labels))
      throw new InputError(`The run in ${out} has other classes than this data`);
    for (const [key, value] of Object.entries(recipe)) {
      const earlier = JSON.stringify(Reflect.get(state.recipe, key));
      if (value !== undefined && JSON.stringify(value) !== earlier)
        throw new InputError(`The run in ${out} has ${key} ${earlier}, which cannot change`);
    }
    return state;
  }
  const taken = RUN_FILES.find((file) => existsSync(join(out, file)));
  if (taken)
    throw new InputError(
      `${out} already holds a model (${taken}): choose another folder, or go on with an unfinished run by --resume`,
    );
  const state = await startRun(dataset, examples, options);
  state.settings.card.command = options.command;
  return state;
}

async function trainEpochs(loop: TrainingLoop, state: RunState, options: TrainOptions): Promise<void> {
  const { recipe, settings, history } = state;
  while (history.length < recipe.epochs) {
    const record = await loop.runEpoch((step, loss) => {
      options.onStep?.({ step, steps: recipe.epochs * loop.stepsPerEpoch, loss });
      return setImmediate();
    });
    history.push(record);
    await writeRunState(options.out, state);
    await writeCheckpoint(options.out, state);
    await writeCurves(options.out, history, HEADLINE[settings.task]);
    options.onEpoch?.(record, state);
  }
}

/** Trains a model, saving it after each epoch, and calibrates it on the validation split. The test split is never read. */
export async function trainOn(
  dataset: Dataset,
  options: TrainOptions,
): Promise<{ checkpoint: Checkpoint; validated: ValidatedBatch[] }> {
  const examples = await dataset.split('train');
  if (examples.length === 0) throw new InputError('The data has nothing to train on');
  const state = await openRun(dataset, examples, options);
  const { recipe, settings, history } = state;
  const followers = (recipe.replicas ?? 1) - 1;
  if (followers > 0 && options.network) throw new InputError('A network of your own trains with one replica');
  const workers = Array.from({ length: followers }, (_, i) => options.startReplica(state, i + 1));
  let loop: TrainingLoop;
  try {
    const team = leadTeam(workers);
    const { digest, ...sources } = await loadSplit(dataset, examples, state, team, options.findFrame);
    if ((state.dataDigest ??= digest) !== digest)
      throw new InputError(`The run in ${options.out} was started on other data, or with other options for reading it`);
    loop = await TrainingLoop.open(state, buildNetwork(settings, options.network), sources, team);
    await trainEpochs(loop, state, options);
  } finally {
    await Promise.all(workers.map((worker) => worker.terminate()));
  }

  loop.settleStatistics();
  const batches = loop.validate();
  settings.temperature = fitTemperature(settings, batches);
  const headline = HEADLINE[settings.task];
  const minutes = Math.ceil(history.reduce((total, { cpuSeconds }) => total + cpuSeconds, 0) / 60);
  settings.card.training = `${recipe.epochs} epoch${recipe.epochs === 1 ? '' : 's'} on the ${trainingDevice.toUpperCase()}, ${minutes} core-minute${minutes === 1 ? '' : 's'}`;
  settings.card.scores = {
    [`validation ${headline}`]: Number(validationScores(settings, batches)[headline]?.toFixed(4)),
  };
  return { checkpoint: { settings, weights: state.weights }, validated: batches };
}

/** Takes the steps of a run beside its leader, on another part of the data. */
export async function followRun(
  dataset: Dataset,
  state: RunState,
  team: Team,
  findFrame?: StartOptions['findFrame'],
): Promise<void> {
  const sources = await loadSplit(dataset, await dataset.split('train'), state, team, findFrame);
  const loop = await TrainingLoop.open(state, buildNetwork(state.settings), sources, team);
  for (let epoch = state.history.length; epoch < state.recipe.epochs; epoch++) await loop.takeSteps(epoch);
}
