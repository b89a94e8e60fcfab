import { join } from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import { exportOnnx } from './export/index.js';
import { locateModel } from './model/built-in.js';
import { readCheckpoint, type Checkpoint } from './model/checkpoint.js';
import type { DatasetOptions } from './model/train/datasets/dataset.js';
import { openDataset } from './model/train/datasets/index.js';
import type { TrainOptions as RunOptions } from './model/train/train.js';

export interface TrainOptions extends Omit<RunOptions, 'from'>, Omit<DatasetOptions, 'task'> {
  /** A folder in one of the known layouts, or one labelled scan. */
  data: string;
  /** A built-in model or a checkpoint folder to fine-tune. */
  from?: string;
}

/** From a folder of data to a checkpoint and its `model.onnx` in `out`. This alone loads TensorFlow. */
export async function train(options: TrainOptions): Promise<Checkpoint> {
  const from = options.from === undefined ? undefined : await readCheckpoint(await locateModel(options.from));
  const dataset = await openDataset(options.data, { ...options, task: options.recipe?.task ?? from?.settings.task });
  const { trainOn } = await import('./model/train/train.js');
  const checkpoint = await trainOn(dataset, { ...options, from });
  await writeFileAtomic(
    join(options.out, 'model.onnx'),
    Buffer.from(exportOnnx(checkpoint, { network: options.network })),
  );
  return checkpoint;
}
