// Requests a second and latency, beside the library in process and beside FastAPI, all on one ONNX file.
// SHAPECONTEXT_PYTHON=... npx tsx bench/http/throughput.ts [SECONDS]
import { spawn } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { encodeNpy } from '../../test/support/npy.js';
import { joinArrays } from '../../model/geometry/batch.js';
import { DEFAULT_MODELS, readModel } from '../../runtime/catalog.js';
import { freePort, startServer, untilAnswering } from '../../test/support/server.js';
import { Lanes } from '../lanes.js';
import { ms, printTable } from '../workbench.js';
import { applyLoad, CORES, forSeconds, type Load } from './load.js';
import { jsonRequests, npyRequests, objects, POINTS, tensorRequests } from './requests.js';

const SECONDS = Number(process.argv[2] ?? 2);
const CLIENTS = 32;
/** The contenders take turns, and each is given its median round, so that a slow moment of the machine favours none. */
const ROUNDS = 3;

const folder = mkdtempSync(join(tmpdir(), 'shapecontext-bench-'));
const [model, file] = [join(folder, 'model.onnx'), join(folder, 'clouds.npy')];
writeFileSync(file, encodeNpy(joinArrays(objects), [objects.length, POINTS, 3]));
writeFileSync(model, (await readModel(DEFAULT_MODELS.classify)).onnx);

// A port for each process: under `--workers`, one of them takes nearly all the kept-alive connections.
const ports = await Promise.all(Array.from({ length: CORES }, freePort));
const peerUrls = ports.map((port) => `http://127.0.0.1:${port}`);
const peers = ports.map((port) =>
  spawn(
    process.env.SHAPECONTEXT_PYTHON ?? 'python',
    `-m uvicorn peer:app --port ${port} --log-level warning`.split(' '),
    {
      cwd: import.meta.dirname,
      env: { ...process.env, MODEL: model, OMP_NUM_THREADS: '1' },
      stdio: 'inherit',
    },
  ),
);
// With the small young generation of the server's workers, without which the library would be the slower.
const lanes = new Lanes(['--max-semi-space-size=1']);
const [server] = await Promise.all([
  startServer(['--models', folder, '--provider', 'cpu', '--workers', String(CORES)]),
  ...peerUrls.map((url) => untilAnswering(`${url}/ready`)),
]);

async function inProcessRate(batch: number): Promise<number> {
  const job = { model, file, batch, seconds: SECONDS / 2, up: 'z', provider: 'cpu', threads: 1 } as const;
  const rates = (await lanes.run(job, CORES)).map((times) => (1000 * times.length) / times.reduce((a, b) => a + b));
  return rates.reduce((a, b) => a + b);
}

const path = '/v1/classify?model=model&up=z';
const contenders = [
  { name: '`/v1/classify`, NPY', urls: [server.url], requests: npyRequests(path) },
  { name: '`/v2` infer, binary tensors', urls: [server.url], requests: tensorRequests('model') },
  { name: '`/v1/classify`, JSON', urls: [server.url], requests: jsonRequests(path) },
  { name: 'FastAPI, NPY', urls: peerUrls, requests: npyRequests('/classify') },
  { name: 'FastAPI, JSON', urls: peerUrls, requests: jsonRequests('/classify') },
].map((contender) => ({ ...contender, rounds: [] as Load[] }));

try {
  const rates: number[] = [];
  // Round 0 warms up.
  for (let round = 0; round <= ROUNDS; round++) {
    rates.push(Math.max(await inProcessRate(1), await inProcessRate(objects.length)));
    for (const { urls, requests, rounds } of contenders) {
      rounds.push(await applyLoad(urls, requests, CLIENTS, forSeconds(SECONDS)));
    }
  }
  const inProcess = rates.slice(1).sort((a, b) => a - b)[ROUNDS >> 1];

  const table = [['the library, a process a core', inProcess.toFixed(0), '100%', '', '']];
  const latency = ({ p50, p99 }: Load): string => `${ms(p50)} / ${ms(p99)}`;
  for (const { name, urls, requests, rounds } of contenders) {
    const load = rounds.slice(1).sort((a, b) => a.perSecond - b.perSecond)[ROUNDS >> 1];
    const lone = await applyLoad(urls, requests, 1, forSeconds(SECONDS));
    const share = (100 * load.perSecond) / (1 - load.generatorShare) / inProcess;
    table.push([name, load.perSecond.toFixed(0), `${share.toFixed(0)}%`, latency(lone), latency(load)]);
  }
  const rateColumns = ['server and body', 'a second', "of the library's rate"];
  printTable('Throughput', [...rateColumns, 'lone p50 / p99, ms', `${CLIENTS} clients p50 / p99, ms`], table);
} finally {
  for (const child of peers) child.kill();
  lanes.close();
  await server.stop();
  rmSync(folder, { recursive: true });
}
