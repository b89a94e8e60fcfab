import type { Random } from '../cloud/random.js';
import type { Checkpoint } from './checkpoint.js';
import { buildNetwork } from './networks/index.js';
import type { Network } from './ops.js';
import type { ModelSettings } from './settings.js';
import { traceNetwork } from './trace.js';

/** A model with the weights that training starts from. */
export function untrainedCheckpoint(settings: ModelSettings, random: Random, custom?: Network): Checkpoint {
  const checkpoint: Checkpoint = { settings, weights: new Map() };
  traceNetwork(buildNetwork(settings, custom), settings, checkpoint.weights, random);
  return checkpoint;
}
