/** Two things that an aerial network is known to weigh wrongly. */
import { BUILDING, GROUND, WATER } from '../../cloud/classes.js';
import { liesAloft, standsFree, type AerialVoxels } from '../../cloud/terrain/channels.js';
import { TERRAIN_CELL } from '../../cloud/terrain/context.js';
import { dilate } from '../../cloud/terrain/openings.js';
import { bestClasses } from '../labels.js';

/**
 * Training shows far more water than surveys hold, and a road that is called water is a hole in a terrain model.
 * This was chosen on the validation tiles.
 */
const WATER_ODDS = 0.1;
/** A bare flat roof passes for a terrace. But a terrace joins the land somewhere, and a roof stands free. */
const FREE_ROOF_ODDS = 200;

function favourFreeRoofs(voxels: AerialVoxels, probabilities: Float32Array, codes: number[]): void {
  const [ground, building] = [GROUND, BUILDING].map((code) => codes.indexOf(code));
  if (ground < 0 || building < 0) return;
  const { grid, starts } = voxels;
  const { labels } = bestClasses(probabilities, codes.length);
  const roofed = new Float32Array(starts.length - 1);
  for (let column = 0; column < roofed.length; column++)
    for (let voxel = starts[column]; voxel < starts[column + 1]; voxel++)
      if (
        (labels[voxel] === ground || labels[voxel] === building) &&
        liesAloft(voxels, voxel) &&
        standsFree(voxels, voxel)
      )
        roofed[column] = 1;
  // A roof's edge shares the terrain's cell, and so its patch, with the ground beneath.
  dilate(grid, roofed, Math.ceil(TERRAIN_CELL / grid.cell));
  for (let column = 0; column < roofed.length; column++)
    for (let voxel = starts[column]; roofed[column] && voxel < starts[column + 1]; voxel++)
      if (labels[voxel] === ground && liesAloft(voxels, voxel))
        probabilities[voxel * codes.length + building] *= FREE_ROOF_ODDS;
}

/** Scales [voxels, classes] in place, after which a row no longer adds up to 1. */
export function correctOdds(codes: number[], voxels: AerialVoxels, probabilities: Float32Array): void {
  const water = codes.indexOf(WATER);
  if (water >= 0) for (let at = water; at < probabilities.length; at += codes.length) probabilities[at] *= WATER_ODDS;
  favourFreeRoofs(voxels, probabilities, codes);
}
