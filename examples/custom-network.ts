// Defines a network from the blocks, trains it and exports it: npx tsx examples/custom-network.ts DATA OUT
import {
  attentionalBlock,
  classify,
  generateSample,
  loadModel,
  mlp,
  rawChannels,
  shapeContextBlock,
  train,
  type Network,
} from 'shapecontext';

const [data, out] = process.argv.slice(2);
const CLASSES = 2;

// `points` arrive centred and scaled to the unit sphere.
const network: Network = (ops, points) => {
  const fine = ops.centres(points, { exactly: 256 });
  const coarse = ops.centres(fine, { every: 8 });
  const near = ops.nearest(coarse, fine, { k: 16, bins: { radius: 0.5, shells: 2, azimuths: 4, polars: 3 } });
  const perPoint = mlp(ops, 'stem', [rawChannels(ops, fine, 0, 3)], [8]); // [256, 8]
  const local = shapeContextBlock(ops, 'local', perPoint, near, 32); // [32, 32]
  const global = attentionalBlock(ops, 'global', local, { width: 64, keyWidth: 16 }); // [32, 64]
  return { logits: ops.dense('logits', [ops.pool(global, 'max')], CLASSES) };
};

// Leaves a checkpoint and model.onnx in `out`. The same function served training and export.
await train({ data, out, network, recipe: { points: 256, epochs: 40, batchSize: 8 } });

const model = await loadModel(`${out}/model.onnx`);
const { results } = await classify(model, [generateSample('chair')]);
console.log(results[0].label);
