import { withoutHidden } from '../../cloud/asprs.js';
import { BUILDING, GROUND, OTHER, VEGETATION, WATER } from '../../cloud/classes.js';
import { InputError } from '../../cloud/errors.js';
import type { Frame } from '../../cloud/frame.js';
import { axisRange, pointCount, takeRows, type Rows } from '../../cloud/lattice.js';
import { rotate } from '../../cloud/orientation.js';
import type { Random } from '../../cloud/random.js';
import { cutAreas } from '../../cloud/terrain/areas.js';
import { aerialVoxels } from '../../cloud/terrain/channels.js';
import { cutColumns } from '../../cloud/terrain/columns.js';
import { echoRows } from '../../cloud/terrain/echoes.js';
import { voxelsAround } from '../../cloud/voxel-queries.js';
import { aerialInput } from '../../model/aerial-input.js';
import type { Tiling } from '../../model/metadata.js';
import type { ModelSettings } from '../../model/settings.js';
import type { LabelledCloud } from '../datasets/dataset.js';
import { countClasses, type Source } from '../feed.js';
import type { TrainingSample } from '../loss.js';
import type { Recipe } from '../recipe.js';
import { landscape } from './compose.js';
import { degrade, pave } from './resurvey.js';
import { takeScene, type LabelledEchoes, type Roles } from './scene.js';

/** About the most voxels in a piece of a scan. */
const PIECE_VOXELS = 60_000;
/** Points a square metre that scenes are thinned to, from the sparsest surveys to where voxels are full anyway. */
const DENSITIES = { low: 0.14, high: 70 };

/** Making a scene costs more than learning from it once, so each part of it is shown about this many times. */
const SHOWINGS = 3;

interface LabelledVoxels extends Rows {
  labels: Int16Array;
}

/** Each voxel takes its commonest label. Ground counts twice, since the last step can still take points from it. */
function voxelLabels(labels: Int16Array, voxelOfRow: Int32Array, voxels: number, ground: number): Int16Array {
  let kinds = 0;
  for (let row = 0; row < labels.length; row++) kinds = Math.max(kinds, labels[row] + 1);
  const votes = new Uint16Array(voxels * kinds);
  const best = new Int16Array(voxels).fill(-1);
  for (let row = 0; row < labels.length; row++) {
    const label = labels[row];
    const voxel = voxelOfRow[row];
    if (label < 0) continue;
    const count = (votes[voxel * kinds + label] += label === ground ? 2 : 1);
    if (best[voxel] < 0 || count > votes[voxel * kinds + best[voxel]]) best[voxel] = label;
  }
  return best;
}

function describe(scene: LabelledEchoes, voxel: number, roles: Roles): LabelledVoxels {
  const { values, stride, dimensions, voxelOfRow } = aerialVoxels(scene, voxel);
  const labels = voxelLabels(scene.labels, voxelOfRow, values.length / stride, roles.ground);
  return { values, stride, dimensions, labels };
}

function footprint(scene: LabelledEchoes): { low: number; length: number }[] {
  return [0, 1].map((axis) => axisRange(echoRows(scene), axis)).map(([low, high]) => ({ low, length: high - low + 1 }));
}

/** The label of each voxel, without the cost of its channels. */
function plainLabels(scene: LabelledEchoes, voxel: number, roles: Roles): Int16Array {
  const { voxelOfRow, starts } = cutColumns(scene, voxel);
  return voxelLabels(scene.labels, voxelOfRow, starts[starts.length - 1], roles.ground);
}

