// The server's memory over many requests: NPY, JSON and binary tensors, with a small scene now and then.
// npx tsx bench/http/soak.ts [REQUESTS]
import { DEFAULT_MODELS } from '../../runtime/catalog.js';
import { readMetric, startServer } from '../../test/support/server.js';
import { printTable } from '../workbench.js';
import { applyLoad } from './load.js';
import { jsonRequests, npyRequests, sceneRequest, tensorRequests } from './requests.js';

const REQUESTS = Number(process.argv[2] ?? 100_000);
const STEPS = 5;

const path = '/v1/classify?up=z';
const small = [...npyRequests(path), ...jsonRequests(path), ...tensorRequests(DEFAULT_MODELS.classify)];
const mix = [...Array.from({ length: 999 }, (_, index) => small[index % small.length]), sceneRequest(10_000)];
const server = await startServer();

try {
  const [head, row] = [['after requests'], ['resident MiB']];
  for (let step = 1; step <= STEPS; step++) {
    let left = REQUESTS / STEPS;
    await applyLoad(server.url, mix, 32, () => left-- > 0);
    const resident = await readMetric(server.url, 'process_resident_memory_bytes');
    head.push(String((step * REQUESTS) / STEPS));
    row.push((resident / 2 ** 20).toFixed(0));
  }
  printTable('Memory over time', head, [row]);
} finally {
  await server.stop();
}
