import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { takeRows } from '../../cloud/lattice.js';
import { encodeModel } from '../../export/file.js';
import { Graph } from '../../export/graph.js';
import type { SelectionStep } from '../../export/lower/context.js';
import { graphContext } from '../../export/lower/graph-context.js';
import { runGeometry } from '../../export/lower/host-context.js';
import { programOf } from '../../export/program.js';
import { metadataOf, type Checkpoint } from '../../model/checkpoint.js';
import { joinArrays } from '../../model/geometry/batch.js';
import type { HostSelection } from '../../model/geometry/host.js';
import { dimensionsOf } from '../../model/metadata.js';
import { buildNetwork } from '../../model/networks/index.js';
import { openDataset } from '../../training/datasets/index.js';
import { startEngine } from '../../runtime/engine.js';
import { openSession } from '../../runtime/session.js';
import { fileOf, largestGap, randomRows } from '../support/clouds.js';
import { tinyCheckpoint, type TinyOptions } from '../support/models.js';
import { describeWith, provider, sharedFolder, tolerance } from '../support/needs.js';
import { range } from '../support/reference-geometry.js';
import { runReference, sigmoid } from '../support/reference.js';

const TASKS = ['classify', 'parts', 'scene'] as const;
const MODELS: TinyOptions[] = (['scn', 'ascn', 'scn-fast'] as const).flatMap((architecture) =>
  TASKS.flatMap((task) => ([3, 2] as const).map((dimensions) => ({ architecture, task, dimensions }))),
);
const ABLATIONS: TinyOptions[] = [
  { architecture: 'ascn', task: 'classify', network: { sharedKeys: true, relu: true, normKeys: true, skip: false } },
  { architecture: 'ascn', task: 'classify', network: { heads: 4 } },
  { architecture: 'scn-fast', task: 'scene', dimensions: 2, network: { pointNeighbours: 10 } },
  {
    architecture: 'scn',
    task: 'classify',
    alignHeading: true,
    network: { radius: 1, shells: 4, azimuths: 2, polars: 2, contextBlocks: 1 },
  },
];
const nameOf = ({ architecture, task, dimensions = 3, network }: TinyOptions) =>
  `${architecture} ${task} ${dimensions}D ${JSON.stringify(network) ?? ''}`;

/** For each selection and query, its sorted `neighbour:bin` pairs. */
type Picks = string[][][];

function hostPicks(checkpoint: Checkpoint, values: Float32Array): Picks {
  const { settings } = checkpoint;
  const { steps } = programOf(checkpoint);
  const results = runGeometry(steps, { values, stride: settings.channels.length, dimensions: dimensionsOf(settings) });
  return steps
    .filter(({ op }) => op === 'nearest' || op === 'ball')
    .map(({ id }) => {
      const { index, bin, starts, k = 0 } = results[id] as HostSelection;
      const edges = starts ?? range(index.length / k + 1).map((query) => query * k);
      return range(edges.length - 1).map((query) =>
        range(edges[query + 1] - edges[query])
          .map((i) => `${index[edges[query] + i]}:${bin[edges[query] + i]}`)
          .sort(),
      );
    });
}

