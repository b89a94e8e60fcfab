import type { Rows } from '../cloud/lattice.js';
import { canonicalOrder, sampleRows } from '../cloud/sampling.js';
import { rankValue } from '../cloud/voxel-queries.js';
import type { TileInput } from './scene-input.js';

/** Neighbours are found on a lattice over a tile's box, which one echo from a cloud would make too coarse. */
const FARTHEST_HEIGHT = 200;

/**
 * `count` of an aerial scan's voxels as a network takes them, in training and in serving alike. It gets their first
 * `channels` values, which are all but for a model from before the later ones.
 */
export function aerialInput(
  { values, stride }: Rows,
  members: Int32Array,
  count: number,
  centre: [number, number],
  channels: number,
): TileInput {
  const heights = new Float32Array(members.length);
  for (let i = 0; i < members.length; i++) heights[i] = values[members[i] * stride + 2];
  const floor = rankValue(heights, members.length >> 1);
  const places = new Float32Array(3 * members.length);
  for (let i = 0; i < members.length; i++) {
    const at = members[i] * stride;
    places[3 * i] = values[at] - centre[0];
    places[3 * i + 1] = values[at + 1] - centre[1];
    places[3 * i + 2] = Math.max(-FARTHEST_HEIGHT, Math.min(FARTHEST_HEIGHT, values[at + 2] - floor));
  }
  const picks = sampleRows(canonicalOrder({ values: places, stride: 3, dimensions: 3 }), count);
  const points = new Float32Array(count * channels);
  for (let i = 0, to = 0; i < count; i++) {
    const from = members[picks[i]] * stride;
    for (let axis = 0; axis < 3; axis++) points[to++] = places[3 * picks[i] + axis];
    for (let channel = 3; channel < channels; channel++) points[to++] = values[from + channel];
  }
  return { points, picks };
}
