/** Simulated landforms, for surveys that were mostly flown over flat country. */
import { rowsWhere } from '../../cloud/lattice.js';
import type { Random } from '../../cloud/random.js';
import { EARLY, ONLY } from '../../cloud/terrain/echoes.js';
import { clamp, line, waves, type Field } from './fields.js';
import { site } from './places.js';
import { SceneBuilder, takeScene, type LabelledEchoes, type Roles, type Stage } from './scene.js';

/** Houses stay level in lots of this width, in metres. */
const LOT = 12;
/** In metres: the most that smoothing moves a point. */
export const ROAD_FILL = 0.25;
/** In metres: a deck this far above the land is a bridge. */
const HEADROOM = 1.5;

/** Hills, which may be cut into terraces or a quarry's benches. */
function hills(side: number, random: Random): Field {
  const steepness = 0.03 + 0.65 * random.uniform() ** 1.7;
  const shape = waves(side, random.uniform(120, 700), 7, random.chance(0.5), random);
  if (random.chance(0.65)) return (x, y) => steepness * shape(x, y);
  const step = 1 + 16 * random.uniform() ** 2;
  const riser = clamp((steepness * random.uniform(0.8, 3 + step)) / step);
  const share = random.uniform(0.6, 1);
  return (x, y) => {
    const steps = (steepness * shape(x, y)) / step;
    const below = Math.floor(steps);
    return step * (share * (below + clamp((steps - below) / riser)) + (1 - share) * steps);
  };
}

/** A retaining wall or a cliff. */
function scarp(side: number, random: Random): Field {
  const distance = line(side, random);
  const height = 0.8 + 14 * random.uniform() ** 2.5;
  const run = random.chance(0.5) ? 0.2 : height * random.uniform(0.2, 1.5);
  return (x, y) => height * clamp(distance(x, y) / run);
}

/** An embankment, or with a `sign` of -1 a cutting. */
function bank(side: number, sign: number, random: Random): Field {
  const distance = line(side, random);
  const [height, half] = [random.uniform(1, 8), random.uniform(1, 12)];
  const run = height * (sign < 0 && random.chance(0.3) ? 0.05 : random.uniform(1, 2.5));
  return (x, y) => sign * height * clamp(1 - (Math.abs(distance(x, y)) - half) / run);
}

/** Rocks, hummocks and gullies. */
function rubble(side: number, random: Random): Field {
  const [shape, steepness] = [waves(side, random.uniform(15, 50), 4, true, random), random.uniform(0.03, 0.3)];
  return (x, y) => steepness * shape(x, y);
}

/** A yard, a square or a ramp between upright walls, sunk or raised. At one end it meets the land around it. */
function ramp(side: number, random: Random): Field {
  const { x: x0, y: y0, cos, sin } = site(side, random);
  const height = random.uniform(1, 6) * (random.chance(0.5) ? 1 : -1);
  const run = Math.abs(height) * random.uniform(2, 12);
  const [length, half] = [run + random.uniform(0, 50), 2 + 25 * random.uniform() ** 2];
  return (x, y) => {
    const along = cos * (x - x0) + sin * (y - y0);
    return along < length && Math.abs(cos * (y - y0) - sin * (x - x0)) < half ? height * clamp(along / run) : 0;
  };
}

/** The land with some of its lots dug level, as gardens and yards are on a hillside. */
function levelled(land: Field, side: number, random: Random): Field {
  const { cos, sin } = site(side, random);
  const [length, width, share] = [random.uniform(12, 45), random.uniform(8, 22), random.uniform(0.2, 0.9)];
  const edge = random.chance(0.5) ? 0.01 : random.uniform(0.05, 0.25);
  const dug = Array.from({ length: 61 }, () => random.chance(share));
  return (x, y) => {
    const u = (cos * x + sin * y) / length;
    const v = (cos * y - sin * x) / width;
    const i = Math.floor(u) + 0.5;
    const j = Math.floor(v) + 0.5;
    if (!dug[Math.abs(7 * i + 23 * j) % dug.length]) return land(x, y);
    const level = land(cos * i * length - sin * j * width, sin * i * length + cos * j * width);
    const flat = clamp((0.5 - Math.max(Math.abs(u - i), Math.abs(v - j))) / edge);
    return flat === 1 ? level : flat * level + (1 - flat) * land(x, y);
  };
}

interface Crossing {
  land: Field;
  /** The height of the road, or NaN beside it. */
  deck: Field;
}

