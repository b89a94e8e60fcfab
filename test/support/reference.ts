/** `Ops` for one cloud in plain float64 loops, from the formulas: what TensorFlow and ONNX Runtime are held to. */
import type { Checkpoint } from '../../model/checkpoint.js';
import { buildNetwork } from '../../model/networks/index.js';
import type { Ops } from '../../model/ops.js';
import { range, ReferenceGeometry, sum, type Matrix, type Points, type Selection } from './reference-geometry.js';

export function softmax(logits: number[]) {
  const top = Math.max(...logits);
  const powers = logits.map((logit) => Math.exp(logit - top));
  const total = sum(powers);
  return powers.map((power) => power / total);
}

export const sigmoid = (logit: number) => 1 / (1 + Math.exp(-logit));
const zip = (a: Matrix, b: Matrix, join: (x: number, y: number) => number) =>
  a.map((row, i) => row.map((value, j) => join(value, b[i][j])));
const byColumn = (rows: Matrix, fold: (values: number[]) => number) =>
  rows[0].map((_, j) => fold(rows.map((row) => row[j])));
const largest = (values: number[]) => values.reduce((a, b) => Math.max(a, b));

function binSums({ pairs, bins, scale }: Selection, featuresOf: (query: number, slot: number) => number[]): Matrix {
  return pairs.map((neighbours, query) => {
    const width = featuresOf(query, 0).length;
    const sums = new Array<number>(bins * width).fill(0);
    neighbours.forEach(({ bin }, slot) =>
      featuresOf(query, slot).forEach((value, j) => (sums[bin * width + j] += scale * value)),
    );
    return sums;
  });
}

export function runReference({ settings, weights }: Checkpoint, values: Float32Array, category = 0) {
  const geometry = new ReferenceGeometry();
  const selections: Selection[] = [];
  const attention: Matrix[] = [];
  const noted = (selection: Selection) => (selections.push(selection), selection);
  const ops: Ops<Matrix, Points, Selection> = {
    normalize: geometry.normalize,
    centres: geometry.centres,
    nearest: (...args) => noted(geometry.nearest(...args)),
    ball: (...args) => noted(geometry.ball(...args)),
    channels: ({ rows }, { from, to, scale, shift }) =>
      rows.map((row) => row.slice(from, to).map((value) => value * scale + shift)),
    offsets: ({ pairs }, { scale }) => pairs.flat().map(({ offset }) => [...offset.map((value) => value * scale), 1]),
    dense(name, inputs, width, { norm, relu } = {}) {
      const weight = (role: string) => weights.get(`${name}.${role}`)!.values;
      const kernels = inputs.map((_, i) => weight(`kernel${i}`));
      const [bias, mean, variance, scale] = ['bias', ...(norm ? ['mean', 'variance', 'scale'] : [])].map(weight);
      return range(largest(inputs.map(({ length }) => length))).map((row) =>
        range(width).map((j) => {
          let y = 0;
          inputs.forEach((x, i) =>
            (x[row] ?? x[0]).forEach((value, from) => (y += value * kernels[i][from * width + j])),
          );
          if (norm) y = ((y - mean[j]) / Math.sqrt(variance[j] + 1e-5)) * scale[j];
          return relu ? Math.max(0, y + bias[j]) : y + bias[j];
        }),
      );
    },
    add: (a, b) => zip(a, b, (x, y) => x + y),
    gate: (a, b) => zip(a, b, (x, logit) => x * sigmoid(logit)),
    concat: (inputs) => inputs[0].map((_, row) => inputs.flatMap((x) => x[row])),
    gather: (x, { pairs }) => pairs.flat().map(({ index }) => x[index]),
    reduce(x, selection, how) {
      const k = selection.pairs[0].length;
      if (how === 'bins') return binSums(selection, (query, slot) => x[query * k + slot]);
      return selection.pairs.map((neighbours, query) => {
        const shares = neighbours.map(({ offset }) => 1 / (Math.hypot(...offset) ** 2 + 1e-6));
        const blend = (column: number[]) => sum(column.map((value, i) => value * shares[i])) / sum(shares);
        return byColumn(x.slice(query * k, (query + 1) * k), how === 'max' ? largest : blend);
      });
    },
    aggregate: (x, selection) => binSums(selection, (query, slot) => x[selection.pairs[query][slot].index]),
    attend(Q, K, V, heads) {
      const results = range(heads).map((head) => {
        const [q, k, v] = [Q, K, V].map((x) =>
          x.map((row) => row.slice((head * row.length) / heads, ((head + 1) * row.length) / heads)),
        );
        const A = q.map((query) =>
          softmax(k.map((key) => sum(key.map((value, j) => value * query[j])) / Math.sqrt(key.length))),
        );
        attention.push(A);
        return A.map((shares) => v[0].map((_, j) => shares.reduce((total, share, i) => total + share * v[i][j], 0)));
      });
      return ops.concat(results);
    },
    pool: (x, how) => [byColumn(x, how === 'max' ? largest : (column) => sum(column) / column.length)],
    dropout: (x) => x,
  };

  const stride = settings.channels.length;
  const points = {
    rows: range(values.length / stride).map((i) => [...values.subarray(i * stride, (i + 1) * stride)]),
    dimensions: settings.channels.includes('z') ? 3 : 2,
  };
  const oneHot = settings.categories && [settings.categories.map((_, i) => +(i === category))];
  const { logits, upright } = buildNetwork(settings)(ops, points, oneHot);
  const allowed = settings.categories?.[category].parts;
  const probabilities = logits.flatMap((row) =>
    softmax(row.map((logit, i) => (allowed?.includes(i) === false ? -Infinity : logit / settings.temperature))),
  );
  return {
    logits: logits.flat(),
    probabilities,
    upright: upright && sigmoid(upright[0][0]),
    selections,
    attention,
    cellMargin: geometry.cellMargin,
  };
}
