import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { encodeNpy } from '../support/npy.js';
import { openDataset } from '../../training/datasets/index.js';
import { Tally } from '../../training/metrics.js';
import { yUp } from '../support/clouds.js';
import { describeWith, sharedFolder } from '../support/needs.js';
import { range } from '../support/reference-geometry.js';
import { startServer, type ServerProcess } from '../support/server.js';

describeWith(['data'], 'the shipped models, through HTTP with no options', () => {
  let server: ServerProcess;
  beforeAll(async () => {
    server = await startServer();
  });
  afterAll(() => server.stop());
  const post = async (path: string, body: any): Promise<any> =>
    (await fetch(server.url + path, { method: 'POST', body })).json();

  test('classify at least 89% of all the ModelNet40 test shapes', async () => {
    const { labels, split } = await openDataset(join(sharedFolder, 'data/modelnet40'));
    const examples = await split('test');
    const right = await Promise.all(
      range(8).map(async (client) => {
        let count = 0;
        for (const { label, load } of examples.filter((_, i) => i % 8 === client)) {
          const { results } = await post('/v1/classify', encodeNpy((await load()).cloud.positions, [1024, 3]));
          count += +(results[0].label === labels[label!]);
        }
        return count;
      }),
    );
    const accuracy = right.reduce((a, b) => a + b) / 2468;
    console.log(`accuracy through HTTP: ${accuracy}`);
    expect(accuracy).toBeGreaterThanOrEqual(0.89);
  });

  test("give the paper's network its judge's up axis, in a batch that a reader relays", async () => {
    const count = 100;
    const examples = await (await openDataset(join(sharedFolder, 'data/modelnet40'))).split('test');
    const clouds = await Promise.all(range(count).map(async (i) => yUp((await examples[23 * i].load()).cloud)));
    const body = encodeNpy(new Float64Array(clouds.flatMap(({ positions }) => [...positions])), [count, 1024, 3]);
    const { results } = await post('/v1/classify?model=ascn-modelnet40', body);
    expect(results.filter(({ up }: any) => up === 'y').length).toBeGreaterThanOrEqual(90);
  });

  test.each([
    ['ScanNet', 'scannet', '', 0.425],
    ['S3DIS, with its own model', 's3dis', '&model=scn-fast-s3dis', 0.745],
  ])('keep their mIoU on every point of the test rooms of %s', async (_, folder, query, least) => {
    const { labels, split } = await openDataset(join(sharedFolder, 'data', folder));
    const tally = new Tally(labels);
    for (const { load } of await split('test')) {
      const { cloud, labels: truth } = await load();
      const points = range(truth!.length).map((i) =>
        [cloud.positions, cloud.colors!].flatMap((values) => [...values.subarray(3 * i, 3 * i + 3)]),
      );
      const reply = await post(`/v1/segment?confidence=true${query}`, JSON.stringify({ points }));
      expect([reply.classes, reply.labels.length, reply.labels.includes(-1)]).toEqual([labels, points.length, false]);
      tally.add(truth!, reply.labels, reply.confidence);
    }
    console.log(`mIoU through HTTP: ${tally.scores().meanIoU}`);
    expect(tally.scores().meanIoU).toBeGreaterThanOrEqual(least);
  });
});
