import { boundsWithoutStrays, type Box, type CloudBounds } from './bounds.js';
import type { Cloud } from './cloud.js';
import type { Rows } from './lattice.js';
import { TURNS, type UpAxis } from './orientation.js';
import { VoxelTable } from './voxel-table.js';

/** The value of each colour channel in a scan without colour. */
export const NO_COLOR = 128;
/** x, y, z, red, green, blue */
export const SCENE_STRIDE = 6;

/**
 * Positions are rounded to this many steps a voxel, a millimetre at 5 cm. Sums of whole steps do not depend on the
 * order of the points, and the same scan in other units or at another origin rounds to the same steps.
 */
const STEPS = 50;
const BLOCK_ROWS = 2048;

export function sceneRows(values: Float32Array): Rows {
  return { values, stride: SCENE_STRIDE, dimensions: 3 };
}

export function shiftRows(values: Float32Array, offsets: number[]): void {
  offsets.forEach((offset, axis) => {
    for (let i = axis; i < values.length; i += SCENE_STRIDE) values[i] += offset;
  });
}

export function sceneBounds(positions: Float64Array): CloudBounds {
  return boundsWithoutStrays(positions, (size) => size.map((length) => length + 0.02 * Math.max(...size)));
}

/** How a scan's coordinates become z-up metres from the low corner of `box`, outside which points are left out. */
export interface SceneFrame {
  box: Box;
  up: UpAxis;
  /** Metres per unit, across and upwards. */
  scale: number;
  verticalScale: number;
}

/** Coordinate `i` in the frame is `(position[axes[i]] - origin[i]) * factors[i]`. */
function mappingOf({ box, up, scale, verticalScale }: SceneFrame): Record<'axes' | 'origin' | 'factors', number[]> {
  const { axes, signs } = TURNS[up];
  return {
    axes,
    origin: axes.map((axis, i) => (signs[i] > 0 ? box.low : box.high)[axis]),
    factors: signs.map((sign, i) => sign * (i === 2 ? verticalScale : scale)),
  };
}

/** [rows, SCENE_STRIDE]: where the given rows lie in the frame. */
export function placeRows(positions: Float64Array, rows: Int32Array, frame: SceneFrame): Float32Array {
  const { axes, origin, factors } = mappingOf(frame);
  const placed = new Float32Array(rows.length * SCENE_STRIDE);
  axes.forEach((axis, i) =>
    rows.forEach((row, at) => (placed[at * SCENE_STRIDE + i] = (positions[3 * row + axis] - origin[i]) * factors[i])),
  );
  return placed;
}

export interface Voxels {
  /** [voxels, SCENE_STRIDE]: the mean of the points in each. */
  values: Float32Array;
  /** [rows]: each row's voxel, or -1 where it was left out. */
  voxelOfRow: Int32Array;
}

/** Fills every third of `steps` from one axis of the positions, with -1 for a value outside the box. */
function roundToSteps(
  positions: Float64Array,
  axis: number,
  box: Box,
  origin: number,
  factor: number,
  steps: Int32Array,
): void {
  const low = box.low[axis];
  const high = box.high[axis];
  for (let at = 0; at < positions.length; at += 3) {
    const value = positions[at + axis];
    // Not 0.5: data in tenths of a step would sit on that edge.
    steps[at] = value >= low && value <= high ? ((value - origin) * factor + 0.4637) | 0 : -1;
  }
}

function numberVoxels(table: VoxelTable, steps: Int32Array, voxels: Int32Array): void {
  for (let row = 0; row < voxels.length; row++) {
    const x = steps[3 * row];
    const y = steps[3 * row + 1];
    const z = steps[3 * row + 2];
    voxels[row] = (x | y | z) < 0 ? -1 : table.numberOf((x / STEPS) | 0, (y / STEPS) | 0, (z / STEPS) | 0);
  }
}

function addToSums(sums: Float64Array, voxels: Int32Array, steps: Int32Array, colors?: Uint8Array): void {
  for (let row = 0; row < voxels.length; row++) {
    const at = 7 * voxels[row];
    if (at < 0) continue;
    sums[at] += steps[3 * row];
    sums[at + 1] += steps[3 * row + 1];
    sums[at + 2] += steps[3 * row + 2];
    sums[at + 6]++;
    if (!colors) continue;
    sums[at + 3] += colors[3 * row];
    sums[at + 4] += colors[3 * row + 1];
    sums[at + 5] += colors[3 * row + 2];
  }
}

/** Averages the points in each cube of `size` metres, which evens out a scan's density. */
export function voxelize(
  { positions, colors }: Pick<Cloud, 'positions' | 'colors'>,
  frame: SceneFrame,
  size: number,
): Voxels {
  const { axes, origin, factors } = mappingOf(frame);
  const step = size / STEPS;
  const table = new VoxelTable();
  const voxelOfRow = new Int32Array(positions.length / 3);
  const steps = new Int32Array(3 * BLOCK_ROWS);
  // Short passes over a block let the processor overlap the table's cache misses.
  for (let first = 0; first < voxelOfRow.length; first += BLOCK_ROWS) {
    const block = positions.subarray(3 * first, 3 * (first + BLOCK_ROWS));
    const voxels = voxelOfRow.subarray(first, first + BLOCK_ROWS);
    axes.forEach((axis, i) => roundToSteps(block, axis, frame.box, origin[i], factors[i] / step, steps.subarray(i)));
    numberVoxels(table, steps, voxels);
    addToSums(table.sums, voxels, steps, colors?.subarray(3 * first));
  }
  const { sums, count } = table;
  const values = new Float32Array(count * SCENE_STRIDE);
  for (let voxel = 0; voxel < count; voxel++) {
    const points = sums[7 * voxel + 6];
    for (let i = 0; i < 3; i++) {
      values[6 * voxel + i] = (sums[7 * voxel + i] / points) * step;
      values[6 * voxel + 3 + i] = colors ? sums[7 * voxel + 3 + i] / points : NO_COLOR;
    }
  }
  return { values, voxelOfRow };
}

/** A scan's colours, unless they are all the same: scanners without a camera fill the fields with black or white. */
export function realColors({ colors }: Cloud): Uint8Array | undefined {
  return colors?.some((value, i) => value !== colors[i % 3]) ? colors : undefined;
}
