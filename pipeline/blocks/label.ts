/** Labels a scene of any size, a block at a time. */
import type { Cloud } from '../../cloud/cloud.js';
import { InputError } from '../../cloud/errors.js';
import type { Frame } from '../../cloud/frame.js';
import type { Survey } from '../../cloud/measure/survey.js';
import { MEMORY_STORE, type Store } from '../../cloud/store.js';
import { TERRAIN_REACH } from '../../cloud/terrain/context.js';
import { withOnlyPulses } from '../../cloud/terrain/echoes.js';
import type { ModelMetadata, Tiling } from '../../model/metadata.js';
import type { SegmentOptions } from '../options.js';
import type { Predictor } from '../predictor.js';
import { type BlockLabels, type BlockTask, labelBlock, type RowLabels } from '../scenes/block.js';
import { Answers } from './answers.js';
import { countOf, Dealer } from './deal.js';
import { metresAlong, type Plan, planBlocks } from './plan.js';

/** One pass over an input's rows in order. Every pass gives the same chunks. */
export type Chunks = () => AsyncIterable<Cloud> | Iterable<Cloud>;

/** Labels blocks somewhere else, `lanes` of them at once. */
export interface BlockRunner {
  lanes: number;
  label(task: BlockTask): Promise<BlockLabels>;
}

export interface BlockOptions extends SegmentOptions {
  store?: Store;
  /** Like `instances`, but only where the scan proves to be a room of one block. */
  instancesIfRoom?: boolean;
  /** About the most points in a block. Labels near the edges of blocks depend on it. */
  blockPoints?: number;
  /** Refuses a part of the scan that is larger and cannot be cut. */
  maxBlockPoints?: number;
  /** Asked for only when there is more than one block. */
  runner?(model: Predictor): Promise<BlockRunner | undefined>;
}

export interface LabelledBlocks {
  /** What each block found, besides its labels. */
  findings: Omit<BlockLabels, 'rows'>[];
  labelsOf(chunk: number): RowLabels;
}

/** A room's points share few voxels, and its storeys are best found from all of it. */
const BLOCK_POINTS = { room: 8_000_000, other: 1_000_000 };
/** The share of the work that is dealing. */
const DEALING = 0.05;

function checkBlock(points: number, { maxBlockPoints = Infinity, instances }: BlockOptions): void {
  if (points <= maxBlockPoints) return;
  const cause = instances ? 'To find objects, all of a scan is held at once' : 'A part of the scan is held at once';
  throw new InputError(`${cause}: that is ${points} points, and the limit is ${maxBlockPoints}`, 413);
}

export function planScene(metadata: ModelMetadata, survey: Survey, frame: Frame, options: BlockOptions): Plan {
  const { blockPoints = BLOCK_POINTS[metadata.kind === 'room' ? 'room' : 'other'] } = options;
  const { points, bounds } = survey;
  if (bounds.count <= blockPoints || options.instances) return planBlocks([], 1, 1);
  const [x, y] = [0, 1].map((axis) => metresAlong(axis, frame, points));
  const sample = Array.from(x, (value, i) => [value, y[i]]);
  return planBlocks(sample, (blockPoints * sample.length) / bounds.count, (metadata.tiling as Tiling).size);
}

export async function labelBlocks(
  model: Predictor,
  chunks: Chunks,
  { plan, frame, rows }: { plan: Plan; frame: Frame; rows: number },
  options: BlockOptions,
): Promise<LabelledBlocks> {
  const { store = MEMORY_STORE, onProgress } = options;
  const { kind, tiling } = model.metadata;
  const around = { near: (tiling as Tiling).margin, far: kind === 'aerial' ? TERRAIN_REACH : 0 };
  if (!plan.cut) checkBlock(rows, options);
  // Other threads get ready while this one deals.
  const runner = plan.cut ? await options.runner?.(model) : undefined;
  const dealer = new Dealer(plan, frame, around, store);
  let done = 0;
  const advance = (count: number): void => onProgress?.(Math.min(rows, Math.floor((done += count))), rows);
  for await (const chunk of chunks()) advance(DEALING * dealer.deal(kind === 'aerial' ? withOnlyPulses(chunk) : chunk));

  const answers = new Answers(dealer.sizes, store);
  const findings: LabelledBlocks['findings'] = [];
  // The largest first, so that no lane is left alone with one at the end.
  const queue = dealer.blocks.toSorted((a, b) => countOf(b.own) - countOf(a.own));
  checkBlock(countOf(queue[0].own), options);
  const work = async (): Promise<void> => {
    for (let block; (block = queue.shift());) {
      const wanted = countOf(block.own);
      const task = { cloud: dealer.assemble(block), frame, wanted, instances: options.instances };
      let share = 0;
      const reach = (part: number, whole: number): void => {
        advance((1 - DEALING) * wanted * (part / whole - share));
        share = part / whole;
      };
      const { rows: labels, ...found } = await (runner?.label(task) ?? labelBlock(model, task, reach));
      answers.keep(block.own, labels);
      findings.push(found);
      reach(1, 1);
    }
  };
  // After a failure the other lanes end their blocks first, since the caller then closes the store.
  const lanes = Array.from({ length: runner?.lanes ?? 1 }, () => work().finally(() => queue.splice(0)));
  await Promise.allSettled(lanes);
  await Promise.all(lanes);
  onProgress?.(rows, rows);
  return { findings, labelsOf: (chunk) => answers.labelsOf(chunk) };
}
