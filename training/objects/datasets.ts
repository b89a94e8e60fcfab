/** Datasets of scanned objects, for the task `classify`. */
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { Random } from '../../cloud/random.js';
import type { Dataset, DatasetOptions, DatasetReader, Example, SplitName } from '../datasets/dataset.js';
import { readModelNet } from '../datasets/modelnet.js';
import { readNyu } from '../datasets/nyu.js';
import { readScanNet } from '../datasets/scannet.js';
import { countClasses, holdOut } from '../feed.js';
import { SIMULATED_CARD, simulatedRooms } from '../simulate/dataset.js';
import { cutNyu, cutScanNet, cutSimulated, EITHER, SCANNED_CLASSES, type CutObject } from './cut-objects.js';

/** NYU's training views are held out in runs, since neighbours in the list show the same room. */
const NYU_HELD = { run: 12, every: 8 };
/** These give the shapes that the recipe `scn-fast-modelnet40` holds out, so that no later stage has seen them. */
const MODELNET_HELD = { share: 0.04, seed: 1 };

type Cutter = (split: SplitName) => Promise<CutObject[]>;

function scannedDataset(labels: string[], card: Dataset['card'], cut: Cutter): Dataset {
  const labelOf = (classes: string[]): number =>
    classes.length > 1 ? labels.length + EITHER.indexOf(classes) : labels.indexOf(classes[0]);
  return {
    task: 'classify',
    labels,
    labelSets: EITHER.map((classes) => classes.map((name) => labels.indexOf(name))),
    dimensions: 3,
    card,
    split: async (split) =>
      (await cut(split)).map(({ name, classes, cloud }, i) => ({
        name: `${name}, object ${i}`,
        label: labelOf(classes),
        scanned: true,
        load: async () => ({ cloud }),
      })),
  };
}

async function readNyuObjects(folder: string, labels: string[]): Promise<Dataset | undefined> {
  const rooms = await readNyu(folder, {});
  if (!rooms) return undefined;
  return scannedDataset(labels, rooms.card, async (split) => {
    const views = await rooms.split(split === 'test' ? split : 'train');
    const held = (view: number): boolean => Math.floor(view / NYU_HELD.run) % NYU_HELD.every === 1;
    return cutNyu(
      folder,
      views.filter((_, i) => split === 'test' || held(i) === (split === 'validation')),
    );
  });
}

async function modelNetSplit(shapes: Dataset, split: SplitName): Promise<Example[]> {
  if (split === 'test') return shapes.split(split);
  const counted = (await shapes.split('train')).map((shape) => ({
    ...shape,
    classCounts: countClasses([shape.label ?? -1]),
  }));
  return holdOut(counted, shapes.labels.length, MODELNET_HELD.share, new Random(MODELNET_HELD.seed))[split];
}

/** ModelNet40's shapes with NYU's objects, and the furniture of simulated rooms. The test split is ModelNet40's alone. */
async function readMixture(folder: string, { simulate, recipe }: DatasetOptions): Promise<Dataset | undefined> {
  if (!['modelnet40', 'nyu'].every((name) => existsSync(join(folder, name)))) return undefined;
  const shapes = await readModelNet(join(folder, 'modelnet40'), {});
  const scanned = shapes && (await readNyuObjects(join(folder, 'nyu'), shapes.labels));
  if (!shapes || !scanned) return undefined;
  const simulated = scannedDataset(shapes.labels, {}, async (split) =>
    simulate && split === 'train' ? cutSimulated(await simulatedRooms(folder, simulate, recipe?.seed)) : [],
  );
  const both = (key: 'data' | 'credit' | 'terms', joint: string): string =>
    [shapes.card, scanned.card, ...(simulate ? [SIMULATED_CARD] : [])].map((card) => card[key]).join(joint);
  return {
    ...scanned,
    card: { data: both('data', ', and objects cut from '), credit: both('credit', '; '), terms: both('terms', ' ') },
    split: async (split) => [
      ...(await modelNetSplit(shapes, split)),
      ...(split === 'test' ? [] : await scanned.split(split)),
      ...(await simulated.split(split)),
    ],
  };
}

/** The objects in ScanNet's or NYU's rooms, or a folder that holds both `modelnet40` and `nyu`. */
export const readScannedObjects: DatasetReader = async (folder, options) => {
  if (options.task !== 'classify') return undefined;
  const rooms = await readScanNet(folder, {});
  if (rooms) return scannedDataset(SCANNED_CLASSES, rooms.card, async (split) => cutScanNet(await rooms.split(split)));
  return (await readNyuObjects(folder, SCANNED_CLASSES)) ?? readMixture(folder, options);
};
