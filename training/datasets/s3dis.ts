import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { rowCount } from '../../cloud/cloud.js';
import { InputError } from '../../cloud/errors.js';
import { parseNpy } from '../../formats/arrays/npy.js';
import { readCloudFile } from '../../formats/read.js';
import { ROOM_CLASSES, S3DIS_CLASSES } from '../rooms/classes.js';
import type { DatasetReader, Example, LabelledCloud } from './dataset.js';
import { listFolder, readLines } from './files.js';

export const S3DIS_CARD = {
  data: 'S3DIS (Stanford Large-Scale 3D Indoor Spaces)',
  credit:
    'Armeni, Sener, Zamir, Jiang, Brilakis, Fischer and Savarese, "3D Semantic Parsing of Large-Scale Indoor Spaces", CVPR 2016.',
  terms: "Non-commercial: Stanford's data use agreement allows research only.",
};

const CLASSES: string[] = [...S3DIS_CLASSES];
/** S3DIS files cabinets, counters and the like under one of these. */
const CATCH_ALLS = [CLASSES.indexOf('bookcase'), CLASSES.indexOf('clutter')];
const NEW_CLASSES = [...ROOM_CLASSES.keys()].slice(CLASSES.length);

/** A room in the labels of a model that has all of `ROOM_CLASSES`: a catch-all stands for its label set. */
function inRoomClasses({ name, load }: Example): Example {
  return {
    name,
    async load() {
      const { cloud, labels } = await load();
      const widened = (label: number): number =>
        CATCH_ALLS.includes(label) ? ROOM_CLASSES.length + CATCH_ALLS.indexOf(label) : label;
      return { cloud, labels: labels?.map(widened) };
    },
  };
}

function emptyRoom(rows: number): { positions: Float64Array; colors: Uint8Array; labels: Int16Array } {
  return { positions: new Float64Array(3 * rows), colors: new Uint8Array(3 * rows), labels: new Int16Array(rows) };
}

async function readPackedRoom(path: string): Promise<LabelledCloud> {
  const { shape, values } = parseNpy(await readFile(path));
  if (shape[1] !== 7) throw new InputError(`${path} should have rows of x, y, z, red, green, blue, label`);
  const { positions, colors, labels } = emptyRoom(shape[0]);
  for (let row = 0; row < labels.length; row++) {
    for (let i = 0; i < 3; i++) {
      positions[3 * row + i] = Number(values[7 * row + i]);
      colors[3 * row + i] = Number(values[7 * row + 3 + i]);
    }
    labels[row] = Number(values[7 * row + 6]);
  }
  return { cloud: { positions, colors, dimensions: 3 }, labels };
}

/** The official layout has a file for each object, named after its class. Stairs count as clutter, as is usual. */
async function readAnnotatedRoom(folder: string): Promise<LabelledCloud> {
  const files = (await listFolder(folder)).filter((name) => name.endsWith('.txt'));
  const objects = await Promise.all(files.map((file) => readCloudFile(join(folder, file))));
  const { positions, colors, labels } = emptyRoom(objects.reduce((rows, object) => rows + rowCount(object), 0));
  let row = 0;
  objects.forEach((object, i) => {
    const label = CLASSES.indexOf(files[i].split('_')[0]);
    positions.set(object.positions, 3 * row);
    colors.set(object.colors ?? [], 3 * row);
    labels.fill(label < 0 ? CLASSES.indexOf('clutter') : label, row, (row += rowCount(object)));
  });
  return { cloud: { positions, colors, dimensions: 3 }, labels };
}

async function listRooms(folder: string): Promise<Example[]> {
  const rooms: Example[] = [];
  for (const entry of await listFolder(folder)) {
    if (/^Area_\d+_.*\.npy$/.test(entry)) rooms.push({ name: entry, load: () => readPackedRoom(join(folder, entry)) });
    if (!/^Area_\d+$/.test(entry)) continue;
    for (const room of await listFolder(join(folder, entry))) {
      const annotations = join(folder, entry, room, 'Annotations');
      if (existsSync(annotations)) rooms.push({ name: `${entry}_${room}`, load: () => readAnnotatedRoom(annotations) });
    }
  }
  return rooms;
}

/** PointNet's `stanford_indoor3d`, or the official areas. Without lists of rooms, Area 5 is the test set. */
export const readS3dis: DatasetReader = async (folder, { testArea, model }) => {
  const widened = String(model?.labels) === String(ROOM_CLASSES);
  const rooms = (await listRooms(folder)).map((room) => (widened ? inRoomClasses(room) : room));
  if (rooms.length === 0) return undefined;
  const listed = testArea === undefined && existsSync(join(folder, 'test_rooms.txt'));
  return {
    task: 'scene',
    labels: widened ? [...ROOM_CLASSES] : CLASSES,
    labelSets: widened ? CATCH_ALLS.map((label) => [label, ...NEW_CLASSES]) : undefined,
    // A new class is in the truth only where it was predicted, and would lift the mean.
    scoredClasses: widened ? CLASSES : undefined,
    dimensions: 3,
    kind: 'room',
    card: S3DIS_CARD,
    async split(split) {
      if (split === 'validation') return [];
      if (!listed) return rooms.filter(({ name }) => name.startsWith(`Area_${testArea ?? 5}_`) === (split === 'test'));
      const names = await readLines(join(folder, `${split}_rooms.txt`));
      return rooms.filter(({ name }) => names.includes(name));
    },
  };
};
