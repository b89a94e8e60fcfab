// Times readiness probes, each on a new connection as in Kubernetes. It is a process of its own, so that the times
// hold none of the load generator's delays.
import { once } from 'node:events';
import { Connection, encodeRequest } from './connection.js';
import { every, forSeconds } from './load.js';

async function probe(): Promise<number> {
  const start = performance.now();
  const connection = await Connection.open(process.argv[2]);
  const { status } = await connection.send(encodeRequest('/v2/health/ready'));
  connection.close();
  if (status !== 200) throw new Error(`The probe got ${status}.`);
  return performance.now() - start;
}

process.send?.([await probe()]);
const [seconds] = await once(process, 'message');
process.send?.(await every(50, forSeconds(seconds), probe));
