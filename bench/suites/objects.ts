import { encodeNpy } from '../../cloud/formats/npy.js';
import { DEFAULT_MODELS, readModel } from '../../server/runtime/catalog.js';
import { startServer } from '../../test/support/server.js';
import { encodeRequest } from '../http/connection.js';
import { applyLoad, CORES, forSeconds } from '../http/load.js';
import type { Job } from '../lanes.js';
import { ms, printTable, versus, type Workbench } from '../workbench.js';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';

interface Row extends Partial<Job> {
  title: string;
  model: string;
  peer: string;
  points?: number;
}

const PEER_NAMES: Record<string, string> = {
  pointnet: 'PointNet',
  pointnet2: 'PointNet++ SSG',
  ascn: 'A-SCN',
  scn: 'SCN',
  'ascn-parts': 'A-SCN parts',
};

/** A lone request has all the cores, or one where that is faster. Under full load each core has its own requests. */
export async function objects(bench: Workbench): Promise<void> {
  const { provider, seconds } = bench;
  const [fast, ascn, scn] = await Promise.all(
    (['scn-fast', 'ascn', 'scn'] as const).map((architecture) => bench.classifier(architecture)),
  );
  const rows: Row[] = [
    { title: '`scn-fast`', model: fast, peer: 'pointnet2' },
    { title: '`scn-fast`', model: fast, peer: 'pointnet' },
    { title: '`scn-fast`, `up=auto`', model: fast, peer: 'pointnet2', up: 'auto' },
    { title: '`ascn`', model: ascn, peer: 'ascn' },
    { title: '`ascn`, float32', model: ascn, peer: 'ascn', precision: 'fp32' },
    { title: '`scn`', model: scn, peer: 'scn' },
    { title: '`scn-fast` parts', model: DEFAULT_MODELS.parts, peer: 'ascn-parts', points: 2048, category: 'chair' },
  ];
  for (const [i, { model }] of rows.entries())
    writeFileSync(join(bench.folder, `row${i}.onnx`), (await readModel(model)).onnx);
  const server = await startServer(['--models', bench.folder, '--provider', provider]);

  const table: string[][] = [];
  // The first row is run twice, and counts once: a new process takes some seconds to reach its steady speed.
  for (const [i, { title, peer: network, points = 1024, ...row }] of [[0, rows[0]] as const, ...rows.entries()]) {
    const clouds = bench.clouds(points);
    const file = bench.save(clouds);
    const job: Job = { file, provider, seconds, up: 'z', batch: 1, threads: 1, ...row };
    const peer = (threads: number, lanes: number, batch: number): Promise<number> =>
      bench.peer.time({ network, file, batch, threads, lanes, seconds, device: provider });
    const batch = provider === 'cuda' ? 32 : network.startsWith('pointnet') ? 4 : 1;
    const [peerAlone, peerLoaded] = [
      await peer(CORES, 1, 1),
      Math.min(await peer(1, CORES, 1), batch > 1 ? await peer(1, CORES, batch) : Infinity),
    ];
    const alone = await bench.lanes.time({ ...job, threads: CORES }, 1);
    const loaded = await bench.lanes.time({ ...job, batch: row.category ? 1 : batch }, CORES);

    const path = `/v1/${row.category ? `segment?category=${row.category}&` : 'classify?'}model=row${i}&up=${job.up}`;
    const requests = clouds.map((values) => encodeRequest(path, encodeNpy(values, [points, 3])));
    const load = (clients: number): ReturnType<typeof applyLoad> =>
      applyLoad(server.url, requests, clients, forSeconds(seconds));
    // The server has one precision for each model.
    const http = row.precision
      ? undefined
      : (await load(4 * CORES), await load(4 * CORES), [(await load(1)).p50, 1000 / (await load(8 * CORES)).perSecond]);
    const overHttp = http
      ? [peerAlone, peerLoaded].map((time, i) => `${ms(http[i])} = ${(time / http[i]).toFixed(1)}x`)
      : ['', ''];
    table[i] = [title, PEER_NAMES[network], versus(alone, peerAlone), versus(loaded, peerLoaded), ...overHttp];
  }
  await server.stop();
  printTable(
    'Objects: ms a cloud, ours / peer',
    ['ours', 'peer', 'library, alone', 'library, full load', 'HTTP, alone', 'HTTP, full load'],
    table,
  );
}
