export type NumericArray =
  | Int8Array
  | Uint8Array
  | Int16Array
  | Uint16Array
  | Int32Array
  | Uint32Array
  | BigInt64Array
  | BigUint64Array
  | Float32Array
  | Float64Array;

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
  /** The units of x and y, where the file states them. */
  units?: LengthUnit | 'degrees';
  /** The units of z, where the file states them apart. */
  verticalUnits?: LengthUnit;
}

/** A class for every row of a cloud. */
export interface Labelling {
  classes: string[];
  /** [rows] indices into `classes`, or -1 for a row without a position. */
  labels: Int16Array;
  /** [rows] the probability of each label. */
  confidence: Float32Array;
}

export function rowCount(cloud: Cloud): number {
  return cloud.positions.length / 3;
}
