import { NO_COLOR } from '../../cloud/voxels.js';
import type { ModelSettings } from '../settings.js';
import type { Bins, DenseOptions, Ops } from '../ops.js';

/** Batch norm, then ReLU. */
export const HIDDEN: DenseOptions = { norm: true, relu: true };

/** Hidden layers one after another. */
export function mlp<T, P, S>(ops: Ops<T, P, S>, name: string, inputs: T[], widths: number[], dropout = 0): T {
  const layer = (x: T[], width: number, i: number): T[] => [
    ops.dropout(ops.dense(`${name}.${i}`, x, width, HIDDEN), dropout),
  ];
  return widths.reduce(layer, inputs)[0];
}

/** [points, to - from], unchanged. */
export function rawChannels<T, P, S>(ops: Ops<T, P, S>, points: P, from: number, to: number): T {
  return ops.channels(points, { from, to, scale: 1, shift: 0 });
}

/** [points, 3] from -1 to 1, and 0 without colour. */
export function colors<T, P, S>(ops: Ops<T, P, S>, points: P, { channels }: ModelSettings): T {
  const from = channels.indexOf('red');
  return ops.channels(points, { from, to: from + 3, scale: 1 / NO_COLOR, shift: -1 });
}

export function binsOf({ radius, shells, azimuths, polars }: Bins, scale = 1): Bins {
  return { radius: radius * scale, shells, azimuths, polars };
}
