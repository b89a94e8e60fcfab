// The latency of small requests while million-point scenes, sent as JSON, run one after another.
// npx tsx bench/http/scene.ts [SECONDS]
import { startServer } from '../../test/support/server.js';
import { applyLoad, forSeconds } from './load.js';
import { npyRequests, sceneRequest } from './requests.js';

const SECONDS = Number(process.argv[2] ?? 5);
const scene = [sceneRequest(1_000_000)];
const small = npyRequests('/v1/classify?up=z');
const server = await startServer();

async function measure(requests: Buffer[], beside?: Buffer[]): Promise<object> {
  const goOn = forSeconds(SECONDS);
  const [{ p50, p99 }, other] = await Promise.all([
    applyLoad(server.url, requests, 1, goOn),
    beside && applyLoad(server.url, beside, 1, goOn),
  ]);
  return { 'p50 ms': +p50.toFixed(2), 'p99 ms': +p99.toFixed(2), ...(other && { 'scene ms': Math.round(other.p50) }) };
}

try {
  await measure(small, scene);
  console.table({
    'the scene alone': await measure(scene),
    'classify alone': await measure(small),
    'classify during scenes': await measure(small, scene),
  });
} finally {
  await server.stop();
}
