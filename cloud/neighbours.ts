/**
 * Nearest neighbours at a fixed cost per query. Points in Morton order form runs, and runs form groups. A query
 * looks in the groups with the nearest bounding boxes, then in the nearest of their runs. That is the exact answer
 * for nearly every query, and the same answer as the exported graph's for all. Ties go to the earlier point.
 */
export const SEARCH = { runPoints: 32, groupRuns: 16, keptGroups: 6, keptRuns: 6 };

const { runPoints, groupRuns, keptGroups, keptRuns } = SEARCH;
/** Beyond any squared distance between cells. */
const FAR = 1 << 22;

/** [boxes, 6]: the low and high corner around each `size` consecutive items, which are points or boxes. */
function boxesAround(items: Int32Array, width: 3 | 6, size: number): Int32Array {
  const count = items.length / width;
  const boxes = new Int32Array(Math.ceil(count / size) * 6);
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

/** Candidates in index order, with their squared distances. */
class Shortlist {
  readonly items: Int32Array;
  readonly distances: Int32Array;
  length = 0;

  constructor(capacity: number) {
    this.items = new Int32Array(capacity + 1);
    this.distances = new Int32Array(capacity + 1);
  }

  addBoxes(boxes: Int32Array, first: number, end: number, x: number, y: number, z: number, limit: number): void {
    const { items, distances } = this;
    let { length } = this;
    for (let box = first; box < end; box++) {
      const dx = positivePart(boxes[6 * box] - x) + positivePart(x - boxes[6 * box + 3]);
      const dy = positivePart(boxes[6 * box + 1] - y) + positivePart(y - boxes[6 * box + 4]);
      const dz = positivePart(boxes[6 * box + 2] - z) + positivePart(z - boxes[6 * box + 5]);
      const distance = (Math.imul(dx, dx) + Math.imul(dy, dy) + Math.imul(dz, dz)) | 0;
      items[length] = box;
      distances[length] = distance;
      length = (length - ((distance - limit) >> 31)) | 0;
    }
    this.length = length;
  }

  /** `packed` holds 10 bits of each axis. */
  addPoints(packed: Int32Array, first: number, end: number, x: number, y: number, z: number, limit: number): void {
    const { items, distances } = this;
    let { length } = this;
    for (let point = first; point < end; point++) {
      const cell = packed[point];
      const dx = ((cell >> 20) - x) | 0;
      const dy = (((cell >> 10) & 1023) - y) | 0;
      const dz = ((cell & 1023) - z) | 0;
      const distance = (Math.imul(dx, dx) + Math.imul(dy, dy) + Math.imul(dz, dz)) | 0;
      items[length] = point;
      distances[length] = distance;
      length = (length - ((distance - limit) >> 31)) | 0;
    }
    this.length = length;
  }

  /** Keeps the `count` nearest, all being under `limit`. Returns a distance that they are still under. */
  keepNearest(count: number, limit: number): number {
    const { items, distances, length } = this;
    if (length <= count) return limit;
    // Fewer than `count` are under `low`, and at least `count` under `high`.
    let [low, underLow, high, underHigh] = [0, 0, limit, length];
    while (underHigh > count && high - low > 1) {
      const guess = low + 1 + ((((high - low - 1) * (count - underLow + 1)) / (underHigh - underLow + 2)) | 0);
      let under = 0;
      for (let i = 0; i < length; i++) under = (under - ((distances[i] - guess) >> 31)) | 0;
      if (under < count) {
        low = guess;
        underLow = under;
      } else {
        high = guess;
        underHigh = under;
      }
    }
    for (let i = length - 1; underHigh > count; i--) {
      if (distances[i] !== low) continue;
      distances[i] = high;
      underHigh--;
    }
    let kept = 0;
    for (let i = 0; i < length; i++) {
      items[kept] = items[i];
      kept = (kept - ((distances[i] - high) >> 31)) | 0;
    }
    this.length = kept;
    return high;
  }
}

function positivePart(value: number): number {
  return value & ~(value >> 31);
}

/**
 * [queries, k] ascending indices into `support`; both are [n, 3] cells, the support in Morton order.
 * Where the support has fewer than `k` points, its last point fills the rest.
 */
export function nearestCells(queries: Int32Array, support: Int32Array, k: number): Int32Array {
  const count = support.length / 3;
  const packed = new Int32Array(count);
  for (let i = 0; i < count; i++) packed[i] = (support[3 * i] << 20) | (support[3 * i + 1] << 10) | support[3 * i + 2];
  const runBoxes = boxesAround(support, 3, runPoints);
  const groupBoxes = boxesAround(runBoxes, 6, groupRuns);
  const [runCount, groupCount] = [(runBoxes.length / 6) | 0, (groupBoxes.length / 6) | 0];
  const groups = new Shortlist(groupCount);
  const runs = new Shortlist(keptGroups * groupRuns);
  const points = new Shortlist(keptRuns * runPoints);
  const found = new Int32Array((queries.length / 3) * k).fill(count - 1);
  // Neighbouring queries reach about as far. The guess decides the cost, never the answer.
  const slack = 1 + 2 / Math.sqrt(k);
  let usualReach = (k * FAR) / (16 * count);
  for (let query = 0; query < queries.length / 3; query++) {
    const x = queries[3 * query];
    const y = queries[3 * query + 1];
    const z = queries[3 * query + 2];
    let limit = Math.min(FAR, usualReach * slack + 1) | 0;
    for (; ; limit = Math.min(FAR, (limit * 2.5) | 0)) {
      groups.length = runs.length = points.length = 0;
      groups.addBoxes(groupBoxes, 0, groupCount, x, y, z, limit);
      groups.keepNearest(keptGroups, limit);
      for (let i = 0; i < groups.length; i++) {
        const first = groups.items[i] * groupRuns;
        runs.addBoxes(runBoxes, first, Math.min(runCount, first + groupRuns), x, y, z, limit);
      }
      runs.keepNearest(keptRuns, limit);
      for (let i = 0; i < runs.length; i++) {
        const first = runs.items[i] * runPoints;
        points.addPoints(packed, first, Math.min(packed.length, first + runPoints), x, y, z, limit);
      }
      if (points.length >= k || limit === FAR) break;
    }
    usualReach += 0.5 * (points.keepNearest(k, limit) - usualReach);
    for (let i = 0; i < points.length; i++) found[query * k + i] = points.items[i];
  }
  return found;
}
