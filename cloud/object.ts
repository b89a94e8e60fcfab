import { boundsWithoutStrays, boxHolds, boxSize } from './bounds.js';
import { rowCount, type Cloud } from './cloud.js';
import type { Rows } from './lattice.js';

export interface LocalObject extends Rows {
  /** The cloud's row number for each point. */
  sourceRows: Int32Array;
  /** A local coordinate is `(coordinate - middle) * scale`. */
  middle: number[];
  scale: number;
}

/** An object's finite points without its strays, moved to the origin in doubles and only then made float32. */
export function localObject(cloud: Cloud): LocalObject {
  const { positions, dimensions } = cloud;
  const bounds = boundsWithoutStrays(positions, (size) => size.map(() => Math.max(...size)));
  const middle = bounds.low.map((low, axis) => (low + bounds.high[axis]) / 2);
  // A power of two changes no digit.
  const scale = 2 ** -Math.ceil(Math.log2(Math.max(...boxSize(bounds), 1e-300)));
  const values = new Float32Array(bounds.count * dimensions);
  const sourceRows = new Int32Array(bounds.count);
  for (let row = 0, rows = rowCount(cloud), point = 0; row < rows; row++) {
    if (!boxHolds(bounds, positions, row)) continue;
    for (let axis = 0; axis < dimensions; axis++) {
      values[point * dimensions + axis] = (positions[3 * row + axis] - middle[axis]) * scale;
    }
    sourceRows[point++] = row;
  }
  return { values, stride: dimensions, dimensions, sourceRows, middle, scale };
}
