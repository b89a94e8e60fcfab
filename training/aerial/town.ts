/** Plans of simulated buildings: houses, halls, and the close-packed blocks of an old town. */
import type { Random } from '../../cloud/random.js';
import type { Field } from './fields.js';
import { placeOn, scatter, site, type Site } from './places.js';
import { FLAT, roofHeight, type Roof } from './roof.js';

type Plan = Site & Pick<Roof, 'halfLength' | 'halfWidth'>;

function roofed(plan: Plan, ground: number, walls: number, flatShare: number, random: Random): Roof {
  const flat = { ...plan, ...FLAT, eaves: ground + walls, walls: walls + 3, role: 'building' as const };
  if (random.chance(flatShare))
    return { ...flat, pitch: random.uniform(0, 0.03), parapet: random.chance(0.6) ? random.uniform(0.3, 1.4) : 0 };
  const hipped = random.chance(0.45);
  if (random.chance(0.2)) return { ...flat, hipped, pitch: random.uniform(0.8, 2.5), rise: random.uniform(2, 4.5) };
  return { ...flat, hipped, pitch: Math.min(random.uniform(0.2, 1.4), 8 / plan.halfWidth) };
}

/** A roof with its dormers, stair heads, chimneys and machinery. */
function furnished(roof: Roof, random: Random): Roof[] {
  const count = Math.min(40, random.integer(3 + (roof.halfLength * roof.halfWidth) / 8));
  const fittings = Array.from({ length: count }, () => {
    const place = placeOn(
      roof,
      random.uniform(-0.8, 0.8) * roof.halfLength,
      random.uniform(-0.8, 0.8) * roof.halfWidth,
    );
    const walls = random.uniform(0.3, 2.8);
    const [halfLength, halfWidth] = [2.2, 1.5].map((most) => 0.25 + most * random.uniform() ** 1.5);
    const eaves = roofHeight(roof, place.x, place.y) + walls;
    return { ...roof, ...place, ...FLAT, halfLength, halfWidth, eaves, walls, pitch: random.chance(0.3) ? 0.8 : 0 };
  });
  return [roof, ...fittings];
}

/** Balconies and porches, which come before their building in a plan. */
function balconies(roof: Roof, random: Random): Roof[] {
  return Array.from({ length: random.chance(0.4) ? 1 + random.integer(4) : 0 }, () => ({
    ...roof,
    ...FLAT,
    ...placeOn(roof, random.uniform(-0.8, 0.8) * roof.halfLength, (random.chance(0.5) ? 1 : -1) * roof.halfWidth),
    halfLength: random.uniform(1, 3),
    halfWidth: random.uniform(1, 2.2),
    eaves: roof.eaves - random.uniform(0, Math.max(0, roof.walls - 5.5)),
    parapet: random.chance(0.6) ? 1 : 0,
    walls: 0.3,
  }));
}

function courtyard(roof: Roof, random: Random): Roof {
  const [halfLength, halfWidth] = [roof.halfLength, roof.halfWidth].map((half) => half * random.uniform(0.15, 0.6));
  return { ...roof, halfLength, halfWidth, eaves: -Infinity, walls: 0 };
}

/** A building about `size` metres long, with wings at other heights. */
function building(side: number, size: number, groundAt: Field, random: Random): Roof[] {
  const place = site(side, random);
  const ground = groundAt(place.x, place.y);
  const tallest = size < 7 ? 3.5 : size < 20 ? 11 : random.chance(0.15) ? 45 : 18;
  const [halfLength, halfWidth] = [size / 2, (size / 2) * random.uniform(size < 20 ? 0.5 : 0.2, 1)];
  const walls = random.uniform(size < 20 ? 2.2 : 3.5, tallest);
  const main = roofed({ ...place, halfLength, halfWidth }, ground, walls, size < 20 ? 0.3 : 0.65, random);
  const wings = Array.from({ length: random.integer(size < 7 ? 1 : 4) }, () => {
    const at = placeOn(main, random.uniform(-1, 1) * halfLength, random.uniform(-1, 1) * halfWidth);
    const wing = {
      ...at,
      ...(random.chance(0.5) && { cos: -at.sin, sin: at.cos }),
      halfLength: halfLength * random.uniform(0.25, 0.8),
      halfWidth: halfWidth * random.uniform(0.4, 1.3),
    };
    return roofed(wing, ground, random.chance(0.3) ? walls : random.uniform(2.5, tallest), 0.5, random);
  });
  const roofs = [...balconies(main, random), ...[main, ...wings].flatMap((roof) => furnished(roof, random))];
  return size > 25 && random.chance(0.3) ? [...roofs, courtyard(main, random)] : roofs;
}

/** Blocks of lots between narrow streets. Their houses share walls, or stand apart. */
function quarter(side: number, groundAt: Field, random: Random): Roof[] {
  const centre = site(side, random);
  const apart = random.chance(0.35);
  const lot = apart ? random.uniform(14, 28) : random.uniform(7, 18);
  const [street, storeys] = [random.uniform(3, 14), random.uniform(4, apart ? 12 : 20)];
  const [flatShare, perBlock] = [random.uniform(-0.2, 1.2), 2 + random.integer(5)];
  const lots = Math.ceil((Math.min(side, 250) * random.uniform(0.3, 0.7)) / lot);
  const offset = (index: number): number => index * lot + Math.floor(index / perBlock) * street;
  const roofs: Roof[] = [];
  for (let i = -lots; i < lots; i++) {
    for (let j = -lots; j < lots; j++) {
      const place = placeOn(centre, offset(i), 0.8 * offset(j));
      if (Math.min(place.x, place.y) < -lot || Math.max(place.x, place.y) > side + lot || random.chance(0.1)) continue;
      const [halfLength, halfWidth] = [0.5, 0.4].map((half) => half * lot * (apart ? random.uniform(0.45, 0.8) : 1));
      const walls = storeys * random.uniform(0.6, 1.3);
      const roof = roofed({ ...place, halfLength, halfWidth }, groundAt(place.x, place.y), walls, flatShare, random);
      if (apart) roofs.push(...balconies(roof, random));
      roofs.push(...furnished(roof, random), ...(!apart && random.chance(0.25) ? [courtyard(roof, random)] : []));
    }
  }
  return roofs;
}

export function planTown(side: number, groundAt: Field, random: Random): Roof[] {
  const some = (perHectare: number, smallest: number, largest: number): Roof[] =>
    scatter(side, perHectare, random, () => building(side, random.uniform(smallest, largest), groundAt, random));
  return [
    ...(random.chance(0.4) ? some(6, 3, 7) : []),
    ...(random.chance(0.5) ? some(8, 7, 20) : []),
    ...(random.chance(0.4) ? quarter(side, groundAt, random) : []),
    ...(random.chance(0.45) ? some(1, 20, 70) : []),
    ...(random.chance(0.2) ? some(0.1, 0.4 * Math.min(side, 200), 0.85 * Math.min(side, 200)) : []),
  ];
}
