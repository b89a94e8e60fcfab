/** Makes one scanner's rooms look like other scanners' and other buildings'. */
import { rowsWhere, takePoints, takeRows, type Rows } from '../../cloud/lattice.js';
import { rotate } from '../../cloud/orientation.js';
import type { Random } from '../../cloud/random.js';
import { voxelsAround } from '../../cloud/voxel-queries.js';
import { NO_COLOR } from '../../model/channels.js';
import type { Tiling } from '../../model/metadata.js';
import type { ModelSettings } from '../../model/settings.js';
import { jitter, visibleRows, warp } from '../distort.js';
import { noise } from '../simulate/noise.js';

/** Points with a column for each of a model's channels. */
export interface Scan extends Rows {
  labels: Int16Array;
  /** Each point's object, or -1. */
  instances?: Int32Array;
  /** The floor has been cut off, so heights count from the lowest of what is left. */
  floorless?: boolean;
}

export function takeScan(scan: Scan, rows: Int32Array): Scan {
  const instances = scan.instances && takeRows(scan.instances, 1, rows);
  return { ...scan, ...takePoints(scan, rows), labels: takeRows(scan.labels, 1, rows), instances };
}

/** A hand-held scanner that comes back to a place meets it a little off, and leaves its surfaces doubled. */
function misalign({ values, stride }: Scan, random: Random): void {
  const heading = random.uniform(0, 2 * Math.PI);
  const [cos, sin, start, overlap] = [Math.cos(heading), Math.sin(heading), random.normal(), random.uniform(0.1, 2)];
  const error = [0.035, 0.035, 0.015].map((deviation) => deviation * random.normal());
  for (let row = 0; row < values.length; row += stride) {
    if (random.chance((cos * values[row] + sin * values[row + 1] - start) / overlap))
      for (let axis = 0; axis < 3; axis++) values[row + axis] += error[axis];
  }
}

/** Hides, thins, thickens and roughens a crop that is centred on the origin, with its floor at 0. */
export function rescan(crop: Scan, points: number, { kind, tiling }: ModelSettings, random: Random): Scan {
  const { voxel } = tiling as Tiling;
  const { stride } = crop;
  const indoor = kind === 'room';
  let scan = crop;
  const keep = (rows: Int32Array): void => {
    if (rows.length >= points / 2) scan = takeScan(scan, rows);
  };
  const keepHeights = (low: number, high: number): void =>
    keep(
      rowsWhere(
        scan.labels.length,
        (row) => scan.values[row * stride + 2] > low && scan.values[row * stride + 2] < high,
      ),
    );
  if (indoor && random.chance(0.2)) keepHeights(-Infinity, random.uniform(1.3, 2.6));
  if (indoor && random.chance(0.06)) {
    const eye = [random.uniform(-1.5, 1.5), random.uniform(-1.5, 1.5), random.uniform(1.1, 1.7)];
    keep(visibleRows(scan.values, stride, eye, 20, 0.3));
  }
  if (indoor && random.chance(0.03)) {
    keepHeights(random.uniform(0.1, 0.6), Infinity);
    scan.floorless = true;
  }
  if (random.chance(0.35)) {
    const share = random.uniform(0.4, 1) ** 2;
    keep(rowsWhere(scan.labels.length, () => random.chance(share)));
  }
  // What follows is costly, and only this much can end up in the crop.
  keep(voxelsAround(scan, 0, 0, 3 * points));
  if (random.chance(0.2)) {
    // A dense scan fills every voxel of a surface, and its noise reaches the voxels beside it.
    const copies = takeScan(
      scan,
      new Int32Array(2 * scan.labels.length).map((_, i) => i >> 1),
    );
    jitter(copies.values, stride, 3, voxel * random.uniform(0.05, 0.4), random);
    scan = copies;
  }
  if (indoor && random.chance(0.5)) warp(scan.values, stride, 3, 0.04, random);
  if (indoor && random.chance(0.15)) misalign(scan, random);
  if (random.chance(0.3)) rotate(scan.values, stride, random.normal() * 0.015, random.integer(2), 2);
  return scan;
}

/** Another light and another camera, or none at all. `red` is the first column of colour. */
export function recolor({ values, stride }: Rows, red: number, random: Random): void {
  const none = random.chance(0.2);
  const [brightness, contrast, saturation] = [
    random.uniform(-25, 25),
    random.uniform(0.7, 1.3),
    random.chance(0.1) ? 0 : random.uniform(0.6, 1.4),
  ];
  const tint = [0, 1, 2].map(() => brightness + random.normal() * 7);
  const [uneven, shift, grain] = [random.uniform(-0.2, 0.45), random.uniform(0, 32), random.uniform(0.5, 2)];
  for (let row = red, at = 0; row < values.length; row += stride, at += stride) {
    const grey = (values[row] + values[row + 1] + values[row + 2]) / 3;
    const light =
      uneven > 0 ? 1 + uneven * noise(grain * values[at] + shift, grain * values[at + 1], grain * values[at + 2]) : 1;
    for (let i = 0; i < 3; i++) {
      const lit = light * (grey + (values[row + i] - grey) * saturation);
      const changed = (lit - NO_COLOR) * contrast + NO_COLOR + tint[i];
      values[row + i] = none ? NO_COLOR : Math.min(255, Math.max(0, changed));
    }
  }
}
