import { join } from 'node:path';
import { DEFAULT_MODELS } from '../../runtime/catalog.js';
import { ROOM_SQUARE_METRES, writeFloor } from '../floor.js';
import { CORES } from '../http/load.js';
import { ms, printTable, type Workbench } from '../workbench.js';

const ROUNDS = 3;

/** What finding the objects adds to a scene's time, and how that grows with the area. */
export async function instances({ folder, lanes, provider }: Workbench): Promise<void> {
  const table: string[][] = [];
  for (const rooms of [1, 4]) {
    const file = await writeFloor(join(folder, 'floor.ply'), rooms, 250_000);
    const job = { model: DEFAULT_MODELS.scene, file, provider, threads: CORES, batch: 1, seconds: 0, up: 'z' } as const;
    let [plain, counted] = [Infinity, Infinity];
    for (let round = 0; round < ROUNDS; round++) {
      plain = Math.min(plain, ...(await lanes.run(job, 1))[0]);
      counted = Math.min(counted, ...(await lanes.run({ ...job, instances: true }, 1))[0]);
    }
    const added = `**${(100 * (counted / plain - 1)).toFixed(0)}%**`;
    table.push([`${rooms * ROOM_SQUARE_METRES} m²`, ms(plain), ms(counted), added]);
  }
  printTable('Objects in a room', ['floor', 'labels, ms', 'with `instances`, ms', 'added'], table);
}
