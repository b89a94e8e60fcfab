/**
 * SCN's bin sums as `Gather` and `ReduceSum`, with indices from TypeScript. (`ScatterND` is shorter, but gives wrong
 * sums on several threads.) Points in Morton order fall into a bin in stretches, so the graph first adds up every short
 * stretch, and a bin gathers stretches. Bins of like length are gathered together, which keeps the padding small.
 */
import { pointCount, type HostSelection } from '../../model/geometry/host.js';
import type { Graph, Value } from '../graph.js';
import type { Feeds } from './host-context.js';

const LONGEST_STRETCH = 8;
/** How many stretches the bins of each group gather. The last group takes all longer bins, at the longest's length. */
const LENGTHS = [1, 2, 3, 4, 6, 8, 11, 16, 22, 32, 45, 64, Infinity];

/** [points, D] to [points, `width`], where that is bins · D. */
export function lowerBallSums(g: Graph, name: string, features: Value, width: number): Value {
  const x = g.mul(features, g.input(`${name}_scale`, 'float32', [1]));
  const padded = g.op('Pad', [x, g.long([0, 0, LONGEST_STRETCH, 0])]);
  const stretches = [x];
  for (let i = 1; i < LONGEST_STRETCH; i++)
    stretches.push(g.add(stretches[i - 1], g.slice(padded, 0, i, i - LONGEST_STRETCH)));
  const zero = g.slice(padded, 0, -1);
  const table = g.op('Concat', [zero, ...stretches], { axis: 0 }); // [1 + LONGEST_STRETCH · points, D]
  const sums = LENGTHS.map((_, group) => {
    const input = `${name}_group${group}`;
    return g.reduce('Sum', g.op('Gather', [table, g.input(input, 'int32', [`${input}_bins`, `${input}_length`])]), 1);
  });
  const places = g.input(`${name}_places`, 'int32', [`${name}_bins`]);
  return g.reshape(g.op('Gather', [g.op('Concat', sums, { axis: 0 }), places]), [-1, width]);
}

/** Each stretch's row in the table, bin by bin, and where each bin's entries end. */
function listStretches(clouds: HostSelection[], points: number): { entries: Int32Array; ends: Int32Array } {
  const { binCount } = clouds[0];
  const tableRows = clouds.length * points;
  const entries = new Int32Array(clouds.reduce((pairs, { index }) => pairs + index.length, 0));
  const ends = new Int32Array(tableRows * binCount);
  const open = new Int32Array(binCount * points);
  const counts = new Int32Array(binCount);
  let [total, binRow] = [0, 0];
  clouds.forEach(({ index, bin, starts = new Int32Array() }, cloud) => {
    for (let query = 0; query < points; query++) {
      for (let pair = starts[query], end = starts[query + 1], length: number; pair < end; pair += length) {
        length = 1;
        while (
          length < LONGEST_STRETCH &&
          pair + length < end &&
          index[pair + length] === index[pair] + length &&
          bin[pair + length] === bin[pair]
        )
          length++;
        open[bin[pair] * points + counts[bin[pair]]++] = 1 + (length - 1) * tableRows + cloud * points + index[pair];
      }
      for (let b = 0; b < binCount; b++) {
        for (let i = 0; i < counts[b]; i++) entries[total++] = open[b * points + i];
        ends[binRow++] = total;
        counts[b] = 0;
      }
    }
  });
  return { entries, ends };
}

/** The inputs of `lowerBallSums` for a batch. */
export function listBallSums(name: string, clouds: HostSelection[]): Feeds {
  const points = pointCount(clouds[0].support);
  const { entries, ends } = listStretches(clouds, points);
  const groupOfLength = Int32Array.from({ length: points + 1 }, (_, length) =>
    LENGTHS.findIndex((most) => length <= most),
  );
  const lengths = ends.map((end, bin) => end - (bin > 0 ? ends[bin - 1] : 0));
  const longest = lengths.reduce((a, b) => Math.max(a, b));
  // Each group starts with a bin of zeros, so that none is empty. Empty bins share the first.
  const sizes = LENGTHS.map(() => 1);
  for (const length of lengths) if (length > 0) sizes[groupOfLength[length]]++;
  let first = 0;
  const groups = LENGTHS.map((most, i) => {
    const length = Math.min(most, longest);
    return {
      data: new Int32Array(sizes[i] * length),
      dims: [sizes[i], length],
      first: (first += sizes[i]) - sizes[i],
      filled: 1,
    };
  });
  const places = lengths.map((length, bin) => {
    if (length === 0) return 0;
    const group = groups[groupOfLength[length]];
    for (let i = 0, at = group.filled * group.dims[1]; i < length; i++)
      group.data[at + i] = entries[ends[bin] - length + i];
    return group.first + group.filled++;
  });
  return {
    ...Object.fromEntries(groups.map((group, i) => [`${name}_group${i}`, group])),
    [`${name}_places`]: { data: places, dims: [places.length] },
    [`${name}_scale`]: { data: Float32Array.of(clouds[0].binCount / points), dims: [1] },
  };
}
