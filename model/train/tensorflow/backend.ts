import { createRequire } from 'node:module';
import util from 'node:util';
import type * as TensorFlow from '@tensorflow/tfjs-node-gpu';
import { InputError } from '../../../cloud/errors.js';
import { findTfjs, TFJS_PACKAGE } from './location.js';

function load(): typeof TensorFlow {
  // Without the first two, a step on the CPU takes three times as long.
  process.env.TF_ENABLE_ONEDNN_OPTS ??= '1';
  process.env.TF_CPU_ALLOCATOR_USE_BFC ??= 'true';
  process.env.TF_CPP_MIN_LOG_LEVEL ??= '2';
  process.env.TF_FORCE_GPU_ALLOW_GROWTH ??= 'true';
  // tfjs-node calls these, which Node 23 removed.
  Object.assign(util, {
    isArray: Array.isArray,
    isNullOrUndefined: (value: unknown) => value === null || value === undefined,
  });
  try {
    return createRequire(import.meta.url)(findTfjs() ?? TFJS_PACKAGE);
  } catch (error) {
    const [cause] = (error as Error).message.split('\n');
    throw new InputError(`Training needs the native TensorFlow backend: run "shapecontext setup". (${cause})`);
  }
}

export const tf = load();
export type Tensor = TensorFlow.Tensor;

/** The internals of tfjs-node 4.22.0 that reach TensorFlow's own kernels. No other module may touch them. */
interface NodeBackend {
  binding: { TF_ATTR_BOOL: number; TF_ATTR_FLOAT: number; TF_Version: string };
  isUsingGpuDevice: boolean;
  executeMultipleOutputs(name: string, attributes: object[], inputs: Tensor[], outputs: number): Tensor[];
}
const backend = tf.backend() as unknown as NodeBackend;

export const trainingDevice = backend.isUsingGpuDevice ? 'gpu' : 'cpu';

export function describeBackend(): string {
  return `TensorFlow ${backend.binding.TF_Version} on the ${trainingDevice.toUpperCase()}`;
}

/**
 * Binds one of TensorFlow's kernels, which infers its type attributes from the inputs.
 */
export function kernel(
  name: string,
  attributes: Record<string, boolean | number> = {},
  outputs = 1,
): (...inputs: Tensor[]) => Tensor[] {
  const { TF_ATTR_BOOL, TF_ATTR_FLOAT } = backend.binding;
  const encoded = Object.entries(attributes).map(([name, value]) => ({
    name,
    type: typeof value === 'boolean' ? TF_ATTR_BOOL : TF_ATTR_FLOAT,
    value,
  }));
  return (...inputs) => backend.executeMultipleOutputs(name, encoded, inputs, outputs);
}
