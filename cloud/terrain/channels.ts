import type { Rows } from '../lattice.js';
import { cutColumns, type Columns } from './columns.js';
import { LOWEST_WALL, terrainContext } from './context.js';
import { EARLY, ONLY, type Echoes } from './echoes.js';
import { blur, cellAt, cellCount, gridOver } from './grid.js';
import { addMoments, heightAt, MOMENTS, refitPlane, slopeAt } from './surface.js';

/** What a network is told about each voxel of an aerial scan. Past the coordinates, all are of about unit size. */
export const AERIAL_CHANNELS = [
  ...['x', 'y', 'z', 'intensity', 'earlyReturns', 'splitPulses', 'count', 'thickness', 'roughness'],
  ...['aboveColumnFoot', 'belowColumnTop', 'columnShare', 'shareBeneath'],
  ...['aboveOpened6', 'aboveOpened14', 'aboveOpened42', 'aboveOpened84', 'aboveOpened196', 'narrowFall', 'wideFall'],
  ...['aboveLowest', 'aboveNarrowTerrain', 'aboveWideTerrain', 'terrainSlope'],
  ...['aboveEveryAxis', 'aboveSomeAxis', 'aboveAnySide', 'gentleArea', 'gentleRaised', 'steepArea', 'steepRaised'],
  ...['wallThickness', 'sheetThickness', 'density', 'columnDensity', 'intensitySpread'],
];
const STRIDE = AERIAL_CHANNELS.length;
const [INTENSITY, FIRST_OF_COLUMN, FIRST_OF_TERRAIN, FIRST_OF_SHAPE, FIRST_OF_SURROUNDINGS] = [
  'intensity',
  'aboveColumnFoot',
  'aboveOpened6',
  'wallThickness',
  'density',
].map((name) => AERIAL_CHANNELS.indexOf(name));

const [STEEP_RAISED, ABOVE_TERRAIN] = ['steepRaised', 'aboveWideTerrain'].map((name) => AERIAL_CHANNELS.indexOf(name));
/** Nine tenths of the rim down, and one tenth up. */
const FREE_RIM = 0.8;

/** After a plane's moments come the sums of zz, intensity, early returns and returns of split pulses. */
const SUMS = MOMENTS + 4;
/** Scanners share no scale of intensity or density, so both are compared with the mean over about three cells this wide. */
const SURROUNDINGS_CELL = 16;
/** In square metres: a patch of this area is halfway to counting as endless. */
const LARGE_PATCH = 400;
/** In square metres, along each axis: keeps points in a line from dividing by zero. */
const LEAST_VARIANCE = 1e-4;

export interface AerialVoxels extends Columns, Rows {}

/** From metres to -2..2, with room for both a kerb and a tower. No height, as over a void, is the highest. */
function squash(height: number): number {
  const size = Math.abs(height);
  return size < Infinity ? height / (size + 0.4) + height / (size + 6) : 2;
}

/** Whether a voxel lies a storey above the terrain that is left under even the widest roofs. */
export function liesAloft({ values }: AerialVoxels, voxel: number): boolean {
  return values[voxel * STRIDE + ABOVE_TERRAIN] > squash(LOWEST_WALL);
}

/** Whether a voxel lies over a patch that steps down nearly all round. */
export function standsFree({ values }: AerialVoxels, voxel: number): boolean {
  return values[voxel * STRIDE + STEEP_RAISED] > FREE_RIM;
}

function sumEchoes({ positions, returns, intensity }: Echoes, { voxelOfRow, starts }: Columns): Float64Array {
  const sums = new Float64Array(SUMS * starts[starts.length - 1]);
  for (let row = 0; row < voxelOfRow.length; row++) {
    const at = SUMS * voxelOfRow[row];
    const z = positions[3 * row + 2];
    addMoments(sums, at, positions[3 * row], positions[3 * row + 1], z);
    sums[at + MOMENTS] += z * z;
    sums[at + MOMENTS + 1] += intensity[row];
    sums[at + MOMENTS + 2] += +(returns[row] === EARLY);
    sums[at + MOMENTS + 3] += +(returns[row] !== ONLY);
  }
  return sums;
}

