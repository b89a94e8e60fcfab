import { takeRows } from '../../cloud/lattice.js';
import { canonicalOrder, sampleRows } from '../../cloud/sampling.js';
import { groundLevel } from '../../cloud/voxel-queries.js';
import { SCENE_STRIDE, sceneRows } from '../../cloud/voxels.js';
import { channelSchema, type Channel } from '../metadata.js';

export interface TilePlace {
  centre: [x: number, y: number];
  /** The height of the floor; outdoors, each tile finds its own ground. */
  floor?: number;
  /** The size of the whole scene, whose low corner is the origin. */
  sceneSize: number[];
}

export interface TileInput {
  /** [count, channels] */
  points: Float32Array;
  /** [count]: each point's place in `members`. */
  picks: Int32Array;
}

/** A scene network's input, in training and in serving alike: `count` of the voxels in `members`, in canonical order. */
export function tileInput(
  voxels: Float32Array,
  members: Int32Array,
  count: number,
  place: TilePlace,
  channels: Channel[],
): TileInput {
  const values = takeRows(voxels, SCENE_STRIDE, members);
  const picks = sampleRows(canonicalOrder(sceneRows(values)), count);
  const origin = [...place.centre, place.floor ?? groundLevel(values)];
  const points = new Float32Array(count * channels.length);
  channels.forEach((name, channel) => {
    const known = channelSchema.options.indexOf(name);
    const column = known % SCENE_STRIDE;
    const shift = origin[known] ?? 0;
    const scale = known < SCENE_STRIDE ? 1 : 1 / (place.sceneSize[column] || 1);
    for (let i = 0; i < count; i++)
      points[i * channels.length + channel] = (values[picks[i] * SCENE_STRIDE + column] - shift) * scale;
  });
  return { points, picks };
}
