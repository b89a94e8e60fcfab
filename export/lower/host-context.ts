import { zeros } from '../../cloud/arena.js';
import { batchIndex, joinArrays } from '../../model/geometry/batch.js';
import { blendWeights, hostGeometry, type HostPoints, type HostSelection } from '../../model/geometry/host.js';
import type { Step } from '../../model/trace.js';
import type { Graph, Value } from '../graph.js';
import { listBallSums, lowerBallSums } from './ball-sums.js';
import type { ContextSource, Feeds } from './context.js';

export type HostValue = HostPoints | HostSelection | Float32Array;

/** The result of each geometry step for one cloud, by id. */
export function runGeometry(steps: Step[], points: HostPoints): HostValue[] {
  const values: HostValue[] = [];
  for (const step of steps) {
    const [first, second] = step.inputs.map((id) => values[id]) as HostPoints[];
    if (step.op === 'points') values[step.id] = points;
    else if (step.op === 'normalize') values[step.id] = hostGeometry.normalize(first, step);
    else if (step.op === 'centres') values[step.id] = hostGeometry.centres(first, step.count);
    else if (step.op === 'nearest') values[step.id] = hostGeometry.nearest(first, second, step);
    else if (step.op === 'ball') values[step.id] = hostGeometry.ball(first, step);
    else if (step.op === 'channels') values[step.id] = hostGeometry.channels(first, step);
    else if (step.op === 'offsets')
      values[step.id] = hostGeometry.offsets(values[step.inputs[0]] as HostSelection, step);
  }
  return values;
}

/** [queries, bins, k] */
function oneHotBins(clouds: HostSelection[]): Float32Array {
  const { binCount, k = 1 } = clouds[0];
  const bin = joinArrays(clouds.map((cloud) => cloud.bin));
  const matrices = zeros(Float32Array, bin.length * binCount);
  for (let first = 0; first < bin.length; first += k)
    for (let i = 0; i < k; i++) matrices[first * binCount + bin[first + i] * k + i] = 1;
  return matrices;
}

/** Offsets, [pairs, 3 or 4], to [queries, bins · 3 or 4]. The rows are so short that a product for each query takes ten times as long. */
function sumByBin(pairs: Float32Array, { bin, binCount, k = 1 }: HostSelection): Float32Array {
  const width = (pairs.length / bin.length) | 0;
  const sums = zeros(Float32Array, (pairs.length / k) * binCount);
  for (let pair = 0, from = 0, firstBin = 0; pair < bin.length; firstBin += binCount) {
    for (const end = pair + k; pair < end; pair++, from += width) {
      const to = (firstBin + bin[pair]) * width;
      sums[to] += pairs[from];
      sums[to + 1] += pairs[from + 1];
      sums[to + 2] += pairs[from + 2];
      if (width > 3) sums[to + 3] += pairs[from + 3];
    }
  }
  return sums;
}

/** Geometry as graph inputs, which `feedsFor` computes for a batch. Far cheaper than the graph's own search on a CPU. */
export function hostContext(g: Graph, steps: Step[]): ContextSource & { feedsFor(batch: HostPoints[]): Feeds } {
  const makers = new Map<string, (clouds: HostValue[][]) => Feeds>();
  function feed<V extends HostValue>(
    role: string,
    step: Step,
    type: 'float32' | 'int32',
    shape: number[],
    make: (values: V[], clouds: HostValue[][]) => Float32Array | Int32Array,
  ): Value {
    const name = `${role}${step.id}`;
    makers.set(name, (clouds) => {
      const data = make(
        clouds.map((values) => values[step.id] as V),
        clouds,
      );
      return { [name]: { data, dims: [data.length / shape.reduce((a, b) => a * b), ...shape] } };
    });
    return g.input(name, type, [`${name}_rows`, ...shape]);
  }
  const k = (step: Step): number => (step.op === 'nearest' ? step.k : 1);

  return {
    batch() {
      makers.set('clouds', ({ length }) => ({ clouds: { data: new Int32Array(length), dims: [length] } }));
      return g.size(g.input('clouds', 'int32', ['batch']), 0);
    },
    measure: (step) => feed<Float32Array>('measure', step, 'float32', [step.width], joinArrays),
    rows: (step) => feed('rows', step, 'int32', [k(step)], batchIndex),
    membership: (step) => feed('bins', step, 'float32', [step.width, k(step)], oneHotBins),
    offsetSums: (step, { id, width }) =>
      feed<Float32Array>('sums', step, 'float32', [width * step.width], (offsets, clouds) =>
        joinArrays(offsets.map((pairs, cloud) => sumByBin(pairs, clouds[cloud][id] as HostSelection))),
      ),
    blend: (step) =>
      feed<HostSelection>('blend', step, 'float32', [1, k(step)], (clouds) => joinArrays(clouds.map(blendWeights))),
    ballSums(x, width, step) {
      const name = `ball${step.id}`;
      makers.set(name, (clouds) =>
        listBallSums(
          name,
          clouds.map((values) => values[step.id] as HostSelection),
        ),
      );
      return lowerBallSums(g, name, x, width, step.width);
    },
    feedsFor(batch) {
      const clouds = batch.map((points) => runGeometry(steps, points));
      return Object.assign({}, ...[...makers.values()].map((make) => make(clouds)));
    },
  };
}