function describeContents(values: Float32Array, sums: Float64Array, knowsReturns: number): void {
  const plane = new Float64Array(3);
  for (let at = 0, to = 0; at < sums.length; at += SUMS, to += STRIDE) {
    const n = sums[at];
    const z = sums[at + 3] / n;
    const spread = sums[at + MOMENTS] - n * z * z;
    plane[1] = plane[2] = 0;
    refitPlane(sums, at, plane, 0, 0.01);
    const explained = plane[1] * (sums[at + 7] - sums[at + 1] * z) + plane[2] * (sums[at + 8] - sums[at + 2] * z);
    values[to] = sums[at + 1] / n;
    values[to + 1] = sums[at + 2] / n;
    values[to + 2] = z;
    values[to + 3] = sums[at + MOMENTS + 1] / n;
    values[to + 4] = knowsReturns * ((2 * sums[at + MOMENTS + 2]) / n - 1);
    values[to + 5] = knowsReturns * ((2 * sums[at + MOMENTS + 3]) / n - 1);
    values[to + 6] = (2 * (n - 1)) / (n + 3);
    values[to + 7] = squash(3 * Math.sqrt(Math.max(0, spread) / n));
    values[to + 8] = squash(10 * Math.sqrt(Math.max(0, spread - explained) / n));
  }
}

/** How thin a voxel's points lie, seen from above and from any side. By their heights alone a wall is as rough as a tree. */
function describeShapes(values: Float32Array, sums: Float64Array): void {
  for (let at = 0, to = FIRST_OF_SHAPE; at < sums.length; at += SUMS, to += STRIDE) {
    const n = sums[at];
    if (n < 3) continue;
    const x = sums[at + 1] / n;
    const y = sums[at + 2] / n;
    const z = sums[at + 3] / n;
    const xx = sums[at + 4] / n - x * x + LEAST_VARIANCE;
    const xy = sums[at + 5] / n - x * y;
    const yy = sums[at + 6] / n - y * y + LEAST_VARIANCE;
    const xz = sums[at + 7] / n - x * z;
    const yz = sums[at + 8] / n - y * z;
    const zz = sums[at + MOMENTS] / n - z * z + LEAST_VARIANCE;
    // A determinant over the sum of its minors is near the least eigenvalue.
    const plan = xx * yy - xy * xy;
    const solid = zz * plan - xx * yz * yz - yy * xz * xz + 2 * xy * xz * yz;
    const minors = plan + (xx + yy) * zz - xz * xz - yz * yz;
    values[to] = squash(5 * Math.sqrt(Math.max(0, plan / (xx + yy))));
    values[to + 1] = squash(10 * Math.sqrt(Math.max(0, solid / minors)));
  }
}

function describeColumns({ values, starts, lowest }: AerialVoxels, sums: Float64Array): void {
  for (let column = 0; column < lowest.length; column++) {
    const end = starts[column + 1];
    let total = 0;
    for (let voxel = starts[column]; voxel < end; voxel++) total += sums[SUMS * voxel];
    for (let voxel = starts[column], beneath = 0; voxel < end; beneath += sums[SUMS * voxel++]) {
      const z = values[voxel * STRIDE + 2];
      const to = voxel * STRIDE + FIRST_OF_COLUMN;
      values[to] = squash(z - lowest[column]);
      values[to + 1] = squash(values[(end - 1) * STRIDE + 2] - z);
      values[to + 2] = sums[SUMS * voxel] / total;
      values[to + 3] = beneath / total;
    }
  }
}

/** From -2 to 2, and 0 where both are. */
function contrast(own: number, usual: number): number {
  return (2 * (own - usual)) / (Math.abs(own) + Math.abs(usual)) || 0;
}

