import type { Random } from '../../cloud/random.js';
import type { Checkpoint } from '../../model/checkpoint.js';
import { dimensionsOf } from '../../model/metadata.js';
import { mapOutputs, type Network, type Outputs } from '../../model/ops.js';
import type { Weight } from '../../model/weights.js';
import type { WideProducts } from '../recipe.js';
import { tf, type Tensor } from './backend.js';
import { tensorOps } from './ops.js';
import { Tape } from './tape.js';

/** How much of a batch's mean and variance goes into the running ones. */
const NORM_MOMENTUM = 0.03;

/** Clouds of one size. */
export type Batch = { points: Float32Array; category?: number }[];
export type HostOutputs = Outputs<Float32Array>;

/** Runs a network on TensorFlow. The weights stay in the checkpoint's own arrays, where the optimizer changes them. */
export class Learner {
  constructor(
    private readonly checkpoint: Checkpoint,
    private readonly network: Network,
    private readonly wideProducts: WideProducts = 'float32',
  ) {}

  /** With `random` it runs as in training, which moves batch norm's running statistics. */
  predict(batch: Batch, random?: Random): HostOutputs {
    let outputs!: HostOutputs;
    tf.tidy(() => {
      outputs = download(this.forward(batch, new Tape(), upload, random));
    });
    return outputs;
  }

  /** One training pass. `slopeOf` gives the loss's gradient with respect to the outputs. */
  gradients(batch: Batch, random: Random, slopeOf: (outputs: HostOutputs) => HostOutputs): Map<string, Float32Array> {
    const trained = [...this.checkpoint.weights].filter(([name]) => !/\.(mean|variance)$/.test(name));
    const gradients = new Map<string, Float32Array>();
    tf.tidy(() => {
      const tensors = new Map(trained.map(([, weight]) => [weight, upload(weight)]));
      const tape = new Tape(tensors.values());
      const outputs = this.forward(batch, tape, (weight) => tensors.get(weight) as Tensor, random);
      const slope = slopeOf(download(outputs));
      const found = new Map<Tensor, Tensor>();
      mapOutputs(slope, (values, name) => found.set(outputs[name] as Tensor, tf.tensor(values, outputs[name]?.shape)));
      tape.backward(found);
      for (const [name, weight] of trained) {
        const gradient = found.get(tensors.get(weight) as Tensor);
        if (gradient) gradients.set(name, gradient.dataSync<'float32'>());
      }
    });
    return gradients;
  }

  private forward(batch: Batch, tape: Tape, tensorOf: (weight: Weight) => Tensor, random?: Random): Outputs<Tensor> {
    const { settings, weights } = this.checkpoint;
    const layout = { stride: settings.channels.length, dimensions: dimensionsOf(settings) };
    const category =
      settings.categories &&
      tf.tensor2d(batch.map((cloud) => (settings.categories ?? []).map((_, i) => +(i === cloud.category))));
    const statistics = new Map<Weight, Tensor>();
    const observe = (running: Weight, observed: Tensor): void => void statistics.set(running, tf.keep(observed));
    const { wideProducts } = this;
    const outputs = this.network(
      tensorOps({ clouds: batch.length, weights, tape, wideProducts, tensorOf, observe, random }),
      batch.map(({ points }) => ({ values: points, ...layout })),
      category,
    );
    // Read at the end, since each read waits for a GPU to finish all that it was given.
    for (const [running, observed] of statistics) track(running, observed);
    return outputs;
  }
}

function track({ values }: Weight, observed: Tensor): void {
  observed.dataSync().forEach((value, i) => (values[i] += NORM_MOMENTUM * (value - values[i])));
  observed.dispose();
}

function upload({ values, shape }: Weight): Tensor {
  return tf.tensor(values, shape);
}

function download(outputs: Outputs<Tensor>): HostOutputs {
  return mapOutputs(outputs, (tensor) => tensor.dataSync<'float32'>());
}
