import { ARRAY_TYPES, arrayField, eachBlock, type Field, type ScalarType, sizeOf } from '../../cloud/field.js';

export interface Range {
  /** NaN takes no part in the bounds. */
  min: number;
  max: number;
  /** Every value is a whole number. */
  whole: boolean;
}

/** Most columns of a LAS file are a byte or some bits of one, and noting which bytes occur costs one store a row. */
function byteRange({ view, offset, stride, bits }: Field, rows: number): Range {
  const bytes = new Uint8Array(view.buffer, view.byteOffset, view.byteLength);
  const seen = new Uint8Array(256);
  for (let row = 0, at = offset; row < rows; row++, at += stride) seen[bytes[at]] = 1;
  const { shift, count } = bits ?? { shift: 0, count: 8 };
  const values = [...seen.keys()].filter((byte) => seen[byte]).map((byte) => (byte >> shift) & ((1 << count) - 1));
  return { min: Math.min(...values), max: Math.max(...values), whole: true };
}

export function rangeOf(field: Field, rows: number): Range {
  if (field.type === 'uint8' && !field.scaling) return byteRange(field, rows);
  const range = { min: Infinity, max: -Infinity, whole: true };
  eachBlock(field, rows, (block) => {
    let { min, max, whole } = range;
    for (let i = 0; i < block.length; i++) {
      const value = block[i];
      if (value < min) min = value;
      if (value > max) max = value;
      if (Math.floor(value) !== value) whole = false;
    }
    Object.assign(range, { min, max, whole });
  });
  return range;
}

export function isFloat(type: ScalarType): boolean {
  return type.startsWith('float');
}

export function fits({ min, max, whole }: Range, type: ScalarType): boolean {
  if (isFloat(type)) return true;
  const span = 2 ** (8 * sizeOf(type));
  const lowest = type.startsWith('u') ? 0 : -span / 2;
  return whole && min >= lowest && max < lowest + span;
}

/** The column in an array of its own, of the first of `types` that holds its values, or else of doubles. */
export function narrowed(field: Field, rows: number, types: ScalarType[]): Field {
  const range = rangeOf(field, rows);
  const values = new ARRAY_TYPES[types.find((type) => fits(range, type)) ?? 'float64'](rows);
  eachBlock(field, rows, (block, first) => {
    if (values instanceof BigInt64Array || values instanceof BigUint64Array)
      values.set(Array.from(block, BigInt), first);
    else values.set(block, first);
  });
  return { ...arrayField(field.name, values), texts: field.texts, channel: field.channel };
}

export const WHOLE_TYPES: ScalarType[] = ['uint8', 'uint16', 'int16', 'int32', 'uint32'];
