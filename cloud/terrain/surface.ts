import { takeRows, type Rows } from '../lattice.js';
import { blur, cellAt, cellCount, coarser, parentCells, type Grid } from './grid.js';

/** A plane for each cell of a grid. */
export interface Surface {
  grid: Grid;
  /** [cells, 3]: z = a + b x + c y. NaN where no point lies within reach. */
  planes: Float64Array;
}

/** The sums of 1, x, y, z, xx, xy, yy, xz and yz. */
export const MOMENTS = 9;
/** Holes are filled from cells up to this wide. */
const WIDEST_CELL = 64;
/** How firmly a cell holds to the slope of the wider fit, in points a cell away. */
const STIFFNESS = 0.1;

export function addMoments(sums: Float64Array, at: number, x: number, y: number, z: number): void {
  sums[at]++;
  sums[at + 1] += x;
  sums[at + 2] += y;
  sums[at + 3] += z;
  sums[at + 4] += x * x;
  sums[at + 5] += x * y;
  sums[at + 6] += y * y;
  sums[at + 7] += x * z;
  sums[at + 8] += y * z;
}

/** Replaces the plane at `to` by the least-squares one of the moments at `at`, its slope drawn to the old by `pull`. */
export function refitPlane(sums: Float64Array, at: number, planes: Float64Array, to: number, pull: number): void {
  const n = sums[at];
  const x = sums[at + 1] / n;
  const y = sums[at + 2] / n;
  const z = sums[at + 3] / n;
  const xx = sums[at + 4] - n * x * x + pull;
  const xy = sums[at + 5] - n * x * y;
  const yy = sums[at + 6] - n * y * y + pull;
  const xz = sums[at + 7] - n * x * z + pull * (planes[to + 1] || 0);
  const yz = sums[at + 8] - n * y * z + pull * (planes[to + 2] || 0);
  const determinant = xx * yy - xy * xy;
  planes[to + 1] = (xz * yy - yz * xy) / determinant;
  planes[to + 2] = (yz * xx - xz * xy) / determinant;
  planes[to] = z - planes[to + 1] * x - planes[to + 2] * y;
}

function pooled(sums: Float64Array, parents: Int32Array, cells: number): Float64Array {
  const wider = new Float64Array(MOMENTS * cells);
  for (let cell = 0, at = 0; cell < parents.length; cell++, at += MOMENTS)
    if (sums[at] > 0) for (let i = 0; i < MOMENTS; i++) wider[MOMENTS * parents[cell] + i] += sums[at + i];
  return wider;
}

function refitPlanes(sums: Float64Array, planes: Float64Array, pull: number): void {
  for (let at = 0, to = 0; at < sums.length; at += MOMENTS, to += 3)
    if (sums[at] > 0) refitPlane(sums, at, planes, to, pull);
}

/** Uses up `sums`. */
function fitPlanes(grid: Grid, sums: Float64Array): Float64Array {
  const [wider, parents] = [coarser(grid), parentCells(grid)];
  const planes =
    grid.cell < WIDEST_CELL
      ? takeRows(fitPlanes(wider, pooled(sums, parents, cellCount(wider))), 3, parents)
      : new Float64Array(3 * cellCount(grid)).fill(NaN);
  blur(grid, sums, MOMENTS);
  refitPlanes(sums, planes, STIFFNESS * grid.cell ** 2);
  return planes;
}

function cellMoments(grid: Grid, { values, stride }: Rows, rows: Int32Array): Float64Array {
  const sums = new Float64Array(MOMENTS * cellCount(grid));
  for (let i = 0; i < rows.length; i++) {
    const at = rows[i] * stride;
    addMoments(sums, MOMENTS * cellAt(grid, values[at], values[at + 1]), values[at], values[at + 1], values[at + 2]);
  }
  return sums;
}

/** A surface through the given rows: each cell's plane fits those in and beside it, or else those of a wider cell. */
export function fitSurface(grid: Grid, points: Rows, rows: Int32Array): Surface {
  return { grid, planes: fitPlanes(grid, cellMoments(grid, points, rows)) };
}

export function heightAt({ grid, planes }: Surface, x: number, y: number): number {
  const at = 3 * cellAt(grid, x, y);
  return planes[at] + planes[at + 1] * x + planes[at + 2] * y;
}

/** Rise over run. */
export function slopeAt({ grid, planes }: Surface, x: number, y: number): number {
  const at = 3 * cellAt(grid, x, y);
  return Math.sqrt(planes[at + 1] ** 2 + planes[at + 2] ** 2);
}
