import { zeros } from './arena.js';
import { mortonCodes, snapToCells, sortCodes, takeRows, type Rows } from './lattice.js';

/** Cuts of one depth are ranked by `cell * factor % modulus`, which scatters the chosen ones evenly. */
export const CUT_HASH = { factor: 631, modulus: 1021 };

/**
 * `count` ascending indices into sorted Morton codes, spread evenly through space whatever the density.
 * The curve is cut where it leaves the largest cells, and each piece gives its middle point. A change to the cloud
 * moves only the picks near it. With too few points, all are taken and repeated evenly.
 */
export function spreadIndices(codes: Int32Array, count: number): Int32Array {
  const n = codes.length;
  const picks = zeros(Int32Array, count);
  if (count >= n) {
    for (let i = 0; i < count; i++) picks[i] = (i * n) / count;
    return picks;
  }
  const priorities = cutPriorities(codes);
  const { threshold, ties } = rankThreshold(priorities, count);
  let tiesLeft = ties;
  let start = 0;
  let piece = 0;
  for (let i = 1; i < n; i++) {
    if (priorities[i] > threshold || (priorities[i] === threshold && tiesLeft-- > 0)) {
      picks[piece++] = (start + i - 1) >> 1;
      start = i;
    }
  }
  picks[piece] = (start + n - 1) >> 1;
  return picks;
}

/** For a cut before each code: 1024 times the highest bit that changes there, plus a hash of the cell that starts. */
function cutPriorities(codes: Int32Array): Int32Array {
  const priorities = zeros(Int32Array, codes.length);
  priorities[0] = 31 * 1024;
  for (let i = 1; i < codes.length; i++) {
    const bits = 32 - Math.clz32(codes[i] ^ codes[i - 1]);
    const cell = codes[i] >> Math.max(bits - 1, 0);
    priorities[i] = bits * 1024 + (((cell % CUT_HASH.modulus) * CUT_HASH.factor) % CUT_HASH.modulus);
  }
  return priorities;
}

const histogram = new Int32Array(1024);

/** The `count`-th highest priority, and how many of that very priority are among the highest `count`. */
function rankThreshold(priorities: Int32Array, count: number): { threshold: number; ties: number } {
  let ties = count;
  const descend = (from: number): number => {
    let bucket = from;
    while (histogram[bucket] < ties) ties -= histogram[bucket--];
    histogram.fill(0);
    return bucket;
  };
  for (let i = 0; i < priorities.length; i++) histogram[priorities[i] >> 10]++;
  const bits = descend(31);
  for (let i = 0; i < priorities.length; i++) if (priorities[i] >> 10 === bits) histogram[priorities[i] & 1023]++;
  const threshold = bits * 1024 + descend(1023);
  return { threshold, ties };
}

export interface CanonicalOrder {
  /** Row numbers along the Morton curve; rows that share a cell are sorted by their values. */
  order: Int32Array;
  /** The Morton code of each entry of `order`. */
  codes: Int32Array;
  occupiedCells: number;
}

/** An order that depends on the rows' values alone, never on how they were listed. */
export function canonicalOrder(rows: Rows): CanonicalOrder {
  const { values, stride } = rows;
  const unsorted = mortonCodes(snapToCells(rows));
  const order = sortCodes(unsorted);
  const codes = takeRows(unsorted, 1, order);
  const byValues = (a: number, b: number): number => {
    let difference = 0;
    for (let c = 0; c < stride && difference === 0; c++) difference = values[a * stride + c] - values[b * stride + c];
    return difference;
  };
  let occupiedCells = 0;
  for (let start = 0, end = 1; start < order.length; start = end++, occupiedCells++) {
    while (end < order.length && codes[end] === codes[start]) end++;
    if (end - start > 1) order.subarray(start, end).sort(byValues);
  }
  return { order, codes, occupiedCells };
}

/** Exactly `count` row numbers, evenly spread, in canonical order. */
export function sampleRows({ order, codes }: CanonicalOrder, count: number): Int32Array {
  return takeRows(order, 1, spreadIndices(codes, count));
}
