/** Puts simulated solids into a scene: the pulses that fall on one end on its roof, and a few graze its walls. */
import type { Random } from '../../cloud/random.js';
import { EARLY, LAST, ONLY } from '../../cloud/terrain/echoes.js';
import type { Field } from './fields.js';
import { finderOf, placeOn } from './places.js';
import { depthIn, roofHeight, type Roof } from './roof.js';
import { SceneBuilder, type LabelledEchoes, type Roles, type Stage } from './scene.js';

interface Solid extends Roof {
  shade: number;
  /** Whether the trees that reach over it are left standing. */
  overhung: boolean;
}

/** In metres: a pulse this near a roof's edge may be split by it. */
const FOOTPRINT = 0.2;

type SolidAt = (x: number, y: number) => Solid | undefined;

function solidFinder(solids: Solid[], side: number): SolidAt {
  const near = finderOf(solids.toReversed(), side, ({ halfLength, halfWidth }) => Math.hypot(halfLength, halfWidth));
  return (x, y) => {
    const list = near(x, y);
    for (let i = 0; i < list.length; i++)
      if (depthIn(list[i], x, y) >= 0) return list[i].eaves > -Infinity ? list[i] : undefined;
    return undefined;
  };
}

function cover(scene: LabelledEchoes, solidAt: SolidAt, groundAt: Field, roles: Roles, random: Random): SceneBuilder {
  const { positions, returns, intensity, labels } = scene;
  const roughness = 0.15 * random.uniform() ** 2;
  const built = new SceneBuilder(labels.length);
  for (let row = 0; row < labels.length; row++) {
    const x = positions[3 * row];
    const y = positions[3 * row + 1];
    const z = positions[3 * row + 2];
    const solid = solidAt(x, y);
    const top = solid ? roofHeight(solid, x, y) : -Infinity;
    const above = z > top && (solid?.overhung || labels[row] === roles.building);
    // A house on a slope may run into the hill.
    if (!solid || above || top < groundAt(x, y) + 0.4) built.add(x, y, z, returns[row], intensity[row], labels[row]);
    else if (returns[row] !== EARLY) {
      const split = solid.open > 0 || (depthIn(solid, x, y) < FOOTPRINT && random.chance(0.5));
      const missed = solid.open > 0 && random.chance(solid.open);
      if (split) built.add(x, y, z, missed ? returns[row] : LAST, intensity[row], labels[row]);
      if (missed) continue;
      const place = split ? EARLY : solid.overhung && !random.chance(0.02) ? returns[row] : ONLY;
      const shade = solid.shade * random.uniform(0.85, 1.15) * (split ? 0.5 : 1);
      built.add(x, y, top + roughness * (random.uniform() - 0.5), place, shade, roles[solid.role]);
    }
  }
  return built;
}

export function addSolids(
  scene: LabelledEchoes,
  roofs: Roof[],
  { side, density, groundAt, roles }: Stage,
  random: Random,
): LabelledEchoes {
  const overhungShare = random.uniform(0.1, 0.7);
  const solids = roofs
    .filter(({ eaves }) => !Number.isNaN(eaves))
    .map((roof) => ({
      ...roof,
      shade: scene.intensity[random.integer(scene.labels.length)],
      overhung: roof.role === 'other' || random.chance(overhungShare),
    }));
  const solidAt = solidFinder(solids, side);
  const built = cover(scene, solidAt, groundAt, roles, random);

  // Walls are seen by oblique pulses, and so more from one side.
  const wallDensity = density * 0.4 * random.uniform() ** 2;
  const view = random.uniform(0, 2 * Math.PI);
  const [viewX, viewY] = [Math.cos(view), Math.sin(view)];
  for (const solid of solids) {
    const { halfLength, halfWidth, eaves, walls, shade } = solid;
    const overhang = solid.pitch > 0.1 && walls > 3 ? random.uniform(0, 0.8) : 0;
    const relief = walls > 3 ? 0.5 * random.uniform() ** 3 : 0;
    for (let left = 4 * (halfLength + halfWidth) * walls * wallDensity; left > random.uniform(); left--) {
      const along = random.uniform(-1, 1);
      const sign = random.chance(0.5) ? 1 : -1;
      const long = random.chance(halfLength / (halfLength + halfWidth));
      const placeAt = (inset: number): { x: number; y: number } =>
        long
          ? placeOn(solid, along * (halfLength - overhang), sign * (halfWidth - inset))
          : placeOn(solid, sign * (halfLength - inset), along * (halfWidth - overhang));
      const outside = placeAt(-0.05);
      if ((outside.x - solid.x) * viewX + (outside.y - solid.y) * viewY < 0 && random.chance(0.6)) continue;
      const { x, y } = placeAt(overhang + relief * random.uniform());
      const z = eaves - random.uniform(overhang, walls);
      if (Math.min(x, y) < 0 || Math.max(x, y) > side || !(z > groundAt(x, y) + 0.25)) continue;
      const beside = solidAt(outside.x, outside.y);
      if (beside && z < roofHeight(beside, outside.x, outside.y)) continue;
      built.add(x, y, z, [ONLY, ONLY, EARLY, LAST][random.integer(4)], shade / 2, roles[solid.role]);
    }
  }
  return built.finish();
}
