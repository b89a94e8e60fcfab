import { axisRange, snapToCells, takeRows, type Rows } from './lattice.js';
import { nearestCells } from './neighbours.js';
import { canonicalOrder } from './sampling.js';

/**
 * For each of the [n, stride] `queries`, the row of the nearest point in `support`, to a thousandth of its extent.
 * A query outside the support's box counts as being on it.
 */
export function nearestRows(queries: Float32Array, support: Rows): Int32Array {
  const { values, stride, dimensions } = support;
  const both = new Float32Array(values.length + queries.length);
  both.set(values);
  both.set(queries, values.length);
  for (let axis = 0; axis < dimensions; axis++) {
    const [low, high] = axisRange(support, axis);
    for (let i = values.length + axis; i < both.length; i += stride) both[i] = Math.min(high, Math.max(low, both[i]));
  }
  const cells = snapToCells({ values: both, stride, dimensions });
  const { order } = canonicalOrder(support);
  return takeRows(order, 1, nearestCells(cells.subarray(3 * order.length), takeRows(cells, 3, order), 1));
}
