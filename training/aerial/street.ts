/** Plans of simulated things that are neither buildings nor plants. */
import type { Random } from '../../cloud/random.js';
import type { Field } from './fields.js';
import { placeOn, scatterer, site, type Site } from './places.js';
import { FLAT, type Roof } from './roof.js';

function box(at: Site, length: number, width: number, height: number, groundAt: Field): Roof {
  const eaves = groundAt(at.x, at.y) + height;
  return { ...at, ...FLAT, halfLength: length / 2, halfWidth: width / 2, eaves, walls: height, role: 'other' };
}

function vehicle(at: Site, groundAt: Field, random: Random): Roof[] {
  if (random.chance(0.12)) return [box(at, random.uniform(4.8, 7), 2.1, random.uniform(1.9, 2.8), groundAt)];
  const [length, height] = [random.uniform(3.6, 4.9), random.uniform(0.75, 1.05)];
  const rounded = { hipped: true, pitch: 1.5 };
  const cabin = box(placeOn(at, -0.3, 0), length * random.uniform(0.55, 0.75), 1.65, height, groundAt);
  return [
    { ...box(at, length, 1.8, height - 0.2, groundAt), ...rounded, rise: 0.2 },
    { ...cabin, ...rounded, rise: random.uniform(0.5, 0.7), walls: 0 },
  ];
}

/** Parked nose to tail, or side by side. */
function parked(side: number, groundAt: Field, random: Random): Roof[] {
  const start = site(side, random);
  const [along, across] = random.chance(0.5) ? [5.8, 0] : [0, 2.6];
  return Array.from({ length: 1 + random.integer(10) }, (_, i) =>
    random.chance(0.25) ? [] : vehicle(placeOn(start, i * along, i * across), groundAt, random),
  ).flat();
}

/** A wall, a fence or a wire, in lengths that follow the ground. */
function run(side: number, width: number, height: number, open: number, groundAt: Field, random: Random): Roof[] {
  const start = site(side, random);
  return Array.from({ length: 2 + random.integer(open > 0.6 ? 30 : 8) }, (_, i) => ({
    ...box(placeOn(start, 4 * i, 0), 4, width, height, groundAt),
    ...(open > 0.6 && { walls: 0 }),
    open,
  }));
}

export function planStreets(side: number, groundAt: Field, random: Random): Roof[] {
  const some = scatterer<Roof>(side, random);
  const between = (low: number, high: number): number => random.uniform(low, high);
  return [
    ...some(0.3, 5, () => run(side, between(0.15, 0.4), between(0.8, 2.2), between(0, 0.5), groundAt, random)),
    ...some(0.8, 8, () => parked(side, groundAt, random)),
    ...some(0.3, 8, () => [{ ...box(site(side, random), 1, 0.3, between(3, 10), groundAt), open: 0.4 }]),
    ...some(0.15, 1.5, () => run(side, 0.25, between(5.5, 9), 0.7, groundAt, random)),
  ];
}
