/** Sets of points in the graph. Each function mirrors its namesake in `cloud/` or `model/geometry/`, rounding included. */
import { CELL_OFFSET, SPREAD_BITS, TINY, TOP_CELL } from '../../cloud/lattice.js';
import { CUT_HASH } from '../../cloud/sampling.js';
import { FOOTPRINT_TOP, HEADING_STEPS, HEADING_VECTORS, HEADINGS } from '../../model/geometry/normalize.js';
import type { Count } from '../../model/ops.js';
import type { Graph, Value } from '../graph.js';

export interface GraphPoints {
  /** [batch, n, stride] */
  values: Value;
  stride: number;
  dimensions: number;
  /** [batch, n, dimensions], whole numbers in float32. */
  cells?: Value;
  /** [batch, n] int32, once the points are in Morton order. */
  codes?: Value;
}

export function coordinates(g: Graph, { values, stride, dimensions }: GraphPoints): Value {
  return stride === dimensions ? values : g.slice(values, 2, 0, dimensions);
}

/** [..., count] as `count` tensors of [..., 1]. */
export function columns(g: Graph, x: Value, count: number): Value[] {
  return g.ops('Split', [x], { axis: -1, num_outputs: count }, count);
}

/** [batch]: the row at which each cloud starts, where each has `size` rows. */
export function cloudStarts(g: Graph, x: Value, size = g.size(x, 1)): Value {
  return g.mul(g.range(g.size(x, 0)), size);
}

function snapToCells(g: Graph, positions: Value, top: number): Value {
  const low = g.reduce('Min', positions, 1, true);
  const extent = g.reduce('Max', g.sub(g.reduce('Max', positions, 1, true), low), 2, true);
  const scale = g.div(g.float(top), g.op('Max', [extent, g.float(TINY)]));
  return g.op('Floor', [g.add(g.mul(g.sub(positions, low), scale), g.float(CELL_OFFSET))]);
}

export function cellsOf(g: Graph, points: GraphPoints): Value {
  return points.cells ?? snapToCells(g, coordinates(g, points), TOP_CELL);
}

function centreBox(g: Graph, positions: Value): Value {
  return g.sub(
    positions,
    g.mul(g.add(g.reduce('Min', positions, 1, true), g.reduce('Max', positions, 1, true)), g.float(0.5)),
  );
}

/** [batch, 1] */
function tightestHeading(g: Graph, positions: Value): Value {
  const steps = g.float(
    [0, 1].flatMap((axis) => HEADING_STEPS.map((step) => step[axis])),
    [2, 2 * HEADINGS],
  );
  const along = g.op('MatMul', [snapToCells(g, g.slice(positions, 2, 0, 2), FOOTPRINT_TOP), steps]); // [batch, n, headings]
  const [widths, depths] = columns(g, g.sub(g.reduce('Max', along, 1), g.reduce('Min', along, 1)), 2);
  const best = g.op('ArgMin', [g.mul(widths, depths)], { axis: 1 });
  const [width, depth] = [widths, depths].map((sides) => g.op('GatherElements', [sides, best], { axis: 1 }));
  return g.add(best, g.mul(g.cast(g.op('Less', [width, depth]), 'int64'), g.long(HEADINGS)));
}

export function normalize(g: Graph, points: GraphPoints, align: boolean): GraphPoints {
  const { values, stride, dimensions } = points;
  let positions = centreBox(g, coordinates(g, points));
  if (align) {
    const vectors = g.float(HEADING_VECTORS.flat(), [2 * HEADINGS, 2]);
    const [cos, sin] = columns(g, g.op('Gather', [vectors, tightestHeading(g, positions)]), 2);
    const [x, y, ...z] = columns(g, positions, dimensions);
    const turned = [g.add(g.mul(x, cos), g.mul(y, sin)), g.sub(g.mul(y, cos), g.mul(x, sin)), ...z];
    positions = centreBox(g, g.op('Concat', turned, { axis: 2 }));
  }
  const squared = columns(g, g.mul(positions, positions), dimensions).reduce(g.add);
  positions = g.div(positions, g.op('Max', [g.op('Sqrt', [g.reduce('Max', squared, 1, true)]), g.float(TINY)]));
  const normalized =
    stride === dimensions ? positions : g.op('Concat', [positions, g.slice(values, 2, dimensions)], { axis: 2 });
  return { values: normalized, stride, dimensions };
}

