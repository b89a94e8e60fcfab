import type { Random } from '../../cloud/random.js';
import { addSolids } from './build.js';
import { addPlants } from './plants.js';
import { clearLand, gradeGround, reshapeLand } from './relief.js';
import { groundOf, type LabelledEchoes, type Stage } from './scene.js';
import { planStreets } from './street.js';
import { planTown } from './town.js';
import { addAsphalt, addWater } from './water.js';

/** Gives a stretch of real survey other land, water, buildings, cars and plants, each only some of the time. */
export function landscape(
  paved: LabelledEchoes,
  setting: Omit<Stage, 'groundAt'>,
  wet: boolean,
  random: Random,
): LabelledEchoes {
  const { side, roles } = setting;
  let scene = paved;
  const staged = (): Stage => ({ ...setting, groundAt: groundOf(scene, side, roles) });
  const grounded = roles.ground >= 0;
  if (grounded && !wet && random.chance(0.15)) scene = clearLand(scene, staged(), random);
  if (grounded && !wet && random.chance(0.25)) gradeGround(scene, staged(), random);
  if (random.chance(wet ? 0.4 : 0.6)) scene = reshapeLand(scene, side, roles, random);
  else if (wet) return scene;
  if (!grounded) return scene;
  if (random.chance(0.35)) addAsphalt(scene, staged(), random);
  if (roles.water >= 0 && random.chance(0.07)) scene = addWater(scene, staged(), random);
  if (random.chance(0.3)) return scene;

  const stage = staged();
  const streets = roles.other >= 0 && random.chance(0.5) ? planStreets(side, stage.groundAt, random) : [];
  const town = roles.building >= 0 && random.chance(0.75) ? planTown(side, stage.groundAt, random) : [];
  if (streets.length + town.length > 0) scene = addSolids(scene, [...streets, ...town], stage, random);
  const houses = town.filter(({ walls }) => walls > 3);
  return roles.vegetation >= 0 && random.chance(0.65) ? addPlants(scene, houses, stage, random) : scene;
}
