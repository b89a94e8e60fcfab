import { expect, test } from 'vitest';
import { metadataOf } from '../../model/checkpoint.js';
import type { Predictor } from '../../pipeline/predictor.js';
import { predictScene } from '../../pipeline/scenes/predict.js';
import { tinyCheckpoint } from '../support/models.js';

test('answers at several headings are averaged, and offsets are turned back first', async () => {
  const { tiling, ...metadata } = metadataOf(tinyCheckpoint({ task: 'scene', labels: ['east', 'west'] }).settings);
  // One tile of 9 by 9 voxels, whose centre is (1, 1).
  const values = Float32Array.from(
    { length: 81 * 3 },
    (_, i) => [Math.floor(i / 27), Math.floor(i / 3) % 9, 0][i % 3] / 4,
  );
  const model = {
    metadata: { ...metadata, outputs: ['probabilities', 'offset'], tiling: { ...tiling, headings: 2 } },
    predict: async ([{ points }]: { points: Float32Array }[]) => [
      {
        probabilities: new Float32Array(81 * 2).map((_, i) => +(points[3 * (i >> 1)] > 0 === (i % 2 === 0))),
        offset: points.map((value) => -value),
      },
    ],
  } as unknown as Predictor;
  const { probabilities, offset } = await predictScene(model, { values, stride: 3, dimensions: 3 });
  expect([...offset!]).toEqual(Array.from(values, (value, i) => expect.closeTo(i % 3 === 2 ? 0 : 1 - value, 5)));
  // The voxel at (2, 1) lies due east, and to the west once it is turned by 137.5°.
  expect([...probabilities.subarray(2 * 76, 2 * 77)]).toEqual([0.5, 0.5]);
});
