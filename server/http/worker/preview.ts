import { rowCount, type Cloud } from '../../../cloud/cloud.js';

const HEADER_BYTES = 40;

function finiteRows({ positions }: Cloud): Uint32Array {
  const rows = new Uint32Array(positions.length / 3);
  let count = 0;
  for (let row = 0; row < rows.length; row++) {
    if (Number.isFinite(positions[3 * row] + positions[3 * row + 1] + positions[3 * row + 2])) rows[count++] = row;
  }
  return rows.subarray(0, count);
}

/** At most `max` evenly spaced rows of a cloud, in the layout that `openapi.yaml` gives for `/v1/points`. */
export function encodePreview(cloud: Cloud, max: number): Uint8Array {
  const { positions, colors } = cloud;
  const finite = finiteRows(cloud);
  const count = Math.min(max, finite.length);
  const buffer = new ArrayBuffer(HEADER_BYTES + count * (colors ? 19 : 16));

  // One of the points, not the middle of their box, which a single stray point would move far from all the others.
  const origin = new Float64Array(buffer, 0, 3);
  const middle = finite[finite.length >> 1];
  if (count > 0) origin.set(positions.subarray(3 * middle, 3 * middle + 3));
  new Uint32Array(buffer, 24, 4).set([rowCount(cloud), count, cloud.dimensions, colors ? 1 : 0]);

  const rows = new Uint32Array(buffer, HEADER_BYTES, count);
  const offsets = new Float32Array(buffer, HEADER_BYTES + 4 * count, 3 * count);
  const kept = new Uint8Array(buffer, HEADER_BYTES + 16 * count);
  for (let index = 0; index < count; index++) {
    const row = (rows[index] = finite[Math.floor((index * finite.length) / count)]);
    for (let axis = 0; axis < 3; axis++) {
      offsets[3 * index + axis] = positions[3 * row + axis] - origin[axis];
      if (colors) kept[3 * index + axis] = colors[3 * row + axis];
    }
  }
  return new Uint8Array(buffer);
}
