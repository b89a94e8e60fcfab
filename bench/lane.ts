// One process that runs the compiled library in a loop, on request. `Lanes` starts as many as a measurement needs.
import { on } from 'node:events';
import { readFileSync } from 'node:fs';
import { parseNpy } from '../formats/arrays/npy.js';
import type * as Library from '../index.js';
import { forSeconds } from './http/load.js';
import type { Job } from './lanes.js';

const library: typeof Library = await import('../dist/index.js' as string);
const sessions = new Map<string, Library.Session>();

type Call = (index: number) => Promise<unknown>;

function objectCall(session: Library.Session, { file, batch, up, category }: Job): Call {
  const { shape, values } = parseNpy(readFileSync(file));
  const size = 3 * shape[1];
  const cloud = (i: number): Library.Cloud => ({
    dimensions: 3,
    positions: new Float64Array((values as Float32Array).subarray(i * size, (i + 1) * size)),
  });
  const batches = Array.from({ length: Math.ceil(shape[0] / batch) }, (_, i) =>
    Array.from({ length: batch }, (_, j) => cloud((i * batch + j) % shape[0])),
  );
  return (index) => {
    const clouds = batches[index % batches.length];
    return category ? library.segment(session, clouds[0], { up, category }) : library.classify(session, clouds, { up });
  };
}

function sceneCall(session: Library.Session, { file, up, instances }: Job): Call {
  return async () => {
    const cloud = await library.readCloudFile(file);
    await library.writeLabelledFile(
      `${file}.${process.pid}.ply`,
      cloud,
      await library.segment(session, cloud, { up, instances }),
    );
  };
}

for await (const [job] of on(process, 'message') as AsyncIterable<[Job]>) {
  const { model, threads, precision, provider, seconds } = job;
  const key = `${model} ${threads} ${precision}`;
  const session = sessions.get(key) ?? (await library.loadModel(model, { threads, precision, provider }));
  sessions.set(key, session);
  const call = (session.metadata.task === 'scene' ? sceneCall : objectCall)(session, job);

  const times: number[] = [];
  for (const goOn = forSeconds(seconds); times.length < 2 || goOn();) {
    const start = performance.now();
    await call(times.length);
    times.push((performance.now() - start) / job.batch);
  }
  process.send?.(times);
}
