/** Where simulated things stand in a scene. */
import type { Random } from '../../cloud/random.js';

export interface Place {
  x: number;
  y: number;
}

/** A place and a heading. */
export interface Site extends Place {
  cos: number;
  sin: number;
}

const CELL = 4;

export function site(side: number, random: Random): Site {
  const angle = random.uniform(0, 2 * Math.PI);
  return { x: random.uniform(0, side), y: random.uniform(0, side), cos: Math.cos(angle), sin: Math.sin(angle) };
}

/** The site that lies `u` along and `v` across from another. */
export function placeOn({ x, y, cos, sin }: Site, u: number, v: number): Site {
  return { x: x + cos * u - sin * v, y: y + sin * u + cos * v, cos, sin };
}

/** What `make` gives, up to `perHectare` times for each hectare of a scene. */
export function scatter<T>(side: number, perHectare: number, random: Random, make: () => T[]): T[] {
  return Array.from({ length: Math.ceil((random.uniform(0, perHectare) * side ** 2) / 1e4) }, make).flat();
}

/** Gives a `scatter` that takes place only by some `chance`. */
export function scatterer<T>(
  side: number,
  random: Random,
): (chance: number, perHectare: number, make: () => T[]) => T[] {
  return (chance, perHectare, make) => (random.chance(chance) ? scatter(side, perHectare, random, make) : []);
}

/** Finds the things that may reach over a place in the scene, in their own order. */
export function finderOf<T extends Place>(
  things: T[],
  side: number,
  reachOf: (thing: T) => number,
): (x: number, y: number) => T[] {
  const last = Math.floor(side / CELL);
  const cellOf = (at: number): number => Math.max(0, Math.min(last, Math.floor(at / CELL)));
  const none: T[] = [];
  const lists = new Array<T[]>((last + 1) ** 2).fill(none);
  for (const thing of things) {
    const reach = reachOf(thing);
    for (let row = cellOf(thing.y - reach); row <= cellOf(thing.y + reach); row++) {
      for (let column = cellOf(thing.x - reach); column <= cellOf(thing.x + reach); column++) {
        const at = row * (last + 1) + column;
        if (lists[at] === none) lists[at] = [];
        lists[at].push(thing);
      }
    }
  }
  return (x, y) => lists[cellOf(y) * (last + 1) + cellOf(x)];
}
