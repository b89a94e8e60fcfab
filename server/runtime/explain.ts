import { nearestRows } from '../../cloud/carry.js';
import { rowCount, type Cloud } from '../../cloud/cloud.js';
import { InputError } from '../../cloud/errors.js';
import { takeRows, type Rows } from '../../cloud/lattice.js';
import type { UpAxis } from '../../cloud/orientation.js';
import { readProgram } from '../../export/file.js';
import { exportHostVariant } from '../../export/index.js';
import { runGeometry } from '../../export/lower/host-context.js';
import { pointCount, type HostPoints, type HostSelection } from '../../model/geometry/host.js';
import type { Bins } from '../../model/ops.js';
import type { ModelFile } from './catalog.js';
import { startEngine } from './engine.js';
import { checkFit, predictUpright, prepareObject } from './objects.js';
import type { UpOption } from './options.js';
import { openSession } from './session.js';

export interface Explanation {
  model: string;
  /** The row that was asked about. */
  point: number;
  up: UpAxis;
  /** The points that the network saw, in the input's coordinates. */
  points: number[][];
  /** The one of `points` nearest to that row. */
  query: number;
  /** The first block's bins about `centre`, one of `points`: each point's bin, or -1. `radius` is in the input's units. */
  bins?: Bins & { count: number; centre: number; index: number[] };
  /** For each attention block, the weight that the query gives to each point, averaged over the heads. */
  attention?: number[][];
}

/** How many times further apart the first set's points are than the second's. */
function scaleBetween(a: Rows, b: Rows): number {
  const spread = ({ values, stride, dimensions }: Rows): number =>
    values.reduce((sum, value, i) => sum + (i % stride < dimensions ? (value - values[i % stride]) ** 2 : 0), 0);
  return Math.sqrt(spread(a) / spread(b));
}

/** What an object model selects for one point: the paper's Figures 1, 6 and 7. Blocks the thread. */
export async function explain(
  file: ModelFile,
  input: Cloud,
  { point, up = 'auto' }: { point: number; up?: UpOption },
): Promise<Explanation> {
  const { name, metadata } = file;
  const program = readProgram(file.onnx);
  if (!program || metadata.task === 'scene')
    throw new InputError(`Only a float32 export of an object model can be explained, and ${name} is not one`);
  const position = input.positions.subarray(3 * point, 3 * point + 3);
  if (point < 0 || position.length < 3 || !position.every(Number.isFinite)) {
    throw new InputError(`The point must be a row from 0 to ${rowCount(input) - 1} that has a position`);
  }
  const object = prepareObject(file, checkFit(file, metadata.task, input));
  const session = await openSession(file, { provider: 'cpu', threads: 1, precision: 'fp32' });
  const [{ posed }] = await predictUpright(session, [object], up, 0).finally(session.release);
  const { dimensions, middle, scale } = object;
  const seen = { values: takeRows(object.values, dimensions, posed.picks), stride: dimensions, dimensions };
  const n = posed.picks.length;
  const [query] = nearestRows(
    Float32Array.from({ length: dimensions }, (_, axis) => (position[axis] - middle[axis]) * scale),
    seen,
  );

  // An extra channel carries each point's number through sorting and sampling.
  const stride = dimensions + 1;
  const numbered = new Float32Array(n * stride).map((_, i) =>
    i % stride === dimensions ? Math.floor(i / stride) : posed.points[i - Math.floor(i / stride)],
  );
  const geometry = runGeometry(program.steps, { values: numbered, stride, dimensions });
  const numberOf = (set: HostPoints, i: number): number => set.values[i * stride + dimensions];
  const normalized = geometry[program.steps.find(({ op }) => op === 'normalize')?.id ?? 0] as HostPoints;

  const explanation: Explanation = {
    model: name,
    point,
    up: posed.up,
    points: Array.from({ length: n }, (_, i) =>
      [0, 1, 2].map((axis) => (axis < dimensions ? seen.values[i * dimensions + axis] / scale : 0) + middle[axis]),
    ),
    query,
  };

  const binned = program.steps.find((step) => 'bins' in step && step.bins);
  if (binned && 'bins' in binned && binned.bins) {
    const { queries, support, index, bin, starts, k = 0 } = geometry[binned.id] as HostSelection;
    const centre = nearestRows(normalized.values, queries)[query];
    const binOfPoint = new Array<number>(n).fill(-1);
    for (let pair = starts?.[centre] ?? centre * k; pair < (starts?.[centre + 1] ?? (centre + 1) * k); pair++)
      binOfPoint[numberOf(support, index[pair])] = bin[pair];
    const radius = (binned.bins.radius * scaleBetween(seen, normalized)) / scale;
    explanation.bins = {
      ...binned.bins,
      radius,
      count: binned.width,
      centre: numberOf(queries, centre),
      index: binOfPoint,
    };
  }

  const blocks = program.steps.filter(({ op }) => op === 'attend');
  if (blocks.length === 0) return explanation;
  const variant = exportHostVariant({ program, metadata, precision: 'fp32', attention: true });
  const engine = await startEngine(variant.onnx, name, 'cpu', 1);
  const outputs = await engine
    .run(variant.feedsFor([{ ...seen, values: posed.points }]), metadata.categories && [0])
    .finally(engine.release);
  explanation.attention = blocks.map(({ rows }, block) => {
    // Where attention runs on centres, a centre's weight is shared among the points nearest to it.
    const tokens = geometry[rows as number] as HostPoints;
    const count = pointCount(tokens);
    const tokenOf = count === n ? Int32Array.from({ length: n }, (_, i) => i) : nearestRows(normalized.values, tokens);
    const shares = new Int32Array(count);
    for (const token of tokenOf) shares[token]++;
    const weights = outputs[`attention${block}`]; // [heads, count, count]
    const heads = weights.length / count ** 2;
    return Array.from(tokenOf, (token) => {
      let total = 0;
      for (let head = 0; head < heads; head++) total += weights[(head * count + tokenOf[query]) * count + token];
      return total / heads / shares[token];
    });
  });
  return explanation;
}
