import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { CLI } from '../../test/support/server.js';
import { writeFloor } from '../floor.js';
import { bestTime, ms, printTable, type Workbench } from '../workbench.js';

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

/** How the time and memory of `shapecontext segment` grow with a scene, start-up included. */
export async function growth({ provider, folder }: Workbench): Promise<void> {
  const table: string[][] = [];
  for (const [rooms, runs] of [
    [1, 3],
    [10, 1],
  ]) {
    const input = await writeFloor(join(folder, 'floor.ply'), rooms);
    let memory = 0;
    const time = await bestTime(runs, () => (memory = runCommand(input, join(folder, 'labelled.ply'), provider)));
    table.push([`${rooms} million`, ms(time), ms(memory)]);
  }
  printTable('The command on larger scenes', ['points', 'ms', 'peak MB'], table);
}
