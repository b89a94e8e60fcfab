import { InputError } from '../cloud/errors.js';
import type { Random } from '../cloud/random.js';
import type { DenseOptions } from './ops.js';

export const NORM_EPSILON = 1e-5;

export interface Weight {
  shape: number[];
  values: Float32Array;
}
export type Weights = Map<string, Weight>;

/** The weights of one `dense`. */
export interface DenseWeights {
  /** [input width, width] for each input. */
  kernels: Weight[];
  bias: Weight;
  norm?: { scale: Weight; mean: Weight; variance: Weight };
}

/** Looks up a layer's weights. With `random`, missing ones are made; without it they are an error. */
export function denseWeights(
  weights: Weights,
  layer: { name: string; inputWidths: number[]; width: number } & DenseOptions,
  random?: Random,
): DenseWeights {
  const { name, inputWidths, width, norm, gain = 1 } = layer;
  const get = (role: string, shape: number[], initial: (random: Random) => number): Weight => {
    const key = `${name}.${role}`;
    const found = weights.get(key);
    if (found && String(found.shape) === String(shape)) return found;
    if (found || !random) throw new InputError(`The weights do not fit the settings: ${key} should be [${shape}]`);
    const made = { shape, values: Float32Array.from({ length: shape.reduce((a, b) => a * b) }, () => initial(random)) };
    weights.set(key, made);
    return made;
  };
  const bound = (norm ? 1 : gain) * Math.sqrt(3 / inputWidths.reduce((a, b) => a + b));
  return {
    kernels: inputWidths.map((rows, i) => get(`kernel${i}`, [rows, width], (random) => random.uniform(-bound, bound))),
    bias: get('bias', [width], () => 0),
    norm: norm
      ? {
          scale: get('scale', [width], () => gain),
          mean: get('mean', [width], () => 0),
          variance: get('variance', [width], () => 1),
        }
      : undefined,
  };
}
