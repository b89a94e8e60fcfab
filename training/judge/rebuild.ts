/** Makes other buildings of a scanned room. Its furniture keeps its size, which is what the judge learns scale from. */
import { rowsWhere, takeRows } from '../../cloud/lattice.js';
import type { Random } from '../../cloud/random.js';
import { usualRange } from '../../pipeline/frame/view.js';
import { cutAway, jitter } from '../distort.js';

/** In metres: a scan lower than this shows no ceiling. */
const LOWEST_CEILING = 2.25;

function logUniform(low: number, high: number, random: Random): number {
  return low * (high / low) ** random.uniform();
}

function keep(points: Float32Array, test: (at: number) => boolean): Float32Array {
  return takeRows(
    points,
    3,
    rowsWhere(points.length / 3, (row) => test(3 * row)),
  );
}

/** Stretches what lies above `knee`, so that `top` comes to `height`. */
function moveCeiling(points: Float32Array, knee: number, top: number, height: number): void {
  const factor = (height - knee) / (top - knee);
  for (let at = 2; at < points.length; at += 3) if (points[at] > knee) points[at] = knee + (points[at] - knee) * factor;
}

/** Deals the points to `copies` rooms in a row along an axis, with a wall or a slab between them. */
function repeat(points: Float32Array, axis: number, copies: number, random: Random): void {
  const [low, high] = usualRange(points, axis);
  const step = high - low + random.uniform(0.1, 0.5);
  for (let at = axis; at < points.length; at += 3) points[at] += step * random.integer(copies);
}

/** Raises, lowers or removes the ceiling, and adds rooms beside and above. Points are in metres, with the floor at 0. */
export function rebuild(points: Float32Array, random: Random): Float32Array {
  const [, top] = usualRange(points, 2);
  if (top < LOWEST_CEILING) return points;
  const draw = random.uniform();
  const hall = draw < 0.1;
  if (hall) moveCeiling(points, random.uniform(1.2, top - 0.1), top, logUniform(3.6, 14, random));
  else if (draw < 0.35) moveCeiling(points, 2.1, top, random.uniform(2.3, 3.5));
  else if (draw < 0.55) {
    const [cut, slope] = [random.uniform(1.7, top), random.uniform(-0.15, 0.15)];
    points = keep(points, (at) => points[at + 2] < Math.max(1.3, cut + slope * points[at]));
  }
  if (random.chance(hall ? 0.5 : 0.08)) for (const axis of [0, 1]) repeat(points, axis, 1 + random.integer(3), random);
  if (!hall && random.chance(0.08)) repeat(points, 2, 2 + random.integer(4), random);
  return points;
}

/** As another scanner might have left it: cut short, dense only near a tripod, sparse or rough. `size` is about its height. */
export function rescan(points: Float32Array, size: number, random: Random): Float32Array {
  const rows = points.length / 3;
  if (random.chance(0.12)) points = points.subarray(0, 3 * Math.floor(logUniform(Math.min(600, rows), rows, random)));
  if (random.chance(0.15)) points = takeRows(points, 3, cutAway(points, 3, 2, random.uniform(0.1, 0.5), random));
  else if (rows > 3000 && random.chance(0.1)) {
    const [x, y] = points;
    const squared = (at: number): number => (points[at] - x) ** 2 + (points[at + 1] - y) ** 2;
    points = keep(points, (at) => random.chance((0.5 * size) ** 2 / squared(at)));
  }
  if (random.chance(0.15)) jitter(points, 3, 3, size * random.uniform(0, 0.007), random);
  return points;
}