async function graphPicks(checkpoint: Checkpoint, clouds: Float32Array[]): Promise<Picks[]> {
  const program = programOf(checkpoint);
  const selections = program.steps.filter(({ op }) => op === 'nearest' || op === 'ball') as SelectionStep[];
  if (selections.length === 0) return clouds.map(() => []);
  const g = new Graph();
  const context = graphContext(
    g,
    program,
    metadataOf(checkpoint.settings),
    g.input('points', 'float32', ['batch', 'n', checkpoint.settings.channels.length]),
  );
  for (const step of selections) {
    g.output(`rows${step.id}`, g.cast(context.rows(step), 'float32'), [`q${step.id}`, `k${step.id}`]);
    const byPair = g.op('Transpose', [context.membership(step)], { perm: [0, 2, 1] });
    g.output(`bins${step.id}`, byPair, [`q${step.id}`, `k${step.id}`, step.width]);
  }
  const engine = await startEngine(encodeModel(g), 'selections', provider, 2);
  const outputs = await engine.run(feedsOf(checkpoint, clouds));
  await engine.release();
  const { steps } = program;
  const sizes = runGeometry(steps, {
    values: clouds[0],
    stride: checkpoint.settings.channels.length,
    dimensions: dimensionsOf(checkpoint.settings),
  });
  return clouds.map((_, cloud) =>
    selections.map(({ id, width }) => {
      const [queries, support] = (['queries', 'support'] as const)
        .map((side) => (sizes[id] as HostSelection)[side])
        .map(({ values, stride }) => values.length / stride);
      const rows = outputs[`rows${id}`];
      const k = rows.length / clouds.length / queries;
      const describePair = (pair: number) =>
        `${rows[pair] - cloud * support}:${outputs[`bins${id}`].subarray(pair * width, (pair + 1) * width).findIndex(Boolean)}`;
      return range(queries).map((query) =>
        range(k)
          .map((i) => describePair((cloud * queries + query) * k + i))
          .filter((pair) => !pair.endsWith(':-1'))
          .sort(),
      );
    }),
  );
}

function feedsOf({ settings: { channels } }: Checkpoint, clouds: Float32Array[]) {
  return {
    points: { data: joinArrays(clouds), dims: [clouds.length, clouds[0].length / channels.length, channels.length] },
  };
}

/** Whether the picks are the reference's. They may differ only where it was within 1e-5 of an edge. */
function samePicks(picks: Picks, reference: ReturnType<typeof runReference>) {
  let same = true;
  expect(picks.length).toBe(reference.selections.length);
  reference.selections.forEach(({ pairs }, selection) =>
    pairs.forEach((neighbours, query) => {
      if (String(picks[selection][query]) === String(neighbours.map(({ index, bin }) => `${index}:${bin}`).sort()))
        return;
      same = false;
      // Far stricter than 1e-5 for cells, since some coordinate of any cloud is that near to one's edge.
      expect(
        reference.cellMargin < 2e-7 || neighbours.some(({ nearEdge }) => nearEdge),
        `selection ${selection}, query ${query}`,
      ).toBe(true);
    }),
  );
  return same;
}

async function checkOnnxRuntime(checkpoint: Checkpoint, batches: Float32Array[][]) {
  const file = fileOf(checkpoint);
  const engines = await Promise.all([1, 2].map((threads) => startEngine(file.onnx, 'test', provider, threads)));
  const sessions = await Promise.all([1, 2].map((threads) => openSession(file, { provider, threads })));
  let compared = 0;
  for (const clouds of batches) {
    const categories = checkpoint.settings.categories && clouds.map((_, i) => i % 2);
    const picks = await graphPicks(checkpoint, clouds);
    const exported = await Promise.all(engines.map((engine) => engine.run(feedsOf(checkpoint, clouds), categories)));
    const served = await Promise.all(
      sessions.map((session) => session.predict(clouds.map((points, i) => ({ points, category: i % 2 })))),
    );
    clouds.forEach((cloud, i) => {
      const reference = runReference(checkpoint, cloud, i % 2);
      if (![picks[i], hostPicks(checkpoint, cloud)].map((found) => samePicks(found, reference)).every(Boolean)) return;
      compared++;
      const size = reference.probabilities.length;
      const answers = [
        ...exported.map(({ probabilities, upright }) => ({
          probabilities: probabilities.subarray(i * size, (i + 1) * size),
          upright: upright?.subarray(i),
        })),
        ...served.map((predictions) => predictions[i]),
      ];
      for (const { probabilities, upright } of answers) {
        expect(largestGap(probabilities, reference.probabilities)).toBeLessThan(tolerance);
        expect(Math.abs((upright?.[0] ?? 0) - (reference.upright ?? 0))).toBeLessThan(tolerance);
      }
    });
  }
  await Promise.all([...engines, ...sessions].map((each) => each.release()));
  expect(compared).toBeGreaterThanOrEqual(batches.flat().length / 2);
}

