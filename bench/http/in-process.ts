// One core's share of the in-process rate. It runs the compiled library, as the server does.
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

process.send?.(0);
for await (const [seconds] of on(process, 'message')) {
  const [start, goOn] = [performance.now(), forSeconds(seconds)];
  let count = 0;
  while (goOn()) count += (await classify(session, clouds, { up: 'z' })).results.length;
  process.send?.((1000 * count) / (performance.now() - start));
}
