// The processor time of the readers beside their peers, and of the writers, on a million points:
//   npm run build && SHAPECONTEXT_PYTHON=python npx tsx bench/readers.ts [FOLDER]
// The files are made in FOLDER unless they are there already.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { rowCount } from '../cloud/cloud.js';
import { Random } from '../cloud/random.js';
import type * as Read from '../formats/read.js';
import type * as Write from '../formats/write.js';
import { printTable, versus } from './workbench.js';

// The compiled code, which is what users run.
const { readCloud, readCloudFile }: typeof Read = await import('../dist/formats/read.js' as string);
const { encodeLabelled, OUTPUT_FORMATS }: typeof Write = await import('../dist/formats/write.js' as string);

const RUNS = 5;
const folder = process.argv[2] ?? join(tmpdir(), 'shapecontext-readers');

function python(...args: string[]): string {
  const script = fileURLToPath(new URL('readers.py', import.meta.url));
  return execFileSync(process.env.SHAPECONTEXT_PYTHON ?? 'python3', [script, ...args], { encoding: 'utf8' });
}

/** In ms over all threads: the best of `RUNS`, or of as many as start within two seconds of it, as for the peers. */
async function bestTime(work: () => unknown): Promise<number> {
  const times: number[] = [];
  while (times.length < RUNS && times.reduce((sum, time) => sum + time, 0) < 2000) {
    const start = process.cpuUsage();
    await work();
    const { user, system } = process.cpuUsage(start);
    times.push((user + system) / 1000);
  }
  return Math.min(...times);
}

function parseAndCopy(body: Buffer): Float64Array {
  const { points } = JSON.parse(body.toString()) as { points: number[][] };
  const positions = new Float64Array(points.length * 3);
  for (let i = 0; i < positions.length; i++) positions[i] = points[(i / 3) | 0][i % 3];
  return positions;
}

if (!existsSync(join(folder, 'binary.ply'))) {
  mkdirSync(folder, { recursive: true });
  python('make', folder);
}
const peers = JSON.parse(python('time', folder, String(RUNS))) as Record<string, { name: string; ms: number }>;

const table: string[][] = [];
for (const name of readdirSync(folder)) {
  const path = join(folder, name);
  const ours = await bestTime(() => readCloudFile(path));
  const peer = peers[name] ?? { name: 'JSON.parse', ms: await bestTime(() => parseAndCopy(readFileSync(path))) };
  table.push([`\`${name}\``, (statSync(path).size / 1e6).toFixed(0), peer.name, versus(ours, peer.ms)]);
}

// Several bodies, so that the processor cannot learn one by heart.
const random = new Random(0);
const bodies = Array.from({ length: 20 }, () => {
  const points = Array.from({ length: 1024 }, () => [0, 1, 2].map(() => Math.fround(random.normal())));
  return Buffer.from(JSON.stringify({ points }));
});
async function timeBody(read: (body: Buffer) => unknown): Promise<number> {
  const thousand = async (): Promise<void> => {
    for (let request = 0; request < 1000; request++) await read(bodies[request % bodies.length]);
  };
  return (await bestTime(thousand)) / 1000;
}
const perBody = versus(await timeBody((body) => readCloud(body, { format: 'json' })), await timeBody(parseAndCopy));
table.push(['a JSON body of 1,024 points', (bodies[0].length / 1e6).toFixed(2), 'JSON.parse', perBody]);
printTable('Readers', ['file', 'MB', 'peer', 'ms, ours / peer'], table);

const encodings: string[][] = [];
for (const name of ['binary.ply', '1.2.las', 'room.xyz']) {
  const cloud = await readCloudFile(join(folder, name));
  const rows = rowCount(cloud);
  const labelling = { classes: ['wall'], labels: new Int16Array(rows), confidence: new Float32Array(rows).fill(0.9) };
  const times: string[] = [];
  for (const format of OUTPUT_FORMATS) {
    times.push((await bestTime(async () => [...(await encodeLabelled(cloud, labelling, format))])).toFixed(0));
  }
  encodings.push([`from ${name}`, ...times]);
}
printTable('Writers', ['ms', ...OUTPUT_FORMATS], encodings);
