// The latency of small requests while million-point scenes, sent as JSON, run one after another; and that of a
// small room behind rooms of ten times as many points, sent as NPY.
// npx tsx bench/http/scene.ts [SECONDS] [POINTS]
import { roomFile } from '../../test/support/chaos.js';
import { startServer } from '../../test/support/server.js';
import { ms, printTable } from '../workbench.js';
import { encodeRequest } from './connection.js';
import { applyLoad, forSeconds } from './load.js';
import { npyRequests, sceneRequest } from './requests.js';

const [SECONDS = 5, POINTS = 1_000_000] = process.argv.slice(2).map(Number);
const SMALL_ROOM_POINTS = 20_000;

const scene = [sceneRequest(POINTS)];
const [smallRoom, largeRoom] = [SMALL_ROOM_POINTS, 10 * POINTS].map((points) => [
  encodeRequest('/v1/segment', roomFile(points)),
]);
const small = npyRequests('/v1/classify?up=z');
const server = await startServer();

async function measure(requests: Buffer[], beside?: Buffer[]): Promise<string[]> {
  const goOn = forSeconds(SECONDS);
  const [{ p50, p99 }, other] = await Promise.all([
    applyLoad(server.url, requests, 1, goOn),
    beside && applyLoad(server.url, beside, 1, goOn),
  ]);
  return [ms(p50), ms(p99), other ? ms(other.p50) : ''];
}

try {
  await measure(small, scene);
  printTable(
    'During a large scene',
    ['request', 'p50, ms', 'p99, ms', 'the scene beside it, ms'],
    [
      ['the scene alone', ...(await measure(scene))],
      ['an object alone', ...(await measure(small))],
      ['an object during scenes', ...(await measure(small, scene))],
      ['a small room alone', ...(await measure(smallRoom))],
      ['a small room during large ones', ...(await measure(smallRoom, largeRoom))],
    ],
  );
} finally {
  await server.stop();
}
