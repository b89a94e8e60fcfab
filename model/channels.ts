import { fieldValues, type Cloud } from '../cloud/cloud.js';
import type { Frame } from '../cloud/frame.js';
import { pointCount, type Rows } from '../cloud/lattice.js';
import { AERIAL_CHANNELS } from '../cloud/terrain/channels.js';
import { rankValue } from '../cloud/voxel-queries.js';
import { realColors } from '../cloud/voxels.js';

/** The value of each colour channel in a scan without colour. */
export const NO_COLOR = 128;

export interface SceneContext {
  frame: Frame;
  /** In metres, from the frame's origin. */
  size: number[];
}

/** Channels that come together. Each is either read from the points, or derived from the voxels. */
export interface ChannelGroup {
  names: string[];
  /** The value where the input has none. */
  neutral: number;
  /** The network sees `(value - neutral) * scale`, which should lie near 0. */
  scale: number;
  /** [rows, names], to be averaged in each voxel. Whole numbers keep the means independent of the points' order. */
  read?(cloud: Cloud): ArrayLike<number> | undefined;
  /** [voxels, names], from all of a scene's voxels. */
  derive?(voxels: Rows, scene: SceneContext): Float32Array;
}

const MEDIAN_INTENSITY = 64;

/** Scanners share no scale of intensity, so it is measured against the scan's own median. */
function relativeIntensity(cloud: Cloud): Uint8ClampedArray | undefined {
  const values = Float32Array.from<number | bigint>(fieldValues(cloud, 'intensity') ?? [], Number);
  const median = values.length > 0 ? rankValue(values.slice(), values.length >> 1) : 0;
  return median > 0 ? Uint8ClampedArray.from(values, (value) => (MEDIAN_INTENSITY * value) / median) : undefined;
}

/** What a scene's network can know of a point besides its position. A new input channel is one entry here. */
const GROUPS: ChannelGroup[] = [
  { names: ['red', 'green', 'blue'], neutral: NO_COLOR, scale: 1 / NO_COLOR, read: realColors },
  { names: ['intensity'], neutral: MEDIAN_INTENSITY, scale: 1 / MEDIAN_INTENSITY, read: relativeIntensity },
  {
    // The paper's: the position divided by the size of the scene.
    names: ['roomX', 'roomY', 'roomZ'],
    neutral: 0,
    scale: 1,
    derive: (voxels, { size }) =>
      new Float32Array(3 * pointCount(voxels)).map(
        (_, i) => voxels.values[Math.floor(i / 3) * voxels.stride + (i % 3)] / (size[i % 3] || 1),
      ),
  },
  // These come with the aerial kind's own voxels. The first models had those up to the terrain's slope.
  { names: AERIAL_CHANNELS.slice(3), neutral: 0, scale: 1 },
  { names: AERIAL_CHANNELS.slice(3, AERIAL_CHANNELS.indexOf('terrainSlope') + 1), neutral: 0, scale: 1 },
];

export const CHANNELS = [...new Set(['x', 'y', 'z', ...GROUPS.flatMap(({ names }) => names)])];

/** The groups among a model's channels, in order, each with the column at which it starts. */
export function groupsOf(channels: string[]): (ChannelGroup & { column: number })[] {
  const found: (ChannelGroup & { column: number })[] = [];
  for (let column = 0; column < channels.length;) {
    // One group can start as another does, so the longest that fits is meant.
    const [group] = GROUPS.filter(({ names }) => names.every((name, i) => name === channels[column + i])).sort(
      (a, b) => b.names.length - a.names.length,
    );
    if (group) found.push({ ...group, column });
    column += group?.names.length ?? 1;
  }
  return found;
}

/** Whether channels are the coordinates followed by whole groups. */
export function areWholeGroups(channels: string[]): boolean {
  const axes = channels.includes('z') ? 'x,y,z' : 'x,y';
  return String([axes, ...groupsOf(channels).flatMap(({ names }) => names)]) === String(channels);
}
