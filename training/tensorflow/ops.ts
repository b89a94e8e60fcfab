import type { Random } from '../../cloud/random.js';
import { joinArrays } from '../../model/geometry/batch.js';
import { hostGeometry, type HostPoints } from '../../model/geometry/host.js';
import type { Ops } from '../../model/ops.js';
import { denseWeights, NORM_EPSILON, type DenseWeights, type Weight, type Weights } from '../../model/weights.js';
import type { WideProducts } from '../recipe.js';
import { tf, type SparseMatrix, type Tensor } from './backend.js';
import * as fast from './gradients.js';
import { runOfRows, sparseMatrix, TensorSelection } from './selection.js';
import type { Differentiable, Tape } from './tape.js';

export interface Pass {
  clouds: number;
  weights: Weights;
  tape: Tape;
  wideProducts: WideProducts;
  tensorOf(weight: Weight): Tensor;
  /** Is given each batch norm's running mean and variance, with the batch's own. */
  observe(running: Weight, observed: Tensor): void;
  /** Given in training alone: it draws dropout's masks, and batch norm then uses and tracks the batch's statistics. */
  random?: Random;
}

export type TensorOps = Ops<Tensor, HostPoints[], TensorSelection>;

/** `Ops` on TensorFlow, for one pass over one batch. */
export function tensorOps({ clouds, weights, tape, wideProducts, tensorOf, observe, random }: Pass): TensorOps {
  const constant = (parts: Float32Array[], width: number): Tensor => {
    const values = joinArrays(parts);
    return tf.tensor2d(values, [values.length / width, width]);
  };

  /** What each result of `gather` stands for. Most go straight to `reduce`, which has no need of the pairs themselves. */
  const gathers = new Map<Tensor, { x: Tensor; selection: TensorSelection; pairs?: Tensor }>();
  function real(features: Tensor): Tensor {
    const gather = gathers.get(features);
    if (!gather) return features;
    const { x, selection } = gather;
    const { rows } = selection;
    return (gather.pairs ??= tape.run([x], () => fast.gatherRows(x, rows)));
  }
  function run(features: Tensor[], operation: (...inputs: Tensor[]) => Differentiable): Tensor {
    const inputs = features.map(real);
    return tape.run(inputs, () => operation(...inputs));
  }

  const add = (a: Tensor, b: Tensor): Tensor => run([a, b], fast.add);
  const sum = (features: Tensor, matrix: SparseMatrix, rows: number): Tensor =>
    run([features], (x) => fast.sparseProduct(x, matrix, rows));
  function max(features: Tensor, groups: number, rows?: Tensor): Tensor {
    if (!random) return tf.tidy(() => fast.exactMax(features, groups, rows));
    return run([features], (x) => (rows ? fast.gatherMax(x, groups, rows, clouds) : fast.groupMax(x, groups)));
  }

  function shift(x: Tensor, { norm, ...layer }: DenseWeights): Tensor {
    const bias = tensorOf(layer.bias);
    if (!norm) return run([x, bias], fast.addBias);
    const scale = tensorOf(norm.scale);
    if (random) {
      const track = (mean: Tensor, variance: Tensor): void => {
        observe(norm.mean, mean);
        observe(norm.variance, variance);
      };
      return tape.run([x, scale, bias], () => fast.batchNorm(x, scale, bias, track));
    }
    const factor = scale.mul(tensorOf(norm.variance).add(NORM_EPSILON).rsqrt());
    return x.mul(factor).add(bias.sub(tensorOf(norm.mean).mul(factor)));
  }

  return {
    normalize: (batch, options) => batch.map((points) => hostGeometry.normalize(points, options)),
    centres: (batch, count) => batch.map((points) => hostGeometry.centres(points, count)),
    nearest: (batch, support, options) =>
      new TensorSelection(batch.map((queries, i) => hostGeometry.nearest(queries, support[i], options))),
    ball: (batch, options) => new TensorSelection(batch.map((points) => hostGeometry.ball(points, options))),
    channels: (batch, range) =>
      constant(
        batch.map((points) => hostGeometry.channels(points, range)),
        range.to - range.from,
      ),
    offsets: ({ clouds }, options) =>
      constant(
        clouds.map((selection) => hostGeometry.offsets(selection, options)),
        clouds[0].queries.dimensions + 1,
      ),

    dense(name, inputs, width, options = {}) {
      const layer = denseWeights(weights, {
        name,
        inputWidths: inputs.map((x) => x.shape[1] as number),
        width,
        ...options,
      });
      const terms = inputs.map((features, i) =>
        run([features, tensorOf(layer.kernels[i])], (x, kernel) => fast.matMul(x, kernel, wideProducts)),
      );
      const y = shift(terms.sort((a, b) => b.shape[0] - a.shape[0]).reduce(add), layer);
      return options.relu ? run([y], fast.relu) : y;
    },
    add,
    gate: (x, logits) => run([x, logits], fast.gate),
    concat: (inputs) => (inputs.length === 1 ? inputs[0] : run(inputs, fast.concat)),

    gather(x, selection) {
      const standIn = tf.zeros([0, x.shape[1] as number]);
      gathers.set(standIn, { x, selection });
      return standIn;
    },

    reduce(pairs, selection, how) {
      const gather = gathers.get(pairs);
      const source = gather?.selection === selection ? gather.x : undefined;
      const x = source ?? real(pairs);
      if (how === 'max') return max(x, selection.queryRows, source && selection.rows);
      return sum(x, selection.matrix(how, source ? 'support' : 'pairs'), selection.queryRows);
    },

    aggregate: (x, selection) => sum(x, selection.matrix('bins', 'support'), selection.queryRows),

    attend: (Q, K, V, heads) => tape.run([Q, K, V], () => fast.attention(Q, K, V, clouds, heads)),

    pool(features, how) {
      const x = real(features);
      if (how === 'max') return max(x, clouds);
      const [rows] = x.shape;
      const shares = new Float32Array(rows).fill(clouds / rows);
      return sum(x, sparseMatrix([clouds, rows], shares, runOfRows(rows, clouds)), clouds);
    },

    dropout(features, rate, whole) {
      if (!random || rate === 0) return features;
      const x = real(features);
      const mask = new Float32Array(whole ? clouds : x.size).map(() => (random.chance(rate) ? 0 : 1 / (1 - rate)));
      const factors = tf.tensor2d(mask, [mask.length, 1]);
      return tape.run([x], () => fast.scaleBy(x, factors));
    },
  };
}
