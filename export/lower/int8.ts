import type { Weight } from '../../model/weights.js';
import type { Graph, Value } from '../graph.js';

/** Without VNNI a processor adds two uint8 × int8 products in 16 bits: 2 · 255 · 63 is the most that cannot saturate. */
const TOP_WEIGHT = 63;

/** Below this, quantizing the input and scaling the output cost more than the faster product saves. */
export function isWide({ shape: [rows, columns] }: Weight): boolean {
  return (rows * columns) / (rows + 2 * columns) >= 110;
}

/**
 * `x · kernel` in 8 bits. Each column of the kernel has its own scale, and so has each row of `x`: an answer cannot
 * depend on the rest of its batch. An input that is never negative gets all 8 bits.
 */
export function int8Product(g: Graph, name: string, x: Value, { shape, values }: Weight, signed: boolean): Value {
  const columns = shape[1];
  const steps = new Float32Array(columns).fill(1e-30);
  for (let i = 0; i < values.length; i++)
    steps[i % columns] = Math.max(steps[i % columns], Math.abs(values[i]) / TOP_WEIGHT);
  const whole = new Int8Array(values.length);
  for (let i = 0; i < values.length; i++) whole[i] = Math.round(values[i] / steps[i % columns]);

  const highest = g.reduce('Max', x, 1, true);
  const reach = g.op('Max', [highest, ...(signed ? [g.op('Neg', [g.reduce('Min', x, 1, true)])] : []), g.float(1e-12)]);
  const rowStep = g.div(reach, g.float(signed ? 127 : 255)); // [rows, 1]
  const zero = g.constant('uint8', signed ? 128 : 0);
  const scales = g.reshape(rowStep, [-1]);
  const quantized = g.op('QuantizeLinear', [x, scales, g.op('Expand', [zero, g.size(scales, 0)])], { axis: 0 });
  const product = g.op('MatMulInteger', [quantized, g.weight(name, 'int8', whole, shape), zero]);
  return g.mul(g.mul(g.cast(product, 'float32'), g.weight(`${name}.step`, 'float32', steps, [columns])), rowStep);
}
