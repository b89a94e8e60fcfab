import { boxHolds, type Box } from '../bounds.js';
import type { Cloud } from '../cloud.js';
import { applyFrame, invertFrame, matrixOf, type Frame } from '../frame.js';
import { takeRows } from '../lattice.js';
import { pulsesOf, type Echoes } from './echoes.js';

/** Points this many metres outside the frame's box still count: a mast above a plain is no stray. */
const SLACK = 300;

/** A part of a scan that is small enough for dense grids and for single precision. */
export interface Area extends Echoes {
  /** The cloud's row for each point. The first `own` are the area's, and the others lie around it. */
  rows: Int32Array;
  own: number;
}

export interface AreaOptions {
  /** The width of the squares that a wide scan is cut into, and of the halo around each, in metres. */
  side: number;
  halo: number;
  /** Each area's coordinates count from an absolute multiple of this, so that grids over any two areas line up. */
  anchor: number;
  /** Rows from this one on are only ever a halo. */
  wanted?: number;
}

/** [rows]: the coordinate along one of the frame's axes, in metres from the input's own zero. */
function absolute(positions: Float64Array, rows: Int32Array, frame: Frame, axis: number): Float64Array {
  const [a, b, c] = matrixOf(frame).slice(3 * axis);
  const values = new Float64Array(rows.length);
  for (let i = 0; i < rows.length; i++)
    values[i] = a * positions[3 * rows[i]] + b * positions[3 * rows[i] + 1] + c * positions[3 * rows[i] + 2];
  return values;
}

/** The rows within `box`, and where they lie along the frame's x and y, as `absolute` counts. */
function rowsWithin(
  positions: Float64Array,
  box: Box,
  frame: Frame,
): { rows: Int32Array; low: number[]; high: number[] } {
  const [xx, xy, xz, yx, yy, yz] = matrixOf(frame);
  const rows = new Int32Array(positions.length / 3);
  let count = 0;
  let left = Infinity;
  let right = -Infinity;
  let bottom = Infinity;
  let top = -Infinity;
  for (let row = 0, at = 0; row < rows.length; row++, at += 3) {
    if (!boxHolds(box, positions, row)) continue;
    rows[count++] = row;
    const x = xx * positions[at] + xy * positions[at + 1] + xz * positions[at + 2];
    const y = yx * positions[at] + yy * positions[at + 1] + yz * positions[at + 2];
    if (x < left) left = x;
    if (x > right) right = x;
    if (y < bottom) bottom = y;
    if (y > top) top = y;
  }
  return { rows: rows.subarray(0, count), low: [left, bottom], high: [right, top] };
}

/** The points of a scan in metres, area by area. Only squares that hold points cost anything. */
export function* cutAreas(cloud: Cloud, frame: Frame, options: AreaOptions): Generator<Area> {
  const { side, halo, anchor, wanted = Infinity } = options;
  const { positions } = cloud;
  const slack = SLACK / frame.scale;
  const box = { low: frame.box.low.map((at) => at - slack), high: frame.box.high.map((at) => at + slack) };
  const { rows: counted, low, high } = rowsWithin(positions, box, frame);
  if (counted.length === 0) return;
  const { returns, intensity } = pulsesOf(cloud);

  const area = (rows: Int32Array, own: number, corner: number[]): Area => {
    // The odd fraction keeps coordinates in whole centimetres off the edges of cells.
    const start = corner.map((at) => Math.floor(at / anchor) * anchor - 0.0037);
    const origin = invertFrame({ ...frame, origin: [0, 0, 0] }, start);
    const whole = rows === counted && rows.length === returns.length;
    return {
      rows,
      own,
      positions: applyFrame({ ...frame, origin }, positions, rows),
      returns: whole ? returns : takeRows(returns, 1, rows),
      intensity: whole ? intensity : takeRows(intensity, 1, rows),
    };
  };

  if (low.every((at, axis) => high[axis] - at <= side + 2 * halo)) {
    const own = counted.findLastIndex((row) => row < wanted) + 1;
    if (own > 0) yield area(counted, own, low);
    return;
  }
  const [xs, ys] = [0, 1].map((axis) => absolute(positions, counted, frame, axis));
  const squares = new Map<number, { corner: number[]; own: number[]; around: number[] }>();
  const square = (at: number): number => Math.floor(at / side);
  const [firstI, firstJ] = low.map((at) => square(at - halo));
  const stride = Math.ceil((high[1] - low[1]) / side) + 4;
  for (let at = 0; at < counted.length; at++) {
    for (let i = square(xs[at] - halo); i <= square(xs[at] + halo); i++) {
      for (let j = square(ys[at] - halo); j <= square(ys[at] + halo); j++) {
        const key = (i - firstI) * stride + j - firstJ;
        let lists = squares.get(key);
        if (!lists) squares.set(key, (lists = { corner: [i * side - halo, j * side - halo], own: [], around: [] }));
        const inside = i === square(xs[at]) && j === square(ys[at]) && counted[at] < wanted;
        (inside ? lists.own : lists.around).push(counted[at]);
      }
    }
  }
  for (const { corner, own, around } of squares.values())
    if (own.length > 0) yield area(Int32Array.from(own.concat(around)), own.length, corner);
}
