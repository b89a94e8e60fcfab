import type { Checkpoint } from '../model/checkpoint.js';
import { buildNetwork } from '../model/networks/index.js';
import type { Network, Outputs } from '../model/ops.js';
import { traceNetwork, type Step } from '../model/trace.js';
import { NORM_EPSILON, type DenseWeights, type Weight } from '../model/weights.js';

/** A dense layer with its batch norm folded in. */
export interface Layer {
  kernels: Weight[];
  bias: Weight;
}

/** A network as it runs in inference: steps in order, and the weights of the dense ones by name. */
export interface Program {
  steps: Step[];
  outputs: Outputs<number>;
  layers: Map<string, Layer>;
  judge?: Program;
}

export function kernelName(layer: string, input: number): string {
  return `${layer}.kernel${input}`;
}

export function stepOf({ steps }: Program, id: number): Step {
  return steps.find((step) => step.id === id) as Step;
}

export function layerOf({ layers }: Program, { name }: { name: string }): Layer {
  return layers.get(name) as Layer;
}

/** A function of its own, which V8 compiles once and early: start-up waits for it. */
function scaleRow(values: Float32Array, factors: Float64Array, scaled: Float32Array, first: number): void {
  for (let i = 0; i < factors.length; i++) scaled[first + i] = values[first + i] * factors[i];
}

function fold({ kernels, bias, norm }: DenseWeights, temperature: number): Layer {
  const width = bias.values.length;
  const factors = new Float64Array(width);
  const shifted = new Float32Array(width);
  for (let i = 0; i < width; i++) {
    factors[i] = (norm ? norm.scale.values[i] / Math.sqrt(norm.variance.values[i] + NORM_EPSILON) : 1) / temperature;
    shifted[i] = bias.values[i] / temperature - (norm ? norm.mean.values[i] * factors[i] : 0);
  }
  const scaled = ({ shape, values }: Weight): Weight => {
    const folded = new Float32Array(values.length);
    for (let row = 0; row < values.length; row += width) scaleRow(values, factors, folded, row);
    return { shape, values: folded };
  };
  return { kernels: kernels.map(scaled), bias: { shape: bias.shape, values: shifted } };
}

/** Traces a checkpoint's network, and folds its constants: batch norm everywhere, and the temperature into the logits. */
export function programOf({ settings, weights }: Checkpoint, network?: Network): Program {
  const { steps, outputs, layers } = traceNetwork(buildNetwork(settings, network), settings, weights);
  const last = steps[outputs.logits];
  const temperatureOf = (name: string): number =>
    last.op === 'dense' && last.name === name ? settings.temperature : 1;
  return {
    steps,
    outputs,
    layers: new Map([...layers].map(([name, layer]) => [name, fold(layer, temperatureOf(name))])),
  };
}
