import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Random } from '../../cloud/random.js';
import { generateSample } from '../../cloud/samples.js';
import { openDataset } from '../../training/datasets/index.js';
import { countClasses, holdOut } from '../../training/feed.js';
import { Tally } from '../../training/metrics.js';
import { writeScores } from '../../training/reports.js';
import { fitTiling } from '../../training/scenes/fit-tiling.js';
import { sceneSources, statedFrame } from '../../training/scenes/source.js';
import { groundScore } from '../../training/scores/ground.js';
import { fitTemperature } from '../../training/validation.js';
import { scratchFolder } from '../support/clouds.js';
import { tinyCheckpoint } from '../support/models.js';
import { describeWith, sharedFolder } from '../support/needs.js';
import { range } from '../support/reference-geometry.js';

test.each([1, 2])(
  "a survey's voxels are about as wide as its spacing, with each point listed %i times",
  async (copies) => {
    const random = new Random(1);
    // A point to the square metre.
    const points = range(10_000).flatMap(() => [random.uniform(0, 100), random.uniform(0, 100), 0]);
    const cloud = { positions: new Float64Array(range(copies).flatMap(() => points)), dimensions: 3 as const };
    const { voxel } = await fitTiling([{ name: 'survey', load: async () => ({ cloud }) }], 'scn-fast');
    expect(voxel).toBeGreaterThan(0.5);
    expect(voxel).toBeLessThan(1);
  },
);

describe('scores', () => {
  test('match a case worked by hand', () => {
    const tally = new Tally(['a', 'b', 'never']);
    tally.add([0, 0, 0, 1, -1], [0, 0, 1, 1, 0], [0.9, 0.9, 0.9, 0.5, 1], [0, 1, 2]);
    const close = (value: number) => expect.closeTo(value, 9);
    expect(tally.scores()).toMatchObject({
      accuracy: 0.75,
      meanClassAccuracy: close((2 / 3 + 1) / 2),
      meanIoU: close((2 / 3 + 1 / 2) / 2),
      instanceMeanIoU: close((2 / 3 + 1 / 2 + 1) / 3),
      calibrationError: close((0.7 + 0.5) / 4),
      confusion: [
        [2, 1, 0],
        [0, 1, 0],
        [0, 0, 0],
      ],
    });
  });

  test('count a refused shape or survey as wholly wrong', async () => {
    const tally = new Tally(['a', 'b']);
    tally.add([0, 1], [0, 1], [1, 1], [0, 1]);
    tally.miss([0, 0], [0, 1]);
    expect(tally.scores()).toMatchObject({ accuracy: 0.5, instanceMeanIoU: 0.5 });
    const ground = groundScore({ metadata: { codes: [1, 2] } } as never, {} as never, {})!;
    await ground.add({ truth: [0, 1] } as never);
    expect(await ground.figures()).toMatchObject([{ value: 1 }]);
  });

  test('are drawn with class names as text', async () => {
    const [folder, labels] = [scratchFolder(), ['<script>', 'a&b']];
    const tally = new Tally(labels);
    tally.add([0, 1], [1, 1], [1, 1]);
    await writeScores(folder, labels, tally.scores());
    expect(readFileSync(join(folder, 'scores.svg'), 'utf8')).toContain('&lt;script&gt; taken for a&amp;b: 1');
  });
});

test('calibration finds the temperature at which scores come true', () => {
  // Logits that claim 9 to 1 and are right 3 times in 4: log 9 / log 3 = 2.
  const samples = range(4).map((i) => ({ points: new Float32Array(), labels: [+(i === 0)] }));
  const logits = Float32Array.from(samples.flatMap(() => [Math.log(9), 0]));
  expect(
    fitTemperature(tinyCheckpoint({ task: 'classify', labels: ['a', 'b'] }).settings, [
      { samples, outputs: { logits } },
    ]),
  ).toBeCloseTo(2, 1);
});

test("the validation split draws on every common class, and spares a class's only example", () => {
  const sources = [...range(40).map((i) => i % 2), 2].map(
    (label) => ({ classCounts: countClasses([label]), label }) as any,
  );
  const { train, validation } = holdOut(sources, 3, 0.1, new Random(1));
  expect(validation.map(({ label }: any) => label).sort()).toEqual([0, 0, 1, 1]);
  expect(new Set([...train, ...validation]).size).toBe(train.length + validation.length);
});

