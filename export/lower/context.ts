import type { Step } from '../../model/trace.js';
import type { Value } from '../graph.js';

export type Feeds = Record<string, { data: Float32Array | Int32Array; dims: number[] }>;
export type SelectionStep = Extract<Step, { op: 'nearest' | 'ball' }>;
export type MeasureStep = Extract<Step, { op: 'channels' | 'offsets' }>;

/** Where a graph's features get their geometry from: its own nodes, or inputs that TypeScript computes. */
export interface ContextSource {
  /** The number of clouds, as a vector of one. */
  batch(): Value;
  /** [rows, width] float32 */
  measure(step: MeasureStep): Value;
  /** [queries, k] support rows, counted through the batch. */
  rows(selection: SelectionStep): Value;
  /** [queries, bins, k] float32: what each pair adds to each bin. */
  membership(selection: SelectionStep): Value;
  /** [queries, 1, k] float32 */
  blend(selection: SelectionStep): Value;
  /** [points, bins · width]: a faster way to a ball's sums, where there is one. */
  ballSums?(x: Value, width: number, selection: SelectionStep): Value;
  /** [queries, bins · width]: the same for the sums of a selection's own offsets. */
  offsetSums?(offsets: MeasureStep, selection: SelectionStep): Value;
}

/** [bins + 1, bins]: one-hot rows, and a row of zeros for points in no bin. */
export function oneHotTable(bins: number): [number[], number[]] {
  return [
    Array.from({ length: (bins + 1) * bins }, (_, i) => +(i % (bins + 1) === 0 && i < bins * bins)),
    [bins + 1, bins],
  ];
}
