/** Neighbour search and binning in the graph, mirroring `cloud/neighbours.ts` and `model/geometry/bins.ts`. */
import { TINY } from '../../cloud/lattice.js';
import { SEARCH } from '../../cloud/neighbours.js';
import { binCount, binEdges } from '../../model/geometry/bins.js';
import type { Bins } from '../../model/ops.js';
import type { Graph, Value } from '../graph.js';
import { cellsOf, cloudStarts, columns, coordinates, type GraphPoints } from './points.js';

const { runPoints, groupRuns, keptGroups, keptRuns } = SEARCH;

/** [batch, queries, k] indices within each cloud. */
export function nearest(g: Graph, queries: GraphPoints, support: GraphPoints, k: number): Value {
  const { dimensions } = support;
  const cells = cellsOf(g, support);
  const count = g.size(cells, 1);
  const groupPoints = g.long(runPoints * groupRuns);
  const groups = g.div(g.add(count, g.long(runPoints * groupRuns - 1)), groupPoints);

  // The support is padded to whole groups, with points that are far from everything and stretch no box.
  const slots = g.range(g.mul(groups, groupPoints));
  const last = g.sub(count, g.long(1));
  const padded = g.op('Gather', [cells, g.op('Min', [slots, last])], { axis: 1 });
  const far = g.unsqueeze(g.mul(g.cast(g.op('Greater', [slots, last]), 'float32'), g.float(8192)), 1);
  /** [..., dimensions] to [parents, dimensions, children] */
  const nest = (x: Value, children: number): Value =>
    g.op('Transpose', [g.reshape(x, [-1, children, dimensions])], { perm: [0, 2, 1] });
  const points = nest(g.add(padded, far), runPoints);
  const runLows = nest(g.reduce('Min', points, 2), groupRuns);
  const runHighs = nest(g.reduce('Max', nest(g.sub(padded, far), runPoints), 2), groupRuns);

  const query = g.unsqueeze(cellsOf(g, queries), 2, 4); // [batch, queries, 1, dimensions, 1]
  const squares = (gaps: Value): Value => g.reshape(g.reduce('Sum', g.mul(gaps, gaps), 3), [0, 0, -1]);
  const toBoxes = (lows: Value, highs: Value): Value =>
    squares(g.op('Relu', [g.op('Max', [g.sub(lows, query), g.sub(query, highs)])]));
  // Sorted by index, so that ties at the next level also go to the earlier.
  const nearestSlots = (distances: Value, kept: Value): Value => g.top(g.top(distances, kept)[1], kept)[0];
  const childOf = (parents: Value, slot: Value, children: number): Value => {
    const parent = g.div(slot, g.long(children));
    return g.add(slot, g.mul(g.sub(g.op('GatherElements', [parents, parent], { axis: 2 }), parent), g.long(children)));
  };

  const perCloud = (x: Value): Value => g.reshape(x, [g.size(cells, 0), 1, -1, dimensions, 1]);
  const toGroups = toBoxes(perCloud(g.reduce('Min', runLows, 2)), perCloud(g.reduce('Max', runHighs, 2)));
  const firstGroup = g.unsqueeze(cloudStarts(g, cells, groups), 1, 2);
  const group = g.add(nearestSlots(toGroups, g.op('Min', [groups, g.long(keptGroups)])), firstGroup);
  const toRuns = toBoxes(g.op('Gather', [runLows, group]), g.op('Gather', [runHighs, group]));
  const run = childOf(group, nearestSlots(toRuns, g.long([keptRuns])), groupRuns);
  const toPoints = squares(g.sub(g.op('Gather', [points, run]), query));
  const point = childOf(run, g.top(toPoints, g.long([k]))[1], runPoints);
  return g.op('Min', [g.sub(point, g.mul(firstGroup, groupPoints)), last]);
}

/** [batch, n, k] indices of each point's nearest, with `k` just large enough for the fullest ball. */
export function ballCandidates(g: Graph, points: GraphPoints, { radius }: Bins): Value {
  const gaps = columns(g, coordinates(g, points), points.dimensions).map((axis) =>
    g.sub(g.reshape(axis, [0, 1, -1]), axis),
  );
  const squared = gaps.map((gap) => g.mul(gap, gap)).reduce(g.add); // [batch, n, n]
  const counts = g.reduce('Sum', g.cast(g.op('Less', [squared, g.float(radius ** 2)]), 'float32'), 2);
  return g.top(squared, g.cast(g.reduce('Max', g.reshape(counts, [-1]), 0, true), 'int64'))[1];
}

/** [..., dimensions] offsets to [...] bins. With `bounded`, those beyond the radius get the bin after the last. */
export function binsOf(g: Graph, offsets: Value, dimensions: number, bins: Bins, bounded: boolean): Value {
  const edges = binEdges(bins);
  const [dx, dy, dz = g.float(0)] = columns(g, offsets, dimensions);
  const abs = (x: Value): Value => g.op('Abs', [x]);
  const holds = (comparison: string, a: Value, b: Value): Value => g.cast(g.op(comparison, [a, b]), 'float32');
  const squared = [dx, dy, dz].map((d) => g.mul(d, d)).reduce(g.add);

  const [cos, sin] = [g.float(edges.cos), g.float(edges.sin)];
  const [u, v] = [g.add(g.mul(dx, cos), g.mul(dy, sin)), g.sub(g.mul(dy, cos), g.mul(dx, sin))];
  const length = g.add(abs(u), abs(v));
  const half = g.div(g.sub(length, u), g.add(length, g.float(TINY)));
  const angle = abs(g.sub(g.mul(holds('Less', v, g.float(0)), g.float(4)), half));

  const passed = [
    ...edges.shells.map((edge) =>
      g.mul(holds('GreaterOrEqual', squared, g.float(edge)), g.float(bins.azimuths * bins.polars)),
    ),
    ...edges.azimuths.map((edge) => g.mul(holds('GreaterOrEqual', angle, g.float(edge)), g.float(bins.polars))),
    ...edges.polars.map((edge) => holds('Less', g.mul(dz, abs(dz)), g.mul(squared, g.float(edge)))),
  ];
  const outside = holds('GreaterOrEqual', squared, g.float(bounded ? bins.radius ** 2 : Infinity));
  const bin = g.op('Max', [passed.reduce(g.add, g.float(0)), g.mul(outside, g.float(binCount(bins)))]);
  return g.cast(g.op('Squeeze', [bin, g.long([-1])]), 'int32');
}
