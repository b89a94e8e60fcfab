import type { Checkpoint } from '../model/checkpoint.js';
import type { Network } from '../model/ops.js';
import { findFrame } from '../pipeline/frame/find.js';
import type { Dataset, ReadingOptions } from '../training/datasets/dataset.js';
import { openDataset } from '../training/datasets/index.js';
import type { RelabelledDataset } from '../training/datasets/relabel.js';
import type { Recipe } from '../training/recipe.js';
import type { StartOptions } from '../training/start.js';
import { openCheckpoint } from './validation-checks.js';

/** What decides a run's data. It holds no function, so it can go to another thread. */
export interface DataRequest extends ReadingOptions {
  data: string;
  recipe?: Partial<Recipe>;
  from?: Checkpoint;
}

export function openTrainingData({ data, from, ...options }: DataRequest): Promise<RelabelledDataset> {
  return openDataset(data, {
    ...options,
    task: options.recipe?.task ?? from?.settings.task,
    outputs: options.recipe?.outputs ?? from?.settings.outputs,
    model: from?.settings,
  });
}

/** A user's scans are framed by the model that is fine-tuned on them, as they will be when it is served. */
export async function withFramer<T>(
  dataset: Dataset,
  { from, up, network }: DataRequest & { network?: Network },
  use: (findFrame: StartOptions['findFrame']) => Promise<T>,
): Promise<T> {
  const framer = from?.settings.task === 'scene' && !dataset.kind ? await openCheckpoint(from, network) : undefined;
  // The dataset has turned the scans by `up` already.
  const options = up ? { up: 'z' as const } : {};
  return use(framer && ((cloud) => findFrame(framer, cloud, options))).finally(() => framer?.release());
}
