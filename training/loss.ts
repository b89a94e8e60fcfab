import { mapOutputs } from '../model/ops.js';
import type { ExtraOutput } from '../model/outputs.js';
import type { ModelSettings } from '../model/settings.js';
import { meaningsOf, type LabelSets } from './label-sets.js';
import { outputSlope, SLOPES } from './output-loss.js';
import type { HostOutputs } from './tensorflow/learner.js';

/** One cloud as the network takes it, with the right answers. */
export interface TrainingSample {
  points: Float32Array;
  category?: number;
  /** One for the cloud or one for each point; -1 does not count. */
  labels: ArrayLike<number>;
  /** The dataset's, for labels past the last class. */
  labelSets?: LabelSets;
  /** The right values of the other outputs, as [width] or [points, width]. One that is missing or NaN does not count. */
  targets?: Partial<Record<ExtraOutput, ArrayLike<number>>>;
}

export interface LossOptions {
  labelSmoothing: number;
  /** [classes] */
  classWeights?: number[];
  temperature?: number;
}

/** Fills in the `probabilities` of the given classes, from the logits that start at `first`. */
function softmaxOver(
  classes: number[],
  logits: Float32Array,
  first: number,
  temperature: number,
  probabilities: Float64Array,
): void {
  let top = -Infinity;
  for (let i = 0; i < classes.length; i++) if (logits[first + classes[i]] > top) top = logits[first + classes[i]];
  let total = 0;
  for (let i = 0; i < classes.length; i++)
    total += probabilities[classes[i]] = Math.exp((logits[first + classes[i]] - top) / temperature);
  for (let i = 0; i < classes.length; i++) probabilities[classes[i]] /= total;
}

/** Calls `visit` for each labelled row, with its right classes and the softmax over those that its cloud can have. */
export function eachPrediction(
  settings: ModelSettings,
  samples: TrainingSample[],
  logits: Float32Array,
  temperature: number,
  visit: (row: number, right: number[], classes: number[], probabilities: Float64Array) => void,
): void {
  const all = settings.labels.map((_, i) => i);
  const probabilities = new Float64Array(all.length);
  let row = 0;
  for (const { labels, category, labelSets } of samples) {
    const meanings = meaningsOf(all.length, labelSets);
    const classes = settings.categories?.[category ?? 0].parts ?? all;
    for (let i = 0; i < labels.length; i++, row++) {
      if (labels[i] < 0) continue;
      softmaxOver(classes, logits, row * all.length, temperature, probabilities);
      visit(row, meanings[labels[i]], classes, probabilities);
    }
  }
}

/** How much an outlier's loss counts beside an object's. */
const OUTLIER_WEIGHT = 0.5;

/** Draws the classes of each outlier towards equal probabilities (outlier exposure: Hendrycks et al., 2019). */
function addOutlierSlope(samples: TrainingSample[], logits: Float32Array, slope: Float32Array): void {
  const width = logits.length / samples.length;
  samples.forEach(({ targets }, cloud) => {
    if (targets?.known?.[0] !== 0) return;
    const row = logits.slice(cloud * width, (cloud + 1) * width);
    SLOPES.softmax(row, new Float32Array(width).fill(1 / width));
    slope.set(
      row.map((value) => (value * OUTLIER_WEIGHT) / samples.length),
      cloud * width,
    );
  });
}

/**
 * The mean cross-entropy of the true labels, and the gradient of the full loss: the smoothed, weighted cross-entropy
 * plus the losses of the other outputs. Where several classes are right, their probabilities add up.
 */
export function crossEntropy(
  settings: ModelSettings,
  samples: TrainingSample[],
  outputs: HostOutputs,
  { labelSmoothing, classWeights, temperature = 1 }: LossOptions,
): { loss: number; slope: HostOutputs } {
  const { logits } = outputs;
  const width = settings.labels.length;
  const slope = new Float32Array(logits.length);
  let loss = 0;
  let totalWeight = 1e-12;
  eachPrediction(settings, samples, logits, temperature, (row, right, classes, probabilities) => {
    let weight = Infinity;
    let chance = 1e-30;
    for (const c of right) {
      weight = Math.min(weight, classWeights?.[c] ?? 1);
      chance += probabilities[c];
    }
    const spread = labelSmoothing / classes.length;
    for (let i = 0; i < classes.length; i++)
      slope[row * width + classes[i]] = weight * (probabilities[classes[i]] - spread);
    for (const c of right)
      slope[row * width + c] -= weight * (1 - labelSmoothing) * (right.length > 1 ? probabilities[c] / chance : 1);
    loss -= weight * Math.log(chance);
    totalWeight += weight;
  });
  for (let i = 0; i < slope.length; i++) slope[i] /= totalWeight;
  if (settings.task === 'classify') addOutlierSlope(samples, logits, slope);
  const slopes = mapOutputs(outputs, (raw, name) =>
    name === 'logits'
      ? slope
      : outputSlope(
          name,
          raw,
          samples.map(({ targets }) => targets?.[name]),
        ),
  );
  return { loss: loss / totalWeight, slope: slopes };
}
