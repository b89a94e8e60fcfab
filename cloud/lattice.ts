import { zeros, zerosLike } from './arena.js';

/**
 * Ordering and neighbour search run on whole-number cells. Squared distances between cells are exact in float32, so
 * every runtime makes the same choices and ties are real ties. The rounding here follows the exported graph's.
 */

/** The highest cell on an axis: 10 bits, so that a Morton code fits an int32. */
export const TOP_CELL = 1023;
/** Keeps points that lie on a regular grid of their own away from the edges of cells. */
export const CELL_OFFSET = 0.381966;
/** Stands in for a length of zero in a division. */
export const TINY = 1e-30;

const { fround } = Math;

/** [n, stride] values, of which the first `dimensions` in each row are coordinates. */
export interface Rows {
  values: Float32Array;
  stride: number;
  dimensions: number;
}

export function axisRange({ values, stride }: Rows, axis: number): [low: number, high: number] {
  let low = Infinity;
  let high = -Infinity;
  for (let i = axis; i < values.length; i += stride) {
    const value = values[i];
    if (value < low) low = value;
    if (value > high) high = value;
  }
  return [low, high];
}

/** [n, 3] cells from 0 to `top`, in the cube around the points. */
export function snapToCells(rows: Rows, top = TOP_CELL): Int32Array {
  const { values, stride, dimensions } = rows;
  const ranges = Array.from({ length: dimensions }, (_, axis) => axisRange(rows, axis));
  const scale = fround(top / Math.max(fround(TINY), ...ranges.map(([low, high]) => fround(high - low))));
  const offset = fround(CELL_OFFSET);
  const cells = zeros(Int32Array, (values.length / stride) * 3);
  const [x0, y0, z0 = 0] = ranges.map(([low]) => low);
  for (let from = 0, to = 0; from < values.length; from += stride, to += 3) {
    cells[to] = fround(fround(fround(values[from] - x0) * scale) + offset);
    cells[to + 1] = fround(fround(fround(values[from + 1] - y0) * scale) + offset);
    if (dimensions > 2) cells[to + 2] = fround(fround(fround(values[from + 2] - z0) * scale) + offset);
  }
  return cells;
}

/** Each cell number with two zero bits put between its bits. */
export const SPREAD_BITS = Int32Array.from({ length: TOP_CELL + 1 }, (_, cell) => {
  let spread = 0;
  for (let bit = 0; bit < 10; bit++) spread |= ((cell >> bit) & 1) << (3 * bit);
  return spread;
});

export function mortonCodes(cells: Int32Array): Int32Array {
  const codes = zeros(Int32Array, cells.length / 3);
  for (let i = 0; i < codes.length; i++) {
    codes[i] = SPREAD_BITS[cells[3 * i]] * 4 + SPREAD_BITS[cells[3 * i + 1]] * 2 + SPREAD_BITS[cells[3 * i + 2]];
  }
  return codes;
}

/** For each of a code's three digits of 10 bits, where the next code with each value goes. */
const places = new Int32Array(3 * 1024);

/** The indices that sort 30-bit codes; equal codes keep their order. */
export function sortCodes(codes: Int32Array): Int32Array {
  const n = codes.length;
  places.fill(0);
  for (let i = 0; i < n; i++) {
    const code = codes[i];
    places[code & 1023]++;
    places[1024 | ((code >> 10) & 1023)]++;
    places[2048 | (code >> 20)]++;
  }
  for (let digit = 1023, low = n, middle = n, high = n; digit >= 0; digit--) {
    places[digit] = low -= places[digit];
    places[1024 | digit] = middle -= places[1024 | digit];
    places[2048 | digit] = high -= places[2048 | digit];
  }
  const order = zeros(Int32Array, n);
  const next = zeros(Int32Array, n);
  for (let i = 0; i < n; i++) order[places[codes[i] & 1023]++] = i;
  for (let i = 0; i < n; i++) next[places[1024 | ((codes[order[i]] >> 10) & 1023)]++] = order[i];
  for (let i = 0; i < n; i++) order[places[2048 | (codes[next[i]] >> 20)]++] = next[i];
  return order;
}

type Numbers = Float32Array | Float64Array | Int32Array | Int16Array | Uint8Array;

/** An array's memory as one of two kinds. A loop that has met more than four kinds of array runs ten times slower. */
function wordsOf({ buffer, byteOffset, byteLength, BYTES_PER_ELEMENT }: Numbers): Int32Array | Uint8Array {
  return BYTES_PER_ELEMENT < 4
    ? new Uint8Array(buffer, byteOffset, byteLength)
    : new Int32Array(buffer, byteOffset, byteLength / 4);
}

/** The given rows of a [n, width] array. */
export function takeRows<A extends Numbers>(values: A, width: number, rows: Int32Array): A {
  const taken = zerosLike(values, rows.length * width);
  const [source, target] = [wordsOf(values), wordsOf(taken)];
  const words = ((width * values.BYTES_PER_ELEMENT) / source.BYTES_PER_ELEMENT) | 0;
  for (let i = 0, to = 0; i < rows.length; i++) {
    for (let from = rows[i] * words, end = from + words; from < end; from++) target[to++] = source[from];
  }
  return taken;
}

export function rowsWhere(count: number, keep: (row: number) => boolean): Int32Array {
  const rows = zeros(Int32Array, count);
  let kept = 0;
  for (let row = 0; row < count; row++) if (keep(row)) rows[kept++] = row;
  return rows.subarray(0, kept);
}

export function pointCount({ values, stride }: Rows): number {
  return values.length / stride;
}

/** Some of the points, in the given order. */
export function takePoints({ values, stride, dimensions }: Rows, rows: Int32Array): Rows {
  return { values: takeRows(values, stride, rows), stride, dimensions };
}

/** Moves the points, in place. */
export function shiftPoints({ values, stride }: Rows, offsets: number[]): void {
  offsets.forEach((offset, axis) => {
    for (let i = axis; i < values.length; i += stride) values[i] += offset;
  });
}
