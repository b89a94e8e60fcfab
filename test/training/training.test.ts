import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { Random } from '../../cloud/random.js';
import { generateSample } from '../../cloud/samples.js';
import { evaluate, loadModel, readCheckpoint, train } from '../../index.js';
import { buildNetwork } from '../../model/networks/index.js';
import { crossEntropy } from '../../training/loss.js';
import { recipeChangesSchema } from '../../training/recipe.js';
import { startRun } from '../../training/start.js';
import { run, writeClassFolders } from '../support/cli.js';
import { randomRows, scratchFolder } from '../support/clouds.js';
import { TINY_NETWORKS, tinyCheckpoint } from '../support/models.js';
import { describeWith } from '../support/needs.js';
import { CLI } from '../support/server.js';

const CLASSES = ['airplane', 'chair', 'lamp'];
const recipes = join(import.meta.dirname, '../../recipes');

describeWith(['tensorflow'], 'training', () => {
  test.each([
    ['scn', 'adamw', 1],
    ['ascn', 'muon', 1],
    ['scn-fast', 'muon', 2],
  ] as const)('%s fits a small labelled set with %s, in %i replicas', async (architecture, optimizer, replicas) => {
    const out = scratchFolder();
    const recipe = {
      architecture,
      optimizer,
      replicas,
      network: TINY_NETWORKS[architecture],
      alignHeading: true,
      points: 128,
      epochs: 40,
      batchSize: 8,
      learningRate: 0.01,
      augment: 'basic' as const,
    };
    await train({ data: writeClassFolders(CLASSES, 10), out, recipe });
    const scores = await evaluate(await loadModel(join(out, 'model.onnx')), {
      data: writeClassFolders(CLASSES, 5, 2),
      randomHeadings: true,
    });
    expect(scores.accuracy).toBe(1);
    expect(JSON.parse(readFileSync(join(out, 'curves.json'), 'utf8'))).toHaveLength(40);
  });

  test('one labelled scan, partly unlabelled, gives a scene model', async () => {
    const { positions } = generateSample('room', 30000);
    const classOf = (z: number) => (z < 0.02 ? 3 : z > 2.88 ? 7 : 5);
    const rows = Array.from({ length: 30000 }, (_, i) =>
      [...positions.subarray(3 * i, 3 * i + 3), i % 4 === 0 ? -1 : classOf(positions[3 * i + 2])].join(';'),
    );
    const [data, out] = [join(scratchFolder(), 'room.csv'), scratchFolder()];
    writeFileSync(data, ['X;Y;Z;Class', ...rows].join('\n'));
    await train({
      data,
      out,
      recipe: { network: TINY_NETWORKS['scn-fast'], points: 1024, epochs: 6, learningRate: 0.01 },
    });
    const scores = await evaluate(await loadModel(out), { data });
    expect(scores.classes.map(({ label }) => label)).toEqual(['3', '5', '7']);
    expect(scores.meanIoU).toBeGreaterThan(0.7);
  });

  test('fine-tuning a built-in model learns new classes at once, and keeps its terms', async () => {
    const out = scratchFolder();
    const { settings } = await train({
      data: writeClassFolders(CLASSES, 8),
      out,
      from: 'scn-fast-modelnet40',
      recipe: { epochs: 8, batchSize: 6 },
    });
    expect(settings).toMatchObject({
      labels: CLASSES,
      card: {
        terms: expect.stringContaining('Non-commercial'),
        startedFrom: expect.stringMatching(/^ModelNet40.*, from ModelNet40, 64 epochs/),
      },
    });
    expect((await evaluate(await loadModel(out), { data: writeClassFolders(CLASSES, 4, 2) })).accuracy).toBe(1);
  });

  test('a killed run resumes to the very weights of an unbroken one, and a finished one is not overwritten', async () => {
    const [folder, data] = [scratchFolder(), writeClassFolders(CLASSES, 6)];
    writeFileSync(
      join(folder, 'recipe.json'),
      JSON.stringify({ network: TINY_NETWORKS['scn-fast'], points: 128, epochs: 30, batchSize: 4, replicas: 2 }),
    );
    const args = (out: string) => ['train', '--data', data, '--recipe', 'recipe.json', '--out', out];
    const child = spawn(process.execPath, [CLI, ...args('killed')], { cwd: folder });
    await once(child.stdout, 'data');
    child.kill('SIGKILL');
    await once(child, 'close');
    expect((await run([...args('killed'), '--resume', '--epochs', '9'], folder)).stderr).toMatch(
      /epochs 30, which cannot change/,
    );
    expect((await run([...args('killed'), '--resume', '--up', 'y'], folder)).stderr).toMatch(/other data/);
    const resumed = await run([...args('killed'), '--resume'], folder);
    expect(resumed.stdout).toMatch(/^epoch ([2-9]|[12]\d)\/30/);
    await run(args('unbroken'), folder);
    const [a, b] = await Promise.all(['killed', 'unbroken'].map((name) => readCheckpoint(join(folder, name))));
    expect(a.weights).toEqual(b.weights);
    expect((await run(args('unbroken'), folder)).stderr).toMatch(/already holds a model/);
    await run([...args('unbroken'), '--resume'], folder);
    expect(await readCheckpoint(join(folder, 'unbroken'))).toEqual(b);
  });

  test('`trainedValidation` moves that share of a validation split into training', async () => {
    const data = writeClassFolders(CLASSES, 4);
    cpSync(writeClassFolders(CLASSES, 8, 2), join(data, 'val'), { recursive: true });
    const stepsWith = async (trainedValidation?: number) => {
      let taken = 0;
      const recipe = { network: TINY_NETWORKS['scn-fast'], points: 64, epochs: 1, batchSize: 2, trainedValidation };
      await train({ data, out: scratchFolder(), recipe, onStep: () => taken++ });
      return taken;
    };
    expect([await stepsWith(), await stepsWith(0.75)]).toEqual([12 / 2, (12 + 18) / 2]);
  });

  test('a bad file stops the run before it starts, by name', async () => {
    const [data, out] = [writeClassFolders(CLASSES, 3), scratchFolder()];
    writeFileSync(join(data, 'lamp', 'odd.xyz'), '1 2 3\n4 5 6\n');
    await expect(train({ data, out })).rejects.toThrow(/odd\.xyz: it has 2 distinct points/);
    expect(readdirSync(out)).toEqual([]);
  });

  test.each(readdirSync(recipes))('the recipe %s builds and takes a step', async (file) => {
    const [{ Learner }, { Optimizer }] = await Promise.all([
      import('../../training/tensorflow/learner.js'),
      import('../../training/optimizer.js'),
    ]);
    const recipe = recipeChangesSchema.parse(JSON.parse(readFileSync(join(recipes, file), 'utf8')));
    const { task, labels, categories } = tinyCheckpoint({ task: recipe.task! }).settings;
    const dataset = {
      task,
      labels,
      categories,
      dimensions: /mnist|figure5/.test(file) ? (2 as const) : (3 as const),
      kind: 'room' as const,
      card: {},
      split: async () => [],
    };
    const state = await startRun(dataset, [], { recipe });
    const samples = [0, 1, 2, 3].map((i) => ({
      points: randomRows(48, state.settings.channels, i),
      category: 0,
      labels: new Array(task === 'classify' ? 1 : 48).fill(i % 2),
    }));
    const learner = new Learner(state, buildNetwork(state.settings));
    const losses: number[] = [];
    const pass = () =>
      learner.gradients(samples, new Random(1), (outputs) => {
        const { loss, slope } = crossEntropy(state.settings, samples, outputs, { labelSmoothing: 0 });
        return (losses.push(loss), slope);
      });
    new Optimizer({ ...state.recipe, learningRate: 1e-6 }).update(state.weights, pass(), 1, 0.1);
    pass();
    expect(losses[1]).toBeLessThan(losses[0]);
  });
});
