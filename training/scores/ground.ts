import { GROUND } from '../../cloud/classes.js';
import type { ScoreMaker } from './score.js';

/** The share of a scan's scored points that are wrongly called ground, or wrongly not: the ISPRS filter test's total error. */
export function groundError(truth: ArrayLike<number>, predicted: ArrayLike<number>, ground: number): number {
  let [wrong, scored] = [0, 0];
  for (let row = 0; row < truth.length; row++) {
    if (truth[row] < 0 || predicted[row] < 0) continue;
    scored++;
    if ((truth[row] === ground) !== (predicted[row] === ground)) wrong++;
  }
  return wrong / scored;
}

export const groundScore: ScoreMaker = ({ metadata }) => {
  const ground = metadata.codes?.indexOf(GROUND) ?? -1;
  if (ground < 0) return undefined;
  const errors: number[] = [];
  return {
    add({ truth, segmentation }) {
      const error = segmentation ? groundError(truth, segmentation.labels, ground) : 1;
      if (error >= 0) errors.push(error);
    },
    figures: () => [
      { name: 'wrongly ground or not, mean of scans', value: errors.reduce((a, b) => a + b, 0) / errors.length },
    ],
  };
};
