import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import type { Cloud } from '../../cloud/cloud.js';
import { rowsWhere } from '../../cloud/lattice.js';
import { cutAreas } from '../../cloud/terrain/areas.js';
import { AERIAL_CHANNELS, aerialVoxels } from '../../cloud/terrain/channels.js';
import { cutColumns } from '../../cloud/terrain/columns.js';
import { terrainContext } from '../../cloud/terrain/context.js';
import { echoRows } from '../../cloud/terrain/echoes.js';
import { cellAt, gridOver } from '../../cloud/terrain/grid.js';
import { dilate, openings } from '../../cloud/terrain/openings.js';
import { fitSurface, heightAt } from '../../cloud/terrain/surface.js';
import { cutAerialTiles } from '../../pipeline/aerial/tiles.js';
import { statedFrame } from '../../training/scenes/source.js';
import { largestGap, mapPoints, shuffled } from '../support/clouds.js';
import { range } from '../support/reference-geometry.js';
import { landscape, shareOf, VILLAGE } from './landscape.js';

const areasOf = (cloud: Cloud, side = 1024, halo = 0) => [
  ...cutAreas(cloud, statedFrame(cloud, 'aerial'), { side, halo, anchor: 128 }),
];

test('an opening is the highest that a square reaches from below', () => {
  const cell = fc.oneof(fc.integer({ min: -9, max: 9 }), fc.constant(Infinity));
  const property = fc.property(
    fc.integer({ min: 1, max: 9 }),
    fc.array(cell, { minLength: 9, maxLength: 70 }),
    (width, all) => {
      const height = Math.floor(all.length / width);
      const lowest = all.slice(0, width * height);
      const filled = range(lowest.length).filter((at) => lowest[at] < Infinity);
      const near = (a: number, radius: number) =>
        filled.filter(
          (b) =>
            Math.abs((a % width) - (b % width)) <= radius &&
            Math.abs(Math.floor(a / width) - Math.floor(b / width)) <= radius,
        );
      [...openings({ cell: 1, left: 0, bottom: 0, width, height }, Float32Array.from(lowest), 4)].forEach(
        (opened, i) => {
          const under = (centre: number) => Math.min(...near(centre, i + 1).map((at) => lowest[at]));
          expect(filled.map((at) => opened[at])).toEqual(filled.map((at) => Math.max(...near(at, i + 1).map(under))));
        },
      );
    },
  );
  fc.assert(property, { seed: 1, numRuns: 40 });
});

test('a dilation spreads a mark to a square, and not round an edge', () => {
  const marks = new Float32Array(20).fill(1, 9, 10);
  dilate({ cell: 1, left: 0, bottom: 0, width: 5, height: 4 }, marks, 1);
  expect(marks.join('')).toBe(['00011', '00011', '00011', '00000'].join(''));
});

test('a surface carries a slope across a hole 100 m wide', () => {
  const ground = (x: number, y: number) => 900 + 0.4 * x - 0.2 * y;
  const { cloud, truth } = landscape({ side: 200, density: 0.5, ground, roofs: [[100, 100, 100, 60]] });
  const points = { values: Float32Array.from(cloud.positions), stride: 3, dimensions: 3 };
  const surface = fitSurface(
    gridOver(points, 2),
    points,
    rowsWhere(truth.length, (row) => truth[row] === 2),
  );
  for (const at of [5, 60, 100, 140]) expect(heightAt(surface, at, 100)).toBeCloseTo(ground(at, 100), 0);
});

describe('the terrain', () => {
  function heights(cloud: Cloud) {
    const values = Float32Array.from(cloud.positions);
    const terrain = terrainContext({ values, stride: 3, dimensions: 3 }).surfaces[2];
    return (row: number) => values[3 * row + 2] - heightAt(terrain, values[3 * row], values[3 * row + 1]);
  }

  test.each([0.2, 2])('passes under a roof 150 m wide, at %d points a square metre', (density) => {
    const { cloud, truth } = landscape({ side: 260, density, ground: (x) => 0.02 * x, roofs: [[130, 130, 150, 7]] });
    const above = heights(cloud);
    expect(shareOf(truth, 6, (row) => above(row) > 4)).toBeGreaterThan(0.99);
    expect(shareOf(truth, 2, (row) => Math.abs(above(row)) < 0.3)).toBeGreaterThan(0.99);
  });

  test('follows a hill with slopes of 30 degrees, whatever lies far below it', () => {
    const ground = (x: number, y: number) => 25 * Math.sin(x / 45) * Math.sin(y / 45);
    const { cloud, truth } = landscape({ side: 250, density: 1, ground });
    for (let row = 0; row < truth.length; row += 1500) [cloud.positions[3 * row + 2], truth[row]] = [-70, 7];
    const above = heights(cloud);
    expect(shareOf(truth, 2, (row) => Math.abs(above(row)) < 0.3)).toBeGreaterThan(0.97);
  });
});