async function checkTensorFlow(checkpoint: Checkpoint, batches: Float32Array[][]) {
  const { Learner } = await import('../../training/tensorflow/learner.js');
  const learner = new Learner(checkpoint, buildNetwork(checkpoint.settings));
  let compared = 0;
  for (const clouds of batches) {
    const { logits, upright } = learner.predict(clouds.map((points, i) => ({ points, category: i % 2 })));
    clouds.forEach((cloud, i) => {
      const reference = runReference(checkpoint, cloud, i % 2);
      if (!samePicks(hostPicks(checkpoint, cloud), reference)) return;
      compared++;
      const size = reference.logits.length;
      expect(largestGap(logits.subarray(i * size, (i + 1) * size), reference.logits)).toBeLessThan(1e-4);
      if (upright) expect(sigmoid(upright[i])).toBeCloseTo(reference.upright!, 4);
    });
  }
  expect(compared).toBeGreaterThanOrEqual(batches.flat().length / 2);
}

function randomCase(options: TinyOptions): [Checkpoint, Float32Array[][]] {
  const fast = options.architecture === 'scn-fast';
  const checkpoint = tinyCheckpoint({ ...options, points: 256 });
  checkpoint.settings.temperature = 0.7;
  // Past 3,072 points the search has more groups than it keeps.
  const sizes = [
    [33, 3],
    [fast ? 300 : 90, 2],
    [!fast ? 130 : options.task === 'scene' && options.dimensions === 3 ? 4200 : 700, 1],
  ];
  return [
    checkpoint,
    sizes.map(([n, batch]) => range(batch).map((i) => randomRows(n, checkpoint.settings.channels, n + i))),
  ];
}

async function realCase(options: TinyOptions): Promise<[Checkpoint, Float32Array[][]]> {
  // Format 1's scene models have `upright` too.
  const upright = options.task === 'scene' && options.dimensions === 3;
  const checkpoint = tinyCheckpoint({ ...options, outputs: upright ? ['upright'] : undefined });
  const folder =
    options.dimensions === 2
      ? 'mnist'
      : { classify: 'modelnet40', parts: 'shapenet-part', scene: 's3dis' }[options.task];
  const examples = await (splits[folder] ??= openDataset(join(sharedFolder, 'data', folder)).then((dataset) =>
    dataset.split('test'),
  ));
  const { channels } = checkpoint.settings;
  const n = options.dimensions === 2 ? 36 : options.architecture === 'scn-fast' ? 1024 : 160;
  const clouds = await Promise.all(
    examples.slice(0, 4).map(async (example) => {
      const { positions, colors } = (await example.load()).cloud;
      const value = (name: string, row: number) =>
        name.length === 1
          ? positions[3 * row + 'xyz'.indexOf(name)]
          : (colors?.[3 * row + ['red', 'green', 'blue'].indexOf(name)] ?? 0.5);
      return Float32Array.from(range(n).flatMap((row) => channels.map((name) => value(name, row))));
    }),
  );
  return [checkpoint, [clouds.slice(0, 3), [takeRows(clouds[3], channels.length, Int32Array.from(range(n - 3)))]]];
}
const splits: Record<string, Promise<any[]>> = {};

const cases = (models: TinyOptions[]) => models.map((options) => [nameOf(options), options] as const);

describe('ONNX Runtime agrees with the reference on random clouds', () => {
  test.each(cases([...MODELS, ...ABLATIONS]))('%s', (_, options) => checkOnnxRuntime(...randomCase(options)));
});

describeWith(['tensorflow'], 'TensorFlow agrees with the reference on random clouds', () => {
  test.each(cases([...MODELS, ...ABLATIONS]))('%s', (_, options) => checkTensorFlow(...randomCase(options)));
});

describeWith(['tensorflow', 'data'], 'all three agree on real clouds', () => {
  test.each(cases(MODELS.filter(({ dimensions, task }) => dimensions === 3 || task === 'classify')))(
    '%s',
    async (_, options) => {
      const [checkpoint, batches] = await realCase(options);
      await checkOnnxRuntime(checkpoint, batches);
      await checkTensorFlow(checkpoint, batches);
    },
  );
});
