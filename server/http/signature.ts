import type { ModelMetadata } from '../../model/metadata.js';

/** A tensor as the Open Inference Protocol describes it; -1 is a size that varies. */
export interface TensorSpec {
  name: string;
  datatype: 'FP32' | 'INT64';
  shape: number[];
}

/** The inputs and outputs of a model's exported graph. */
export function signatureOf(metadata: ModelMetadata): { inputs: TensorSpec[]; outputs: TensorSpec[] } {
  const { task, channels, labels, upright } = metadata;
  const inputs: TensorSpec[] = [{ name: 'points', datatype: 'FP32', shape: [-1, -1, channels.length] }];
  if (task === 'parts') inputs.push({ name: 'category', datatype: 'INT64', shape: [-1] });
  const shape = task === 'classify' ? [-1, labels.length] : [-1, -1, labels.length];
  const outputs: TensorSpec[] = [{ name: 'probabilities', datatype: 'FP32', shape }];
  if (upright) outputs.push({ name: 'upright', datatype: 'FP32', shape: [-1] });
  return { inputs, outputs };
}
