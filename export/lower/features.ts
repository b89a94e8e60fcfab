import type { ModelMetadata } from '../../model/metadata.js';
import { outputKind, outputShape } from '../../model/outputs.js';
import type { Step } from '../../model/trace.js';
import type { Weight } from '../../model/weights.js';
import type { Graph, Value } from '../graph.js';
import type { Precision } from '../precision.js';
import { kernelName, layerOf, stepOf, type Program } from '../program.js';
import type { DenseStep } from '../rewrites/rewrite.js';
import { activate, partProbabilities } from './activations.js';
import { oneHotTable, type ContextSource, type SelectionStep } from './context.js';
import { int8Product, isWide } from './int8.js';

export interface Lowering {
  program: Program;
  metadata: ModelMetadata;
  /** Of the features; geometry is always float32. */
  precision: Precision;
  /** Adds each attention's weights as an output, `attention0` and so on. */
  attention?: boolean;
  /** Starts the names of its weights and outputs, where the graph holds two networks. */
  prefix?: string;
}

/** Adds the network's features and outputs to the graph. Features are [rows, width], as in training. */
export function lowerFeatures(
  g: Graph,
  context: ContextSource,
  { program, metadata, precision, attention, prefix = '' }: Lowering,
): void {
  const type = precision === 'fp16' ? 'float16' : 'float32';
  const narrow = (x: Value): Value => (type === 'float32' ? x : g.cast(x, type));
  const widen = (x: Value): Value => (type === 'float32' ? x : g.cast(x, 'float32'));
  const weight = (name: string, { values, shape }: Weight): Value => g.weight(prefix + name, type, values, shape);
  const byCloud = (x: Value, ...shape: number[]): Value => g.reshape(x, [context.batch(), -1, ...shape]);
  const category = (): Value => g.input('category', 'int64', ['batch']);
  const values = new Map<number, Value>();

  /** On demand, since a shortcut may leave a step unused. */
  function valueOf(id: number): Value {
    if (!values.has(id)) values.set(id, lower(stepOf(program, id)) as Value);
    return values.get(id) as Value;
  }

  function neverNegative(id: number): boolean {
    const step = stepOf(program, id);
    return step.op === 'dense'
      ? step.relu
      : step.op === 'relu' || (['aggregate', 'gate', 'pool'].includes(step.op) && neverNegative(step.inputs[0]));
  }

  function dense(step: DenseStep): Value {
    const { kernels, bias } = layerOf(program, step);
    const term = (sum: Value, i: number): Value => {
      const [x, name] = [valueOf(step.inputs[i]), kernelName(step.name, i)];
      const quantize = precision === 'int8' && isWide(kernels[i]) && stepOf(program, step.inputs[i]).rows !== 'clouds';
      return quantize
        ? g.add(int8Product(g, prefix + name, x, kernels[i], !neverNegative(step.inputs[i])), sum)
        : g.op('Gemm', [x, weight(name, kernels[i]), sum]);
    };
    const inputsWhere = (tall: boolean): number[] =>
      step.inputs.flatMap((id, i) => ((stepOf(program, id).rows === step.rows) === tall ? [i] : []));
    let y = inputsWhere(true).reduce(term, weight(`${step.name}.bias`, bias));
    if (inputsWhere(false).length > 0) {
      const perCloud = inputsWhere(false).reduce(term, g.constant(type, [0]));
      y = g.reshape(g.add(byCloud(y, step.width), g.unsqueeze(perCloud, 1)), [-1, step.width]);
    }
    return step.relu ? g.op('Relu', [y]) : y;
  }

  /** [queries, sums, k] times [queries, k, D], as [queries, sums · D] */
  const weightedSums = (weights: Value, pairs: Value, { width }: Step): Value =>
    g.reshape(g.op('MatMul', [narrow(weights), pairs]), [-1, width]);

  function reduce(step: Extract<Step, { op: 'reduce' }>, source: Step, selection: SelectionStep): Value {
    if (step.how === 'bins' && source.op === 'offsets' && context.offsetSums)
      return narrow(context.offsetSums(source, selection));
    const pairs = g.reshape(valueOf(source.id), [-1, (selection as { k: number }).k, source.width]);
    if (step.how === 'max') return g.reduce('Max', pairs, 1);
    return weightedSums(step.how === 'bins' ? context.membership(selection) : context.blend(selection), pairs, step);
  }

  function attend(step: Extract<Step, { op: 'attend' }>): Value {
    const swap = (x: Value, perm: number[]): Value => g.op('Transpose', [x], { perm });
    const widths = step.inputs.map((id) => stepOf(program, id).width / step.heads);
    const inputs = step.inputs
      .map(valueOf)
      .with(0, g.mul(valueOf(step.inputs[0]), g.constant(type, widths[0] ** -0.5)));
    const [Q, K, V] = inputs.map((x, i) =>
      swap(byCloud(x, step.heads, widths[i]), i === 1 ? [0, 2, 3, 1] : [0, 2, 1, 3]),
    );
    const A = g.op('Softmax', [g.op('MatMul', [Q, K])]); // [batch, heads, n, n]
    if (attention) g.output(`attention${g.proto.output.length}`, widen(A), ['batch', step.heads, 'queries', 'keys']);
    return g.reshape(swap(g.op('MatMul', [A, V]), [0, 2, 1, 3]), [-1, step.width]);
  }

  /** By pooling operators: ONNX Runtime's reductions down the columns of a wide matrix take ten times as long. */
  function pool({ how, width }: Extract<Step, { op: 'pool' }>, x: Value): Value {
    const columns = (rows: Value): Value => g.unsqueeze(g.op('Transpose', [rows], { perm: [0, 2, 1] }), 3);
    if (how === 'mean') return g.op('Flatten', [g.op('GlobalAveragePool', [columns(byCloud(x, width))])]);
    // Eight rows to one first, since it is the transposing that is slow. The padding keeps the last rows, however few.
    const window = { kernel_shape: [8, 1], strides: [8, 1], pads: [0, 0, 7, 0] };
    const fewer = g.op('MaxPool', [g.unsqueeze(byCloud(x, width), 1)], window);
    return g.op('Flatten', [g.op('GlobalMaxPool', [columns(g.reshape(fewer, [0, -1, width]))])]);
  }

  function lower(step: Step): Value | undefined {
    const [source, selection] = step.inputs.map((id) => stepOf(program, id)) as [Step, SelectionStep];
    if (step.op === 'reduce') return reduce(step, source, selection);
    const [x, y] = step.inputs.map(valueOf);
    switch (step.op) {
      case 'category':
        return g.op('Gather', [g.constant(type, ...oneHotTable(step.width)), category()]);
      case 'channels':
      case 'offsets':
        return narrow(context.measure(step));
      case 'dense':
        return dense(step);
      case 'relu':
        return g.op('Relu', [x]);
      case 'add':
        return g.add(x, y);
      case 'gate':
        return g.mul(x, g.op('Sigmoid', [y]));
      case 'concat':
        return g.op('Concat', step.inputs.map(valueOf), { axis: 1 });
      case 'gather':
        return g.reshape(g.op('Gather', [x, context.rows(selection)]), [-1, step.width]);
      case 'aggregate':
        if (selection.op === 'ball' && context.ballSums)
          return narrow(context.ballSums(widen(x), source.width, selection));
        return weightedSums(context.membership(selection), g.op('Gather', [x, context.rows(selection)]), step);
      case 'attend':
        return attend(step);
      case 'pool':
        return pool(step, x);
      default:
        return undefined;
    }
  }

  for (const name of metadata.outputs) {
    const raw = widen(valueOf(program.outputs[name === 'probabilities' ? 'logits' : name] as number));
    const { per, width, activation } = outputKind(name, metadata);
    const shaped = per === 'point' ? byCloud(raw, width) : raw;
    const answer =
      name === 'probabilities' && metadata.categories
        ? partProbabilities(g, shaped, category(), metadata)
        : activate(g, shaped, activation);
    g.output(prefix + name, width > 1 ? answer : g.op('Squeeze', [answer, g.long([-1])]), outputShape(name, metadata));
  }
}
