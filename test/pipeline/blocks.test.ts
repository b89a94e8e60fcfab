import fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Cloud, fieldValues, rowCount } from '../../cloud/cloud.js';
import { arrayField, recordFields } from '../../cloud/field.js';
import { type Frame, rotationOf } from '../../cloud/frame.js';
import { MEMORY_STORE } from '../../cloud/store.js';
import { Answers } from '../../pipeline/blocks/answers.js';
import { countOf, Dealer } from '../../pipeline/blocks/deal.js';
import { blocksOf, planBlocks } from '../../pipeline/blocks/plan.js';
import { Random } from '../../cloud/random.js';

const FRAME = { rotation: rotationOf('z'), scale: 1, verticalScale: 1 } as Frame;
const AROUND = { near: 1.5, far: 6 };

/** Each row carries its number in an array, in a record, and in its colour. */
function chunkOf(points: number[][], first: number): Cloud {
  const ids = Int32Array.from(points, (_, row) => first + row);
  const records = Uint8Array.from([...ids].flatMap((id) => [7, id & 255, id >> 8]));
  const [flags, again] = recordFields(records, [
    { name: 'flags', type: 'uint8' },
    { name: 'again', type: 'uint16' },
  ]);
  return {
    positions: Float64Array.from(points.flat()),
    dimensions: 3,
    colors: Uint8Array.from([...ids].flatMap((id) => [id, 1, 2])),
    fields: [{ ...flags, bits: { shift: 1, count: 2 } }, flags, again, arrayField('id', ids)],
  };
}

test('a block has its own rows, all near ones, and the lowest far one of each terrain cell, at any chunk size', () => {
  // On a lattice, so that points lie on the cuts.
  const coordinate = fc.integer({ min: -40, max: 40 }).map((step) => step / 4);
  const scenes = fc.uniqueArray(fc.tuple(coordinate, coordinate, coordinate), {
    minLength: 60,
    maxLength: 300,
    selector: String,
  });
  fc.assert(
    fc.property(scenes, fc.integer({ min: 1, max: 400 }), (placed, size) => {
      const points = placed.toSpliced(5, 0, [1, 1, NaN]);
      const dealer = new Dealer(planBlocks(placed, 25, 8), FRAME, AROUND, MEMORY_STORE);
      for (let first = 0; first < points.length; first += size)
        dealer.deal(chunkOf(points.slice(first, first + size), first));
      const answers = new Answers(dealer.sizes, MEMORY_STORE);
      const ids = [...points.keys()].filter((id) => id !== 5);
      const lowest = ids.filter((id) => {
        const [x, y, z] = points[id];
        const under = ([a, b, c]: number[]) =>
          Math.floor(a / 2) === Math.floor(x / 2) &&
          Math.floor(b / 2) === Math.floor(y / 2) &&
          (c - z || a - x || b - y) < 0;
        return !placed.some(under);
      });
      expect(dealer.blocks.length).toBeGreaterThan(1);
      for (const block of dealer.blocks) {
        const { low, high } = block.area;
        const within = (by: number) => (id: number) =>
          [0, 1].every((axis) => points[id][axis] >= low[axis] - by && points[id][axis] < high[axis] + by);
        const own = ids.filter(within(0));
        const near = ids.filter((id) => within(AROUND.near)(id) && !within(0)(id));
        const far = lowest.filter((id) => within(AROUND.far)(id) && !within(AROUND.near)(id));
        const cloud = dealer.assemble(block);
        const got = [...(fieldValues(cloud, 'id') as Int32Array)];
        const full = own.length + near.length;
        expect([countOf(block.own), got.slice(0, full)]).toEqual([own.length, [...own, ...near]]);
        expect(got.slice(full).sort((a, b) => a - b)).toEqual(far);
        expect([...cloud.positions]).toEqual(got.flatMap((id) => points[id]));
        expect([...cloud.colors!]).toEqual(got.flatMap((id) => [id & 255, 1, 2]));
        expect([[...fieldValues(cloud, 'again')!], fieldValues(cloud, 'flags')![0]]).toEqual([got, 3]);
        answers.keep(block.own, { labels: Int16Array.from(got), confidence: new Float32Array(rowCount(cloud)) });
      }
      const labels = dealer.sizes.flatMap((_, chunk) => [...answers.labelsOf(chunk).labels]);
      expect(labels).toEqual([...points.keys()].with(5, -1));
    }),
    { seed: 1, numRuns: 40 },
  );
});

test('blocks stay within their size where a dense patch lies in a sparse survey', () => {
  const random = new Random(1);
  const sample = Array.from({ length: 4000 }, (_, i) => [0, 1].map(() => random.uniform(0, i % 2 ? 2000 : 128)));
  const counts = blocksOf(planBlocks(sample, 400, 128)).map(
    ({ low, high }) => sample.filter((point) => point.every((at, axis) => at >= low[axis] && at < high[axis])).length,
  );
  expect(Math.max(...counts)).toBeLessThanOrEqual(400);
  expect(Math.min(...counts)).toBeGreaterThanOrEqual(50);
  expect(counts.reduce((total, count) => total + count)).toBe(4000);
});
