import type { Ops, Outputs } from '../ops.js';
import type { ModelSettings, SettingsOf } from '../settings.js';
import { HIDDEN, mlp } from './layers.js';
import { paperHead, paperInput } from './paper.js';

export interface AttentionalOptions extends Partial<
  Pick<SettingsOf<'ascn'>, 'sharedKeys' | 'relu' | 'normKeys' | 'skip' | 'heads'>
> {
  width: number;
  keyWidth: number;
}

/** The A-SCN block: attention selects and aggregates, then a map and a gate transform. The defaults are model (E). */
export function attentionalBlock<T, P, S>(ops: Ops<T, P, S>, name: string, x: T, options: AttentionalOptions): T {
  const { width, keyWidth, sharedKeys = false, relu = false, normKeys = false, skip = true, heads = 1 } = options;
  const Q = ops.dense(`${name}.query`, [x], keyWidth, { norm: normKeys, relu }); // [points, Dk]
  const K = sharedKeys ? Q : ops.dense(`${name}.key`, [x], keyWidth, { norm: normKeys, relu });
  const V = ops.dense(`${name}.value`, [x], width, { norm: true, relu }); // [points, D]
  const context = ops.dense(`${name}.context`, [ops.attend(Q, K, V, heads)], width, HIDDEN);
  const Y = skip ? ops.add(V, context) : context;
  const Z = ops.dense(`${name}.transform`, [Y], width, HIDDEN);
  const squeezed = mlp(ops, `${name}.squeeze`, [Z], [width, Math.ceil(width / 4)]); // [points, D / 4]
  return ops.gate(Z, ops.dense(`${name}.gate`, [squeezed], width, { norm: true }));
}

/** Attentional ShapeContextNet (the paper's section 2.4). */
export function ascn<T, P, S>(
  ops: Ops<T, P, S>,
  points: P,
  settings: SettingsOf<'ascn'>,
  model: ModelSettings,
  category?: T,
): Outputs<T> {
  let x = ops.concat(paperInput(ops, points, model));
  const blocks = settings.widths.map((width, i) => {
    x = attentionalBlock(ops, `block${i}`, x, { ...settings, width, keyWidth: settings.keyWidths[i] });
    return x;
  });
  return paperHead(ops, blocks, model, category);
}