function pieceSource(piece: LabelledEchoes, settings: ModelSettings, roles: Roles): Source & { land: number } {
  const { voxel } = settings.tiling as Tiling;
  const channels = settings.channels.length;
  const labels = plainLabels(piece, voxel, roles);
  const classCounts = countClasses(labels);
  // One stretch of open water or of forest is much like the next.
  const worth = (label: number): number => (label === roles.water ? 1 / 256 : label === roles.vegetation ? 1 / 4 : 1);
  const land = [...classCounts].reduce((total, [label, count]) => total + count * worth(label), 0);
  const area = footprint(piece).reduce((product, { length }) => product * length, 1);
  const fullDensity = piece.labels.length / area;
  const wet = (classCounts.get(roles.water) ?? 0) > 0.03 * labels.length;

  /** A new stretch of survey with about `size` voxels. */
  function compose(size: number, full: boolean, random: Random): LabelledEchoes {
    const wanted = full ? DENSITIES.low * (DENSITIES.high / DENSITIES.low) ** random.uniform() : Infinity;
    const density = Math.min(wanted, fullDensity);
    const voxelDensity = Math.min(density, (labels.length / area) * (density / fullDensity) ** 0.25);
    const side = Math.min(600, Math.sqrt(size / voxelDensity));
    let scene = pave(piece, side, density / fullDensity, density, random);
    if (scene.labels.length < size / 8) return piece;
    if (!full) return scene;
    scene = landscape(scene, { side, density, roles }, wet, random);
    if (scene.labels.length < size / 8) return piece;
    degrade(scene, density, roles, random);
    return scene;
  }

  // A scene belongs to one stream of random numbers, and so to one epoch: a resumed run is the same as an unbroken one.
  let stock: { scene: LabelledVoxels; left: number; random: Random; augment: Recipe['augment'] } | undefined;

  function draw(points: number, augment: Recipe['augment'], random: Random): TrainingSample {
    if (stock?.random !== random || stock.augment !== augment) {
      const crops = 3 + random.integer(3);
      const left = augment === 'none' ? Infinity : SHOWINGS * crops;
      const scene = augment === 'none' ? piece : compose(1.2 * crops * points, augment === 'full', random);
      stock = { scene: describe(scene, voxel, roles), left, random, augment };
    }
    const { scene } = stock;
    if (--stock.left === 0) stock = undefined;
    // With no shore in sight water looks like any level ground, so a sample is centred on land if some can be found.
    let middle = random.integer(pointCount(scene));
    for (let tries = 0; tries < 50 && roles.water >= 0 && scene.labels[middle] === roles.water; tries++)
      middle = random.integer(pointCount(scene));
    const at = middle * scene.stride;
    const centre: [number, number] = [scene.values[at], scene.values[at + 1]];
    const members = voxelsAround(scene, ...centre, points);
    const input = aerialInput(scene, members, points, centre, channels);
    if (augment !== 'none') rotate(input.points, channels, random.uniform(0, 2 * Math.PI));
    return { points: input.points, labels: takeRows(scene.labels, 1, takeRows(members, 1, input.picks)) };
  }

  return { classCounts, draws: 0, draw, land };
}

function cutPieces(scene: LabelledEchoes, count: number): LabelledEchoes[] {
  const [across, along] = footprint(scene);
  const side = Math.sqrt((across.length * along.length) / count);
  const [columns, rows] = [across, along].map(({ length }) => Math.max(1, Math.round(length / side)));
  const lists = Array.from({ length: columns * rows }, (): number[] => []);
  for (let row = 0; row < scene.labels.length; row++) {
    const i = Math.floor(((scene.positions[3 * row] - across.low) / across.length) * columns);
    const j = Math.floor(((scene.positions[3 * row + 1] - along.low) / along.length) * rows);
    lists[j * columns + i].push(row);
  }
  return lists.map((list) => takeScene(scene, Int32Array.from(list)));
}

/** An airborne scan as sources: at least `fewest` pieces, so that some can be held out by area. */
export function aerialSources(
  { cloud, labels }: LabelledCloud,
  frame: Frame,
  settings: ModelSettings,
  fewest: number,
): Source[] {
  const { codes = [], minPoints, trainedPoints } = settings;
  const { voxel, size } = settings.tiling as Tiling;
  const [other, ground, building, water] = [OTHER, GROUND, BUILDING, WATER].map((code) => codes.indexOf(code));
  const roles = { other, ground, vegetation: settings.labels.indexOf(VEGETATION), building, water };
  const sources = [...cutAreas(withoutHidden(cloud), frame, { side: 2048, halo: 0, anchor: size })]
    .flatMap((area) => {
      const scene = { ...area, labels: takeRows(labels as Int16Array, 1, area.rows) };
      return cutPieces(scene, Math.max(fewest, plainLabels(scene, voxel, roles).length / PIECE_VOXELS));
    })
    .filter((piece) => piece.labels.length >= minPoints)
    .map((piece) => pieceSource(piece, settings, roles))
    .filter(({ land }) => land > 0);
  if (sources.length === 0) throw new InputError('it has too few labelled points');
  // A scan ten times as large has far from ten times as much to teach, so its share grows more slowly than its size.
  const total = sources.reduce((sum, { land }) => sum + land, 0);
  const draws = 35 * Math.sqrt(total / trainedPoints);
  return sources.map(({ land, ...source }) => ({ ...source, draws: Math.ceil((draws * land) / total) }));
}
