import { createRequire } from 'node:module';
import type * as OnnxRuntime from 'onnxruntime-node';
import { InputError } from '../cloud/errors.js';
import type { Feeds } from '../export/lower/context.js';
import './no-telemetry.js';
import { abilitiesOf } from './platform.js';

// Or the package would fail with the path of a file that it lacks.
abilitiesOf();
const require = createRequire(import.meta.url);
export const ort = require('onnxruntime-node') as typeof OnnxRuntime;

// Failures reach us as exceptions; the log would repeat them on stderr. For the one exception, see `cuda-cause.ts`.
ort.env.logLevel = 'fatal';

export interface Engine {
  run(feeds: Feeds, categories?: number[]): Promise<Record<string, Float32Array>>;
  release(): Promise<void>;
}

/** An ONNX Runtime session. `run` blocks the thread. Errors of loading name `subject`. */
export async function startEngine(
  onnx: Uint8Array,
  subject: string,
  provider: 'cpu' | 'cuda',
  threads: number,
  profilePrefix?: string,
): Promise<Engine> {
  const session = await ort.InferenceSession.create(onnx, {
    executionProviders: [provider],
    intraOpNumThreads: threads,
    logSeverityLevel: 4,
    ...(profilePrefix && { enableProfiling: true, profileFilePrefix: profilePrefix }),
    // Between runs the thread computes geometry, and spinning would only take a core from other work.
    extra: { session: { force_spinning_stop: '1', intra_op: { spin_duration_us: '1000' } } },
  }).catch((error: Error) => {
    throw new InputError(`${subject} does not load on ${provider.toUpperCase()}: ${error.message}`);
  });
  return {
    async run(feeds, categories) {
      const tensors: Record<string, OnnxRuntime.Tensor> = {};
      for (const [name, { data, dims }] of Object.entries(feeds)) tensors[name] = new ort.Tensor(data, dims);
      if (categories) tensors.category = new ort.Tensor(BigInt64Array.from(categories, BigInt), [categories.length]);
      const outputs = await session.run(tensors);
      return Object.fromEntries(Object.entries(outputs).map(([name, { data }]) => [name, data as Float32Array]));
    },
    release() {
      if (profilePrefix) session.endProfiling();
      return session.release();
    },
  };
}
