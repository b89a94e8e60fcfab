import type { Random } from '../../cloud/random.js';
import { EARLY, ONLY } from '../../cloud/terrain/echoes.js';
import { clamp, line, waves, type Field } from './fields.js';
import { site } from './places.js';
import { ROAD_FILL } from './relief.js';
import { SceneBuilder, type LabelledEchoes, type Stage } from './scene.js';

/** The distance from the shore of a river or a lake, roughly; negative on the water. */
function shore(side: number, random: Random): Field {
  if (random.chance(0.5)) {
    const [middle, half] = [line(side, random), random.uniform(2, 0.2 * side)];
    return (x, y) => Math.abs(middle(x, y)) - half;
  }
  const [centre, radius] = [site(side, random), side * random.uniform(0.1, 0.5)];
  const bays = waves(side, 3 * radius, 4, false, random);
  return (x, y) => Math.sqrt((x - centre.x) ** 2 + (y - centre.y) ** 2) - radius + 0.5 * bays(x, y);
}

/** Lays asphalt in the shapes that water takes. It is as dark and as smooth, but answers every pulse and follows the land. */
export function addAsphalt(scene: LabelledEchoes, { side, groundAt, roles }: Stage, random: Random): void {
  const { positions, intensity, labels } = scene;
  const [edge, road] = [shore(side, random), line(side, random)];
  const [half, shade, kerb] = [random.uniform(2, 9), random.uniform(0.1, 0.7), random.uniform(0, 0.3)];
  const [usual, grain] = [intensity[random.integer(labels.length)], random.uniform()];
  for (let row = 0; row < labels.length; row++) {
    if (labels[row] !== roles.ground) continue;
    const x = positions[3 * row];
    const y = positions[3 * row + 1];
    if (edge(x, y) > 0 && Math.abs(road(x, y)) > half) continue;
    const bump = positions[3 * row + 2] - groundAt(x, y);
    positions[3 * row + 2] -= kerb + (Math.abs(bump) < ROAD_FILL ? 0.8 * bump : 0);
    intensity[row] = shade * (grain * intensity[row] + (1 - grain) * usual) * random.uniform(0.7, 1.3);
  }
}

/** Sinks simulated water into a scene. It is level, lies below its banks, and sends few pulses back. */
export function addWater(scene: LabelledEchoes, { side, groundAt, roles }: Stage, random: Random): LabelledEchoes {
  const { positions, returns, intensity, labels } = scene;
  const fromShore = shore(side, random);
  const bank = random.chance(0.3) ? 0.1 : random.uniform(2, 12);
  let level = Infinity;
  for (let x = 0; x < side; x += 2)
    for (let y = 0; y < side; y += 2) if (Math.abs(fromShore(x, y)) < 2) level = Math.min(level, groundAt(x, y));
  if (!Number.isFinite(level)) return scene;
  level -= random.uniform(0.2, 2);

  // Water is a mirror, which answers only beneath the aircraft.
  const [track, swath] = [line(side, random), random.uniform(10, 150)];
  const [most, shade, ripple] = [random.uniform(0.1, 0.9), random.uniform(0.1, 1.3), random.uniform(0, 0.08)];
  const flooded = new SceneBuilder(labels.length);
  for (let row = 0; row < labels.length; row++) {
    const x = positions[3 * row];
    const y = positions[3 * row + 1];
    const distance = fromShore(x, y);
    if (distance >= 0) {
      const drop = distance < bank ? (groundAt(x, y) - level || 0) * clamp(1 - distance / bank) : 0;
      flooded.add(x, y, positions[3 * row + 2] - drop, returns[row], intensity[row], labels[row]);
    } else if (returns[row] !== EARLY && random.chance(most / (1 + (track(x, y) / swath) ** 4))) {
      const glint = 0.2 + 2.5 * random.uniform() ** 4;
      flooded.add(x, y, level + ripple * random.uniform(-1, 1), ONLY, intensity[row] * shade * glint, roles.water);
    }
  }
  return flooded.finish();
}
