import { boundsWithoutStrays, boxHolds, type Box, type CloudBounds } from './bounds.js';
import type { Cloud } from './cloud.js';
import type { Rows } from './lattice.js';
import { TURNS, type UpAxis } from './orientation.js';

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

/** Numbers cells in the order that they are first seen, and keeps a row of sums for each. */
class VoxelTable {
  count = 0;
  /** [voxels, 7]: three positions, three colours, and the number of points. */
  sums = new Float64Array(4096 * 7);
  /** [slots, 4]: a cell, and its number plus one. */
  private slots = new Int32Array(8192 * 4);

  numberOf(x: number, y: number, z: number): number {
    const slot = this.find(x, y, z);
    if (this.slots[slot + 3] > 0) return this.slots[slot + 3] - 1;
    this.put(slot, x, y, z, ++this.count);
    if (this.count * 7 === this.sums.length) this.grow();
    return this.count - 1;
  }

  private find(x: number, y: number, z: number): number {
    const { slots } = this;
    const mask = slots.length - 1;
    const hash = Math.imul(x, 0x9e3779b1) + Math.imul(y, 0x85ebca6b) + Math.imul(z, 0xc2b2ae35);
    let slot = ((hash ^ (hash >>> 15)) << 2) & mask;
    while (slots[slot + 3] > 0 && (slots[slot] !== x || slots[slot + 1] !== y || slots[slot + 2] !== z))
      slot = (slot + 4) & mask;
    return slot;
  }

  private put(slot: number, x: number, y: number, z: number, entry: number): void {
    this.slots[slot] = x;
    this.slots[slot + 1] = y;
    this.slots[slot + 2] = z;
    this.slots[slot + 3] = entry;
  }

  private grow(): void {
    const { slots, sums } = this;
    this.sums = new Float64Array(sums.length * 2);
    this.sums.set(sums);
    this.slots = new Int32Array(slots.length * 2);
    for (let at = 0; at < slots.length; at += 4) {
      if (slots[at + 3] === 0) continue;
      this.put(
        this.find(slots[at], slots[at + 1], slots[at + 2]),
        slots[at],
        slots[at + 1],
        slots[at + 2],
        slots[at + 3],
      );
    }
  }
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

/** The height under which a hundredth of the voxels lie: the floor or the ground, whatever strays lie below it. */
export function groundLevel(voxels: Float32Array): number {
  const heights = new Float32Array(voxels.length / SCENE_STRIDE);
  for (let i = 0; i < heights.length; i++) heights[i] = voxels[i * SCENE_STRIDE + 2];
  return rankValue(heights, Math.floor(heights.length / 100));
}

/** The value at `rank` in ascending order, by quickselect. Reorders `values`. */
export function rankValue(values: Float32Array, rank: number): number {
  for (let low = 0, high = values.length - 1; low < high;) {
    const pivot = values[(low + high) >> 1];
    let [i, j] = [low, high];
    while (i <= j) {
      while (values[i] < pivot) i++;
      while (values[j] > pivot) j--;
      if (i > j) break;
      const swapped = values[i];
      values[i++] = values[j];
      values[j--] = swapped;
    }
    if (rank <= j) high = j;
    else if (rank >= i) low = i;
    else break;
  }
  return values[rank];
}

/** The `count` voxels in the smallest upright square prism about (x, y), or all where there are no more. */
export function voxelsAround(voxels: Float32Array, x: number, y: number, count: number): Int32Array {
  const distances = new Float32Array(voxels.length / SCENE_STRIDE);
  for (let i = 0; i < distances.length; i++) {
    distances[i] = Math.max(Math.abs(voxels[i * SCENE_STRIDE] - x), Math.abs(voxels[i * SCENE_STRIDE + 1] - y));
  }
  const limit = rankValue(distances.slice(), Math.min(count, distances.length) - 1);
  const rows = new Int32Array(distances.length);
  let found = 0;
  for (let i = 0; i < distances.length; i++) if (distances[i] <= limit) rows[found++] = i;
  return rows.subarray(0, found);
}
