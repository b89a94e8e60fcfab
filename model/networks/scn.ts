import type { Ops, Outputs } from '../ops.js';
import type { ModelSettings, SettingsOf } from '../settings.js';
import { binsOf, HIDDEN } from './layers.js';
import { paperHead, paperInput } from './paper.js';

/** Sums the features in each bin of the selection, and maps all the sums to `width`. */
export function shapeContextBlock<T, P, S>(ops: Ops<T, P, S>, name: string, x: T, selection: S, width: number): T {
  const sums = ops.aggregate(x, selection); // [points, L · D]
  return ops.dense(name, [sums], width, HIDDEN); // [points, width]
}

/** ShapeContextNet (the paper's section 2.3). */
export function scn<T, P, S>(
  ops: Ops<T, P, S>,
  points: P,
  settings: SettingsOf<'scn'>,
  model: ModelSettings,
  category?: T,
): Outputs<T> {
  const context = settings.contextBlocks > 0 ? ops.ball(points, { bins: binsOf(settings) }) : undefined;
  // Summed, the 1 counts each bin's points: the classic shape context.
  const one = ops.channels(points, { from: 0, to: 1, scale: 0, shift: 1 });
  let x = ops.concat([...paperInput(ops, points, model), one]);
  const blocks = settings.widths.map((width, i) => {
    const selects = context !== undefined && i < settings.contextBlocks;
    x = selects ? shapeContextBlock(ops, `block${i}`, x, context, width) : ops.dense(`block${i}`, [x], width, HIDDEN);
    return x;
  });
  return paperHead(ops, blocks, model, category);
}
