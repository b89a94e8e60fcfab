import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pointCount } from '../../cloud/lattice.js';
import { Random } from '../../cloud/random.js';
import { runGeometry } from '../../export/lower/host-context.js';
import { encodeNpy } from '../../test/support/npy.js';
import { locateModel } from '../../model/built-in.js';
import { readCheckpoint, type Checkpoint } from '../../model/checkpoint.js';
import { batchIndex, batchSegments, groupBy, joinArrays } from '../../model/geometry/batch.js';
import type { HostSelection } from '../../model/geometry/host.js';
import { buildNetwork } from '../../model/networks/index.js';
import { traceNetwork } from '../../model/trace.js';
import { crossEntropy } from '../../training/loss.js';
import type { WideProducts } from '../../training/recipe.js';
import { CORES } from '../http/load.js';
import { PYTHON } from '../peer.js';
import { bestTime, printTable, versus, type Workbench } from '../workbench.js';

const CLOUDS = 16;
/** Without these instructions both sides take minutes for a step in bfloat16. */
const BFLOAT16 = process.platform === 'linux' && readFileSync('/proc/cpuinfo', 'utf8').includes('avx512_bf16');

/** In float32 and under autocast to bfloat16. Each includes our own neighbour search, as PyTorch has none. */
async function timePyTorch(
  folder: string,
  { settings, weights }: Checkpoint,
  clouds: Float32Array[],
  runs: number,
): Promise<number[]> {
  const { steps, outputs, layers } = traceNetwork(buildNetwork(settings), settings, weights);
  const search = (): ReturnType<typeof runGeometry>[] =>
    clouds.map((values) => runGeometry(steps, { values, stride: 3, dimensions: 3 }));
  const [geometry, searchTime] = [search(), await bestTime(runs, search)];
  for (const { id, op, width } of steps) {
    const save = (role: string, values: Float32Array | Int32Array): void =>
      writeFileSync(join(folder, `${role}${id}.npy`), encodeNpy(values, [values.length]));
    const results = geometry.map((values) => values[id]);
    if (op === 'channels' || op === 'offsets') save('measure', joinArrays(results as Float32Array[]));
    if (op !== 'nearest' && op !== 'ball') continue;
    const selections = results as HostSelection[];
    const rows = batchIndex(selections);
    const { starts, members } = groupBy(
      batchSegments(selections),
      rows.map((_, pair) => pair),
      CLOUDS * pointCount(selections[0].queries) * width,
    );
    Object.entries({
      rows,
      pairs: members,
      members: members.map((pair) => rows[pair]),
      starts: starts.subarray(0, -1),
    }).forEach((entry) => save(...entry));
  }
  const marked = steps.map((step) => ({
    ...step,
    norm: step.op === 'dense' && layers.get(step.name)?.norm !== undefined,
  }));
  writeFileSync(
    join(folder, 'job.json'),
    JSON.stringify({ steps: marked, logits: outputs.logits, clouds: CLOUDS, runs, bfloat16: BFLOAT16 }),
  );
  const printed = execFileSync(PYTHON, [join(import.meta.dirname, '../peers/train_step.py'), folder]);
  return (JSON.parse(String(printed)) as number[]).map((time) => time + searchTime);
}

/** The steps of a real run, drawing included, with a replica and one of TensorFlow's threads on each core. */
function timeReplicas(folder: string, from: string, clouds: Float32Array[], runs: number): number {
  const data = join(folder, from);
  clouds.forEach((cloud, i) => {
    mkdirSync(join(data, String(i % 2)), { recursive: true });
    // Enough for an epoch of that many steps, after some are held out.
    for (let copy = 0; copy < 2 * runs; copy++)
      writeFileSync(join(data, String(i % 2), `${i}-${copy}.npy`), encodeNpy(cloud, [cloud.length / 3, 3]));
  });
  const recipe = { points: clouds[0].length / 3, batchSize: Math.ceil(CLOUDS / CORES), replicas: CORES };
  const job = { data, from, out: `${data}-run`, recipe: { ...recipe, optimizer: 'adamw', augment: 'none' } };
  const script = join(import.meta.dirname, '../train-steps.ts');
  const env = { ...process.env, TF_NUM_INTRAOP_THREADS: '1' };
  return Number(execFileSync(process.execPath, [...process.execArgv, script, JSON.stringify(job), `${runs}`], { env }));
}

/** One AdamW step of each classifier on all the cores. Where bfloat16 is allowed, PyTorch takes the faster of its two ways. */
export async function training(bench: Workbench): Promise<void> {
  const [{ Learner }, { Optimizer }] = await Promise.all([
    import('../../training/tensorflow/learner.js'),
    import('../../training/optimizer.js'),
  ]);
  const table: string[][] = [];
  for (const [architecture, points, runs] of [
    ['scn-fast', 1024, 40],
    ['ascn', 256, 8],
    ['scn', 256, 8],
  ] as const) {
    const checkpoint = await readCheckpoint(await locateModel(`${architecture}-modelnet40`));
    const { settings, weights } = checkpoint;
    const shapes = bench.clouds(points);
    const samples = Array.from({ length: CLOUDS }, (_, i) => ({
      points: shapes[i % shapes.length],
      labels: [i % 2],
      targets: { upright: [1] },
    }));
    const optimizer = new Optimizer({
      optimizer: 'adamw',
      wideProducts: 'float32',
      learningRate: 1e-3,
      weightDecay: 0.01,
    });
    const timeOurs = (wideProducts: WideProducts): Promise<number> => {
      const learner = new Learner(checkpoint, buildNetwork(settings), wideProducts);
      return bestTime(runs, () => {
        const gradients = learner.gradients(
          samples,
          new Random(1),
          (outputs) => crossEntropy(settings, samples, outputs, { labelSmoothing: 0 }).slope,
        );
        optimizer.update(weights, gradients, 1, 0.5);
      });
    };
    const clouds = samples.map((sample) => sample.points);
    const ours = await timeOurs('float32');
    const replicated = timeReplicas(bench.folder, `${architecture}-modelnet40`, clouds, runs);
    const peer = await timePyTorch(bench.folder, checkpoint, clouds, runs);
    const rounded = BFLOAT16 ? [versus(await timeOurs('bfloat16'), Math.min(...peer))] : [];
    table.push([`\`${architecture}\``, String(points), versus(ours, peer[0]), versus(replicated, peer[0]), ...rounded]);
  }
  printTable(
    `A training step on ${CLOUDS} clouds: ms, ours / PyTorch`,
    ['classifier', 'points', 'one replica', 'a replica a core', ...(BFLOAT16 ? ['bfloat16 allowed'] : [])],
    table,
  );
}
