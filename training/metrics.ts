export const mean = (values: number[]): number => values.reduce((a, b) => a + b, 0) / values.length;
const CONFIDENCE_BUCKETS = 15;

export interface ClassScore {
  label: string;
  /** How often it is the truth. */
  count: number;
  accuracy: number;
  iou: number;
}

/** Shares from 0 to 1. Means are over the classes that occur in the truth. */
export interface Scores {
  accuracy: number;
  meanClassAccuracy: number;
  meanIoU: number;
  /** For parts: IoU averaged over a shape's parts, then over shapes. */
  instanceMeanIoU?: number;
  /** The mean gap between confidence and accuracy, over 15 equal ranges of confidence. */
  calibrationError: number;
  classes: ClassScore[];
  /** [truth][prediction] */
  confusion: number[][];
}

/** Counts predictions against the truth. */
export class Tally {
  private readonly confusion: number[][];
  private readonly overconfidence = new Float64Array(CONFIDENCE_BUCKETS);
  private readonly shapeIoUs: number[] = [];
  private readonly missed: number[];

  constructor(private readonly labels: string[]) {
    this.confusion = labels.map(() => labels.map(() => 0));
    this.missed = labels.map(() => 0);
  }

  /** Adds one cloud. Points whose truth is -1 do not count. `parts` lists the parts of a shape's category. */
  add(truth: ArrayLike<number>, predicted: ArrayLike<number>, confidence: ArrayLike<number>, parts?: number[]): void {
    const both = new Int32Array(this.labels.length);
    const either = new Int32Array(this.labels.length);
    for (let i = 0; i < truth.length; i++) {
      if (truth[i] < 0 || predicted[i] < 0) continue;
      const right = truth[i] === predicted[i];
      this.confusion[truth[i]][predicted[i]]++;
      this.overconfidence[Math.min(CONFIDENCE_BUCKETS - 1, Math.floor(confidence[i] * CONFIDENCE_BUCKETS))] +=
        confidence[i] - +right;
      either[truth[i]]++;
      (right ? both : either)[predicted[i]]++;
    }
    if (parts) this.shapeIoUs.push(mean(parts.map((part) => (either[part] === 0 ? 1 : both[part] / either[part]))));
  }

  /** Adds a cloud that got no answer: all of its points count as wrong. */
  miss(truth: ArrayLike<number>, parts?: number[]): void {
    if (parts) this.shapeIoUs.push(0);
    for (let i = 0; i < truth.length; i++) if (truth[i] >= 0) this.missed[truth[i]]++;
  }

  scores(): Scores {
    const { confusion } = this;
    const classes = this.labels.flatMap((label, i) => {
      const count = confusion[i].reduce((a, b) => a + b, this.missed[i]);
      const claimed = confusion.reduce((total, row) => total + row[i], 0);
      const right = confusion[i][i];
      return count === 0 ? [] : [{ label, count, accuracy: right / count, iou: right / (count + claimed - right) }];
    });
    const total = classes.reduce((sum, { count }) => sum + count, 0);
    return {
      accuracy: confusion.reduce((sum, row, i) => sum + row[i], 0) / total,
      meanClassAccuracy: mean(classes.map(({ accuracy }) => accuracy)),
      meanIoU: mean(classes.map(({ iou }) => iou)),
      instanceMeanIoU: this.shapeIoUs.length > 0 ? mean(this.shapeIoUs) : undefined,
      calibrationError: this.overconfidence.reduce((sum, gap) => sum + Math.abs(gap), 0) / total,
      classes,
      confusion,
    };
  }
}

/** The score that a task is known by. */
export const HEADLINE = { classify: 'accuracy', parts: 'instanceMeanIoU', scene: 'meanIoU' } as const;
