// One process that runs the compiled library in a loop, on request. `Lanes` starts as many as a measurement needs.
import { on } from 'node:events';
import { parseNpy } from '../cloud/formats/npy.js';
import { readFileSync } from 'node:fs';
import type * as Library from '../index.js';
import { forSeconds, percentiles } from './http/load.js';
import type { Job } from './lanes.js';

const { classify, loadModel, segment }: typeof Library = await import('../dist/index.js' as string);
const sessions = new Map<string, Library.Session>();

for await (const [job] of on(process, 'message') as AsyncIterable<[Job]>) {
  const { model, threads, precision, provider, batch, seconds, up, category } = job;
  const key = `${model} ${threads} ${precision}`;
  const session = sessions.get(key) ?? (await loadModel(model, { threads, precision, provider }));
  sessions.set(key, session);
  const { shape, values } = parseNpy(readFileSync(job.file));
  const size = 3 * shape[1];
  const cloud = (i: number): Library.Cloud => ({
    dimensions: 3,
    positions: new Float64Array((values as Float32Array).subarray(i * size, (i + 1) * size)),
  });
  const batches = Array.from({ length: Math.ceil(shape[0] / batch) }, (_, i) =>
    Array.from({ length: batch }, (_, j) => cloud((i * batch + j) % shape[0])),
  );

  const times: number[] = [];
  for (const goOn = forSeconds(seconds); times.length < 2 || goOn();) {
    const clouds = batches[times.length % batches.length];
    const start = performance.now();
    await (category ? segment(session, clouds[0], { up, category }) : classify(session, clouds, { up }));
    times.push(performance.now() - start);
  }
  process.send?.(percentiles(times).p50 / batch);
}
