import { OTHER } from '../../cloud/classes.js';
import { isFiniteAt, rowCount, type Cloud } from '../../cloud/cloud.js';
import type { Frame } from '../../cloud/frame.js';
import { pointCount } from '../../cloud/lattice.js';
import { cutAreas } from '../../cloud/terrain/areas.js';
import { aerialVoxels, type AerialVoxels } from '../../cloud/terrain/channels.js';
import { TERRAIN_REACH } from '../../cloud/terrain/context.js';
import { aerialInput } from '../../model/aerial-input.js';
import type { Tiling } from '../../model/metadata.js';
import type { SegmentOptions } from '../options.js';
import type { Predictor } from '../predictor.js';
import { labelPoints, type CodedLabels } from './points.js';
import { cutAerialTiles, type AerialTile } from './tiles.js';

/** A scan wider than this many metres is taken a square at a time, which bounds the memory of the grids. */
const AREA_SIDE = 1024;
/** A tile holds up to this many times the voxels of a training sample, so that little time goes to margins. */
const TILE_FILL = 3;

export interface AerialOptions extends Pick<SegmentOptions, 'onProgress'> {
  /** Only the rows before this one get answers. The others are there to be seen. */
  wanted?: number;
}

/** [voxels, classes]; zeros for a voxel that no tile answers for. */
async function predictTiles(
  model: Predictor,
  voxels: AerialVoxels,
  tiles: AerialTile[],
  onTile: () => void,
): Promise<Float32Array> {
  const { labels, minPoints, channels } = model.metadata;
  const classes = labels.length;
  const answers = new Float32Array(pointCount(voxels) * classes);
  const queue = tiles.values();
  const lanes = Array.from({ length: model.concurrency ?? 1 }, async () => {
    for (const { members, own, centre } of queue) {
      const { points, picks } = aerialInput(
        voxels,
        members,
        Math.max(minPoints, members.length),
        centre,
        channels.length,
      );
      const [{ probabilities }] = await model.predict([{ points }]);
      for (let point = 0; point < picks.length; point++) {
        if (picks[point] >= own) continue;
        const to = members[picks[point]] * classes;
        for (let label = 0; label < classes; label++) answers[to + label] = probabilities[point * classes + label];
      }
      onTile();
    }
  });
  await Promise.all(lanes);
  return answers;
}

/** Labels an airborne scan in a known frame. Strays, far from all the rest, are `other` with confidence 0. */
export async function labelAerial(
  model: Predictor,
  cloud: Cloud,
  frame: Frame,
  { wanted = rowCount(cloud), onProgress }: AerialOptions = {},
): Promise<CodedLabels & { strays: number }> {
  const { metadata } = model;
  const { codes, minPoints, trainedPoints, maxPoints } = metadata;
  const tiling = metadata.tiling as Tiling;
  const result = {
    labels: new Int16Array(wanted).fill(-1),
    confidence: new Float32Array(wanted),
    ...(codes && { codes: new Uint8Array(wanted) }),
    strays: 0,
  };

  let rowsDone = 0;
  for (const area of cutAreas(cloud, frame, { side: AREA_SIDE, halo: TERRAIN_REACH, anchor: tiling.size, wanted })) {
    if (area.rows.length < minPoints) continue;
    const voxels = aerialVoxels(area, tiling.voxel);
    const asked = new Uint8Array(pointCount(voxels));
    for (let i = 0; i < area.own; i++) asked[voxels.voxelOfRow[i]] = 1;
    const tiles = cutAerialTiles(voxels, tiling, Math.min(TILE_FILL * trainedPoints, maxPoints / 4), asked);
    let tilesDone = 0;
    const onTile = (): void => onProgress?.(rowsDone + Math.floor((area.own * ++tilesDone) / tiles.length), wanted);
    labelPoints(metadata, area, voxels, await predictTiles(model, voxels, tiles, onTile), result);
    rowsDone += area.own;
  }
  if (rowsDone === wanted) return result;

  for (let row = 0; row < wanted; row++) {
    if (result.labels[row] >= 0 || !isFiniteAt(cloud.positions, 3 * row)) continue;
    result.labels[row] = Math.max(0, codes?.indexOf(OTHER) ?? 0);
    if (result.codes) result.codes[row] = OTHER;
    result.strays++;
  }
  onProgress?.(wanted, wanted);
  return result;
}
