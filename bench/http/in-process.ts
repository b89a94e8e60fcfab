// One core's share of the in-process rate: the better of one cloud a call and a batch.
// It runs the compiled library, as the server does.
import { on } from 'node:events';
import type * as Catalog from '../../server/runtime/catalog.js';
import type * as Classify from '../../server/runtime/classify.js';
import type * as Session from '../../server/runtime/session.js';
import { forSeconds } from './load.js';
import { objects } from './requests.js';

const compiled = <T>(name: string): Promise<T> => import(`../../dist/server/runtime/${name}.js`);
const { readModel } = await compiled<typeof Catalog>('catalog');
const { classify } = await compiled<typeof Classify>('classify');
const { openSession } = await compiled<typeof Session>('session');

const session = await openSession(await readModel(process.argv[2]), { provider: 'cpu', threads: 1 });
const clouds = objects.map((values) => ({ positions: Float64Array.from(values), dimensions: 3 as const }));

async function rate(seconds: number, batchAt: (count: number) => typeof clouds): Promise<number> {
  const [start, goOn] = [performance.now(), forSeconds(seconds)];
  let count = 0;
  while (goOn()) count += (await classify(session, batchAt(count), { up: 'z' })).results.length;
  return (1000 * count) / (performance.now() - start);
}

process.send?.(0);
for await (const [seconds] of on(process, 'message')) {
  const singly = await rate(seconds / 2, (count) => [clouds[count % clouds.length]]);
  process.send?.(Math.max(singly, await rate(seconds / 2, () => clouds)));
}
