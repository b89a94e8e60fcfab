/** Changes to a cloud's [n, stride] rows, shared by augmentation and by `eval`'s harder conditions. */
import { rowsWhere } from '../cloud/lattice.js';
import type { Random } from '../cloud/random.js';

type Values = Float32Array | Float64Array;

export function stretch(values: Values, stride: number, factors: number[]): void {
  factors.forEach((factor, axis) => {
    for (let i = axis; i < values.length; i += stride) values[i] *= factor;
  });
}

/** Adds nearly normal noise, in place, to the first `dimensions` of each row. */
export function jitter(values: Values, stride: number, dimensions: number, deviation: number, random: Random): void {
  for (let row = 0; row < values.length; row += stride) {
    for (let axis = 0; axis < dimensions; axis++) {
      // The sum of one draw's four bytes: a true normal would take most of the time spent on data.
      const bits = random.integer(2 ** 32);
      values[row + axis] +=
        (((bits & 255) + ((bits >>> 8) & 255) + ((bits >>> 16) & 255) + (bits >>> 24) - 510) / 147.8) * deviation;
    }
  }
}

/** Bends a cloud smoothly, in place: each axis is shifted by a slow wave along another. */
export function warp(values: Values, stride: number, dimensions: number, size: number, random: Random): void {
  for (let axis = 0; axis < dimensions; axis++) {
    const along = random.integer(dimensions);
    const [height, frequency, phase] = [
      random.uniform(0, size),
      random.uniform(1, 3.5),
      random.uniform(0, 2 * Math.PI),
    ];
    for (let row = 0; row < values.length; row += stride)
      values[row + axis] += height * Math.sin(frequency * values[row + along] + phase);
  }
}

/** The rows that are left when a plane, at a random angle, cuts off `share` of them. */
export function cutAway(values: Values, stride: number, dimensions: number, share: number, random: Random): Int32Array {
  const normal = Array.from({ length: dimensions }, () => random.normal());
  const depths = new Float64Array(values.length / stride);
  normal.forEach((component, axis) => {
    for (let row = 0; row < depths.length; row++) depths[row] += component * values[row * stride + axis];
  });
  const limit = depths.toSorted()[Math.floor(share * depths.length)];
  return rowsWhere(depths.length, (row) => depths[row] >= limit);
}

/** The rows that an eye can see: those within `depth` of the nearest one in each of `pixels` directions per radian. */
export function visibleRows(values: Values, stride: number, eye: number[], pixels: number, depth: number): Int32Array {
  const count = values.length / stride;
  const side = Math.ceil(2 * Math.PI * pixels) + 1;
  const nearest = new Float32Array(side * Math.ceil(2 * pixels + 1)).fill(Infinity);
  const pixelOf = new Int32Array(count);
  const distances = new Float32Array(count);
  for (let row = 0; row < count; row++) {
    const dx = values[row * stride] - eye[0];
    const dy = values[row * stride + 1] - eye[1];
    const dz = values[row * stride + 2] - eye[2];
    distances[row] = Math.sqrt(dx * dx + dy * dy + dz * dz) + 1e-9;
    pixelOf[row] =
      Math.floor((dz / distances[row] + 1) * pixels) * side + Math.floor((Math.atan2(dy, dx) + Math.PI) * pixels);
    nearest[pixelOf[row]] = Math.min(nearest[pixelOf[row]], distances[row]);
  }
  return rowsWhere(count, (row) => distances[row] <= nearest[pixelOf[row]] + depth);
}