function mortonCodes(g: Graph, cells: Value, dimensions: number): Value {
  const spread = g.op('Gather', [g.constant('int32', [...SPREAD_BITS]), g.cast(cells, 'int32')]);
  return g.reduce('Sum', g.mul(spread, g.constant('int32', [4, 2, 1].slice(0, dimensions))), 2);
}

/** Division stands in for shifts, since CUDA has no bitwise operators. */
function cutPriorities(g: Graph, codes: Value): Value {
  const int = (values: number | number[]): Value => g.constant('int32', values);
  const powers = Array.from({ length: 31 }, (_, bit) => 2 ** bit);
  const beforeFirst = g.op('Max', [g.slice(codes, 1, 0, 1), int(2 ** 30)]);
  const previous = g.op('Concat', [beforeFirst, g.slice(codes, 1, 0, -1)], { axis: 1 });
  const prefixes = [codes, previous].map((code) => g.div(g.unsqueeze(code, 2), int(powers))); // [batch, n, 31]
  const bits = g.sub(int(31), g.reduce('Sum', g.cast(g.op('Equal', prefixes), 'int32'), 2));
  const cell = g.div(codes, g.op('Gather', [int([1, ...powers]), bits]));
  const wrap = (x: Value): Value => g.op('Mod', [x, int(CUT_HASH.modulus)]);
  return g.add(g.mul(bits, int(1024)), wrap(g.mul(wrap(cell), int(CUT_HASH.factor))));
}

/** [batch, count] */
function spreadIndices(g: Graph, codes: Value, count: Count): Value {
  const n = g.size(codes, 1);
  const pieces =
    'exactly' in count
      ? g.op('Min', [n, g.long(count.exactly)])
      : g.div(g.add(n, g.long(count.every - 1)), g.long(count.every));
  const [starts] = g.top(g.top(cutPriorities(g, codes), pieces, true)[1], pieces);
  // The first start is 0.
  const ends = g.op('Concat', [g.slice(starts, 1, 1), g.add(g.slice(starts, 1, 0, 1), n)], { axis: 1 });
  const middles = g.div(g.sub(g.add(starts, ends), g.long(1)), g.long(2));
  if (!('exactly' in count)) return middles;
  const repeats = g.div(g.mul(g.range(g.long([count.exactly])), pieces), g.long(count.exactly));
  return g.op('Gather', [middles, repeats], { axis: 1 });
}

export function centres(g: Graph, points: GraphPoints, count: Count): GraphPoints {
  const { values, stride, dimensions } = points;
  const cells = cellsOf(g, points);
  const codes = points.codes ?? mortonCodes(g, cells, dimensions);
  const [sorted, order] = points.codes ? [codes] : g.top(codes, g.size(codes, 1));
  // Not `GatherElements`, which ONNX's reference evaluator cannot run on more than 64 columns.
  const take = (x: Value, indices: Value, ...rowShape: number[]): Value =>
    g.op('Gather', [g.reshape(x, [-1, ...rowShape]), g.add(indices, g.unsqueeze(cloudStarts(g, values), 1))]);
  const spread = (): Value => spreadIndices(g, sorted, count);
  const picks = !order ? spread() : 'every' in count && count.every === 1 ? order : take(order, spread());
  return {
    values: take(values, picks, stride),
    stride,
    dimensions,
    cells: take(cells, picks, dimensions),
    codes: take(codes, picks),
  };
}
