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
function pairSlopes(pairs: Int32Array, { values, stride }: Rows, rowOfCell: Int32Array): Float32Array {
  const slopes = new Float32Array(pairs.length / 2);
  for (let pair = 0; pair < slopes.length; pair++) {
    const a = rowOfCell[pairs[2 * pair]] * stride;
    const b = rowOfCell[pairs[2 * pair + 1]] * stride;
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

/** The patches within which no neighbours are steeper than a limit, for each of some ascending `limits`. */
export function findPatches(
  grid: Grid,
  lowest: Float32Array,
  points: Rows,
  rowOfCell: Int32Array,
  limits: number[],
): Patches[] {
  const pairs = neighbourPairs(grid, lowest);
  const slopes = pairSlopes(pairs, points, rowOfCell);
  const parents = new Int32Array(lowest.length);
  for (let cell = 0; cell < parents.length; cell++) parents[cell] = cell;
  return limits.map((limit) => {
    for (let pair = 0; pair < slopes.length; pair++)
      if (Math.abs(slopes[pair]) <= limit)
        parents[rootOf(parents, pairs[2 * pair + 1])] = rootOf(parents, pairs[2 * pair]);
    const [cells, rim, down] = [0, 1, 2].map(() => new Float32Array(lowest.length));
    for (let cell = 0; cell < parents.length; cell++) cells[(parents[cell] = rootOf(parents, cell))]++;
    for (let pair = 0; pair < slopes.length; pair++) {
      const a = parents[pairs[2 * pair]];
      const b = parents[pairs[2 * pair + 1]];
      if (a === b) continue;
      rim[a]++;
      rim[b]++;
      down[a] += Math.sign(slopes[pair]);
      down[b] -= Math.sign(slopes[pair]);
    }
    const [area, raised] = [0, 1].map(() => new Float32Array(lowest.length));
    for (let cell = 0; cell < parents.length; cell++) {
      area[cell] = cells[parents[cell]] * grid.cell ** 2;
      raised[cell] = down[parents[cell]] / (rim[parents[cell]] + 1);
    }
    return { area, raised };
  });
}
