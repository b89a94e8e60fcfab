import { SCENE_STRIDE } from './voxels.js';

/** The height under which a hundredth of the voxels lie: the floor or the ground, whatever strays lie below it. */
export function groundLevel(voxels: Float32Array): number {
  const heights = new Float32Array(voxels.length / SCENE_STRIDE);
  for (let i = 0; i < heights.length; i++) heights[i] = voxels[i * SCENE_STRIDE + 2];
  return rankValue(heights, Math.floor(heights.length / 100));
}

/** The value at `rank` in ascending order, by quickselect. Reorders `values`. */
export function rankValue(values: Float32Array, rank: number): number {
  for (let low = 0, high = values.length - 1; low < high;) {
    const pivot = values[(low + high) >> 1];
    let [i, j] = [low, high];
    while (i <= j) {
      while (values[i] < pivot) i++;
      while (values[j] > pivot) j--;
      if (i > j) break;
      const swapped = values[i];
      values[i++] = values[j];
      values[j--] = swapped;
    }
    if (rank <= j) high = j;
    else if (rank >= i) low = i;
    else break;
  }
  return values[rank];
}

/** The `count` voxels in the smallest upright square prism about (x, y), or all where there are no more. */
export function voxelsAround(voxels: Float32Array, x: number, y: number, count: number): Int32Array {
  const distances = new Float32Array(voxels.length / SCENE_STRIDE);
  for (let i = 0; i < distances.length; i++) {
    distances[i] = Math.max(Math.abs(voxels[i * SCENE_STRIDE] - x), Math.abs(voxels[i * SCENE_STRIDE + 1] - y));
  }
  const limit = rankValue(distances.slice(), Math.min(count, distances.length) - 1);
  const rows = new Int32Array(distances.length);
  let found = 0;
  for (let i = 0; i < distances.length; i++) if (distances[i] <= limit) rows[found++] = i;
  return rows.subarray(0, found);
}
