/** Objects cut from labelled scans of rooms, under the names of ModelNet40's classes. */
import { boundsWithin, boxSize } from '../../cloud/bounds.js';
import type { Cloud } from '../../cloud/cloud.js';
import { connectedGroups, groupRows } from '../../cloud/groups.js';
import { takeRows } from '../../cloud/lattice.js';
import { join } from 'node:path';
import { readLines } from '../datasets/files.js';
import type { Example } from '../datasets/dataset.js';
import { wholeNumbers } from '../datasets/nyu.js';
import { ROOM_CLASSES, type RoomClass } from '../rooms/classes.js';

export interface CutObject {
  name: string;
  /** Any of these is right. There are none for clutter. */
  classes: string[];
  cloud: Cloud;
}

/** Classes that the scans' labels do not tell apart. */
export const EITHER = [
  ['table', 'desk'],
  ['chair', 'stool'],
];
const [TABLE, CHAIR] = EITHER;

/** The furniture among the 40 ids of NYU and ScanNet. Their cabinets are mostly fitted ones, which ModelNet lacks. */
const FURNITURE: Record<number, string[]> = {
  4: ['bed'],
  5: CHAIR,
  6: ['sofa'],
  7: TABLE,
  10: ['bookshelf'],
  14: TABLE,
  17: ['dresser'],
  32: ['night_stand'],
  33: ['toilet'],
  34: ['sink'],
  36: ['bathtub'],
};
const FEWEST_FURNITURE_POINTS = 150;

/** Things that are none of ModelNet40's classes. Bags, caps and the like are left out: they test `known`. */
const CLUTTER = [
  'pillow',
  'clothes',
  'towel',
  'blanket',
  'jacket',
  'stuffed animal',
  'toy',
  'bicycle',
  'printer',
  'fan',
  'excercise equipment',
  'vacuum cleaner',
  'books',
  'stroller',
];

/** NYU's finer classes. */
const NYU_THINGS = new Map<string, string[]>([
  ...[
    'bed',
    'sofa',
    'bookshelf',
    'dresser',
    'night stand',
    'toilet',
    'sink',
    'bathtub',
    'lamp',
    'curtain',
    'door',
    'monitor',
    'person',
    'plant',
    'stool',
    'piano',
    'bench',
    'tv stand',
    'range hood',
  ].map((name): [string, string[]] => [name, [name.replace(' ', '_')]]),
  ...CLUTTER.map((name): [string, string[]] => [name, []]),
  ['chair', ['chair']],
  ['table', TABLE],
  ['desk', TABLE],
  ['coffee table', ['table']],
  ['television', ['monitor']],
]);
export const SCANNED_CLASSES = [...new Set([...NYU_THINGS.values()].flat())].sort();

/** NYU is thinned to 4 cm, so a whole chair has about 200 points. */
const FEWEST_NYU_POINTS = 90;
/** Points of one thing are joined by cubes of this size, in metres. It parts them from the depth camera's flying pixels. */
const NYU_GAP = 0.07;
/** A region of chairs that is wider than this, in metres, holds several. */
const WIDEST_CHAIR = 1.15;

function cutOut({ positions }: Cloud, rows: Int32Array): Cloud {
  return { positions: takeRows(positions, 3, rows), dimensions: 3 };
}

/** The furniture of ScanNet's scans, by its instances. */
export async function cutScanNet(scans: Example[]): Promise<CutObject[]> {
  const objects: CutObject[] = [];
  for (const { name, load } of scans) {
    const { cloud } = await load();
    const ids = wholeNumbers(cloud, 'label');
    for (const rows of groupRows(wholeNumbers(cloud, 'instance').map((id) => id - 1))) {
      const classes = FURNITURE[ids[rows[0]]];
      if (classes && rows.length >= FEWEST_FURNITURE_POINTS)
        objects.push({ name, classes, cloud: cutOut(cloud, rows) });
    }
  }
  return objects;
}

/** The classes of simulated rooms that ModelNet40 has too. */
const SIMULATED: Partial<Record<RoomClass, string[]>> = {
  bed: ['bed'],
  chair: ['chair'],
  sofa: ['sofa'],
  table: TABLE,
  bookcase: ['bookshelf'],
  toilet: ['toilet'],
  sink: ['sink'],
  bathtub: ['bathtub'],
  curtain: ['curtain'],
  door: ['door'],
};
/** A room's chairs are of one design. */
const MOST_OF_A_CLASS = 3;

/** The furniture of simulated rooms, as their scanners saw it among its neighbours. */
export async function cutSimulated(rooms: Example[]): Promise<CutObject[]> {
  const objects: CutObject[] = [];
  for (const { name, load } of rooms) {
    const { cloud, labels = [], instances = new Int32Array() } = await load();
    const taken = ROOM_CLASSES.map(() => 0);
    for (const rows of groupRows(instances)) {
      const classes = SIMULATED[ROOM_CLASSES[labels[rows[0]]]];
      if (classes && rows.length >= FEWEST_FURNITURE_POINTS && taken[labels[rows[0]]]++ < MOST_OF_A_CLASS)
        objects.push({ name, classes, cloud: cutOut(cloud, rows) });
    }
  }
  return objects;
}

/** NYU has no instances, so each region of an image gives its largest connected piece. */
export async function cutNyu(folder: string, views: Example[]): Promise<CutObject[]> {
  const fineNames = await readLines(join(folder, 'fine_class_names.txt'));
  const objects: CutObject[] = [];
  for (const { name, load } of views) {
    const { cloud: view } = await load();
    const fine = wholeNumbers(view, 'point_source_id');
    for (const rows of groupRows(
      wholeNumbers(view, 'intensity').map((region, row) => region * fineNames.length + fine[row]),
    )) {
      const classes = NYU_THINGS.get(fineNames[fine[rows[0]]]);
      if (!classes || rows.length < FEWEST_NYU_POINTS) continue;
      const region = cutOut(view, rows);
      const pieces = groupRows(connectedGroups(region.positions, 3, new Int32Array(rows.length), NYU_GAP));
      const [largest] = pieces.sort((a, b) => b.length - a.length);
      const cloud = cutOut(region, largest);
      const [width, depth] = boxSize(boundsWithin(cloud.positions));
      const several = classes[0] === 'chair' && Math.max(width, depth) > WIDEST_CHAIR;
      if (largest.length >= FEWEST_NYU_POINTS && !several) objects.push({ name, classes, cloud });
    }
  }
  return objects;
}
