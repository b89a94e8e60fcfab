import { zeros } from '../../cloud/arena.js';
import { axisRange, snapToCells, TINY, type Rows } from '../../cloud/lattice.js';

const { fround } = Math;

/** Headings tried in a quarter turn, and the highest cell of the coarse grid that footprints are measured on. */
export const HEADINGS = 24;
export const FOOTPRINT_TOP = 127;

/** [2 · HEADINGS] unit vectors over half a turn. */
export const HEADING_VECTORS = Array.from({ length: 2 * HEADINGS }, (_, i) => {
  const angle = (i * Math.PI) / (2 * HEADINGS);
  return [fround(Math.cos(angle)), fround(Math.sin(angle))];
});
/** The same as whole numbers, so that widths along them are exact. */
export const HEADING_STEPS = HEADING_VECTORS.map((vector) => vector.map((value) => Math.round(value * 1024)));

/** The heading whose bounding rectangle is smallest, along that rectangle's longer side. */
function tightestHeading(rows: Rows): number {
  const cells = snapToCells({ ...rows, dimensions: 2 }, FOOTPRINT_TOP);
  // Only the two ends of each column of cells can be outermost.
  const lowest = zeros(Int32Array, FOOTPRINT_TOP + 1).fill(FOOTPRINT_TOP + 1);
  const highest = zeros(Int32Array, FOOTPRINT_TOP + 1).fill(-1);
  for (let i = 0; i < cells.length; i += 3) {
    lowest[cells[i]] = Math.min(lowest[cells[i]], cells[i + 1]);
    highest[cells[i]] = Math.max(highest[cells[i]], cells[i + 1]);
  }
  const widths = HEADING_STEPS.map(([cos, sin]) => {
    let low = 1 << 29;
    let high = -low;
    for (let x = 0; x <= FOOTPRINT_TOP; x++) {
      if (highest[x] < 0) continue;
      low = Math.min(low, x * cos + lowest[x] * sin);
      high = Math.max(high, x * cos + highest[x] * sin);
    }
    return high - low;
  });
  const areas = widths.slice(0, HEADINGS).map((width, i) => fround(width * widths[i + HEADINGS]));
  const best = areas.indexOf(Math.min(...areas));
  return widths[best] < widths[best + HEADINGS] ? best + HEADINGS : best;
}

function centreBox(rows: Rows): void {
  const { values, stride, dimensions } = rows;
  for (let axis = 0; axis < dimensions; axis++) {
    const [low, high] = axisRange(rows, axis);
    const middle = fround(low + high) / 2;
    for (let i = axis; i < values.length; i += stride) values[i] -= middle;
  }
}

/** `Geometry.normalize` for one cloud, rounding at each step as the exported graph does. */
export function normalizeRows(input: Rows, align: boolean): Rows {
  const rows = { values: input.values.slice(), stride: input.stride, dimensions: input.dimensions };
  const { values, stride, dimensions } = rows;
  centreBox(rows);
  if (align) {
    const [cos, sin] = HEADING_VECTORS[tightestHeading(rows)];
    for (let i = 0; i < values.length; i += stride) {
      const x = values[i];
      const y = values[i + 1];
      values[i] = fround(x * cos) + fround(y * sin);
      values[i + 1] = fround(y * cos) - fround(x * sin);
    }
    centreBox(rows);
  }
  let farthest = 0;
  for (let i = 0; i < values.length; i += stride) {
    let squared = 0;
    for (let axis = 0; axis < dimensions; axis++)
      squared = fround(squared + fround(values[i + axis] * values[i + axis]));
    if (squared > farthest) farthest = squared;
  }
  const radius = Math.max(fround(Math.sqrt(farthest)), fround(TINY));
  for (let axis = 0; axis < dimensions; axis++) for (let i = axis; i < values.length; i += stride) values[i] /= radius;
  return rows;
}
