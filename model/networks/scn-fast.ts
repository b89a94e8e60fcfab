import { dimensionsOf } from '../metadata.js';
import type { DenseOptions, Ops, Outputs } from '../ops.js';
import type { ModelSettings, SettingsOf } from '../settings.js';
import { attributes, binsOf, extraHeads, HIDDEN, mlp, rawChannels } from './layers.js';

const BRANCH: DenseOptions = { norm: true, gain: 0.2 };

interface Level<T, P, S> {
  centres: P;
  /** Each centre's nearest centres. */
  around: S;
  width: number;
  x: T;
}

/** Our network: the paper's blocks on a hierarchy of centres, so that the wide layers run on few points. */
export function scnFast<T, P, S>(
  ops: Ops<T, P, S>,
  points: P,
  settings: SettingsOf<'scn-fast'>,
  model: ModelSettings,
  category?: T,
): Outputs<T> {
  const scene = model.task === 'scene';
  const dimensions = dimensionsOf(model);

  /** An object's points know where they are, and a scene's only their height, for which a survey has its terrain. */
  const own = (of: P): T[] => [
    ...(model.kind === 'aerial' ? [] : [rawChannels(ops, of, scene ? dimensions - 1 : 0, dimensions)]),
    ...attributes(ops, of, model),
  ];
  const known = category === undefined ? [] : [category];

  const residual = (x: T, branch: T): T => ops.add(x, ops.dropout(branch, settings.dropPath, true));

  const feedForward = (name: string, x: T, width: number): T =>
    residual(x, ops.dense(`${name}.out`, [ops.dense(`${name}.in`, [x], 2 * width, HIDDEN)], width, BRANCH));

  const binSums = (name: string, x: T, selection: S, width: number): T =>
    ops.aggregate(ops.dense(`${name}.narrow`, [x], width, HIDDEN), selection); // [queries, L · width]

  function stem(support: P, centres: P, width: number): T {
    const near = ops.nearest(centres, support, { k: settings.stemNeighbours, bins: binsOf(settings) });
    const offsets = ops.offsets(near, { scale: 2 / settings.radius });
    const channels = attributes(ops, support, model);
    const { neighbourFeatures } = settings;
    const shown = neighbourFeatures
      ? [ops.dense('stem.shown', [mlp(ops, 'stem.shown', channels, [24])], neighbourFeatures, { norm: true })]
      : channels;
    const pairs = ops.concat([offsets, ...shown.map((group) => ops.gather(group, near))]);
    const peaks = ops.reduce(ops.dense('stem.pair', [mlp(ops, 'stem.pair', [pairs], [16])], 32), near, 'max');
    const context = ops.concat([ops.reduce(pairs, near, 'bins'), peaks, ...own(centres)]);
    const hidden = mlp(ops, 'stem', [context, ...known], [width]);
    return ops.dense('stem.out', [hidden], width, { norm: true }); // [centres, width]
  }

  function stepDown(name: string, finer: Level<T, P, S>, centres: P, width: number, scale: number): T {
    const near = ops.nearest(centres, finer.centres, { k: settings.neighbours, bins: binsOf(settings, scale) });
    const peaks = ops.reduce(ops.gather(ops.dense(`${name}.peak`, [finer.x], width), near), near, 'max');
    const sums = binSums(name, finer.x, near, finer.width / 4);
    return ops.dense(`${name}.out`, [sums, ops.concat([peaks, ...own(centres)]), ...known], width, { norm: true });
  }

  function block(name: string, { x, around, width }: Level<T, P, S>): T {
    const mine = ops.dense(`${name}.peak`, [x], width / 2);
    const peaks = ops.reduce(ops.gather(mine, around), around, 'max'); // [centres, width / 2]
    const context = ops.dense(
      `${name}.context`,
      [binSums(name, x, around, width / 4), ops.concat([peaks, mine])],
      width,
      BRANCH,
    );
    return feedForward(`${name}.mlp`, residual(x, context), width);
  }

  function attention({ x, width }: Level<T, P, S>): T {
    const [Q, K] = ['query', 'key'].map((role) => ops.dense(`attention.${role}`, [x], width / 2, { norm: true }));
    const context = ops.attend(Q, K, ops.dense('attention.value', [x], width), 2);
    return feedForward('attention.mlp', residual(x, ops.dense('attention.out', [context], width, BRANCH)), width);
  }

  /** Carries features from a level's centres to finer points, and tells those where they lie among the centres. */
  function carry(x: T, from: P, to: P, scale: number, perPair = false): T[] {
    const near = ops.nearest(to, from, { k: 3 });
    const offsets = ops.offsets(near, { scale: 4 / (settings.radius * scale) });
    // A layer on each pair lets a boundary between parts fall anywhere between two centres.
    if (perPair) return [ops.reduce(mlp(ops, 'head.pair', [ops.gather(x, near), offsets], [48]), near, 'blend')];
    return [ops.reduce(ops.gather(x, near), near, 'blend'), ops.reduce(offsets, near, 'blend')];
  }

  /** The bins meet at the horizon, so their counts tell a rise of a centimetre as clearly as one of a metre. */
  function pointContext(support: P, k: number): T {
    const bins = { ...binsOf(settings, 0.5), polars: dimensions - 1 };
    const near = ops.nearest(points, support, { k, bins });
    const sums = ops.reduce(ops.offsets(near, { scale: 4 / settings.radius }), near, 'bins');
    return mlp(ops, 'point', [sums], [32]); // [points, 32]
  }

  const support = ops.centres(points, scene ? { every: 1 } : { exactly: model.trainedPoints });
  const levels: Level<T, P, S>[] = [];
  for (const [depth, { width, blocks }] of settings.levels.entries()) {
    const finer = levels.at(-1);
    const centres = ops.centres(finer?.centres ?? support, { every: 4 });
    const x = finer ? stepDown(`level${depth}.down`, finer, centres, width, 2 ** depth) : stem(support, centres, width);
    const around = ops.nearest(centres, centres, { k: settings.neighbours, bins: binsOf(settings, 2 ** (depth + 1)) });
    const level = { centres, around, width, x };
    for (let i = 0; i < blocks; i++) level.x = block(`level${depth}.block${i}`, level);
    levels.push(level);
  }
  const top = levels[levels.length - 1];
  let x = attention(top); // [coarsest centres, width]

  const wide = ops.dense('wide', [x], (model.task === 'classify' ? 4 : 2) * top.width, HIDDEN);
  const global = scene ? [ops.pool(wide, 'mean')] : [ops.pool(wide, 'max'), ops.pool(wide, 'mean')];

  if (model.task === 'classify') {
    const hidden = mlp(ops, 'head', global, [2 * top.width], 0.4);
    const features: Record<string, T[]> = { known: [...global, hidden], embedding: [hidden] };
    return {
      logits: ops.dense('logits', [hidden], model.labels.length),
      ...extraHeads(ops, model, (name) => features[name] ?? global),
    };
  }

  const fine = !scene || settings.fineDecoder;
  x = ops.dense('decoder.top', scene ? [wide] : [wide, global[0], ...known], top.width, HIDDEN);
  for (let depth = levels.length - 2; depth >= 0; depth--) {
    const level = levels[depth];
    const carried = carry(x, levels[depth + 1].centres, level.centres, 2 ** (depth + 1));
    x = ops.dense(`decoder${depth}`, [ops.concat([...carried, level.x])], level.width, HIDDEN);
    if (fine) x = block(`decoder${depth}.block`, { ...level, x });
  }
  const carried = carry(x, levels[0].centres, points, 1, fine);
  const detail = settings.pointNeighbours ? [pointContext(support, settings.pointNeighbours)] : [];
  const perPoint = [ops.concat([...carried, ...own(points)]), ...detail];
  const hidden = mlp(ops, 'head', perPoint, [fine ? 64 : 32]); // [points, ·]
  // Whether an object has a part at all is decided once, for all of its points.
  const present = scene ? [] : [ops.pool(mlp(ops, 'present', [x], [64]), 'max')];
  return {
    logits: ops.dense('logits', [hidden, ...present], model.labels.length),
    ...extraHeads(ops, model, (name, per) => (per === 'cloud' ? global : [mlp(ops, name, perPoint, [32])])),
  };
}
