import { BLEND_EPSILON } from '../../model/geometry/host.js';
import { dimensionsOf, type ModelMetadata } from '../../model/metadata.js';
import type { Graph, Value } from '../graph.js';
import { stepOf, type Program } from '../program.js';
import { oneHotTable, type ContextSource, type SelectionStep } from './context.js';
import { centres, cloudStarts, coordinates, normalize, type GraphPoints } from './points.js';
import { ballCandidates, binsOf, nearest } from './selections.js';

/** All geometry as nodes, from the [batch, n, channels] `input`. `Graph` records a repeated operation once, so nothing is cached. */
export function graphContext(g: Graph, program: Program, metadata: ModelMetadata, input: Value): ContextSource {
  const dimensions = dimensionsOf(metadata);
  const stride = metadata.channels.length;

  const sets = new Map<number, GraphPoints>();
  for (const step of program.steps) {
    const source = sets.get(step.inputs[0]) as GraphPoints;
    if (step.op === 'points') sets.set(step.id, { values: input, stride, dimensions });
    if (step.op === 'normalize') sets.set(step.id, normalize(g, source, step.align));
    if (step.op === 'centres') sets.set(step.id, centres(g, source, step.count));
  }

  function select(step: SelectionStep): { rows: Value; offsets: Value; points: Value } {
    const [queries, support = queries] = step.inputs.map((id) => sets.get(id) as GraphPoints);
    const indices = step.op === 'ball' ? ballCandidates(g, queries, step.bins) : nearest(g, queries, support, step.k);
    const rows = g.add(indices, g.unsqueeze(cloudStarts(g, support.values), 1, 2)); // [batch, queries, k]
    const neighbours = g.op('Gather', [g.reshape(coordinates(g, support), [-1, dimensions]), rows]);
    const offsets = g.sub(neighbours, g.unsqueeze(coordinates(g, queries), 2));
    const k = g.size(rows, 2);
    return {
      rows: g.reshape(rows, [-1, k]),
      offsets: g.reshape(offsets, [-1, k, dimensions]),
      points: g.size(support.values, 1),
    };
  }

  return {
    batch: () => g.size(input, 0),
    rows: (step) => select(step).rows,

    measure(step) {
      if (step.op === 'channels') {
        const picked = g.slice((sets.get(step.inputs[0]) as GraphPoints).values, 2, step.from, step.to);
        return g.reshape(g.add(g.mul(picked, g.float(step.scale)), g.float(step.shift)), [-1, step.width]);
      }
      const scaled = g.mul(select(stepOf(program, step.inputs[0]) as SelectionStep).offsets, g.float(step.scale));
      return g.op('Pad', [g.reshape(scaled, [-1, dimensions]), g.long([0, 0, 0, 1]), g.float(1)]);
    },

    membership(step) {
      const { offsets, points } = select(step);
      const table = g.float(...oneHotTable(step.width));
      const bins = binsOf(
        g,
        offsets,
        dimensions,
        step.bins ?? { radius: 1, shells: 1, azimuths: 1, polars: 1 },
        step.op === 'ball',
      );
      const scaled = step.op === 'ball' ? g.mul(table, g.div(g.float(step.width), g.cast(points, 'float32'))) : table;
      return g.op('Transpose', [g.op('Gather', [scaled, bins])], { perm: [0, 2, 1] });
    },

    blend(step) {
      const { offsets } = select(step);
      const weights = g.op('Reciprocal', [g.add(g.reduce('Sum', g.mul(offsets, offsets), 2), g.float(BLEND_EPSILON))]);
      return g.unsqueeze(g.div(weights, g.reduce('Sum', weights, 1, true)), 1);
    },
  };
}
