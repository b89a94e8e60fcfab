import { boxSize, type CloudBounds } from '../../cloud/bounds.js';
import { METRES_PER_UNIT, rowCount, type Cloud, type LengthUnit } from '../../cloud/cloud.js';
import { InputError } from '../../cloud/errors.js';
import { axisRange, takeRows } from '../../cloud/lattice.js';
import { TURNS, turnUpright, UP_AXES, type UpAxis } from '../../cloud/orientation.js';
import { findStoreys, storeyRows } from '../../cloud/storeys.js';
import { groundLevel, voxelsAround } from '../../cloud/voxel-queries.js';
import {
  realColors,
  SCENE_STRIDE,
  sceneRows,
  sceneBounds,
  voxelize,
  type SceneFrame,
  type Voxels,
} from '../../cloud/voxels.js';
import { tileInput } from '../../model/geometry/tile.js';
import type { Tiling } from '../../model/metadata.js';
import type { Assumptions } from './assumptions.js';
import type { Model } from './model.js';
import { checkIndoor, inferUnits, looksLikeDegrees, ONLY_ROOMS } from './scene-scale.js';
import type { SegmentOptions } from './segment.js';

/** Beyond this, float32 no longer places a voxel well. */
const MOST_VOXELS_ACROSS = 1e6;
/** Where z-up is at least this sure, y-up is not tried. */
const SURELY_UPRIGHT = 0.9;

export interface FramedScene extends Voxels {
  frame: SceneFrame;
  /** In metres, z-up. */
  size: number[];
  assumed: Assumptions;
}

/** The model's belief that these voxels are z-up, from a crop of the lowest storey and, in any doubt, a second. */
async function uprightness(model: Model, all: Float32Array): Promise<number> {
  const voxels = takeRows(all, SCENE_STRIDE, storeyRows(all, findStoreys(all)[0]));
  const { trainedPoints, channels, tiling } = model.metadata;
  const ranges = [0, 1, 2].map((axis) => axisRange(sceneRows(voxels), axis));
  const sceneSize = ranges.map(([low, high]) => high - low);
  const beliefAt = async (share: number): Promise<number> => {
    const [x, y] = ranges.map(([low, high]) => low + share * (high - low));
    // The point aimed at may lie outside the building: start from the voxel nearest to it.
    const at = voxelsAround(voxels, x, y, 1)[0] * SCENE_STRIDE;
    const centre: [number, number] = [voxels[at], voxels[at + 1]];
    const members = voxelsAround(voxels, ...centre, trainedPoints);
    const floor = tiling?.margin === 0 ? groundLevel(voxels) : undefined;
    const { points } = tileInput(voxels, members, trainedPoints, { centre, floor, sceneSize }, channels);
    return (await model.predict([{ points }]))[0].upright ?? 1;
  };
  const first = await beliefAt(0.3);
  return first > 0.99 ? first : (first + (await beliefAt(0.7))) / 2;
}

function checkBounds(model: Model, cloud: Cloud, bounds: CloudBounds, options: SegmentOptions): void {
  if (bounds.count < model.metadata.minPoints) {
    throw new InputError(
      `Too few points: ${bounds.count} of ${rowCount(cloud)} can be used, and a scene needs ${model.metadata.minPoints}`,
      422,
    );
  }
  if (Math.max(...boxSize(bounds)) === 0) throw new InputError('The points are all in one place', 422);
  if (!options.units && (cloud.units === 'degrees' || (!cloud.units && looksLikeDegrees(bounds)))) {
    throw new InputError(
      'The coordinates are in degrees of longitude and latitude: project them to metres or feet first',
      422,
    );
  }
}

/** The up axes that remain possible, each with its units. */
function readings(
  model: Model,
  cloud: Cloud,
  bounds: CloudBounds,
  options: SegmentOptions,
): { up: UpAxis; units: LengthUnit }[] {
  const { up = 'auto' } = options;
  const { upright, tiling } = model.metadata;
  const axes: UpAxis[] = up !== 'auto' ? [up] : upright ? ['z', 'y'] : ['z'];
  const stated = options.units ?? (cloud.units as LengthUnit | undefined) ?? (tiling?.indoor ? undefined : 'm');
  const possible = axes.flatMap((axis) => {
    const units = stated ?? inferUnits(cloud, bounds, axis);
    return units ? [{ up: axis, units }] : [];
  });
  const [, depth, height] = boxSize(bounds.core);
  // A landscape's depth can be a room's height in some unit, but nothing stands on a base that much thinner.
  const standing = possible.filter((reading) => up !== 'auto' || reading.up === 'z' || depth < 3 * height);
  if (standing.length > 0) return standing;
  const tall = Number(boxSize(bounds.core)[UP_AXES.indexOf(axes[0])].toPrecision(3));
  throw new InputError(
    `The scan is ${tall} units high, which fits no room in metres, feet, centimetres or millimetres. If it is one, give its units. ${ONLY_ROOMS}`,
    422,
  );
}

/** Settles a scan's units and up axis, and thins it to voxels in z-up metres. */
export async function frameScene(model: Model, cloud: Cloud, options: SegmentOptions): Promise<FramedScene> {
  const tiling = model.metadata.tiling as Tiling;
  const box = sceneBounds(cloud.positions);
  checkBounds(model, cloud, box, options);
  const colors = realColors(cloud);
  const unitsFrom = options.units ? 'option' : cloud.units ? 'file' : tiling.indoor ? 'inferred' : 'default';

  function frameAs({ up, units }: { up: UpAxis; units: LengthUnit }): FramedScene {
    const scale = METRES_PER_UNIT[units];
    const frame = { box, up, scale, verticalScale: METRES_PER_UNIT[options.units ?? cloud.verticalUnits ?? units] };
    const size = TURNS[up].axes.map((axis, i) => boxSize(box)[axis] * (i === 2 ? frame.verticalScale : scale));
    if (Math.max(...size) > MOST_VOXELS_ACROSS * tiling.voxel)
      throw new InputError(`The scan is too wide: ${Math.max(...size).toPrecision(3)} m`, 422);
    const voxels = voxelize({ positions: cloud.positions, colors }, frame, tiling.voxel);
    return { ...voxels, frame, size, assumed: { up, units, unitsFrom, color: colors !== undefined } };
  }

  const [first, second] = readings(model, cloud, box, options);
  // Both ways up are judged at one scale: the larger, since a room's width can pass for a height in a smaller unit.
  const units = second && METRES_PER_UNIT[second.units] > METRES_PER_UNIT[first.units] ? second.units : first.units;
  let scene = frameAs({ up: first.up, units });
  if (second) {
    const belief = await uprightness(model, scene.values);
    const turned =
      belief < SURELY_UPRIGHT && (await uprightness(model, turnUpright(scene.values, 'y', SCENE_STRIDE))) > belief;
    if (turned || units !== first.units) scene = frameAs(turned ? second : first);
  }
  const distinct = scene.values.length / SCENE_STRIDE;
  if (distinct < model.metadata.minPoints) {
    throw new InputError(
      `Too few points: in ${scene.assumed.units} they fill ${distinct} cubes of ${tiling.voxel} m, and a scene needs ${model.metadata.minPoints}`,
      422,
    );
  }
  if (tiling.indoor) checkIndoor(scene.values, scene.size, unitsFrom === 'inferred' && scene.frame.scale < 1);
  return scene;
}
