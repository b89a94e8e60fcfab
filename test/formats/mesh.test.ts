import { expect, it } from 'vitest';
import type { Cloud } from '../../cloud/cloud.js';
import { sampleSurface } from '../../cloud/mesh.js';
import { classColor } from '../../cloud/palette.js';
import { expectRefusal } from './helpers.js';

/** Right triangles of area 1 at z = 0 and of area 3 at z = 1, with red rising along x. */
const mesh: Cloud = {
  positions: Float64Array.of(0, 0, 0, 2, 0, 0, 0, 1, 0, 0, 0, 1, 2, 0, 1, 0, 3, 1, NaN, 0, 0),
  dimensions: 3,
  colors: Uint8Array.of(0, 0, 0, 200, 0, 0, 0, 0, 0, 0, 0, 0, 200, 0, 0, 0, 0, 0, 0, 0, 0),
  triangles: Uint32Array.of(0, 1, 2, 3, 4, 5, 0, 1, 6, 0, 0, 1),
};

it('samples evenly by area, with interpolated colour', () => {
  const { positions, colors } = sampleSurface(mesh, 4000);
  const points = Array.from({ length: 4000 }, (_, row) => [
    ...positions.subarray(3 * row, 3 * row + 3),
    colors![3 * row],
  ]);
  expect(points.filter(([, , z]) => z === 1)).toHaveLength(3000);
  expect(
    points.every(
      ([x, y, z, red]) => x >= 0 && y >= 0 && x / 2 + y / (1 + 2 * z) <= 1 && Math.abs(red - 100 * x) <= 0.5,
    ),
  ).toBe(true);
  expect(points.reduce((sum, [x]) => sum + x, 0) / 4000).toBeCloseTo(2 / 3, 1);
});

it('gives the same points for faces and corners in another order', () => {
  expect(sampleSurface({ ...mesh, triangles: mesh.triangles!.toReversed() }, 50)).toEqual(sampleSurface(mesh, 50));
});

it('refuses a mesh without area', () => {
  return expectRefusal(
    (async () => sampleSurface({ ...mesh, triangles: Uint32Array.of(0, 0, 1) }, 5))(),
    /no surface/,
    422,
  );
});

it('has fifty class colours that can be told apart', () => {
  const colors = Array.from({ length: 50 }, (_, index) => classColor(`part${index}`, index));
  const gaps = colors.flatMap((a, i) =>
    colors.slice(0, i).map((b) => Math.hypot(...a.map((value, channel) => value - b[channel]))),
  );
  expect(Math.min(...gaps)).toBeGreaterThan(20);
});
