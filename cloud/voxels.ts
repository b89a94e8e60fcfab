import { boundsWithoutStrays, boxHolds, type Box, type CloudBounds } from './bounds.js';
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

export function sceneRows(values: Float32Array): Rows {
  return { values, stride: SCENE_STRIDE, dimensions: 3 };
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

/** Averages the points in each cube of `size` metres, which evens out a scan's density. */
export function voxelize(
  { positions, colors }: Pick<Cloud, 'positions' | 'colors'>,
  frame: SceneFrame,
  size: number,
): Voxels {
  const { box } = frame;
  const { axes, origin, factors } = mappingOf(frame);
  const step = size / STEPS;
  const [ax, ay, az] = axes;
  const [x0, y0, z0] = origin;
  const [sx, sy, sz] = factors.map((factor) => factor / step);
  const table = new VoxelTable();
  const voxelOfRow = new Int32Array(positions.length / 3).fill(-1);
  for (let row = 0; row < voxelOfRow.length; row++) {
    if (!boxHolds(box, positions, row)) continue;
    // Not 0.5: data in tenths of a step would sit on that edge.
    const x = ((positions[3 * row + ax] - x0) * sx + 0.4637) | 0;
    const y = ((positions[3 * row + ay] - y0) * sy + 0.4637) | 0;
    const z = ((positions[3 * row + az] - z0) * sz + 0.4637) | 0;
    const at = 7 * (voxelOfRow[row] = table.numberOf((x / STEPS) | 0, (y / STEPS) | 0, (z / STEPS) | 0));
    const { sums } = table;
    sums[at] += x;
    sums[at + 1] += y;
    sums[at + 2] += z;
    sums[at + 6]++;
    if (!colors) continue;
    sums[at + 3] += colors[3 * row];
    sums[at + 4] += colors[3 * row + 1];
    sums[at + 5] += colors[3 * row + 2];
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
