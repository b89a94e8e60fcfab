import { Float16Array } from '@petamoriken/float16';
import onnxProto, { type onnx as Onnx } from 'onnx-proto';

const { onnx } = onnxProto;
const { DataType } = onnx.TensorProto;
const { AttributeType } = onnx.AttributeProto;

const ELEMENT = {
  float32: DataType.FLOAT,
  float16: DataType.FLOAT16,
  int8: DataType.INT8,
  uint8: DataType.UINT8,
  int32: DataType.INT32,
  int64: DataType.INT64,
};
export type ElementType = keyof typeof ELEMENT;

/** The name of a tensor in the graph. */
export type Value = string;
type Attributes = Record<string, number | number[]>;

function encode(type: ElementType, values: ArrayLike<number>): Uint8Array {
  const arrays = {
    float32: Float32Array,
    float16: Float16Array,
    int8: Int8Array,
    uint8: Uint8Array,
    int32: Int32Array,
  };
  if (type === 'int64') return new Uint8Array(BigInt64Array.from(Array.from(values, BigInt)).buffer);
  const typed = values instanceof arrays[type] ? values : new arrays[type](values as number[]);
  return new Uint8Array(typed.buffer, typed.byteOffset, typed.byteLength);
}

function describe(name: string, type: ElementType, shape: (number | string)[]): Onnx.IValueInfoProto {
  const dim = shape.map((size) => (typeof size === 'number' ? { dimValue: size } : { dimParam: size }));
  return { name, type: { tensorType: { elemType: ELEMENT[type], shape: { dim } } } };
}

/** An ONNX graph being built. Names are automatic, and the same operation on the same inputs is recorded once. */
export class Graph {
  readonly proto = { name: 'shapecontext', node: [], initializer: [], input: [], output: [] } as {
    name: string;
    node: Onnx.INodeProto[];
    initializer: Onnx.ITensorProto[];
    input: Onnx.IValueInfoProto[];
    output: Onnx.IValueInfoProto[];
  };
  private readonly known = new Map<string, Value[]>();

  input(name: string, type: ElementType, shape: (number | string)[]): Value {
    return this.once(`input ${name}`, () => [(this.proto.input.push(describe(name, type, shape)), name)])[0];
  }

  output(name: string, value: Value, shape: (number | string)[]): void {
    this.proto.node.push({ name, opType: 'Identity', input: [value], output: [name] });
    this.proto.output.push(describe(name, 'float32', shape));
  }

  /** A named initializer. */
  weight(name: string, type: ElementType, values: ArrayLike<number>, dims: number[]): Value {
    return this.once(`weight ${name}`, () => {
      this.proto.initializer.push({ name, dataType: ELEMENT[type], dims, rawData: encode(type, values) });
      return [name];
    })[0];
  }

  /** A scalar, a vector or, with `dims`, any small tensor. */
  constant(type: ElementType, values: number | number[], dims = Array.isArray(values) ? [values.length] : []): Value {
    const name = (): string => `constant${this.proto.initializer.length}`;
    return this.once(`${type} ${dims} ${values}`, () => [this.weight(name(), type, [values].flat(), dims)])[0];
  }

  float(values: number | number[], dims?: number[]): Value {
    return this.constant('float32', values, dims);
  }

  long(values: number | number[]): Value {
    return this.constant('int64', values);
  }

  /** Every attribute that we set is an integer or a list of them. */
  ops(opType: string, input: Value[], attributes: Attributes, outputs: number): Value[] {
    return this.once(JSON.stringify([opType, input, attributes]), () => {
      const name = `${opType}${this.proto.node.length}`;
      const output = Array.from({ length: outputs }, (_, i) => `${name}_${i}`);
      const attribute = Object.entries(attributes).map(([key, value]) =>
        Array.isArray(value)
          ? { name: key, type: AttributeType.INTS, ints: value }
          : { name: key, type: AttributeType.INT, i: value },
      );
      this.proto.node.push({ name, opType, input, output, attribute });
      return output;
    });
  }

  op(opType: string, input: Value[], attributes: Attributes = {}): Value {
    return this.ops(opType, input, attributes, 1)[0];
  }

  add = (a: Value, b: Value): Value => this.op('Add', [a, b]);
  sub = (a: Value, b: Value): Value => this.op('Sub', [a, b]);
  mul = (a: Value, b: Value): Value => this.op('Mul', [a, b]);
  div = (a: Value, b: Value): Value => this.op('Div', [a, b]);

  cast(x: Value, type: ElementType): Value {
    return this.op('Cast', [x], { to: ELEMENT[type] });
  }

  /** The size of an axis, as a vector of one. */
  size(x: Value, axis: number): Value {
    return this.op('Shape', [x], { start: axis, end: axis + 1 });
  }

  /** 0 keeps an axis, -1 takes what is left, and a value comes from `size`. */
  reshape(x: Value, shape: (number | Value)[]): Value {
    if (shape.every((size) => typeof size === 'number')) return this.op('Reshape', [x, this.long(shape)]);
    const sizes = shape.map((size) => (typeof size === 'number' ? this.long([size]) : size));
    return this.op('Reshape', [x, this.op('Concat', sizes, { axis: 0 })]);
  }

  unsqueeze(x: Value, ...axes: number[]): Value {
    return this.op('Unsqueeze', [x, this.long(axes)]);
  }

  slice(x: Value, axis: number, from: number, to = 2 ** 31 - 1): Value {
    return this.op('Slice', [x, this.long([from]), this.long([to]), this.long([axis])]);
  }

  reduce(how: 'Max' | 'Min' | 'Sum' | 'Mean' | 'SumSquare', x: Value, axis: number, keep = false): Value {
    return this.op(`Reduce${how}`, [x, this.long([axis])], { keepdims: +keep });
  }

  /** The `k` smallest (or largest) along the last axis, in order, and their indices; ties go to the lower index. */
  top(x: Value, k: Value, largest = false): Value[] {
    return this.ops('TopK', [x, k], { largest: +largest }, 2);
  }

  /** 0 up to a `size`. */
  range(size: Value): Value {
    return this.op('Range', [this.long(0), this.op('Squeeze', [size]), this.long(1)]);
  }

  private once(key: string, make: () => Value[]): Value[] {
    const values = this.known.get(key) ?? make();
    this.known.set(key, values);
    return values;
  }
}
