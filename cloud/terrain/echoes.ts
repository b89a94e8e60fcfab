import { findField, rowCount, type Cloud } from '../cloud.js';
import { BLOCK_ROWS, eachBlock, readNumbers, type Field } from '../field.js';
import { takeRows, type Rows } from '../lattice.js';

/** A return's place in its pulse. */
export const ONLY = 0;
export const EARLY = 1;
export const LAST = 2;

/** A stretch of an airborne scan, in metres with z up. x and y are not negative. */
export interface Echoes {
  /** [n, 3] */
  positions: Float32Array;
  /** [n]: ONLY, EARLY or LAST; ONLY throughout where the scan does not say. */
  returns: Uint8Array;
  /** [n], on any scale; 0 throughout where the scan has none. */
  intensity: Float32Array;
}

export function echoRows({ positions }: Echoes): Rows {
  return { values: positions, stride: 3, dimensions: 3 };
}

export function takeEchoes({ positions, returns, intensity }: Echoes, rows: Int32Array): Echoes {
  return {
    positions: takeRows(positions, 3, rows),
    returns: takeRows(returns, 1, rows),
    intensity: takeRows(intensity, 1, rows),
  };
}

/** A column of only two values is some tool's mark, such as "not ground", and no measure of an echo. */
function isFlag(values: Float32Array): boolean {
  const second = values.find((value) => value !== values[0]);
  return values.every((value) => value === values[0] || value === second);
}

/** The return number, the number of returns and the intensity, under laspy's names, PDAL's or CloudCompare's. */
function pulseFields(cloud: Cloud): (Field | undefined)[] {
  return ['return_number', 'number_of_returns', 'intensity'].map((name) =>
    [name, name.replaceAll('_', '')]
      .flatMap((spelling) => [spelling, `scalar_${spelling}`])
      .map((spelling) => findField(cloud, spelling))
      .find(Boolean),
  );
}

/** The cloud without the columns that an aerial model never reads. */
export function withOnlyPulses(cloud: Cloud): Cloud {
  const read = pulseFields(cloud);
  return { ...cloud, colors: undefined, fields: cloud.fields?.filter((field) => read.includes(field)) };
}

/** What the scanner recorded for each row. */
export function pulsesOf(cloud: Cloud): Omit<Echoes, 'positions'> {
  const [order, count, strength] = pulseFields(cloud);
  const returns = new Uint8Array(rowCount(cloud));
  const intensity = new Float32Array(returns.length);
  if (order && count) {
    const [orders, counts] = [new Float64Array(BLOCK_ROWS), new Float64Array(BLOCK_ROWS)];
    for (let first = 0; first < returns.length; first += BLOCK_ROWS) {
      const rows = Math.min(BLOCK_ROWS, returns.length - first);
      readNumbers(order, first, rows, orders);
      readNumbers(count, first, rows, counts);
      // Without a branch: EARLY is one less than LAST.
      for (let i = 0; i < rows; i++) returns[first + i] = +(counts[i] > 1) * (LAST - +(orders[i] < counts[i]));
    }
  }
  if (strength) eachBlock(strength, returns.length, (block, first) => intensity.set(block, first));
  for (let row = 0; row < intensity.length; row++) if (Number.isNaN(intensity[row])) intensity[row] = 0;
  return { returns, intensity: isFlag(intensity) ? intensity.fill(0) : intensity };
}