describe('voxels', () => {
  const { cloud } = landscape(VILLAGE);
  const channels = (of: Cloud) => aerialVoxels(areasOf(of)[0], 1).values;

  test('depend neither on the order of the points nor on where whole tiles put them', () => {
    const moved = mapPoints(shuffled(cloud).cloud, (x, y, z) => [x + 128 * 4000, y - 128 * 50_000, z]);
    expect(largestGap(channels({ ...moved, units: 'm' }), channels(cloud))).toBeLessThan(0.01);
  });

  test('have finite channels, even for one point or for a line of them', () => {
    for (const rows of [1, 50]) {
      const positions = Float64Array.from(range(rows).flatMap((i) => [7 * i, 3, (i % 2) * 500]));
      const values = channels({ positions, dimensions: 3 });
      expect([values.length / AERIAL_CHANNELS.length, values.every(Number.isFinite)]).toEqual([rows, true]);
    }
  });

  test('belong to one tile each', () => {
    const [area] = areasOf(mapPoints(cloud, (x, y, z) => [x + 90, y - 33, z]));
    const columns = cutColumns(area, 1);
    const count = columns.starts.at(-1)!;
    const tiling = { voxel: 1, size: 128, margin: 12, cut: 'tiles', floor: 'tile' } as const;
    const tiles = cutAerialTiles(columns, tiling, 1500, new Uint8Array(count).fill(1));
    const owned = Int32Array.from(tiles.flatMap(({ members, own }) => [...members.subarray(0, own)]));
    expect(largestGap(owned.sort(), range(count))).toBe(0);
    expect(owned.length).toBe(count);
    expect(tiles.every(({ members, own }) => own <= 1500 && new Set(members).size === members.length)).toBe(true);
  });
});

test('a wide scan is cut into areas that own each row once, and are only as large as their points', () => {
  const { cloud } = landscape({ density: 0.3 });
  const apart = mapPoints(cloud, (x, y, z) => [x < 50 ? x : x + 189_000, 20 * y, z]);
  const areas = areasOf(apart, 512, 128);
  const owned = areas.flatMap(({ rows, own }) => [...rows.subarray(0, own)]);
  expect(owned.sort((a, b) => a - b)).toEqual(range(3000));
  for (const area of areas) {
    const { width, height } = gridOver(echoRows(area), 1);
    expect([area.rows.length > area.own, width <= 52, height <= 770]).toEqual([true, true, true]);
  }
});

describe('a roof and a terrace of the same height', () => {
  const ground = (x: number) => (x > 70 ? 6 : 0);
  const { cloud } = landscape({ density: 2, ground, roofs: [[30, 50, 20, 6]] });
  const { grid, ridges, patches } = terrainContext({
    values: Float32Array.from(cloud.positions),
    stride: 3,
    dimensions: 3,
  });
  const [roof, edge, street] = [30, 73, 55].map((x) => cellAt(grid, x, 50));

  test('both fall away on some side, and only the roof on all', () => {
    const falls = (cell: number) => ridges.map((levels) => 6 - levels[cell] > 3);
    expect([falls(roof), falls(edge)]).toEqual([
      [true, true, true],
      [false, false, true],
    ]);
  });

  test('are raised patches of their own sizes', () => {
    const [{ area, raised }] = patches;
    expect([roof, edge, street].map((cell) => Math.round(raised[cell]))).toEqual([1, 1, -1]);
    expect([roof, edge].map((cell) => Math.round(area[cell] / 200))).toEqual([2, 15]);
  });
});
