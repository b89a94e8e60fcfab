import type { Site } from './places.js';

/** A rectangle that stops a pulse: a roof, or the top of a car or a wall. Later ones lie over earlier ones. */
export interface Roof extends Site {
  halfLength: number;
  halfWidth: number;
  /** The height of the eaves; -Infinity for a courtyard. */
  eaves: number;
  pitch: number;
  hipped: boolean;
  /** The most that it rises above the eaves, which gives a mansard its flat top. */
  rise: number;
  /** The height of a wall around a flat roof. */
  parapet: number;
  /** How far down its walls reach from the eaves. */
  walls: number;
  role: 'building' | 'other';
  /** The share of pulses that go through, as at a fence or a wire. */
  open: number;
}

export const FLAT = { pitch: 0, hipped: false, rise: Infinity, parapet: 0, open: 0 };

/** How far inside a roof's edge a place lies; negative beside it. */
export function depthIn(roof: Roof, x: number, y: number): number {
  return Math.min(roof.halfLength - Math.abs(roof.cos * (x - roof.x) + roof.sin * (y - roof.y)), fromSide(roof, x, y));
}

function fromSide(roof: Roof, x: number, y: number): number {
  return roof.halfWidth - Math.abs(roof.cos * (y - roof.y) - roof.sin * (x - roof.x));
}

/** The roof's height over a place within it. */
export function roofHeight(roof: Roof, x: number, y: number): number {
  const inside = depthIn(roof, x, y);
  const rise = Math.min(roof.rise, roof.pitch * (roof.hipped ? inside : fromSide(roof, x, y)));
  return roof.eaves + rise + (inside < 0.35 ? roof.parapet : 0);
}
