import { join } from 'node:path';
import type { DatasetReader, Example } from '../datasets/dataset.js';
import { MODELNET_CARD } from '../datasets/modelnet.js';
import { readNyu } from '../datasets/nyu.js';
import { readS3dis } from '../datasets/s3dis.js';
import { readScanNet } from '../datasets/scannet.js';
import { SHAPENET } from '../datasets/shapenet.js';
import { simulatedRooms } from '../simulate/dataset.js';
import { openNamed } from '../simulate/load-stock.js';
import { ROOM_CLASSES } from './classes.js';
import { ringOf } from './ring.js';

/** How many samples each source gives to an epoch. */
const DRAWS = { simulated: 1400, nyu: 930, s3dis: 400, scannet: 400 };
const VIEWS_IN_A_RING = 4;

function sharing(draws: number, examples: Example[]): Example[] {
  const upTo = (count: number): number => Math.floor((draws * count) / examples.length);
  return examples.map((example, i) => ({
    ...example,
    load: async () => ({ ...(await example.load()), draws: Math.max(1, upTo(i + 1) - upTo(i)) }),
  }));
}

/** Each ring takes views that are far apart in the list, since neighbours show the same room. */
function rings(views: Example[]): Example[] {
  const count = Math.ceil(views.length / VIEWS_IN_A_RING);
  return views.slice(0, count).map((_, ring) => {
    const members = views.filter((_, i) => i % count === ring);
    return {
      name: members.map(({ name }) => name).join(', '),
      load: async () => ringOf(await Promise.all(members.map((view) => view.load()))),
    };
  });
}

/**
 * With `simulate`, the data of `scn-fast-rooms`, from a folder that holds `s3dis`, `nyu`, `scannet`, `modelnet40` and
 * `shapenet-part`. It is validated on ScanNet, and its test split is simulated rooms that no run trains on.
 */
export const readRooms: DatasetReader = async (folder, { simulate, recipe }) => {
  if (simulate === undefined) return undefined;
  const model = { labels: [...ROOM_CLASSES] };
  const s3dis = await openNamed(readS3dis, join(folder, 's3dis'), { model });
  const nyu = await openNamed(readNyu, join(folder, 'nyu'));
  const scannet = await openNamed(readScanNet, join(folder, 'scannet'));
  const usedFor = recipe?.trainedValidation ? 'also trained and calibrated' : 'calibrated';
  const cards = [s3dis.card, nyu.card, scannet.card, MODELNET_CARD, SHAPENET.card];
  const joined = (key: 'credit' | 'terms'): string => cards.map((card) => card[key]).join(' ');

  return {
    ...s3dis,
    // These rooms have all of the classes.
    scoredClasses: undefined,
    card: {
      data: `S3DIS, NYU Depth V2, and simulated rooms furnished from those, ModelNet40 and ShapeNet; ${usedFor} on ScanNet rooms 5 to 7`,
      credit: joined('credit'),
      terms: joined('terms'),
    },
    async split(split) {
      if (split === 'validation') return sharing(DRAWS.scannet, await scannet.split(split));
      if (split === 'test') return simulatedRooms(folder, simulate, 'test');
      return [
        ...sharing(DRAWS.s3dis, await s3dis.split(split)),
        ...sharing(DRAWS.nyu, rings(await nyu.split(split))),
        ...sharing(DRAWS.simulated, await simulatedRooms(folder, simulate, recipe?.seed)),
      ];
    },
  };
};