test("the paper's columns are drawn at any heading, and lie where their room channels say", () => {
  const cloud = generateSample('room', 40_000);
  const { settings } = tinyCheckpoint({ architecture: 'ascn', task: 'scene' });
  const onWall = (row: number) => +(cloud.colors![3 * row] === 196);
  const [source] = sceneSources(
    { cloud, labels: Int16Array.from(range(40_000), onWall) },
    statedFrame(cloud, 'room'),
    settings,
    1,
  );
  const random = new Random(1);
  const askew = range(40).filter(() => {
    const { points, labels } = source.draw(256, 'basic', random);
    const column = (channel: number, rows = range(256)) => rows.map((row) => points[9 * row + channel]);
    expect(Math.max(...[0, 1].flatMap((axis) => column(axis).map(Math.abs)))).toBeLessThan(0.501);
    expect(Math.max(...[6, 7].flatMap((axis) => column(axis).map((share) => Math.abs(share - 0.5))))).toBeLessThan(
      0.51,
    );
    const wall = range(256).filter((row) => labels[row] === 1);
    // A wall that is square to the axes is the edge of its room.
    return column(6, wall).some((x, i) => Math.max(Math.abs(x - 0.5), Math.abs(column(7, wall)[i] - 0.5)) < 0.4);
  });
  expect(askew.length).toBeGreaterThan(5);
});

test('a class that is written as text is the same class in every file', async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, 'a.csv'), 'x,y,z,class\n0,0,0,floor\n0,1,1,wall\n5,1,2,\n');
  writeFileSync(join(folder, 'b.csv'), 'x,y,z,class\n0,1,1,Wall\n0,0,0,floor\n');
  const { labels, split } = await openDataset(folder);
  const named = await Promise.all(
    (await split('train')).map(async ({ load }) => Array.from((await load()).labels!, (label) => labels[label])),
  );
  expect(named).toEqual([
    ['floor', 'wall', undefined],
    ['wall', 'floor'],
  ]);
});

describeWith(['data'], 'the datasets', () => {
  const open = (folder: string, options = {}) => openDataset(join(sharedFolder, 'data', folder), options);

  test.each([
    ['modelnet40', 'classify', 40, [9843, 0, 2468]],
    ['modelnet40/raw-sample/ply', 'classify', 4, [2, 0, 4]],
    ['modelnet40/raw-sample/off', 'classify', 2, [3, 0, 0]],
    ['shapenet-part', 'parts', 50, [12137, 1861, 2848]],
    ['shapenet-part/raw-sample', 'parts', 50, [4, 2, 6]],
    ['s3dis', 'scene', 13, [27, 0, 7]],
    ['s3dis/raw-sample', 'scene', 13, [1, 0, 0]],
    ['mnist', 'classify', 10, [60000, 0, 10000]],
  ])('%s has its published splits', async (folder, task, classes, sizes) => {
    const dataset = await open(folder);
    const splits = await Promise.all((['train', 'validation', 'test'] as const).map(dataset.split));
    expect([dataset.task, dataset.labels.length, splits.map(({ length }) => length)]).toEqual([task, classes, sizes]);
  });

  test.each(['shapenet-part', 'shapenet-part/raw-sample'])(
    "%s is z-up, with each point in its category's parts",
    async (folder) => {
      const dataset = await open(folder);
      for (const { category, load } of (await dataset.split('test')).slice(0, 40)) {
        const { cloud, labels } = await load();
        expect(dataset.categories![category!].parts).toEqual(expect.arrayContaining([...new Set(labels)]));
        const top = (part: string) =>
          Math.max(
            ...cloud.positions.filter((_, i) => i % 3 === 2 && dataset.labels[labels![Math.floor(i / 3)]] === part),
          );
        if (category === 4) expect(top('chair/back')).toBeGreaterThan(top('chair/leg'));
      }
    },
  );

  test('S3DIS has its published counts, and holds out any area', async () => {
    const rooms = await Promise.all((await (await open('s3dis')).split('test')).map(({ load }) => load()));
    const counts = countClasses(rooms.flatMap(({ labels }) => [...labels!]));
    expect([counts.get(0), counts.get(9), counts.get(12)]).toEqual([71503, 2636, 52626]);
    const [room] = await (await open('s3dis/raw-sample', { testArea: 6 })).split('test');
    const { cloud, labels } = await room.load();
    const heightOf = (label: number) => cloud.positions[3 * labels!.indexOf(label) + 2];
    expect([labels!.length, heightOf(0) > 2, heightOf(1) < 0.2]).toEqual([8000, true, true]);
  });

  test('the first test digit is a 7, with its bar at the top', async () => {
    const [{ label, load }] = await (await open('mnist')).split('test');
    const heights = (await load()).cloud.positions.filter((_, i) => i % 3 === 1);
    expect([label, heights.filter((y) => y > 16).length > 2 * heights.filter((y) => y < 5).length]).toEqual([7, true]);
  });
});
