import type { Columns } from '../../cloud/terrain/columns.js';
import type { Tiling } from '../../model/metadata.js';

/** Columns from `left` and `bottom` up to, but without, `right` and `top`. */
type Rectangle = [left: number, bottom: number, right: number, top: number];

export interface AerialTile {
  centre: [x: number, y: number];
  /** Voxel numbers. The tile answers for the first `own`, and the others are its margin. */
  members: Int32Array;
  own: number;
}

/** A tile's margin is this many times the spacing of its voxels on the ground, within the model's `margin` and a third of that. */
const MARGIN_SPACINGS = 6;

/** The runs of voxel numbers in a rectangle, one for each row of columns. */
function runsIn({ grid, starts }: Columns, [left, bottom, right, top]: Rectangle): number[][] {
  const [first, end] = [left, right].map((i) => Math.max(0, Math.min(grid.width, i - grid.left)));
  const runs: number[][] = [];
  for (let j = Math.max(0, bottom - grid.bottom); j < Math.min(grid.height, top - grid.bottom); j++)
    runs.push([starts[j * grid.width + first], starts[j * grid.width + end]]);
  return runs;
}

function lengthOf(runs: number[][]): number {
  return runs.reduce((total, [from, to]) => total + to - from, 0);
}

/**
 * Squares on multiples of the tiling's size, halved until each holds at most `most` voxels: a sparse survey is seen
 * over as many points as a dense one. Tiles without a `wanted` voxel are left out.
 */
export function cutAerialTiles(columns: Columns, tiling: Tiling, most: number, wanted: Uint8Array): AerialTile[] {
  const { grid } = columns;
  const tiles: AerialTile[] = [];

  function cut(rectangle: Rectangle): void {
    const [left, bottom, right, top] = rectangle;
    const own = runsIn(columns, rectangle);
    if (!own.some(([from, to]) => wanted.subarray(from, to).includes(1))) return;
    if (lengthOf(own) > most) {
      const [x, y] = [(left + right) >> 1, (bottom + top) >> 1];
      const wide = right - left > top - bottom;
      cut(wide ? [left, bottom, x, top] : [left, bottom, right, y]);
      return cut(wide ? [x, bottom, right, top] : [left, y, right, top]);
    }
    const widest = tiling.margin / grid.cell;
    const spacing = Math.sqrt(((right - left) * (top - bottom)) / lengthOf(own));
    const margin = Math.round(Math.max(widest / 3, Math.min(widest, MARGIN_SPACINGS * spacing)));
    const around: Rectangle[] = [
      [left - margin, bottom - margin, right + margin, bottom],
      [left - margin, top, right + margin, top + margin],
      [left - margin, bottom, left, top],
      [right, bottom, right + margin, top],
    ];
    const runs = [...own, ...around.flatMap((strip) => runsIn(columns, strip))];
    const members = new Int32Array(lengthOf(runs));
    let at = 0;
    for (const [from, to] of runs) for (let voxel = from; voxel < to; voxel++) members[at++] = voxel;
    tiles.push({
      centre: [((left + right) * grid.cell) / 2, ((bottom + top) * grid.cell) / 2],
      members,
      own: lengthOf(own),
    });
  }

  const size = Math.ceil(tiling.size / grid.cell);
  for (let j = grid.bottom - (grid.bottom % size); j < grid.bottom + grid.height; j += size)
    for (let i = grid.left - (grid.left % size); i < grid.left + grid.width; i += size) cut([i, j, i + size, j + size]);
  return tiles;
}
