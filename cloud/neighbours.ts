import { zeros } from './arena.js';

/**
 * Nearest neighbours at a fixed cost per query. Points in Morton order form runs, and runs form groups. A query
 * looks in the groups with the nearest bounding boxes, then in the nearest of their runs. In a room that finds 95%
 * of the true 16 nearest, and always the same points as the exported graph. Ties go to the earlier point.
 */
export const SEARCH = { runPoints: 32, groupRuns: 16, keptGroups: 6, keptRuns: 6 };

const { runPoints, groupRuns, keptGroups, keptRuns } = SEARCH;
/** Beyond any squared distance between cells. */
const FAR = 1 << 22;

/** [boxes, 6]: the low and high corner around each `size` consecutive items, which are points or boxes. */
function boxesAround(items: Int32Array, width: 3 | 6, size: number): Int32Array {
  const count = items.length / width;
  const boxes = zeros(Int32Array, Math.ceil(count / size) * 6);
  for (let first = 0, box = 0; first < count; first += size, box += 6) {
    for (let axis = 0; axis < 3; axis++) {
      let low = 1 << 20;
      let high = 0;
      for (let i = first, end = Math.min(count, first + size); i < end; i++) {
        low = Math.min(low, items[i * width + axis]);
        high = Math.max(high, items[i * width + width - 3 + axis]);
      }
      boxes[box + axis] = low;
      boxes[box + 3 + axis] = high;
    }
  }
  return boxes;
}

// The loops below write every candidate and advance only past those that qualify: branches on distances mispredict.
// A shortlist holds `squared distance << 8 | slot`, in order of slot; a slot is a place among the parents' children.
const SLOTS = 256;
const shortlist = new Int32Array(SLOTS + 1);
const nearGroups = new Int32Array(keptGroups);
const nearRuns = new Int32Array(keptRuns);

function gapSquared(value: number, low: number, high: number): number {
  const below = (low - value) | 0;
  const above = (value - high) | 0;
  const gap = (below & ~(below >> 31)) | (above & ~(above >> 31));
  return Math.imul(gap, gap);
}

function boxDistance(boxes: Int32Array, at: number, x: number, y: number, z: number): number {
  return (
    (gapSquared(x, boxes[at], boxes[at + 3]) +
      gapSquared(y, boxes[at + 1], boxes[at + 4]) +
      gapSquared(z, boxes[at + 2], boxes[at + 5])) |
    0
  );
}

/** Fills `nearGroups` with the nearest groups under `limit`, in order, and counts them. */
function findGroups(boxes: Int32Array, x: number, y: number, z: number, limit: number): number {
  let count = 0;
  for (let group = 0; 6 * group < boxes.length; group++) {
    const distance = boxDistance(boxes, 6 * group, x, y, z);
    if (distance >= limit) continue;
    if (count === keptGroups) {
      let farthest = 0;
      for (let i = 1; i < count; i++) if (shortlist[i] >= shortlist[farthest]) farthest = i;
      if (distance >= shortlist[farthest]) continue;
      shortlist.copyWithin(farthest, farthest + 1, count);
      nearGroups.copyWithin(farthest, farthest + 1, count--);
    }
    shortlist[count] = distance;
    nearGroups[count++] = group;
  }
  return count;
}

function listRuns(boxes: Int32Array, groups: number, x: number, y: number, z: number, limit: number): number {
  let length = 0;
  for (let i = 0; i < groups; i++) {
    const first = 6 * groupRuns * nearGroups[i];
    for (
      let at = first, end = Math.min(boxes.length, first + 6 * groupRuns), slot = i * groupRuns;
      at < end;
      at += 6, slot++
    ) {
      const distance = boxDistance(boxes, at, x, y, z);
      shortlist[length] = (distance << 8) | slot;
      length = (length - ((distance - limit) >> 31)) | 0;
    }
  }
  return length;
}

/** `cell` holds 10 bits of each axis. Returns the shortlist's new length. */
function listPoint(cell: number, slot: number, length: number, x: number, y: number, z: number, limit: number): number {
  const dx = ((cell >> 20) - x) | 0;
  const dy = (((cell >> 10) & 1023) - y) | 0;
  const dz = ((cell & 1023) - z) | 0;
  const distance = (Math.imul(dx, dx) + Math.imul(dy, dy) + Math.imul(dz, dz)) | 0;
  shortlist[length] = (distance << 8) | slot;
  return (length - ((distance - limit) >> 31)) | 0;
}

