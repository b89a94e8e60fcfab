import { BLOCK_ROWS, copyBytes, eachBlock, type Field, readNumbers } from './field.js';
import { isFloat, rangeOf } from './ranges.js';
import { viewOf } from './reader.js';

/** Files do not say how their colour is scaled: fractions, bytes and 16 bits are told apart by the largest value. */
function scaleToBytes(channels: Field[], rows: number): number {
  let max = 0;
  for (const channel of channels) if (max <= 255) max = Math.max(max, rangeOf(channel, rows).max);
  if (max > 255) return 255 / 65535;
  return max <= 1 && isFloat(channels[0].type) ? 255 : 1;
}

/** [rows, 3], 0 to 255. */
export function decodeColors(channels: Field[], rows: number): Uint8Array {
  const colors = new Uint8ClampedArray(rows * 3);
  if (channels.every(({ type }) => type === 'uint8')) {
    channels.forEach((channel, offset) => copyBytes(channel, 1, 0, rows, { view: viewOf(colors), offset, stride: 3 }));
    return new Uint8Array(colors.buffer);
  }
  const scale = scaleToBytes(channels, rows);
  channels.forEach((channel, index) =>
    eachBlock(channel, rows, (block, first) => {
      // Writers widen a byte by 256 or by 257; the high byte undoes both.
      if (scale < 1) for (let i = 0; i < block.length; i++) colors[(first + i) * 3 + index] = block[i] >> 8;
      else for (let i = 0; i < block.length; i++) colors[(first + i) * 3 + index] = block[i] * scale;
    }),
  );
  return new Uint8Array(colors.buffer);
}

interface Triple {
  start: number;
  kind: 'normal' | 'integers' | 'fractions' | 'other';
  /** The mean gap between a row's largest and smallest value. */
  spread: number;
}

function describeTriple(fields: Field[], start: number, rows: number): Triple {
  const count = Math.min(rows, BLOCK_ROWS);
  const step = Math.floor(rows / count);
  const sample = new Float64Array(count * 3);
  fields.slice(start, start + 3).forEach((field, channel) => {
    readNumbers({ ...field, stride: field.stride * step }, 0, count, sample, channel, 3);
  });
  const maxima = [0, 0, 0];
  let [seen, unitLength, spread, negative, whole] = [0, 0, 0, false, true];
  for (let at = 0; at < sample.length; at += 3) {
    const [a, b, c] = [sample[at], sample[at + 1], sample[at + 2]];
    if (Number.isNaN(a + b + c)) continue;
    seen++;
    if (Math.abs(Math.hypot(a, b, c) - 1) < 0.02) unitLength++;
    spread += Math.max(a, b, c) - Math.min(a, b, c);
    negative ||= Math.min(a, b, c) < 0;
    whole &&= Number.isInteger(a) && Number.isInteger(b) && Number.isInteger(c);
    for (let channel = 0; channel < 3; channel++) maxima[channel] = Math.max(maxima[channel], sample[at + channel]);
  }
  const max = Math.max(...maxima);
  const oneDepth = max <= 255 || (max <= 65535 && Math.min(...maxima) > 255);
  let kind: Triple['kind'] = 'other';
  if (unitLength > 0.9 * seen) kind = 'normal';
  else if (seen > 0 && !negative && max <= 1) kind = 'fractions';
  else if (seen > 0 && !negative && whole && oneDepth) kind = 'integers';
  return { start, kind, spread: spread / seen };
}

/**
 * Where colour and normals start among the unnamed columns that follow x, y and z. Either may come first, and an
 * intensity may come before both.
 */
export function guessTriples(
  fields: Field[],
  rows: number,
  intensityFirst: boolean,
): { color?: number; normal?: number } {
  const triples = [0, 1, 3, 4]
    .filter((start) => start + 3 <= fields.length)
    .map((start) => describeTriple(fields, start, rows));
  const normal = triples.find(({ kind }) => kind === 'normal')?.start;
  const places = normal !== undefined && normal < 3 ? [normal + 3] : [0, 1];
  for (const wanted of ['integers', 'fractions']) {
    const candidates = triples.filter(
      ({ start, kind }) => kind === wanted && places.includes(start) && Math.abs(start - (normal ?? -3)) >= 3,
    );
    // Red, green and blue go together more closely than any of them goes with an intensity, an alpha or a label.
    candidates.sort((a, b) => (intensityFirst ? b.start - a.start : a.spread - b.spread));
    if (candidates.length > 0) return { color: candidates[0].start, normal };
  }
  return { normal };
}
