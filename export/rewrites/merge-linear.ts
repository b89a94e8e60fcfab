import { layerOf, stepOf } from '../program.js';
import { affineStep, type Rule } from './rewrite.js';

/** [rows, inner] times [inner, columns], added up in doubles. Four rows at once, since start-up waits for this. */
function product(a: Float32Array, b: Float32Array, inner: number): Float32Array {
  const columns = b.length / inner;
  const padded = new Float32Array(Math.ceil(a.length / inner / 4) * 4 * inner);
  padded.set(a);
  const sums = new Float64Array((padded.length / inner) * columns);
  for (let row = 0, out = 0; row < padded.length; row += 4 * inner, out += 4 * columns) {
    for (let k = 0; k < inner; k++) {
      const [a0, a1, a2, a3] = [
        padded[row + k],
        padded[row + inner + k],
        padded[row + 2 * inner + k],
        padded[row + 3 * inner + k],
      ];
      for (let column = 0; column < columns; column++) {
        const value = b[k * columns + column];
        sums[out + column] += a0 * value;
        sums[out + columns + column] += a1 * value;
        sums[out + 2 * columns + column] += a2 * value;
        sums[out + 3 * columns + column] += a3 * value;
      }
    }
  }
  return new Float32Array(sums.subarray(0, (a.length / inner) * columns));
}

/** `(X A + a) B + b = X (A B) + (a B + b)`, wherever that takes fewer multiplications. */
export const mergeLinear: Rule = (step, { program, readers }) => {
  if (step.op !== 'dense' || step.inputs.length !== 1) return undefined;
  const first = affineStep(program, step.inputs[0]);
  if (!first) return undefined;
  const { width } = stepOf(program, first.inputs[0]);
  const saved = first.width * (step.width + (readers(first.id) === 1 ? width : 0));
  if (width * step.width >= saved) return undefined;
  const [A, B] = [layerOf(program, first), layerOf(program, step)];
  const kernel = product(A.kernels[0].values, B.kernels[0].values, first.width);
  const bias = product(A.bias.values, B.kernels[0].values, first.width).map((value, i) => value + B.bias.values[i]);
  const name = `${step.name}.merged`;
  program.layers.set(name, {
    kernels: [{ shape: [width, step.width], values: kernel }],
    bias: { ...B.bias, values: bias },
  });
  return [{ ...step, name, inputs: first.inputs }];
};
