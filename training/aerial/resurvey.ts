/** Makes one survey look like another scanner's, flown at another height. */
import { axisRange } from '../../cloud/lattice.js';
import type { Random } from '../../cloud/random.js';
import { EARLY, echoRows, ONLY } from '../../cloud/terrain/echoes.js';
import { SceneBuilder, type LabelledEchoes, type Roles } from './scene.js';

/** Even scan lines are had by drawing this many times too many points, and keeping one in each cell. */
const OVERDRAW = 2.5;
/** Random numbers are drawn this many at a time and used in turn: one for each point would cost more than all the rest. */
const DRAWN = 4093;

/**
 * A square `side` metres wide, cut at any heading from a plane paved with mirror images of the piece, so that the
 * ground runs on across every seam. It keeps `share` of the points, which comes to `density` a square metre.
 */
export function pave(
  piece: LabelledEchoes,
  side: number,
  share: number,
  density: number,
  random: Random,
): LabelledEchoes {
  const { positions, returns, intensity, labels } = piece;
  const [[left, right], [bottom, top]] = [0, 1].map((axis) => axisRange(echoRows(piece), axis));
  const [width, height] = [right - left + 0.1, top - bottom + 0.1];
  const [scale, rise, angle] = [random.uniform(0.8, 1.25), random.uniform(0.8, 1.35), random.uniform(0, 2 * Math.PI)];
  const [cos, sin] = [scale * Math.cos(angle), scale * Math.sin(angle)];
  const [middleX, middleY] = [random.uniform(0, 2 * width), random.uniform(0, 2 * height)];
  const reach = (side / scale) * Math.SQRT1_2;

  const even = share * OVERDRAW < 1 && density < 5 && random.chance(0.6);
  const stretch = random.uniform(1, 1.6);
  const [across, along] = [Math.sqrt(density) * stretch, Math.sqrt(density) / stretch];
  const lines = Math.ceil(side * across);
  const taken = new Uint8Array(even ? lines * Math.ceil(side * along) : 0);
  const skipped = Math.log(1 - Math.min(0.999, even ? share * OVERDRAW : share));
  const gaps = new Int32Array(DRAWN).map(() => Math.log(1 - random.uniform()) / skipped);
  const lastOnly = random.chance(0.15);

  const scene = new SceneBuilder(density * side ** 2);
  for (let i = Math.floor((middleX - reach) / width); i * width < middleX + reach; i++) {
    for (let j = Math.floor((middleY - reach) / height); j * height < middleY + reach; j++) {
      let gap = random.integer(DRAWN);
      for (let row = gaps[gap]; row < labels.length; row += 1 + gaps[++gap % DRAWN]) {
        const u = i * width - middleX + (i & 1 ? right - positions[3 * row] : positions[3 * row] - left);
        const v = j * height - middleY + (j & 1 ? top - positions[3 * row + 1] : positions[3 * row + 1] - bottom);
        const x = side / 2 + cos * u - sin * v;
        const y = side / 2 + sin * u + cos * v;
        if (x < 0 || y < 0 || x >= side || y >= side || (lastOnly && returns[row] === EARLY)) continue;
        if (even && returns[row] !== EARLY && taken[((y * along) | 0) * lines + ((x * across) | 0)]++) continue;
        if (even && returns[row] === EARLY && !random.chance(1 / OVERDRAW)) continue;
        scene.add(x, y, positions[3 * row + 2] * rise, returns[row], intensity[row], labels[row]);
      }
    }
  }
  return scene.finish();
}

/** Adds noise, a second strip that is not quite level with the first, and outliers; may drop returns and intensity. */
export function degrade(scene: LabelledEchoes, density: number, roles: Roles, random: Random): void {
  const { positions, returns, intensity, labels } = scene;
  const noise = random.uniform() ** 2 * (density < 2 ? 0.3 : 0.15);
  const [stripRise, stripShift] = random.chance(0.3) ? [random.uniform(0, 0.12), random.uniform(0, 0.35)] : [0, 0];
  const strips = new Uint8Array(DRAWN).map(() => random.integer(2));
  const errors = new Float32Array(DRAWN).map(
    (_, i) => noise * (random.uniform() - random.uniform()) + strips[i] * stripRise,
  );
  for (let row = 0; row < labels.length; row++) {
    positions[3 * row] += strips[row % DRAWN] * stripShift;
    positions[3 * row + 2] += errors[row % DRAWN];
  }

  for (let clumps = random.chance(0.3) ? 1 + random.integer(8) : 0; clumps > 0; clumps--) {
    const centre = 3 * random.integer(labels.length);
    const [x, y] = positions.subarray(centre);
    const shift = random.chance(0.85) ? -random.uniform(2, 30) : random.uniform(30, 120);
    const radius = (random.chance(0.7) ? 0.3 : random.uniform(0.5, 2)) / Math.sqrt(density);
    for (let row = 0; row < labels.length; row++) {
      if (Math.abs(positions[3 * row] - x) > radius || Math.abs(positions[3 * row + 1] - y) > radius) continue;
      positions[3 * row + 2] += shift * random.uniform(0.9, 1.1);
      labels[row] = roles.other;
    }
  }

  const bare = random.chance(density < 2 ? 0.45 : 0.15);
  if (bare || random.chance(0.1)) returns.fill(ONLY);
  else if (random.chance(0.25)) {
    // An older scanner splits fewer pulses.
    const whole = random.uniform(0, 0.7) * DRAWN;
    for (let row = 0; row < labels.length; row++) if ((row * 1543) % DRAWN < whole) returns[row] = ONLY;
  }
  if (bare || random.chance(0.25)) {
    // Without intensity, still water cannot be told from a field, and a terrain model wants either.
    for (let row = 0; row < labels.length && roles.water >= 0; row++)
      if (labels[row] === roles.water) labels[row] = roles.ground;
    return void intensity.fill(0);
  }
  const curve = [Math.abs, Math.sqrt, (value: number): number => value * Math.sqrt(value)][random.integer(3)];
  // Leaves are bright at one wavelength and dark at another, and so are roofs.
  const gains = Array.from({ length: 16 }, () => 1.7 ** random.uniform(-1, 1));
  const stripGain = random.chance(0.3) ? random.uniform(-0.4, 0.4) : 0;
  for (let row = 0; row < labels.length; row++)
    intensity[row] = curve(Math.abs(intensity[row])) * gains[labels[row] & 15] * (1 + stripGain * strips[row % DRAWN]);
}
