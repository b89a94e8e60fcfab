import { nearestRows } from '../../cloud/carry.js';
import { InputError } from '../../cloud/errors.js';
import { pointCount, takePoints, type Rows } from '../../cloud/lattice.js';
import { rotate } from '../../cloud/orientation.js';
import { findStoreys, storeyRows, type Storey } from '../../cloud/storeys.js';
import { cutTiles, type Tile } from '../../cloud/tiling.js';
import type { Tiling } from '../../model/metadata.js';
import { outputKind } from '../../model/outputs.js';
import { tileInput, type TilePlace } from '../../model/scene-input.js';
import type { SegmentOptions } from '../options.js';
import type { Prediction, Predictor } from '../predictor.js';

/** The per-point outputs for a whole scene, each as [voxels, width]. A voxel that no tile answered for has zeros. */
export interface ScenePrediction extends Prediction {
  storeys: Storey[];
}

type PlacedTile = Tile & TilePlace & { heading: number };

/** The golden angle: none of its multiples comes back to the sectors or the cells of an earlier one. */
const HEADING_STEP = Math.PI * (3 - Math.sqrt(5));

/** Runs one tile. Gives its prediction, and the row of that for each of the tile's members. */
async function predictTile(
  model: Predictor,
  voxels: Rows,
  tile: PlacedTile,
): Promise<{ prediction: Prediction; pointOf: Int32Array }> {
  const { trainedPoints, maxPoints, tiling } = model.metadata;
  const { members } = tile;
  const count = Math.min(maxPoints, Math.max(members.length, tiling?.cut === 'columns' ? trainedPoints : 0));
  const { points, picks } = tileInput(voxels, members, count, tile);
  rotate(points, voxels.stride, tile.heading);
  const [prediction] = await model.predict([{ points }]);
  if (prediction.offset) rotate(prediction.offset, 3, -tile.heading);
  if (count < members.length) {
    const all = takePoints(voxels, members);
    return { prediction, pointOf: nearestRows(all.values, takePoints(all, picks)) };
  }
  const pointOf = new Int32Array(members.length);
  for (let point = 0; point < count; point++) pointOf[picks[point]] = point;
  return { prediction, pointOf };
}

/** Cuts a scene as the model's metadata says, predicts each tile, and blends the answers where tiles overlap. */
export async function predictScene(
  model: Predictor,
  voxels: Rows,
  onProgress?: SegmentOptions['onProgress'],
): Promise<ScenePrediction> {
  const { metadata } = model;
  const { size, margin, floor, headings = 1 } = metadata.tiling as Tiling;
  const storeys = floor === 'storey' ? findStoreys(voxels) : [{ floor: 0, from: -Infinity, to: Infinity }];
  const tiles = storeys.flatMap((storey) =>
    cutTiles(voxels, storeyRows(voxels, storey), size, margin)
      .filter(({ members }) => members.length >= metadata.minPoints)
      .flatMap((tile) =>
        Array.from({ length: headings }, (_, i) => ({
          ...tile,
          floor: floor === 'storey' ? storey.floor : undefined,
          heading: i * HEADING_STEP,
        })),
      ),
  );
  if (tiles.length === 0)
    throw new InputError(`Too few points: no ${size} m tile of the scene holds ${metadata.minPoints}`, 422);

  const totals = new Float32Array(pointCount(voxels));
  for (const { members, weights } of tiles) members.forEach((voxel, i) => (totals[voxel] += weights[i]));
  const blended = metadata.outputs.flatMap((name) => {
    const { per, width } = outputKind(name, metadata);
    return per === 'point' ? [{ name, width, values: new Float32Array(totals.length * width) }] : [];
  });

  // Tiles are predicted side by side but added in order, since a sum of floats depends on its order.
  const ahead = model.concurrency ?? 1;
  const start = (tile: PlacedTile): ReturnType<typeof predictTile> => {
    const answer = predictTile(model, voxels, tile);
    answer.catch(() => undefined);
    return answer;
  };
  const underWay = tiles.slice(0, ahead).map(start);
  for (const [index, { members, weights }] of tiles.entries()) {
    const { prediction, pointOf } = await (underWay.shift() as ReturnType<typeof predictTile>);
    if (index + ahead < tiles.length) underWay.push(start(tiles[index + ahead]));
    for (const { name, width, values } of blended) {
      const answers = prediction[name] as Float32Array;
      for (let i = 0; i < members.length; i++) {
        const share = weights[i] / totals[members[i]];
        for (let c = 0; c < width; c++) values[members[i] * width + c] += share * answers[pointOf[i] * width + c];
      }
    }
    onProgress?.(index + 1, tiles.length);
  }
  return {
    ...(Object.fromEntries(blended.map(({ name, values }) => [name, values])) as unknown as Prediction),
    storeys,
  };
}