function compareWithSurroundings(voxels: AerialVoxels, sums: Float64Array): void {
  const { values, starts } = voxels;
  const grid = gridOver(voxels, SURROUNDINGS_CELL);
  // For each cell: its voxels, their intensities and the squares of those, its points, and its columns that hold any.
  const totals = new Float64Array(5 * cellCount(grid));
  const cells = new Int32Array(values.length / STRIDE);
  for (let column = 0; column + 1 < starts.length; column++) {
    for (let voxel = starts[column]; voxel < starts[column + 1]; voxel++) {
      const at = voxel * STRIDE;
      const cell = (cells[voxel] = 5 * cellAt(grid, values[at], values[at + 1]));
      totals[cell]++;
      totals[cell + 1] += values[at + INTENSITY];
      totals[cell + 2] += values[at + INTENSITY] ** 2;
      totals[cell + 3] += sums[SUMS * voxel];
      if (voxel === starts[column]) totals[cell + 4]++;
    }
  }
  blur(grid, totals, 5);
  for (let voxel = 0, at = 0; voxel < cells.length; voxel++, at += STRIDE) {
    const cell = cells[voxel];
    const usual = totals[cell + 1] / totals[cell];
    const spread = Math.sqrt(Math.max(0, totals[cell + 2] / totals[cell] - usual * usual));
    const perColumn = totals[cell + 3] / totals[cell + 4];
    const inColumn = sums[SUMS * voxel] / values[at + FIRST_OF_COLUMN + 2];
    values[at + INTENSITY] = contrast(values[at + INTENSITY], usual);
    values[at + FIRST_OF_SURROUNDINGS] = contrast(perColumn, 4);
    values[at + FIRST_OF_SURROUNDINGS + 1] = contrast(inColumn, perColumn);
    values[at + FIRST_OF_SURROUNDINGS + 2] = (3 * spread) / (spread + Math.abs(usual)) || 0;
  }
}

function describeTerrain(voxels: Rows): void {
  const { values } = voxels;
  const { grid, opened, falls, surfaces, ridges, patches } = terrainContext(voxels);
  for (let at = 0; at < values.length; at += STRIDE) {
    const x = values[at];
    const y = values[at + 1];
    const z = values[at + 2];
    const cell = cellAt(grid, x, y);
    let to = at + FIRST_OF_TERRAIN;
    for (let i = 0; i < opened.length; i++) values[to++] = squash(z - opened[i][cell]);
    for (let i = 0; i < falls.length; i++) values[to++] = squash(falls[i][cell]);
    for (let i = 0; i < surfaces.length; i++) values[to++] = squash(z - heightAt(surfaces[i], x, y));
    values[to++] = squash(slopeAt(surfaces[1], x, y) || 0);
    for (let i = 0; i < ridges.length; i++) values[to++] = squash(z - ridges[i][cell]);
    for (let i = 0; i < patches.length; i++) {
      const width = Math.sqrt(patches[i].area[cell] / LARGE_PATCH);
      values[to++] = (2 * width) / (width + 1);
      values[to++] = patches[i].raised[cell];
    }
  }
}

/** The voxels of a scan, in columns `width` metres wide, as [voxels, AERIAL_CHANNELS]. Training and serving share it. */
export function aerialVoxels(echoes: Echoes, width: number): AerialVoxels {
  const columns = cutColumns(echoes, width);
  const sums = sumEchoes(echoes, columns);
  const voxels = { ...columns, values: new Float32Array((sums.length / SUMS) * STRIDE), stride: STRIDE, dimensions: 3 };
  describeContents(voxels.values, sums, +echoes.returns.includes(EARLY));
  describeColumns(voxels, sums);
  describeShapes(voxels.values, sums);
  compareWithSurroundings(voxels, sums);
  describeTerrain(voxels);
  return voxels;
}
