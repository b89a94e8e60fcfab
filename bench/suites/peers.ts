import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { encodeNpy } from '../../test/support/npy.js';
import { Random } from '../../cloud/random.js';
import { DEFAULT_MODELS } from '../../runtime/catalog.js';
import { startServer } from '../../test/support/server.js';
import { ROOM_SQUARE_METRES, writeFloor } from '../floor.js';
import { encodeRequest } from '../http/connection.js';
import { applyLoad, CORES, forSeconds } from '../http/load.js';
import type { Job } from '../lanes.js';
import { PYTHON } from '../peer.js';
import { ms, printTable, versus, type Workbench } from '../workbench.js';

const PEER_NAMES = {
  pointnet: 'PointNet',
  pointnet2: 'PointNet++ SSG',
  ascn: 'A-SCN',
  scn: 'SCN',
  'ascn-parts': 'A-SCN parts',
  'ascn-scene': 'A-SCN columns',
};

interface Row extends Partial<Job> {
  title: string;
  model: string;
  peer: keyof typeof PEER_NAMES;
}

const ROWS: Row[] = [
  { title: '`scn-fast`', model: DEFAULT_MODELS.classify, peer: 'pointnet2' },
  { title: '`scn-fast`', model: DEFAULT_MODELS.classify, peer: 'pointnet' },
  { title: '`scn-fast`, `up=auto`', model: DEFAULT_MODELS.classify, peer: 'pointnet2', up: 'auto' },
  { title: '`ascn`', model: 'ascn-modelnet40', peer: 'ascn' },
  { title: '`ascn`, float32', model: 'ascn-modelnet40', peer: 'ascn', precision: 'fp32' },
  { title: '`scn`', model: 'scn-modelnet40', peer: 'scn' },
  { title: '`scn-fast` parts', model: DEFAULT_MODELS.parts, peer: 'ascn-parts', category: 'chair' },
  { title: '`scn-fast` scene', model: DEFAULT_MODELS.scene, peer: 'ascn-scene' },
];

/** The same work in each contender's form. */
interface Work {
  file: string;
  route: string;
  bodies: Uint8Array[];
  peerFile: string;
  /** How many of the peer's clouds make one of ours. */
  peerClouds: number;
  seconds: number;
}

function objectWork(bench: Workbench, { category }: Row): Work {
  const points = category ? 2048 : 1024;
  const clouds = bench.clouds(points);
  const file = bench.save(clouds);
  const route = category ? `segment?category=${category}&` : 'classify?';
  const bodies = clouds.map((values) => encodeNpy(values, [points, 3]));
  return { file, route, bodies, peerFile: file, peerClouds: 1, seconds: bench.seconds };
}

/** The peer has a column of 4,096 points for each square metre, and its time does not depend on their values. */
async function sceneWork(bench: Workbench): Promise<Work> {
  const file = await writeFloor(join(bench.folder, 'room.ply'), 1);
  const random = new Random(1);
  return {
    file,
    route: 'segment?output=ply&',
    bodies: [readFileSync(file)],
    peerFile: bench.save([new Float32Array(4096 * 9).map(() => random.uniform())], 9),
    peerClouds: ROOM_SQUARE_METRES,
    seconds: 3 * bench.seconds,
  };
}

/** Milliseconds a request from eight threads of Python's urllib, which opens a connection for each. */
async function timeUrllib(url: string, file: string, seconds: number): Promise<number> {
  const script = join(import.meta.dirname, '../http/urllib_clients.py');
  return Number((await promisify(execFile)(PYTHON, [script, url, file, '8', String(seconds)])).stdout);
}

async function timeRow(bench: Workbench, url: string, row: Row): Promise<string[]> {
  const { provider } = bench;
  const { peer: network, model, up = 'z' } = row;
  const scene = network === 'ascn-scene';
  const { file, route, bodies, peerFile, peerClouds, seconds } = scene
    ? await sceneWork(bench)
    : objectWork(bench, row);
  const peer = async (threads: number, lanes: number, batch: number): Promise<number> =>
    peerClouds * (await bench.peer.time({ network, file: peerFile, batch, threads, lanes, seconds, device: provider }));
  const batch = provider === 'cuda' ? 32 : network.startsWith('pointnet') ? 4 : 1;
  const peerAlone = await peer(CORES, 1, 1);
  const peerLoaded = Math.min(await peer(1, CORES, 1), batch > 1 ? await peer(1, CORES, batch) : Infinity);

  const job: Job = { ...row, file, provider, seconds, up, batch: 1, threads: 1 };
  const alone = await bench.lanes.time({ ...job, threads: CORES }, 1);
  const loaded = await bench.lanes.time({ ...job, batch: row.category || scene ? 1 : batch }, CORES);
  const library = [row.title, PEER_NAMES[network], versus(alone, peerAlone), versus(loaded, peerLoaded)];
  // The server has one precision for each model.
  if (row.precision) return [...library, '', '', ''];

  const path = `/v1/${route}model=${model}&up=${up}`;
  const requests = bodies.map((body) => encodeRequest(path, body));
  const load = (clients: number): ReturnType<typeof applyLoad> =>
    applyLoad(url, requests, clients, forSeconds(seconds));
  const clients = (scene ? 2 : 8) * CORES;
  // The first round loads the model, and the second warms it up.
  for (let round = 0; round < 2; round++) await load(clients / 2);
  const overHttp = (time: number, peerTime: number): string => `${ms(time)} = ${(peerTime / time).toFixed(1)}x`;
  return [
    ...library,
    overHttp((await load(1)).p50, peerAlone),
    overHttp(1000 / (await load(clients)).perSecond, peerLoaded),
    scene ? '' : overHttp(await timeUrllib(url + path, file, seconds), peerLoaded),
  ];
}

/** A lone request has all the cores. Under full load each core has its own requests. */
export async function peers(bench: Workbench): Promise<void> {
  const server = await startServer(['--provider', bench.provider]);
  const table: string[][] = [];
  try {
    // Not counted: a new process takes some seconds to reach its steady speed.
    await timeRow(bench, server.url, ROWS[0]);
    for (const row of ROWS) table.push(await timeRow(bench, server.url, row));
  } finally {
    await server.stop();
  }
  printTable(
    'Milliseconds a cloud, ours / peer',
    ['ours', 'peer', 'library, alone', 'library, full load', 'HTTP, alone', 'HTTP, full load', '`urllib`'],
    table,
  );
}
