import { axisRange, type Rows } from '../lattice.js';

/**
 * Square cells over the ground, row by row. Their edges lie on multiples of `cell`, so two grids over the same place
 * have the same cells there. Coordinates are not negative.
 */
export interface Grid {
  cell: number;
  /** The first cell's number along x and along y. */
  left: number;
  bottom: number;
  width: number;
  height: number;
}

export function gridOver(points: Rows, cell: number): Grid {
  const [[left, right], [bottom, top]] = [0, 1].map((axis) => axisRange(points, axis).map((at) => (at / cell) | 0));
  return { cell, left, bottom, width: right - left + 1, height: top - bottom + 1 };
}

/** The same ground in cells twice as wide. */
export function coarser({ cell, left, bottom, width, height }: Grid): Grid {
  const span = (first: number, count: number): number => ((first + count - 1) >> 1) - (first >> 1) + 1;
  return {
    cell: 2 * cell,
    left: left >> 1,
    bottom: bottom >> 1,
    width: span(left, width),
    height: span(bottom, height),
  };
}

export function cellCount({ width, height }: Grid): number {
  return width * height;
}

export function cellAt(grid: Grid, x: number, y: number): number {
  return (((y / grid.cell) | 0) - grid.bottom) * grid.width + ((x / grid.cell) | 0) - grid.left;
}

/** [cells]: the cell of `coarser(grid)` that holds each. */
export function parentCells(grid: Grid): Int32Array {
  const { left, bottom, width } = coarser(grid);
  const parents = new Int32Array(cellCount(grid));
  for (let j = 0, at = 0; j < grid.height; j++) {
    const first = (((grid.bottom + j) >> 1) - bottom) * width - left;
    for (let i = 0; i < grid.width; i++) parents[at++] = first + ((grid.left + i) >> 1);
  }
  return parents;
}

/** Adds to each value from `first` up to `end` half of those `step` before and after it. `before` has room for a step. */
function blurAlong(values: Float64Array, first: number, end: number, step: number, before: Float64Array): void {
  before.fill(0, 0, step);
  for (let start = first; start < end; start += step) {
    const more = start + step < end;
    for (let i = 0, at = start; i < step; i++, at++) {
      const own = values[at];
      values[at] = own + before[i] / 2 + (more ? values[at + step] / 2 : 0);
      before[i] = own;
    }
  }
}

/** Adds to each cell's `depth` values half of its neighbours', along x and then along y. */
export function blur({ width }: Grid, values: Float64Array, depth: number): void {
  const row = width * depth;
  const before = new Float64Array(row);
  for (let first = 0; first < values.length; first += row) blurAlong(values, first, first + row, depth, before);
  blurAlong(values, 0, values.length, row, before);
}
