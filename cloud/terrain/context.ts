/** What a morphological ground filter knows about a place (Pingel, Clarke and McBride, 2013), for a network to weigh. */
import { rowsWhere, takeRows, type Rows } from '../lattice.js';
import { cellAt, cellCount, coarser, gridOver, parentCells, type Grid } from './grid.js';
import { openings } from './openings.js';
import { findPatches, type Patches } from './patches.js';
import { ridgeLevels } from './ridges.js';
import { fitSurface, type Surface } from './surface.js';

/** The width of the terrain's cells, in metres. */
export const TERRAIN_CELL = 2;
/** With this many metres of the survey around it, a point has ground in sight from any roof that is recognised. */
export const TERRAIN_REACH = 128;

/** Radii in cells: to 20 m on the terrain's grid, and to 96 m on one half as fine. */
const NARROW = { first: 1, last: 10, kept: [1, 3, 10] };
const WIDE = { first: 5, last: 24, kept: [10, 24] };
/** An opening that takes off more than this for each metre of its radius has met an object. */
const OBJECT_SLOPE = 0.15;
/** A wide roof falls at least this many metres at once. */
export const LOWEST_WALL = 2;
/** A cell is a low outlier unless some others within `cells` come down to `depth` metres, and `slope`, above it. */
const PIT = { cells: 8, depth: 1.5, slope: 0.2, others: 4 };
/** The steepest slope within a patch: of a street or a field, and of a hillside or a pitched roof. */
const PATCH_SLOPES = [0.2, 0.6];

export interface TerrainContext {
  grid: Grid;
  /** [cells] each: the lowest points' surface, opened by squares 6, 14, 42, 84 and 196 m wide. */
  opened: Float32Array[];
  /** [cells] each: the most abrupt fall among the narrow openings, and among the wide ones. */
  falls: Float32Array[];
  /** Through the lowest point of every cell, of those that the narrow openings leave, and of those that all leave. */
  surfaces: Surface[];
  /** [cells] each: see `ridgeLevels`. */
  ridges: Float32Array[];
  /** Gentle ones, and steep ones. */
  patches: Patches[];
}

function isPit({ cell, width, height }: Grid, lowest: Float32Array, at: number): boolean {
  const i = at % width;
  const j = (at - i) / width;
  let level = 0;
  let higher = 0;
  for (let ring = 1; ring <= PIT.cells; ring++) {
    const limit = lowest[at] + PIT.depth + PIT.slope * ring * cell;
    for (let y = Math.max(0, j - ring); y <= Math.min(height - 1, j + ring); y++) {
      for (let x = i - ring; x <= i + ring; x += Math.abs(y - j) === ring ? 1 : 2 * ring) {
        if (x < 0 || x >= width || lowest[y * width + x] === Infinity) continue;
        if (lowest[y * width + x] > limit) higher++;
        else if (++level === PIT.others) return false;
      }
    }
  }
  return higher > level;
}

/**
 * Follows each cell down through ever wider openings. A hill sinks by about as much at each width, and a roof all at
 * once: so a fall counts only by how far it exceeds the next.
 */
function profile(
  grid: Grid,
  lowest: Float32Array,
  { first, last, kept }: typeof NARROW,
): { opened: Float32Array[]; fall: Float32Array; steep: Uint8Array } {
  const opened: Float32Array[] = [];
  const fall = new Float32Array(lowest.length);
  const steep = new Uint8Array(lowest.length);
  let [radius, before, current] = [0, lowest, lowest];
  for (const next of openings(grid, lowest, last + 1)) {
    if (kept.includes(radius)) opened.push(current);
    const limit = OBJECT_SLOPE * radius * grid.cell;
    for (let at = 0; radius >= first && at < lowest.length; at++) {
      const step = before[at] - current[at];
      const excess = step - Math.max(0, current[at] - next[at]);
      if (step > limit) steep[at] = 1;
      if (excess > fall[at]) fall[at] = excess;
    }
    [radius, before, current] = [radius + 1, current, next];
  }
  return { opened, fall, steep };
}

/** [cells]: the lowest point of each, and its height, which is Infinity where there is none. */
function lowestPoints(grid: Grid, { values, stride }: Rows): { lowest: Float32Array; points: Rows } {
  const lowest = new Float32Array(cellCount(grid)).fill(Infinity);
  const points = { values: new Float32Array(3 * lowest.length), stride: 3, dimensions: 3 };
  for (let at = 0; at < values.length; at += stride) {
    const cell = cellAt(grid, values[at], values[at + 1]);
    if (values[at + 2] >= lowest[cell]) continue;
    lowest[cell] = values[at + 2];
    for (let axis = 0; axis < 3; axis++) points.values[3 * cell + axis] = values[at + axis];
  }
  return { lowest, points };
}

/** Time and memory are in proportion to the points and to the area of their box. */
export function terrainContext(all: Rows): TerrainContext {
  const grid = gridOver(all, TERRAIN_CELL);
  const { lowest, points } = lowestPoints(grid, all);
  for (const cell of rowsWhere(lowest.length, (at) => lowest[at] < Infinity && isPit(grid, lowest, at)))
    lowest[cell] = Infinity;

  const parents = parentCells(grid);
  const pooled = new Float32Array(cellCount(coarser(grid))).fill(Infinity);
  for (let at = 0; at < lowest.length; at++) pooled[parents[at]] = Math.min(pooled[parents[at]], lowest[at]);
  const narrow = profile(grid, lowest, NARROW);
  const wide = profile(coarser(grid), pooled, WIDE);
  const [wideFall, ...wideOpened] = [wide.fall, ...wide.opened].map((cells) => takeRows(cells, 1, parents));

  // The rim of a wide roof shares its coarse cell with the ground, and so never falls.
  const isRim = (cell: number): boolean => lowest[cell] - pooled[parents[cell]] >= LOWEST_WALL;
  const through = (keep: (cell: number) => boolean): Surface => {
    const cells = rowsWhere(lowest.length, (cell) => lowest[cell] < Infinity && keep(cell));
    return fitSurface(grid, points, cells);
  };
  return {
    grid,
    opened: [...narrow.opened, ...wideOpened],
    falls: [narrow.fall, wideFall],
    surfaces: [
      through(() => true),
      through((cell) => !narrow.steep[cell]),
      through((cell) => !narrow.steep[cell] && wideFall[cell] < LOWEST_WALL && !isRim(cell)),
    ],
    ridges: ridgeLevels(grid, lowest),
    patches: findPatches(grid, lowest, points, PATCH_SLOPES),
  };
}
