import { CORES } from '../http/load.js';
import { ms, printTable, type Shape, type Workbench } from '../workbench.js';

const INPUTS: [points: number, batch: number, shape: Shape][] = [
  [256, 1, 'samples'],
  [1024, 1, 'samples'],
  [4096, 1, 'samples'],
  [16384, 1, 'samples'],
  [1024, 8, 'samples'],
  [1024, 64, 'samples'],
  [1024, 1, 'compact'],
  [1024, 1, 'sparse'],
];

/** Inputs that nothing was tuned on, to show any cliff. */
export async function sweep(bench: Workbench): Promise<void> {
  const architectures = ['scn-fast', 'ascn', 'scn'] as const;
  const table: string[][] = [];
  for (const [points, batch, shape] of INPUTS) {
    const file = bench.save(bench.clouds(points, shape));
    const row = [String(points), String(batch), shape];
    for (const architecture of architectures) {
      const job = {
        model: `${architecture}-modelnet40`,
        file,
        batch,
        provider: bench.provider,
        seconds: bench.seconds / 3,
      };
      row.push(ms(await bench.lanes.time({ ...job, up: 'z', threads: 1 }, CORES)));
    }
    table.push(row);
  }
  printTable(
    'Other inputs: ms a cloud through the library, full load',
    ['points', 'batch', 'shapes', ...architectures.map((name) => `\`${name}\``)],
    table,
  );
}
