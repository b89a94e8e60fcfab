import type { Source } from './source.js';
import { valuesOf, type Field, type NumericArray } from './field.js';
import type { Texture } from './texture.js';

export const METRES_PER_UNIT = { m: 1, cm: 0.01, mm: 0.001, ft: 0.3048, 'us-ft': 1200 / 3937, in: 0.0254 } as const;
export type LengthUnit = keyof typeof METRES_PER_UNIT;

/** Points in the order and the coordinates that they came in. A row with a non-finite coordinate keeps its place. */
export interface Cloud {
  /** [rows, 3]; z is 0 in a 2D cloud. */
  positions: Float64Array;
  dimensions: 2 | 3;
  /** [rows, 3], 0 to 255. */
  colors?: Uint8Array;
  /** [triangles, 3] row numbers, where the file is a mesh. */
  triangles?: Uint32Array;
  /** A mesh's colour between its vertices. `colors` has it only at them. */
  texture?: Texture;
  /** The units of x and y, where the file states them. */
  units?: LengthUnit | 'degrees';
  /** The units of z, where the file states them apart. */
  verticalUnits?: LengthUnit;
  /** The file's other columns, colour among them, as it stores them. */
  fields?: Field[];
  /** What the writers need in order to give the file back unchanged. */
  source?: Source;
}

/** A class for every row of a cloud. */
export interface Labelling {
  classes: string[];
  /** [rows] indices into `classes`, or -1 for a row without a position. */
  labels: Int16Array;
  /** [rows] the probability of each label. */
  confidence: Float32Array;
  /** [rows] ASPRS codes for the Classification of LAS, where the model's classes have them. */
  codes?: Uint8Array;
  /** [rows] the object that each row belongs to, or -1. */
  instances?: Int32Array;
}

export function rowCount(cloud: Cloud): number {
  return cloud.positions.length / 3;
}

/** Whether the row that starts at `at` has a position. */
export function isFiniteAt(positions: Float64Array, at: number): boolean {
  return Number.isFinite(positions[at]) && Number.isFinite(positions[at + 1]) && Number.isFinite(positions[at + 2]);
}

/** The names of the columns other than the coordinates. */
export function fieldNames(cloud: Cloud): string[] {
  return (cloud.fields ?? []).map((field) => field.name);
}

/** Letter case matters only between names that differ in nothing else. */
export function findField({ fields = [] }: Cloud, name: string): Field | undefined {
  return (
    fields.find((field) => field.name === name) ??
    fields.find((field) => field.name.toLowerCase() === name.toLowerCase())
  );
}

/** One value a row. For a column of text, these are indices into `fieldTexts`. */
export function fieldValues(cloud: Cloud, name: string): NumericArray | undefined {
  const field = findField(cloud, name);
  return field && valuesOf(field, rowCount(cloud));
}

/** The texts of a column that holds text, in order of first appearance, which differs from file to file. */
export function fieldTexts(cloud: Cloud, name: string): string[] | undefined {
  return findField(cloud, name)?.texts;
}
