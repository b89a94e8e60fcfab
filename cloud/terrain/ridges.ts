import type { Grid } from './grid.js';

/** A point counts as lower only beneath a line that falls away this steeply. */
const FALL = 0.12;
const AXES = [
  [1, 0],
  [0, 1],
  [1, 1],
  [-1, 1],
];

/** [cells]: the lowest that a line comes which rises gently from any cell behind, along (i, j) times `sign`. */
function sweep({ cell, width, height }: Grid, lowest: Float32Array, [i, j]: number[], sign: number): Float32Array {
  const levels = lowest.slice();
  const rise = FALL * cell * Math.hypot(i, j);
  const step = sign * (j * width + i);
  const [first, end] = [Math.max(0, sign * i), width + Math.min(0, sign * i)];
  for (let row = j; row < height; row++) {
    const start = (sign > 0 ? row : height - 1 - row) * width;
    for (let n = first; n < end; n++) {
      const at = start + (sign > 0 ? n : first + end - 1 - n);
      levels[at] = Math.min(levels[at], levels[at - step] + rise);
    }
  }
  return levels;
}

/**
 * [cells] each: the level to which the surface falls on both sides along every axis, on both sides along some axis, and
 * on any side. A roof stands above the first, a bridge or a house on a hillside above the second, and the edge of a
 * terrace only above the third.
 */
export function ridgeLevels(grid: Grid, lowest: Float32Array): Float32Array[] {
  const [everyAxis, someAxis, anySide] = [-Infinity, Infinity, Infinity].map((level) =>
    new Float32Array(lowest.length).fill(level),
  );
  for (const axis of AXES) {
    const [behind, ahead] = [1, -1].map((sign) => sweep(grid, lowest, axis, sign));
    for (let at = 0; at < lowest.length; at++) {
      const both = Math.max(behind[at], ahead[at]);
      everyAxis[at] = Math.max(everyAxis[at], both);
      someAxis[at] = Math.min(someAxis[at], both);
      anySide[at] = Math.min(anySide[at], behind[at], ahead[at]);
    }
  }
  return [everyAxis, someAxis, anySide];
}
