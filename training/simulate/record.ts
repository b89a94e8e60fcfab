import type { Cloud } from '../../cloud/cloud.js';
import { rowsWhere } from '../../cloud/lattice.js';
import { grit, noise } from './noise.js';
import type { Scanner } from './scanners.js';
import { SURFEL_STRIDE, type Sketch } from './sketch.js';
import { POINT_STRIDE, smooth } from './smooth.js';
import { countSightings } from './visibility.js';

export interface Recording {
  /** Metres, z-up, with the floor at about 0 and the walls along the axes. */
  cloud: Cloud;
  /** [rows] indices into `ROOM_CLASSES`. */
  labels: Int16Array;
  /** [rows] each point's object, or -1 for the building and for clutter. */
  instances: Int32Array;
}

/** The surfels that are seen and give a return. */
function returns(sketch: Sketch, sightings: Uint8Array, holes: number): Int32Array {
  const { surfels, parts, random } = sketch;
  const shift = random.uniform(0, 32);
  return rowsWhere(sketch.count, (surfel) => {
    if (sightings[surfel] === 0) return false;
    const at = SURFEL_STRIDE * surfel;
    // What only one station saw is the most ragged.
    const loss = (parts[surfels[at + 6]].loss ?? 0) + holes * (sightings[surfel] === 1 ? 3 : 0.5);
    if (loss === 0) return true;
    // The logistic curve makes the field's values about even between 0 and 1.
    return 1 / (1 + Math.exp(-3 * noise(4 * surfels[at] + shift, 4 * surfels[at + 1], 4 * surfels[at + 2]))) > loss;
  });
}

/** The pools of light about a few lamps, and the seams where a camera changed its exposure. */
function lighting({ surfels, random }: Sketch, rows: Int32Array): (x: number, y: number, z: number) => number {
  const lamps = Array.from({ length: random.integer(5) }, () => {
    const at = SURFEL_STRIDE * rows[random.integer(rows.length)];
    const [x, y] = surfels.subarray(at, at + 2);
    return { x, y, z: random.uniform(0.8, 2.4), reach: random.uniform(0.2, 0.9) ** 2, power: random.uniform(0.3, 1.6) };
  });
  const [shift, step] = [random.uniform(0, 32), random.uniform(-0.1, 0.3)];
  return (x, y, z) => {
    let light = step > 0 ? 1 + step * Math.tanh(12 * noise(0.9 * x, 0.9 * y + shift, 0.7 * z)) : 1;
    for (const lamp of lamps)
      light += lamp.power / (1 + ((x - lamp.x) ** 2 + (y - lamp.y) ** 2 + (z - lamp.z) ** 2) / lamp.reach) ** 2;
    return light;
  };
}

/** [rows, POINT_STRIDE]: the surfels in their paint, under uneven light, and darker where little reaches them. */
function shade(sketch: Sketch, rows: Int32Array, sightings: Uint8Array): Float32Array {
  const { surfels, parts, random } = sketch;
  const lightAt = lighting(sketch, rows);
  const values = new Float32Array(POINT_STRIDE * rows.length);
  const [shift, uneven, shadow] = [random.uniform(0, 32), random.uniform(0.1, 0.5), random.uniform(0, 0.5)];
  const light = [0.08 * random.normal(), 0.08 * random.normal(), random.uniform(0, 0.25)];
  const [exposure, cast, blotch] = [random.uniform(0.8, 1.25), random.uniform(0, 0.15), random.uniform(0.02, 0.14)];
  for (let row = 0; row < rows.length; row++) {
    const at = SURFEL_STRIDE * rows[row];
    const x = surfels[at];
    const y = surfels[at + 1];
    const z = surfels[at + 2];
    const { color, pattern, grain, own } = parts[surfels[at + 6]];
    const mark = noise(grain * x, grain * y + shift, grain * z);
    const glow = noise(0.8 * x + shift, 0.8 * y, 0.8 * z);
    const facing = light[0] * surfels[at + 3] + light[1] * surfels[at + 4] + light[2] * surfels[at + 5];
    const lit =
      exposure * lightAt(x, y, z) * (1 + facing + uneven * glow + blotch * noise(5 * x, 5 * y, 5 * z + shift));
    for (let i = 0; i < 3; i++) {
      const paint = own ? own.colors[3 * (rows[row] - own.first) + i] : color[i] + pattern[i] * mark;
      values[POINT_STRIDE * row + i] = surfels[at + i];
      values[POINT_STRIDE * row + 3 + i] =
        paint * lit * (1 - shadow / sightings[rows[row]]) * (1 + cast * glow * (i - 1));
    }
  }
  return values;
}

/** What a scanner makes of a room. */
export function record(sketch: Sketch, scanner: Scanner): Recording {
  const { surfels, parts, random } = sketch;
  const sightings = countSightings(sketch, scanner.stations);
  const rows = returns(sketch, sightings, scanner.holes);
  const values = shade(sketch, rows, sightings);
  if (scanner.smoothing > 0) smooth(values, scanner.smoothing);
  const positions = new Float64Array(3 * rows.length);
  const colors = new Uint8ClampedArray(3 * rows.length);
  const [labels, instances] = [new Int16Array(rows.length), new Int32Array(rows.length)];
  const shift = random.uniform(0, 32);
  for (let row = 0, at = 0; row < rows.length; row++, at += POINT_STRIDE) {
    const x = values[at];
    const y = values[at + 1];
    const z = values[at + 2];
    for (let i = 0; i < 3; i++) {
      const ripple = scanner.ripple * noise(6 * x + shift, 6 * y + 9 * i, 6 * z);
      const drift = scanner.drift && scanner.drift * noise(0.4 * x + 9 * i, 0.4 * y + shift, 0.3 * z);
      positions[3 * row + i] = values[at + i] + ripple + drift + scanner.noise * grit(at + i);
      colors[3 * row + i] = values[at + 3 + i] + 3 * grit(at + 3);
    }
    const part = parts[surfels[SURFEL_STRIDE * rows[row] + 6]];
    labels[row] = part.label;
    instances[row] = part.instance;
  }
  return { cloud: { positions, colors: new Uint8Array(colors.buffer), dimensions: 3 }, labels, instances };
}
