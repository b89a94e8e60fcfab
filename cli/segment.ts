import { mkdir, realpath, stat } from 'node:fs/promises';
import { dirname, extname, join, resolve } from 'node:path';
import { InputError } from '../cloud/errors.js';
import { readCloudFile } from '../cloud/read.js';
import { checkOutputPath, OUTPUT_FORMATS, outputFormatOf, writeLabelledFile } from '../cloud/write.js';
import { DEFAULT_MODELS } from '../server/runtime/catalog.js';
import { loadModel } from '../server/runtime/load.js';
import { segment, type Segmentation, type SegmentOptions } from '../server/runtime/segment.js';
import type { InferenceFlags } from './classify.js';
import { forEachFile, listInputs, type Input } from './files.js';
import { progressBar } from './progress.js';
import { percent, printTable } from './table.js';

interface SegmentFlags extends InferenceFlags, SegmentOptions {
  out: string;
  format?: string;
  colorize?: boolean;
}

const isFolder = async (path: string): Promise<boolean> =>
  (await stat(path).catch(() => undefined))?.isDirectory() ?? false;

/** Each input's output. None may be another's, or any input. */
async function planOutputs(paths: string[], inputs: Input[], { out, format }: SegmentFlags): Promise<string[]> {
  const several = paths.length > 1 || (await isFolder(paths[0]));
  const toFolder = /[\\/]$/.test(out) || (await isFolder(out)) || (several && extname(out) === '');
  if (several && !toFolder) throw new InputError(`With several inputs --out must be a folder, not ${out}`);
  const outputs = inputs.map(({ name }) => {
    if (!toFolder) return out;
    const plain = name.replace(/\.gz$/i, '');
    const own = extname(plain).slice(1).toLowerCase().replace('laz', 'las');
    return join(
      out,
      `${plain.slice(0, plain.length - extname(plain).length)}.${format ?? OUTPUT_FORMATS.find((known) => known === own) ?? 'ply'}`,
    );
  });
  outputs.forEach(outputFormatOf);
  const real = (path: string): Promise<string> => realpath(path).catch(() => resolve(path));
  const taken = new Map<string, string>(
    await Promise.all(inputs.map(async ({ path }) => [await real(path), `the input ${path}`] as const)),
  );
  for (const [i, output] of outputs.entries()) {
    const clash = taken.get(await real(output));
    if (clash) throw new InputError(`Writing ${output} would replace ${clash}`);
    taken.set(await real(output), `the output for ${inputs[i].path}`);
  }
  return outputs;
}

function printSummary(output: string, { classes, labels, assumed }: Segmentation): void {
  const counts = new Int32Array(classes.length);
  for (let row = 0; row < labels.length; row++) if (labels[row] >= 0) counts[labels[row]]++;
  const { up, units, unitsFrom, color, storeys = 1, strays } = assumed;
  const notes = [
    `${up}-up`,
    units && `units ${units} (${unitsFrom})`,
    color === false && 'no colour',
    storeys > 1 && `${storeys} storeys`,
    strays && `${strays} strays`,
  ];
  printTable([[`${output}: ${labels.length.toLocaleString('en')} points, ${notes.filter(Boolean).join(', ')}`]]);
  const present = [...classes.keys()].filter((label) => counts[label] > 0).sort((a, b) => counts[b] - counts[a]);
  printTable([
    ['', 'label', 'class', 'points', 'share'],
    ...present.map((label) => [
      '',
      String(label),
      classes[label],
      counts[label].toLocaleString('en'),
      percent(counts[label] / labels.length),
    ]),
  ]);
}

export async function segmentFiles(paths: string[], flags: SegmentFlags): Promise<void> {
  const inputs = await listInputs(paths);
  const outputs = await planOutputs(paths, inputs, flags);
  const model = await loadModel(flags.model ?? DEFAULT_MODELS[flags.category === undefined ? 'scene' : 'parts'], flags);
  await forEachFile(inputs, async ({ path, name }, index) => {
    const bar = progressBar(name);
    const cloud = await readCloudFile(path);
    await mkdir(dirname(outputs[index]), { recursive: true });
    await checkOutputPath(outputs[index], path);
    const result = await segment(model, cloud, { ...flags, onProgress: bar.update }).finally(bar.stop);
    await writeLabelledFile(outputs[index], cloud, result, { colorize: flags.colorize, input: path });
    const { classes, labels, assumed } = result;
    if (flags.json)
      console.log(JSON.stringify({ file: path, model: model.name, classes, labels: Array.from(labels), assumed }));
    else printSummary(outputs[index], result);
  });
}
