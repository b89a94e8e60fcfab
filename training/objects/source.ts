import { InputError } from '../../cloud/errors.js';
import { rowsWhere, takeRows } from '../../cloud/lattice.js';
import { sampleSurface } from '../../cloud/mesh.js';
import { localObject } from '../../cloud/object.js';
import { rotate, turnUpright } from '../../cloud/orientation.js';
import type { Random } from '../../cloud/random.js';
import { canonicalOrder, sampleRows } from '../../cloud/sampling.js';
import { normalizeRows } from '../../model/geometry/normalize.js';
import { dimensionsOf } from '../../model/metadata.js';
import type { OutputName } from '../../model/outputs.js';
import type { ModelSettings } from '../../model/settings.js';
import type { Example, LabelledCloud } from '../datasets/dataset.js';
import { cutAway, jitter, stretch, warp } from '../distort.js';
import { countClasses, type Source } from '../feed.js';
import { outlier } from './outliers.js';
import { roughen, simulateScan } from './scan.js';

/** The share of samples that lie on their side, from which `upright` is learnt. */
const TOPPLED_SHARE = 0.08;
/** The share of samples that an outlier takes the place of, from which `known` is learnt. */
const OUTLIER_SHARE = 0.09;

/** Digits and letters keep their heading and their handedness. */
function augmentFlat(values: Float32Array, full: boolean, random: Random): void {
  rotate(values, 2, random.uniform(-0.3, 0.3));
  stretch(values, 2, [random.uniform(0.8, 1.2), random.uniform(0.8, 1.2)]);
  rotate(values, 2, random.uniform(-0.1, 0.1));
  if (full && random.chance(0.6)) warp(values, 2, 2, 0.12, random);
  if (full && random.chance(0.2)) jitter(values, 2, 2, random.uniform(0, 0.03), random);
}

function augmentSolid(values: Float32Array, full: boolean, random: Random): void {
  const factors = [0, 1, 2].map(() => Math.exp(random.uniform(-0.2, 0.2)));
  stretch(values, 3, [factors[0] * (random.chance(0.5) ? -1 : 1), factors[1], factors[2]]);
  if (full && random.chance(0.25)) warp(values, 3, 3, 0.08, random);
  if (full && random.chance(0.2)) jitter(values, 3, 3, random.uniform(0, 0.02), random);
  if (full && random.chance(0.1)) rotate(values, 3, random.uniform(-0.15, 0.15), random.integer(2), 2);
}

/** The rows left by a scanner that missed a side of the object or saw it sparsely. */
function damagedRows(values: Float32Array, dimensions: number, random: Random): Int32Array {
  const count = values.length / dimensions;
  if (dimensions === 3 && random.chance(0.12)) return cutAway(values, 3, 3, random.uniform(0.05, 0.45), random);
  const kept = random.chance(0.25) ? random.uniform(dimensions === 3 ? 0.1 : 0.6, 1) : 1;
  return rowsWhere(count, () => kept === 1 || random.chance(Math.max(kept, 64 / count)));
}

/** Gives any heading. Half of the toppled objects face along an axis instead, as most in real files do. */
function turn(values: Float32Array, toppled: boolean, random: Random): Float32Array {
  const quarters = toppled && random.chance(0.5) ? random.integer(4) : random.uniform(0, 4);
  rotate(values, 3, (quarters * Math.PI) / 2);
  return turnUpright(values, toppled ? 'y' : 'z');
}

/** `scanned` is the share of a classifier's samples that are simulated scans. */
export function objectSource(
  example: Example,
  { cloud, labels }: LabelledCloud,
  settings: ModelSettings,
  scanned = 0,
): Source {
  const dimensions = dimensionsOf(settings);
  if (cloud.dimensions !== dimensions)
    throw new InputError(`it is ${cloud.dimensions}D, and the model is ${dimensions}D`);
  // Twice the points that the network takes, so that each draw sees other ones.
  const most = 2 * settings.trainedPoints;
  const object = localObject(cloud.triangles && !labels ? sampleSurface(cloud, most) : cloud);
  const order = canonicalOrder(object);
  if (order.occupiedCells < settings.minPoints) {
    throw new InputError(`it has ${order.occupiedCells} distinct points, and an object needs ${settings.minPoints}`);
  }
  const stored = sampleRows(order, Math.min(most, order.order.length));
  const original = normalizeRows({ ...object, values: takeRows(object.values, dimensions, stored) }, false).values;
  const pointLabels = labels && takeRows(labels, 1, takeRows(object.sourceRows, 1, stored));
  const label = example.label ?? -1;
  const classifiesSolids = settings.task === 'classify' && dimensions === 3;
  const learns = (output: OutputName): boolean => dimensions === 3 && settings.outputs.includes(output);
  return {
    classCounts: countClasses(pointLabels ?? [label]),
    draws: 1,
    draw(points, augment, random) {
      const [varied, full] = [augment !== 'none', augment === 'full'];
      const invented = varied && classifiesSolids && learns('known') && random.chance(OUTLIER_SHARE);
      const known = !invented && (label >= 0 || !classifiesSolids);
      const toppled = varied && known && learns('upright') && random.chance(TOPPLED_SHARE);
      // Outliers are scanned too, or roughness alone would tell them apart.
      const scan = full && classifiesSolids && random.chance(scanned);

      let values = invented ? outlier(original, random) : original.slice();
      if (varied) (dimensions === 2 ? augmentFlat : augmentSolid)(values, full, random);
      if (scan) values = (example.scanned ? roughen : simulateScan)(values, random);
      if (varied && dimensions === 3) values = turn(values, toppled, random);
      const kept =
        full && !scan ? damagedRows(values, dimensions, random) : rowsWhere(values.length / dimensions, () => true);
      const rows = { values: takeRows(values, dimensions, kept), stride: dimensions, dimensions };
      const picks = takeRows(kept, 1, sampleRows(canonicalOrder(rows), points));
      const answers = pointLabels ? takeRows(pointLabels, 1, picks) : [label];
      return {
        points: takeRows(values, dimensions, picks),
        category: example.category,
        labels: toppled || !known ? new Int16Array(answers.length).fill(-1) : answers,
        targets: { upright: [known ? +!toppled : NaN], known: [toppled ? NaN : +known] },
      };
    },
  };
}
