import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '../../cloud/random.js';
import { generateSample } from '../../cloud/samples.js';
import type * as Library from '../../index.js';
import { DEFAULT_MODELS } from '../../server/runtime/catalog.js';
import { CLI, startServer } from '../../test/support/server.js';
import { CORES } from '../http/load.js';
import { bestTime, ms, printTable, versus, type Workbench } from '../workbench.js';

const { loadModel, readCloudFile, segment, writeLabelledFile }: typeof Library = await import(
  '../../dist/index.js' as string
);
const ROOM_POINTS = 1_000_000;

/** Rooms of 6 m × 5 m side by side, a million points each, as binary PLY. */
async function writeFloor(path: string, rooms: number): Promise<string> {
  const room = generateSample('room', ROOM_POINTS);
  const positions = new Float64Array(3 * rooms * ROOM_POINTS);
  const colors = new Uint8Array(positions.length);
  for (let i = 0; i < rooms; i++) {
    const [stretch, shift] = [
      [6 / 5, 5 / 4, 1],
      [6.2 * (i % 5), 5.2 * Math.floor(i / 5), 0],
    ];
    positions.set(
      room.positions.map((value, at) => value * stretch[at % 3] + shift[at % 3]),
      i * room.positions.length,
    );
    colors.set(room.colors ?? [], i * room.positions.length);
  }
  const rows = rooms * ROOM_POINTS;
  await writeLabelledFile(
    path,
    { dimensions: 3, positions, colors },
    { classes: ['none'], labels: new Int16Array(rows), confidence: new Float32Array(rows) },
  );
  return path;
}

/** Runs the command, and gives its peak memory in MB. */
function runCommand(input: string, output: string, provider: string): number {
  const report = 'data:text/javascript,process.on("exit",()=>console.log(process.resourceUsage().maxRSS))';
  const printed = execFileSync(
    process.execPath,
    ['--import', report, CLI, 'segment', input, '--out', output, '--provider', provider],
    { encoding: 'utf8' },
  );
  return Number(printed.trim().split('\n').at(-1)) / 1024;
}

/** From file to labelled file with no options, beside the network time alone of A-SCN on 4,096 points a square metre. */
export async function scene(bench: Workbench): Promise<void> {
  const { provider, seconds, folder } = bench;
  const [room, output] = [await writeFloor(join(folder, 'room.ply'), 1), join(folder, 'labelled.ply')];
  const random = new Random(1);
  const columns = {
    network: 'ascn-scene',
    file: bench.save([new Float32Array(4096 * 9).map(() => random.uniform())], 9),
    batch: 1,
    seconds,
    device: provider,
  };
  const peer =
    30 *
    Math.min(
      await bench.peer.time({ ...columns, threads: CORES, lanes: 1 }),
      await bench.peer.time({ ...columns, threads: 1, lanes: CORES }),
    );

  const model = await loadModel(DEFAULT_MODELS.scene, { provider });
  const library = await bestTime(3, async () => {
    const cloud = await readCloudFile(room);
    await writeLabelledFile(output, cloud, await segment(model, cloud));
  });
  const server = await startServer(['--provider', provider]);
  const http = await bestTime(3, async () => {
    const reply = await fetch(`${server.url}/v1/segment?output=ply`, { method: 'POST', body: readFileSync(room) });
    if (!reply.ok) throw new Error(await reply.text());
    await reply.arrayBuffer();
  });
  await server.stop();
  let memory = 0;
  const command = await bestTime(3, () => (memory = runCommand(room, output, provider)));
  const ways = { library, HTTP: http, 'command, start-up included': command };
  printTable(
    'A 30 m² room of a million points: ms, ours / A-SCN',
    ['through', 'time'],
    Object.entries(ways).map(([way, time]) => [way, versus(time, peer)]),
  );

  const floor = await writeFloor(join(folder, 'floor.ply'), 10);
  let floorMemory = 0;
  const floorTime = await bestTime(1, () => (floorMemory = runCommand(floor, output, provider)));
  printTable(
    'The command on ten times as much',
    ['points', 'ms', 'peak MB'],
    [
      ['1 million', ms(command), ms(memory)],
      ['10 million', `${ms(floorTime)} (${(floorTime / command).toFixed(1)}x)`, ms(floorMemory)],
    ],
  );
}
