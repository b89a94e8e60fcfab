import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { JUDGE_LABELS } from '../../pipeline/frame/view.js';
import type { Dataset, DatasetReader, Example, SplitName } from '../datasets/dataset.js';
import { readModelNet } from '../datasets/modelnet.js';
import { readNyu } from '../datasets/nyu.js';
import { readS3dis } from '../datasets/s3dis.js';
import { readScanNet } from '../datasets/scannet.js';
import { simulatedRooms } from '../simulate/dataset.js';

const READERS = { s3dis: readS3dis, nyu: readNyu, scannet: readScanNet, modelnet40: readModelNet };
const [OBJECT, ROOM] = JUDGE_LABELS.keys();
const SIMULATED_ROOMS = 700;
/** In metres: a judge sees no finer detail. */
const SPACING = 0.05;

function drawn(examples: Example[], label: number, draws: number): Example[] {
  return examples.map((example) => ({
    ...example,
    label,
    draws,
    load: async () => ({ cloud: (await example.load()).cloud }),
  }));
}

/** For a room's judge: a folder that holds the datasets `s3dis`, `nyu`, `scannet`, `modelnet40` and `shapenet-part`. */
export const readJudged: DatasetReader = async (folder, { outputs, recipe, simulate = SIMULATED_ROOMS }) => {
  if (!outputs?.includes('scale') || !Object.keys(READERS).every((name) => existsSync(join(folder, name))))
    return undefined;
  const found = await Promise.all(Object.entries(READERS).map(([name, read]) => read(join(folder, name), {})));
  if (found.includes(undefined)) return undefined;
  const [s3dis, nyu, scannet, modelnet] = found as Dataset[];

  async function split(name: SplitName): Promise<Example[]> {
    // `eval --random-frames` scores a judge, inside the model that holds it.
    if (name === 'test') return [];
    const training = name === 'train';
    // The last tenth: neighbouring views often show one room.
    const part = (all: Example[]): Example[] => all.filter((_, i) => i < 0.9 * all.length === training);
    const shapes = (await modelnet.split('train')).filter((_, i) => i % (training ? 4 : 60) === (training ? 0 : 1));
    return [
      ...drawn(shapes, OBJECT, 1),
      ...drawn(part(await nyu.split('train')), ROOM, training ? 3 : 4),
      ...drawn(await (training ? s3dis : scannet).split(name), ROOM, 35),
      ...drawn(training ? await simulatedRooms(folder, simulate, recipe?.seed, SPACING) : [], ROOM, 4),
    ];
  }
  const cards = [s3dis, nyu, modelnet].map(({ card }) => card);
  return {
    task: 'classify',
    labels: JUDGE_LABELS,
    dimensions: 3,
    card: {
      data: `${cards.map(({ data }) => data).join(', ')}, and simulated rooms that hold ShapeNet's shapes too`,
      credit: cards.map(({ credit }) => credit).join(' '),
      terms: cards.map(({ terms }) => terms).join(' '),
    },
    split,
  };
};
