import { existsSync } from 'node:fs';
import { stat } from 'node:fs/promises';
import { join } from 'node:path';
import { fieldNames, fieldValues, type Cloud } from '../../../cloud/cloud.js';
import { InputError } from '../../../cloud/errors.js';
import { readCloudFile } from '../../../cloud/read.js';
import { withExample } from '../feed.js';
import { listCloudFiles } from './class-folders.js';
import type { DatasetReader, Example } from './dataset.js';
import { readLines, uprightCloud } from './files.js';

const LABEL_FIELDS = [
  'label',
  'labels',
  'class',
  'classification',
  'scalar_label',
  'scalar_class',
  'scalar_classification',
  'category',
];
const NAMES_FILE = 'class_names.txt';
const MOST_CLASSES = 256;

/** ASPRS's standard classes. Its 0, "never classified", is no label. */
const LAS_CLASSES = [
  ...[
    '',
    'unclassified',
    'ground',
    'low vegetation',
    'medium vegetation',
    'high vegetation',
    'building',
    'low noise',
    '',
    'water',
  ],
  ...[
    'rail',
    'road',
    '',
    'wire guard',
    'wire conductor',
    'transmission tower',
    'wire connector',
    'bridge deck',
    'high noise',
  ],
];

/** Each row's class as the file numbers it. Negative and missing values are no label. */
function classCodes(cloud: Cloud, path: string, wanted?: string): { codes: Int32Array; asprs: boolean } {
  const field = (wanted ? [wanted] : LABEL_FIELDS).find((name) => fieldValues(cloud, name));
  if (!field) {
    throw new InputError(
      `it has no field named ${wanted ?? 'label, class or classification'}. Name one of its own: ${fieldNames(cloud).join(', ') || 'it has none'}`,
    );
  }
  const asprs = /\.la[sz]$/i.test(path) && field.toLowerCase() === 'classification';
  const codes = Int32Array.from(fieldValues(cloud, field) as ArrayLike<number | bigint>, (entry, row) => {
    const code = Number(entry);
    if (Number.isFinite(code) && !Number.isInteger(code))
      throw new InputError(`its field ${field} is ${code} in row ${row + 1}, and a class is a whole number`);
    return code >= (asprs ? 1 : 0) ? code : -1;
  });
  return { codes, asprs };
}

/** Scans whose points carry a class: one file, or a folder. `class_names.txt` there names the classes from 0. */
export const readScans: DatasetReader = async (root, { task = 'scene', labelField, up = 'z' }) => {
  if (task !== 'scene') return undefined;
  const files = (await stat(root)).isFile() ? [{ path: root, split: 'train' }] : await listCloudFiles(root);
  const scans = files.filter(({ path }) => !path.endsWith(NAMES_FILE));
  if (scans.length === 0) return undefined;
  const names = existsSync(join(root, NAMES_FILE)) ? await readLines(join(root, NAMES_FILE)) : [];

  const found = new Map<number, string>();
  for (const { path } of scans) {
    await withExample({ name: path, load: async () => ({ cloud: await readCloudFile(path) }) }, ({ cloud }) => {
      const { codes, asprs } = classCodes(cloud, path, labelField);
      for (const code of new Set(codes))
        if (code >= 0) found.set(code, names[code] || (asprs && LAS_CLASSES[code]) || String(code));
      if (found.size > MOST_CLASSES)
        throw new InputError(
          `it brings the classes to ${found.size}, and ${MOST_CLASSES} is the most: is that the right field?`,
        );
    });
  }
  const known = [...found.keys()].sort((a, b) => a - b);
  if (known.length < 2) throw new InputError(`${root} needs points of two classes or more, and has ${known.length}`);
  const example = (path: string): Example => ({
    name: path,
    async load() {
      const cloud = await readCloudFile(path);
      return {
        cloud: uprightCloud(cloud, up),
        labels: Int16Array.from(classCodes(cloud, path, labelField).codes, (code) => known.indexOf(code)),
      };
    },
  });
  return {
    task,
    labels: known.map((code) => found.get(code) as string),
    dimensions: 3,
    card: {},
    split: async (name) => scans.filter(({ split }) => split === name).map(({ path }) => example(path)),
  };
};
