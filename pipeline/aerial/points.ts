/** From an answer for each voxel to an answer for each point. */
import { GROUND, VEGETATION, vegetationCode, WATER, type CodedClasses } from '../../cloud/classes.js';
import { rowsWhere } from '../../cloud/lattice.js';
import type { Area } from '../../cloud/terrain/areas.js';
import type { AerialVoxels } from '../../cloud/terrain/channels.js';
import { TERRAIN_CELL } from '../../cloud/terrain/context.js';
import { cellAt, gridOver } from '../../cloud/terrain/grid.js';
import { fitSurface, heightAt, type Surface } from '../../cloud/terrain/surface.js';
import { bestClasses, type PointLabels } from '../labels.js';
import { correctOdds } from './odds.js';

/** A point is ground up to this many metres above the ground's own voxel, and this many more for each unit of slope. */
const GROUND_DEPTH = { level: 0.1, sloping: 0.4 };

export interface CodedLabels extends PointLabels {
  codes?: Uint8Array;
}

/** [voxels, 3]: the plane under which a voxel's points are ground. NaN where none of it, or beneath it, is ground. */
function groundCeilings(voxels: AerialVoxels, isGround: (voxel: number) => boolean, surface: Surface): Float64Array {
  const { values, stride, starts } = voxels;
  const ceilings = new Float64Array((3 * values.length) / stride).fill(NaN);
  for (let column = 0; column + 1 < starts.length; column++) {
    for (let voxel = starts[column]; voxel < starts[column + 1]; voxel++) {
      const to = 3 * voxel;
      if (!isGround(voxel)) {
        if (voxel > starts[column]) for (let i = to; i < to + 3; i++) ceilings[i] = ceilings[i - 3];
        continue;
      }
      const x = values[voxel * stride];
      const y = values[voxel * stride + 1];
      const plane = 3 * cellAt(surface.grid, x, y);
      const alongX = (ceilings[to + 1] = surface.planes[plane + 1]);
      const alongY = (ceilings[to + 2] = surface.planes[plane + 2]);
      const depth = GROUND_DEPTH.level + GROUND_DEPTH.sloping * Math.sqrt(alongX ** 2 + alongY ** 2);
      ceilings[to] = values[voxel * stride + 2] + depth - alongX * x - alongY * y;
    }
  }
  return ceilings;
}

/**
 * Writes the answers for an area's own rows. A voxel may hold both the ground and what stands on it, so its points are
 * parted at the surface through the voxels that the network calls ground; those above take the voxel's next best class.
 * Uses up `probabilities`.
 */
export function labelPoints(
  classes: CodedClasses,
  { rows, own, positions }: Area,
  voxels: AerialVoxels,
  probabilities: Float32Array,
  result: CodedLabels,
): void {
  const { labels, codes = [] } = classes;
  const [ground, water, vegetation] = [codes.indexOf(GROUND), codes.indexOf(WATER), labels.indexOf(VEGETATION)];
  correctOdds(codes, voxels, probabilities);
  const whole = bestClasses(probabilities, labels.length);
  const isGround = (voxel: number): boolean => ground >= 0 && whole.labels[voxel] === ground;
  const groundVoxels = rowsWhere(whole.labels.length, isGround);
  const surface = fitSurface(gridOver(voxels, TERRAIN_CELL), voxels, groundVoxels);
  const ceilings = groundCeilings(voxels, isGround, surface);
  for (const voxel of groundVoxels) {
    probabilities[voxel * labels.length + ground] = Number.EPSILON ** 2;
    if (water >= 0) probabilities[voxel * labels.length + water] = 0;
  }
  const above = bestClasses(probabilities, labels.length);

  for (let i = 0; i < own; i++) {
    const x = positions[3 * i];
    const y = positions[3 * i + 1];
    const z = positions[3 * i + 2];
    const voxel = voxels.voxelOfRow[i];
    const under = z <= ceilings[3 * voxel] + ceilings[3 * voxel + 1] * x + ceilings[3 * voxel + 2] * y;
    const label = under ? ground : above.labels[voxel];
    result.labels[rows[i]] = label;
    // A point that parts from its voxel is a toss-up at best.
    result.confidence[rows[i]] = label === whole.labels[voxel] ? whole.confidence[voxel] : 0.5;
    if (result.codes)
      result.codes[rows[i]] = label === vegetation ? vegetationCode(z - heightAt(surface, x, y)) : codes[label];
  }
}
