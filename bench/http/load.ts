import { availableParallelism } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { Connection } from './connection.js';

export const CORES = availableParallelism();

export interface Load {
  perSecond: number;
  /** The share of the machine's processor time that this process, the load generator, took. */
  generatorShare: number;
  p50: number;
  p99: number;
}

export function percentiles(values: number[]): { p50: number; p99: number } {
  const sorted = Float64Array.from(values).sort();
  return { p50: sorted[Math.floor(0.5 * sorted.length)], p99: sorted[Math.floor(0.99 * sorted.length)] };
}

export function forSeconds(seconds: number): () => boolean {
  const end = performance.now() + 1000 * seconds;
  return () => performance.now() < end;
}

/** Keeps `clients` requests in flight, spread over the URLs, for as long as `goOn` says. Every one must succeed. */
export async function applyLoad(
  urls: string | string[],
  requests: Buffer[],
  clients: number,
  goOn: () => boolean,
): Promise<Load> {
  const targets = [urls].flat();
  const connections = await Promise.all(
    Array.from({ length: clients }, (_, index) => Connection.open(targets[index % targets.length])),
  );
  const latencies: number[] = [];
  const [start, cpuBefore] = [performance.now(), process.cpuUsage()];
  let next = 0;
  await Promise.all(
    connections.map(async (connection) => {
      while (goOn()) {
        const { status, body, milliseconds } = await connection.send(requests[next++ % requests.length]);
        if (status !== 200) throw new Error(`${status}: ${body}`);
        latencies.push(milliseconds);
      }
      connection.close();
    }),
  );
  const seconds = (performance.now() - start) / 1000;
  const { user, system } = process.cpuUsage(cpuBefore);
  const generatorShare = (user + system) / 1e6 / seconds / CORES;
  return { perSecond: latencies.length / seconds, generatorShare, ...percentiles(latencies) };
}

export async function every(milliseconds: number, goOn: () => boolean, read: () => Promise<number>): Promise<number[]> {
  const values: number[] = [];
  for (; goOn(); await sleep(milliseconds)) values.push(await read());
  return values;
}
