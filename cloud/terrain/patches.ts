/** Smooth patches of the lowest surface, after the segment-based filter of Sithole and Vosselman (2005). */
import type { Rows } from '../lattice.js';
import type { Grid } from './grid.js';

/** A cell's neighbour along a row or a column is the next that holds a point, within this many. */
const FARTHEST_NEIGHBOUR = 4;
/** In metres: a difference in height that is noise at any distance. */
const NOISE = 0.15;

/** [cells] each, for the patch that the cell lies in. */
export interface Patches {
  /** In square metres. */
  area: Float32Array;
  /** From -1 where its whole rim steps up, as round a courtyard, to 1 where it steps down, as round a roof. */
  raised: Float32Array;
}

/** Neighbouring cells, two numbers for each pair. */
function neighbourPairs({ width, height }: Grid, lowest: Float32Array): Int32Array {
  const pairs = new Int32Array(4 * lowest.length);
  let count = 0;
  const link = (cell: number, step: number, room: number): void => {
    for (let i = 1; i <= Math.min(room, FARTHEST_NEIGHBOUR); i++) {
      if (lowest[cell + i * step] === Infinity) continue;
      pairs[count++] = cell;
      pairs[count++] = cell + i * step;
      return;
    }
  };
  for (let j = 0, cell = 0; j < height; j++) {
    for (let i = 0; i < width; i++, cell++) {
      if (lowest[cell] === Infinity) continue;
      link(cell, 1, width - 1 - i);
      link(cell, width, height - 1 - j);
    }
  }
  return pairs.subarray(0, count);
}

/** [pairs]: the slope from the second cell's lowest point up to the first's, past the noise. */
function pairSlopes(pairs: Int32Array, { values, stride }: Rows): Float32Array {
  const slopes = new Float32Array(pairs.length / 2);
  for (let pair = 0; pair < slopes.length; pair++) {
    const a = pairs[2 * pair] * stride;
    const b = pairs[2 * pair + 1] * stride;
    const rise = values[a + 2] - values[b + 2];
    const run = Math.sqrt((values[a] - values[b]) ** 2 + (values[a + 1] - values[b + 1]) ** 2);
    slopes[pair] = (Math.sign(rise) * Math.max(0, Math.abs(rise) - NOISE)) / run;
  }
  return slopes;
}

function rootOf(parents: Int32Array, cell: number): number {
  let root = cell;
  while (parents[root] !== root) root = parents[root] = parents[parents[root]];
  return root;
}

/** Joins the patches of the pairs that are no steeper than `limit`, and leaves each cell's root in `parents`. */
function join(parents: Int32Array, pairs: Int32Array, slopes: Float32Array, limit: number): void {
  for (let pair = 0; pair < slopes.length; pair++)
    if (Math.abs(slopes[pair]) <= limit)
      parents[rootOf(parents, pairs[2 * pair + 1])] = rootOf(parents, pairs[2 * pair]);
  for (let cell = 0; cell < parents.length; cell++) parents[cell] = rootOf(parents, cell);
}

function describePatches({ cell: width }: Grid, roots: Int32Array, pairs: Int32Array, slopes: Float32Array): Patches {
  const [cells, rim, down, area, raised] = Array.from({ length: 5 }, () => new Float32Array(roots.length));
  const patches = { area, raised };
  for (let cell = 0; cell < roots.length; cell++) cells[roots[cell]]++;
  for (let pair = 0; pair < slopes.length; pair++) {
    const a = roots[pairs[2 * pair]];
    const b = roots[pairs[2 * pair + 1]];
    if (a === b) continue;
    rim[a]++;
    rim[b]++;
    down[a] += Math.sign(slopes[pair]);
    down[b] -= Math.sign(slopes[pair]);
  }
  for (let cell = 0; cell < roots.length; cell++) {
    area[cell] = cells[roots[cell]] * width * width;
    raised[cell] = down[roots[cell]] / (rim[roots[cell]] + 1);
  }
  return patches;
}

/** The patches within which no neighbours are steeper than a limit, for some ascending `limits`. `points` has a row for each cell. */
export function findPatches(grid: Grid, lowest: Float32Array, points: Rows, limits: number[]): Patches[] {
  const pairs = neighbourPairs(grid, lowest);
  const slopes = pairSlopes(pairs, points);
  const parents = new Int32Array(lowest.length).map((_, cell) => cell);
  return limits.map((limit) => {
    join(parents, pairs, slopes, limit);
    return describePatches(grid, parents, pairs, slopes);
  });
}
