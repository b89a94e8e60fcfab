import { basename } from 'node:path';
import { z } from 'zod';
import { InputError } from '../cloud/errors.js';
import { Random } from '../cloud/random.js';
import { validate } from '../cloud/validate.js';
import { classify } from '../pipeline/classify.js';
import type { SegmentOptions } from '../pipeline/options.js';
import type { Predictor } from '../pipeline/predictor.js';
import { segment } from '../pipeline/segment.js';
import { conditionsSchema, type Conditions } from '../training/condition-options.js';
import { applyConditions } from '../training/conditions.js';
import type { Example, LabelledCloud, ReadingOptions, SplitName } from '../training/datasets/dataset.js';
import { chooseSplit, openDataset } from '../training/datasets/index.js';
import { datasetOptionsSchema } from '../training/datasets/options.js';
import type { ClassUse } from '../training/datasets/relabel.js';
import { withExample } from '../training/feed.js';
import { meaningsOf, truthFor } from '../training/label-sets.js';
import { Tally, type Scores } from '../training/metrics.js';
import { SCORES } from '../training/scores/index.js';
import { scoreOptionsSchema, type ScoreOptions } from '../training/scores/options.js';
import type { Answered, Figure } from '../training/scores/score.js';

export interface EvaluateOptions extends Conditions, ReadingOptions, ScoreOptions {
  data: string;
  /** By default the test split, else the validation split, else all of the data. */
  split?: SplitName;
  /** Scores only the examples whose names hold this text. */
  match?: string;
  /** Tells the model the up axis, which by default it must find, as it does when it is served. */
  stateUp?: boolean;
  onProgress?(done: number, total: number): void;
}

export interface Evaluation extends Scores {
  model: string;
  /** `all` for data that has no splits. */
  split: SplitName | 'all';
  /** Objects or scans. */
  examples: number;
  /** The fields that the classes of a user's scans were read from. */
  fields?: string[];
  /** What each of the data's classes was scored as. One that the model lacks is left out. */
  uses: ClassUse[];
  /** Further measures, where the model and the data allow them. */
  figures: Figure[];
}

/** Scores a model on labelled data through the serving pipeline: one pass, no voting. Needs no TensorFlow. */
export async function evaluate(model: Predictor, options: EvaluateOptions): Promise<Evaluation> {
  validate(
    datasetOptionsSchema.extend({ ...conditionsSchema.shape, ...scoreOptionsSchema.shape, data: z.string() }),
    'The options',
    options,
  );
  const { task, labels, categories } = model.metadata;
  const dataset = await openDataset(options.data, { ...options, task, model: model.metadata, scoring: true });
  if (dataset.task !== task) throw new InputError(`The model's task is "${task}", and the data's is "${dataset.task}"`);
  const { uses, found } = dataset;
  if (uses.every(({ usedAs }) => usedAs.length === 0)) {
    throw new InputError(
      `The data has only classes that the model lacks: ${uses.map(({ name }) => name).join(', ')}. Match them with --map to ${labels.join(', ')}`,
    );
  }
  const { split, examples: all } = await chooseSplit(dataset, options.split);
  const examples = all.filter(({ name }) => basename(name).includes(options.match ?? ''));
  if (examples.length === 0) throw new InputError(`No example's name holds "${options.match}"`);
  const scores = SCORES.flatMap((make) => make(model, dataset, options) ?? []);
  const asked: SegmentOptions = Object.assign({}, ...scores.map(({ segmentOptions }) => segmentOptions));

  const tally = new Tally(labels);
  const random = new Random(1);
  let refused = 0;
  // The dataset has turned the files by `up` already.
  const up = !options.stateUp && !options.up ? 'auto' : options.yUp ? 'y' : 'z';
  const meanings = meaningsOf(labels.length, dataset.labelSets);

  async function answer(example: Example, loaded: LabelledCloud): Promise<Answered> {
    if (task === 'classify') {
      const [classification] = (await classify(model, [loaded.cloud], { up, top: 1 })).results;
      const { label, score } = classification;
      const truth = [truthFor(meanings[example.label ?? -1] ?? [-1], labels.indexOf(label))];
      tally.add(truth, [labels.indexOf(label)], [score]);
      return { example, loaded, truth, classification };
    }
    const category = categories?.[example.category ?? 0];
    const segmentation = await segment(model, loaded.cloud, { ...asked, up, category: category?.name }).catch(
      (error) => {
        if (!(error instanceof InputError && error.status === 422)) throw error;
        // Only a model that answers nothing at all is stopped.
        if (++refused === examples.length) throw error;
        return undefined;
      },
    );
    const truth = (loaded.labels ?? new Int16Array()).map((label, row) =>
      label < 0 ? -1 : truthFor(meanings[label], segmentation?.labels[row] ?? -1),
    );
    if (segmentation) tally.add(truth, segmentation.labels, segmentation.confidence, category?.parts);
    else tally.miss(truth, category?.parts);
    return { example, loaded, truth, segmentation };
  }

  for (const [i, example] of examples.entries()) {
    await withExample(example, async (loaded) => {
      const answered = await answer(example, applyConditions(loaded, options, random));
      for (const score of scores) await score.add(answered);
    });
    options.onProgress?.(i + 1, examples.length);
  }
  const figures = (await Promise.all(scores.map((score) => score.figures()))).flat();
  if (refused > 0) figures.push({ name: 'refused, and counted as wrong', value: refused, unit: 'in all' });
  return {
    model: model.name,
    split,
    examples: examples.length,
    ...tally.scores(),
    fields: found?.fields,
    uses,
    figures,
  };
}
