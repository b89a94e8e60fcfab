/** Simulated trees, hedges and thickets, in leaf or bare, and close to buildings as often as not. */
import type { Random } from '../../cloud/random.js';
import { EARLY, LAST, ONLY } from '../../cloud/terrain/echoes.js';
import { finderOf, placeOn, scatterer, site, type Place } from './places.js';
import type { Roof } from './roof.js';
import { SceneBuilder, type LabelledEchoes, type Stage } from './scene.js';

interface Crown extends Place {
  radius: number;
  /** Above the ground: its top, and its widest part. */
  top: number;
  rim: number;
  /** From 0 for a dome to 1 for a cone. */
  pointed: number;
  /** The share of pulses that give an echo in it. */
  cover: number;
  /** The mean way that a pulse goes into it before an echo, in metres. */
  depth: number;
}

/** A tree, as a main crown and some boughs. */
function tree({ x, y }: Place, bare: number, random: Random): Crown[] {
  const top = 3 + 25 * random.uniform() ** 1.7;
  const conifer = random.chance(0.25);
  const radius = Math.min(9, 0.7 + top * (conifer ? random.uniform(0.1, 0.2) : random.uniform(0.15, 0.4)));
  const leafless = !conifer && random.chance(bare);
  const main = {
    x,
    y,
    radius,
    top,
    rim: top * (conifer ? random.uniform(0.15, 0.5) : random.uniform(0.4, 0.8)),
    pointed: conifer ? random.uniform(0.7, 1) : random.uniform(0, 0.3),
    cover: leafless ? random.uniform(0.3, 0.75) : random.uniform(0.8, 1),
    depth: leafless ? top * random.uniform(0.1, 0.25) : 0.15 + top * random.uniform(0, 0.08),
  };
  const boughs = Array.from({ length: conifer ? 0 : random.integer(5) }, () => {
    const share = random.uniform(0.65, 1);
    const [dx, dy] = [0, 1].map(() => radius * random.uniform(-0.7, 0.7));
    return {
      ...main,
      x: x + dx,
      y: y + dy,
      radius: radius * random.uniform(0.3, 0.6),
      top: top * share,
      rim: main.rim * share,
    };
  });
  return [main, ...boughs];
}

function shrub({ x, y }: Place, radius: number, top: number, random: Random): Crown {
  const [rim, depth] = [random.uniform(0.4, 0.9), random.uniform(0.08, 0.35)].map((share) => share * top);
  return { x, y, radius, top, rim, pointed: 0, cover: random.uniform(0.5, 1), depth };
}

function hedge(side: number, random: Random): Crown[] {
  const start = site(side, random);
  const bush = { ...shrub(start, random.uniform(0.5, 1.2), random.uniform(0.8, 3), random), cover: 0.8 };
  return Array.from({ length: 5 + random.integer(25) }, (_, i) => ({
    ...bush,
    ...placeOn(start, 1.3 * i * bush.radius, 0),
  }));
}

function planPlants(side: number, houses: Roof[], random: Random): Crown[] {
  const bare = random.chance(0.5) ? 0 : 0.85;
  const some = scatterer<Crown>(side, random);
  const anywhere = (): Place => site(side, random);
  const byHouse = (): Place => {
    if (houses.length === 0) return anywhere();
    const house = houses[random.integer(houses.length)];
    const [u, v] = [house.halfLength, house.halfWidth].map((half) => half + random.uniform(0, 4));
    const [along, sign] = [random.uniform(-1, 1), random.chance(0.5) ? 1 : -1];
    return random.chance(0.5) ? placeOn(house, along * u, sign * v) : placeOn(house, sign * u, along * v);
  };
  return [
    ...some(0.6, 25, () => tree(byHouse(), bare, random)),
    ...some(0.4, 40, () => tree(anywhere(), bare, random)),
    ...some(0.5, 50, () => [shrub(byHouse(), random.uniform(0.5, 2.5), random.uniform(0.6, 3.5), random)]),
    ...some(0.4, 6, () => hedge(side, random)),
    ...some(0.35, 12, () => [shrub(anywhere(), random.uniform(2, 12), random.uniform(0.4, 2.5), random)]),
  ];
}

/** Each pulse may give echoes in the crowns over its last one, and may end in them. */
export function addPlants(
  scene: LabelledEchoes,
  houses: Roof[],
  { side, groundAt, roles }: Stage,
  random: Random,
): LabelledEchoes {
  const { positions, returns, intensity, labels } = scene;
  const crowns = planPlants(side, houses, random).sort((a, b) => b.top - a.top);
  const near = finderOf(crowns, side, ({ radius }) => radius);
  // A scanner tells two echoes apart only beyond `gap` metres.
  const [onward, gap, shade] = [random.uniform(0.2, 0.85), random.uniform(0.5, 2.5), random.uniform(0.25, 1)];
  const grown = new SceneBuilder(labels.length);
  for (let row = 0; row < labels.length; row++) {
    const x = positions[3 * row];
    const y = positions[3 * row + 1];
    const z = positions[3 * row + 2];
    const over = near(x, y);
    let ceiling = Infinity;
    let ended = false;
    for (let i = 0; i < over.length && !ended && returns[row] !== EARLY; i++) {
      const { radius, top, rim, pointed, cover, depth } = over[i];
      const out = Math.sqrt((x - over[i].x) ** 2 + (y - over[i].y) ** 2) / radius;
      if (out >= 1) continue;
      const ground = groundAt(x, y);
      const floor = Math.max(z + 0.15, ground + 0.4 * rim);
      const surface = ground + rim + (top - rim) * (pointed * (1 - out) + (1 - pointed) * Math.sqrt(1 - out * out));
      // Nothing grows out of a roof.
      if (z > ground + rim) continue;
      for (let chance = cover * Math.min(1, 4 * (1 - out) + 0.3); !ended && random.chance(chance); chance *= 0.6) {
        const echo = Math.min(surface, ceiling) + depth * Math.log(1 - random.uniform());
        if (!(echo > floor)) break;
        ended = echo - z < gap || !random.chance(Math.max(onward, 1.2 - cover));
        const place = !ended ? EARLY : ceiling < Infinity ? LAST : ONLY;
        grown.add(x, y, echo, place, intensity[row] * shade * random.uniform(0.2, ended ? 1.4 : 1), roles.vegetation);
        ceiling = echo - gap;
      }
    }
    const shaded = ceiling < Infinity;
    if (!ended) grown.add(x, y, z, shaded ? LAST : returns[row], intensity[row] * (shaded ? 0.7 : 1), labels[row]);
  }
  return grown.finish();
}
