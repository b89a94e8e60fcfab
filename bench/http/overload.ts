// Offers a multiple of the measured capacity, at a fixed rate whatever comes back, and checks every reply.
// npx tsx bench/http/overload.ts [SECONDS] [MULTIPLE]
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { readMetric, startServer } from '../../test/support/server.js';
import { ms, printTable } from '../workbench.js';
import { Connection } from './connection.js';
import { applyLoad, every, forSeconds, percentiles } from './load.js';
import { npyRequests } from './requests.js';

const SECONDS = Number(process.argv[2] ?? 60);
const MULTIPLE = Number(process.argv[3] ?? 10);
/** Twice the server's queue. A request that finds none of them free is sent as soon as one is. */
const CONNECTIONS = 1024;

const requests = npyRequests('/v1/classify');
const server = await startServer();
const residentMegabytes = async (): Promise<number> =>
  Math.round((await readMetric(server.url, 'process_resident_memory_bytes')) / 2 ** 20);

const prober = fork(join(import.meta.dirname, 'probe.ts'), [server.url]);
const probeTimes = async (): Promise<number[]> => (await once(prober, 'message'))[0];

try {
  await probeTimes();
  await applyLoad(server.url, requests, 32, forSeconds(2));
  const capacity = (await applyLoad(server.url, requests, 32, forSeconds(3))).perSecond;
  const free: Connection[] = [];
  while (free.length < CONNECTIONS) free.push(await Connection.open(server.url));
  const serial: Buffer[] = [];
  for (const request of requests) serial.push((await free[0].send(request)).body);

  const outcomes: Record<string, number> = {};
  const [start, goOn] = [performance.now(), forSeconds(SECONDS)];
  let sent = 0;
  const send = async (connection: Connection, index: number): Promise<void> => {
    const { status, body } = await connection.send(requests[index]);
    const outcome = status === 200 ? (body.equals(serial[index]) ? 'right' : 'WRONG') : status;
    outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
    free.push(connection);
  };
  const offer = async (): Promise<void> => {
    for (; goOn(); await sleep(1)) {
      const due = (MULTIPLE * capacity * (performance.now() - start)) / 1000;
      while (sent < due && free.length > 0) void send(free.pop() as Connection, sent++ % requests.length);
    }
    while (free.length < CONNECTIONS) await sleep(10);
  };
  prober.send(SECONDS);
  const [health, memory] = await Promise.all([probeTimes(), every(5000, goOn, residentMegabytes), offer()]);
  for (const connection of free) connection.close();

  const { p50, p99 } = percentiles(health);
  const { right = 0, 429: shed = 0, ...others } = outcomes;
  printTable(
    'Overload',
    ['measure', 'result'],
    [
      ['capacity with `up=auto`', `${capacity.toFixed(0)} requests a second`],
      ['offered', `${(sent / SECONDS / capacity).toFixed(1)} times that, for ${SECONDS} s`],
      ['answered, each byte for byte as when sent alone', String(right)],
      ['shed with 429', String(shed)],
      ['any other outcome', Object.keys(others).length > 0 ? JSON.stringify(others) : '0'],
      ['readiness probes on new connections, p50 / p99', `${ms(p50)} / ${ms(p99)} ms`],
      ['resident memory', `${Math.min(...memory)} to ${Math.max(...memory)} MiB, ending at ${memory.at(-1)}`],
    ],
  );
} finally {
  prober.kill();
  await server.stop();
}
