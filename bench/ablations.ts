// Trains every row of the paper's Tables 2 and 3 and Figure 5 on one short budget, and scores it on the test split:
//   npx tsx bench/ablations.ts DATA [RECIPE...] | npx tsx scripts/bench-tables.ts
// DATA holds `modelnet40` and `mnist`. Scores are kept in runs/ablations, so it goes on where it stopped, and several
// processes may each take some of the recipes.
import { existsSync } from 'node:fs';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { evaluate, loadModel, train } from '../index.js';
import { PACKAGE_ROOT } from '../model/built-in.js';
import type { Recipe } from '../training/recipe.js';
import { printTable } from './workbench.js';

/** What each row changes, and its accuracy in the paper. Figure 5 is a plot without numbers. */
const ROWS: Record<string, [change: string, paper: string]> = {
  'table2-i': ['SCN: radius 0.5, 3 shells, 3 azimuths, 3 polar sectors', '90.0'],
  'table2-a': ['radius 0.25', '89.3'],
  'table2-b': ['radius 1', '88.6'],
  'table2-c': ['2 shells', '89.6'],
  'table2-d': ['4 shells', '89.6'],
  'table2-e': ['2 azimuths', '84.8'],
  'table2-f': ['4 azimuths', '84.2'],
  'table2-g': ['2 polar sectors', '88.9'],
  'table2-h': ['4 polar sectors', '89.7'],
  'table3-a': ['attention with Q = K, and ReLU and batch norm on Q, K and V', '89.0'],
  'table3-b': ['no skip', '36.7'],
  'table3-c': ['the skip again, Q and K apart', '89.1'],
  'table3-d': ['no ReLU', '89.2'],
  'table3-e': ['A-SCN: batch norm on V alone', '89.8'],
  'table3-f': ['2 heads', '89.2'],
  'table3-g': ['4 heads', '89.8'],
  ...Object.fromEntries([0, 1, 2, 3, 4, 5].map((n) => [`figure5-${n}`, [`MNIST, ${n} shape-context blocks`, '']])),
};
/** These are run with three seeds, to show the noise. */
const REPEATED = ['table2-i', 'table3-e', 'figure5-5'];

/** About ten minutes on one core. */
const BUDGETS: Record<string, Partial<Recipe>> = {
  modelnet40: { epochs: 3, points: 192, batchSize: 48, alignHeading: true, validationShare: 0.01 },
  mnist: { epochs: 1, points: 96, batchSize: 128, validationShare: 0.002 },
};

const [folder, ...named] = process.argv.slice(2);

async function accuracyOf(name: string, seed: number): Promise<number> {
  const out = join('runs', 'ablations', `${name}-${seed}`);
  const kept = `${out}.json`;
  if (!existsSync(kept)) {
    const dataset = name.startsWith('figure5') ? 'mnist' : 'modelnet40';
    const data = join(folder, dataset);
    const recipe: Partial<Recipe> = JSON.parse(await readFile(join(PACKAGE_ROOT, 'recipes', `${name}.json`), 'utf8'));
    await train({ data, out, resume: true, recipe: { ...recipe, ...BUDGETS[dataset], seed } });
    const model = await loadModel(out, { provider: 'cpu', precision: 'fp32', threads: 1 });
    await writeFile(kept, JSON.stringify((await evaluate(model, { data, split: 'test', stateUp: true })).accuracy));
    await model.release();
  }
  return JSON.parse(await readFile(kept, 'utf8'));
}

const rows: string[][] = [];
for (const name of named.length > 0 ? named : Object.keys(ROWS)) {
  const scores: string[] = [];
  for (const seed of REPEATED.includes(name) ? [1, 2, 3] : [1])
    scores.push((100 * (await accuracyOf(name, seed))).toFixed(1));
  rows.push([`\`${name}\``, ...ROWS[name], scores.join(', ')]);
}
printTable('Ablations: test accuracy', ['recipe', 'network', 'in the paper', 'ours'], rows);
