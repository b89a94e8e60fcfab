/** Random functions of a place, that landforms are made of. */
import type { Random } from '../../cloud/random.js';

export type Field = (x: number, y: number) => number;

const NODES = 96;

export const clamp = (share: number): number => Math.max(0, Math.min(1, share));

/** Waves from `longest` metres down, with slopes of about 1. `creased` folds them into ridges or gullies. */
export function waves(side: number, longest: number, count: number, creased: boolean, random: Random): Field {
  const step = side / NODES;
  const row = NODES + 2;
  const heights = new Float32Array(row * row);
  for (let wave = 0; wave < count; wave++) {
    const rate = (2 * Math.PI) / (longest * 0.68 ** wave);
    const [angle, phase] = [random.uniform(0, 2 * Math.PI), random.uniform(0, 2 * Math.PI)];
    const [alongX, alongY] = [rate * step * Math.cos(angle), rate * step * Math.sin(angle)];
    const size = ((random.chance(0.5) ? 1 : -1) * 0.8 ** wave) / rate;
    const folded = creased && random.chance(0.4);
    const [sines, cosines] = [Math.sin, Math.cos].map((of) => new Float32Array(row).map((_, i) => of(alongX * i)));
    for (let j = 0, at = 0; j < row; j++) {
      const [sin, cos] = [Math.sin(alongY * j + phase), Math.cos(alongY * j + phase)];
      for (let i = 0; i < row; i++) {
        const value = sines[i] * cos + cosines[i] * sin;
        heights[at++] += size * (folded ? Math.abs(value) : value);
      }
    }
  }
  return (x, y) => {
    const u = clamp(x / side) * NODES;
    const v = clamp(y / side) * NODES;
    const at = (v | 0) * row + (u | 0);
    const along = u - (u | 0);
    const near = heights[at] + along * (heights[at + 1] - heights[at]);
    return near + (v - (v | 0)) * (heights[at + row] + along * (heights[at + row + 1] - heights[at + row]) - near);
  };
}

/** The signed distance, roughly, from a straight or winding line through the scene. */
export function line(side: number, random: Random): Field {
  const angle = random.uniform(0, 2 * Math.PI);
  const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
  const [x0, y0] = [random.uniform(0, side), random.uniform(0, side)];
  const bend = random.chance(0.35) ? 0 : random.uniform(0.1, 0.8);
  const winding = waves(side, random.uniform(80, 400), bend && 4, false, random);
  const start = winding(x0, y0);
  return (x, y) => cos * (x - x0) + sin * (y - y0) + bend * (winding(x, y) - start);
}