/** A road that bridges a cutting, or a gap in its own embankment. */
function crossing(side: number, random: Random): Crossing {
  const [road, half] = [line(side, random), random.uniform(1.5, 10)];
  const onRoad =
    (height: number): Field =>
    (x, y) =>
      Math.abs(road(x, y)) < half ? height : NaN;
  if (random.chance(0.55)) return { land: bank(side, -1, random), deck: onRoad(0) };
  const [under, span, height] = [line(side, random), random.uniform(4, 30), random.uniform(3.5, 9)];
  const [run, abutment] = [0, 1].map(() => height * (random.chance(0.3) ? 0.03 : random.uniform(1, 2.2)));
  const land: Field = (x, y) =>
    height * clamp(Math.min(1 - (Math.abs(road(x, y)) - half) / run, (Math.abs(under(x, y)) - span) / abutment));
  return { land, deck: onRoad(height) };
}

/** Makes the ground as even as a road, and at times as level as an airfield. Otherwise only water would be. */
export function gradeGround({ positions, labels }: LabelledEchoes, { groundAt, roles }: Stage, random: Random): void {
  const level = random.chance(0.4);
  for (let row = 0; row < labels.length; row++) {
    const height = groundAt(positions[3 * row], positions[3 * row + 1]);
    if (labels[row] === roles.ground && Math.abs(height - positions[3 * row + 2]) < ROAD_FILL)
      positions[3 * row + 2] = height;
    if (level) positions[3 * row + 2] -= height || 0;
  }
}

/** Strips the land on one side of a line bare, as for a field or a quarry. */
export function clearLand(scene: LabelledEchoes, { side, groundAt, roles }: Stage, random: Random): LabelledEchoes {
  const { positions, returns, intensity, labels } = scene;
  const [edge, reach, roughness] = [line(side, random), random.uniform(0, side), 0.12 * random.uniform() ** 2];
  const cleared = new SceneBuilder(labels.length);
  let shade = intensity[0];
  for (let row = 0; row < labels.length; row++) {
    const x = positions[3 * row];
    const y = positions[3 * row + 1];
    const ground = labels[row] === roles.ground || edge(x, y) > reach ? NaN : groundAt(x, y);
    if (labels[row] === roles.ground) shade = intensity[row];
    if (Number.isNaN(ground)) cleared.add(x, y, positions[3 * row + 2], returns[row], intensity[row], labels[row]);
    else if (returns[row] !== EARLY)
      cleared.add(x, y, ground + roughness * random.uniform(-1, 1), ONLY, shade, roles.ground);
  }
  return cleared.finish();
}

function landforms(side: number, random: Random): Field {
  const forms: Field[] = [];
  if (random.chance(0.75)) {
    const slopes = hills(side, random);
    forms.push(random.chance(0.25) ? levelled(slopes, side, random) : slopes);
  }
  if (random.chance(0.2)) forms.push(rubble(side, random));
  for (let tries = 0; tries < 1 + side / 150; tries++) {
    if (random.chance(0.3)) forms.push(scarp(side, random));
    if (random.chance(0.25)) forms.push(bank(side, random.chance(0.7) ? 1 : -1, random));
    if (random.chance(0.25)) forms.push(ramp(side, random));
  }
  return (x, y) => {
    let lift = 0;
    for (let i = 0; i < forms.length; i++) lift += forms[i](x, y);
    return lift;
  };
}

/** Lays the scene over new landforms, and at times a bridge. Water would not lie level on them, and is left out. */
export function reshapeLand(whole: LabelledEchoes, side: number, roles: Roles, random: Random): LabelledEchoes {
  const dry = (row: number): boolean => whole.labels[row] !== roles.water;
  const wet = roles.water >= 0 && whole.labels.includes(roles.water);
  const scene = wet ? takeScene(whole, rowsWhere(whole.labels.length, dry)) : whole;
  const { positions, labels } = scene;
  const land = landforms(side, random);
  const bridge = random.chance(0.25) ? crossing(side, random) : undefined;
  for (let row = 0; row < labels.length; row++) {
    const x = positions[3 * row];
    const y = positions[3 * row + 1];
    let lift = land(x, y);
    if (labels[row] === roles.building && roles.building >= 0)
      lift = Math.max(land((Math.floor(x / LOT) + 0.5) * LOT, (Math.floor(y / LOT) + 0.5) * LOT), lift - 1);
    if (bridge) {
      const beneath = bridge.land(x, y);
      const deck = bridge.deck(x, y);
      if (deck > beneath + HEADROOM && labels[row] === roles.ground) labels[row] = roles.other;
      lift += Number.isNaN(deck) ? beneath : deck;
    }
    positions[3 * row + 2] += lift;
  }
  return scene;
}
