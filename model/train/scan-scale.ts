import { boxSize } from '../../cloud/bounds.js';
import { voxelize, SCENE_STRIDE } from '../../cloud/voxels.js';
import type { Tiling } from '../metadata.js';
import type { Example } from './datasets/dataset.js';
import { withExample } from './feed.js';
import type { Recipe } from './recipe.js';
import { statedFrame } from './scene-source.js';

const FINEST_VOXEL = 0.05;

/**
 * Tiles to suit a user's scans, which may be rooms or landscapes: voxels just large enough to hold 1.5 points each on
 * average, and no finer than a room needs unless the scan is smaller than one.
 */
export function fitTiling(examples: Example[], { architecture }: Recipe): Promise<Tiling> {
  return withExample(examples[0], ({ cloud }) => {
    const frame = statedFrame(cloud);
    let voxel = Math.min(FINEST_VOXEL, (Math.max(...boxSize(frame.box)) * frame.scale) / 50) || FINEST_VOXEL;
    for (let tries = 0; tries < 40; tries++, voxel *= 1.3) {
      const { values, voxelOfRow } = voxelize(cloud, frame, voxel);
      if (voxelOfRow.length >= (1.5 * values.length) / SCENE_STRIDE) break;
    }
    voxel = Number(voxel.toPrecision(2));
    const columns = architecture === 'scn' || architecture === 'ascn';
    return { voxel, size: (columns ? 32 : 100) * voxel, margin: (columns ? 0 : 10) * voxel, indoor: false };
  });
}