/** `packed` has `count` cells, and is padded to whole runs. Four at a time, since V8 unrolls no loop. */
function listPoints(
  packed: Int32Array,
  count: number,
  runs: number,
  x: number,
  y: number,
  z: number,
  limit: number,
): number {
  let length = 0;
  for (let i = 0, slot = 0; i < runs; i++) {
    for (let point = runPoints * nearRuns[i], end = point + runPoints; point < end; point = (point + 4) | 0) {
      length = listPoint(packed[point], slot, length, x, y, z, limit);
      length = listPoint(packed[point | 1], slot | 1, length, x, y, z, limit);
      length = listPoint(packed[point | 2], slot | 2, length, x, y, z, limit);
      length = listPoint(packed[point | 3], slot | 3, length, x, y, z, limit);
      slot = (slot + 4) | 0;
    }
  }
  while (length > 0 && childAt(length - 1, nearRuns, runPoints) >= count) length--;
  return length;
}

/** Cuts the shortlist, whose distances are all under `limit`, to its `count` least. Returns a distance beyond them. */
function keepNearest(length: number, count: number, limit: number): number {
  if (length <= count) return limit;
  // Fewer than `count` entries are under `low`, and more under `high`. Entries differ, so some bound fits exactly.
  let low = 0;
  let underLow = 0;
  let high = limit << 8;
  let underHigh = length;
  while (underHigh > count) {
    const guess = (low + 1 + ((high - low - 1) * (count - underLow + 0.5)) / (underHigh - underLow + 1)) | 0;
    let under = 0;
    for (let i = 0; i < length; i++) under = (under - ((shortlist[i] - guess) >> 31)) | 0;
    if (under < count) {
      low = guess;
      underLow = under;
    } else {
      high = guess;
      underHigh = under;
    }
  }
  for (let i = 0, kept = 0; i < length; i++) {
    const entry = shortlist[i];
    shortlist[kept] = entry;
    kept = (kept - ((entry - high) >> 31)) | 0;
  }
  return high >> 8;
}

/** The child that the `i`-th entry of the shortlist stands for. */
function childAt(i: number, parents: Int32Array, children: number): number {
  const slot = shortlist[i] & (SLOTS - 1);
  return parents[(slot / children) | 0] * children + (slot % children);
}

/**
 * [queries, k] ascending indices into `support`; both are [n, 3] cells, the support in Morton order.
 * Where the support has fewer than `k` points, its last point fills the rest.
 */
export function nearestCells(queries: Int32Array, support: Int32Array, k: number): Int32Array {
  const count = (support.length / 3) | 0;
  const packed = zeros(Int32Array, count + runPoints);
  for (let i = 0; i < count; i++) packed[i] = (support[3 * i] << 20) | (support[3 * i + 1] << 10) | support[3 * i + 2];
  const runBoxes = boxesAround(support, 3, runPoints);
  const groupBoxes = boxesAround(runBoxes, 6, groupRuns);
  const found = zeros(Int32Array, (queries.length / 3) * k).fill(count - 1);
  // Neighbouring queries reach about as far. The guess decides the cost, never the answer.
  const slack = 1 + 2 / Math.sqrt(k);
  let usualReach = (k * FAR) / (16 * count);
  for (let at = 0, out = 0; at < queries.length; at += 3, out += k) {
    const x = queries[at];
    const y = queries[at + 1];
    const z = queries[at + 2];
    let limit = Math.min(FAR, usualReach * slack + 1) | 0;
    let points: number;
    for (; ; limit = Math.min(FAR, (limit * 2.5) | 0)) {
      const listed = listRuns(runBoxes, findGroups(groupBoxes, x, y, z, limit), x, y, z, limit);
      const runs = Math.min(listed, keptRuns);
      keepNearest(listed, runs, limit);
      for (let i = 0; i < runs; i++) nearRuns[i] = childAt(i, nearGroups, groupRuns);
      points = listPoints(packed, count, runs, x, y, z, limit);
      if (points >= k || limit === FAR) break;
    }
    usualReach += 0.5 * (keepNearest(points, k, limit) - usualReach);
    for (let i = 0, kept = Math.min(k, points); i < kept; i++) found[out + i] = childAt(i, nearRuns, runPoints);
  }
  return found;
}
