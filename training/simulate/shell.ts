/** The building itself: floor, ceiling and walls, with their doors and windows. */
import { pick } from './noise.js';
import { USE, type Plan } from './plan.js';
import { within, type Paint, type Pose, type Sketch } from './sketch.js';

const ORIGIN: Pose = { x: 0, y: 0, z: 0, heading: 0 };

/** Two posts and a lintel about an opening, from `back` behind the wall's face to `front` before it. */
function frame(
  sketch: Sketch,
  half: number,
  low: number,
  high: number,
  back: number,
  front: number,
  bar: number,
): void {
  sketch.box([-half - bar, -half], [-back, front], [low, high]).box([half, half + bar], [-back, front], [low, high]);
  sketch.box([-half - bar, half + bar], [-back, front], [high, high + bar]);
}

function door(sketch: Sketch, plan: Plan, paints: Record<'wall' | 'floor' | 'door', Paint>): void {
  const { random } = sketch;
  const double = random.chance(0.15);
  const half = (double ? random.uniform(1.2, 1.8) : random.uniform(0.7, 1)) / 2;
  const high = Math.min(plan.height - 0.15, random.uniform(1.98, 2.2));
  const found = plan.onWall(2 * half + 0.2, 0, high + 0.1, (pose) =>
    plan.claim(within(pose, 0, 0.4), 2 * half, 0.8, USE.passage),
  );
  if (!found) return;
  const { wall, patch, pose } = found;
  wall.openings.push([patch[0] + 0.1, patch[1] - 0.1, 0, high]);
  const state = pick(random, ['shut', 'shut', 'shut', 'shut', 'shut', 'open', 'open', 'doorless']);
  const thickness = random.uniform(0.1, 0.2);
  const beyond = state === 'shut' ? thickness : random.uniform(thickness, 0.9);
  sketch.begin('floor', pose, paints.floor).cover([-half, half], [-beyond, 0], (x, y) => sketch.add(x, y, 0, 0, 0, 1));
  if (state === 'doorless') return frame(sketch.begin('wall', pose, paints.wall), half, 0, high, thickness, 0, 0.02);

  sketch.begin('door', pose, random.chance(0.6) ? paints.door : sketch.paint('door', 0));
  frame(sketch, half, 0, high, thickness, random.uniform(0.005, 0.03), random.uniform(0.04, 0.1));
  const side = random.chance(0.5) ? 1 : -1;
  const swing = state === 'shut' ? 0 : random.uniform(0.3, 1.75);
  const recess = state === 'shut' && random.chance(0.6) ? random.uniform(0.03, thickness) : 0.02;
  sketch.at(within(pose, -side * half, -recess, 0, side > 0 ? swing : Math.PI - swing)).repaint(paints.door);
  const leaf = double && swing ? half : 2 * half;
  sketch.box([0, leaf], [-0.02, 0.02], [0.01, high]);
  const handle = double && !swing ? half : leaf - 0.1;
  sketch.repaint(sketch.paint('clutter')).box([handle - 0.06, handle + 0.04], [-0.075, 0.075], [0.96, 1.03], 0.02);
}

export function curtain(sketch: Sketch, pose: Pose, width: number, low: number, high: number, paint: Paint): void {
  const { random } = sketch;
  const [depth, rate, phase] = [random.uniform(0.01, 0.05), random.uniform(22, 65), random.uniform(0, 6)];
  sketch.begin('curtain', pose, paint).cover([-0.65 * width, 0.65 * width], [low, high], (u, z) => {
    const x = u / 1.3;
    const fold = Math.sin(rate * x + 1.5 * Math.sin(7 * x + phase) + 0.5 * Math.sin(1.5 * z + 5 * x));
    sketch.add(x, depth * fold, z, 0, 0, 0);
  });
}

/** Curtains drawn across most of a wall, with daylight behind some of them. */
function drapes(sketch: Sketch, plan: Plan): void {
  const { random } = sketch;
  const [width, low] = [random.uniform(1.6, 4), random.chance(0.7) ? 0.03 : random.uniform(0.5, 0.9)];
  const high = Math.min(plan.height - 0.03, random.uniform(2.1, 3));
  const pose = plan.onWall(width, 1.1, high, (pose) => plan.claim(within(pose, 0, 0.1), width, 0.2))?.pose;
  if (!pose) return;
  const [cloth, middle, day] = [sketch.paint('curtain'), width * random.uniform(0.2, 0.8), random.uniform(190, 255)];
  const sheer: Paint = { color: [0.95 * day, 0.97 * day, day], pattern: [15, 15, 15], grain: 8 };
  curtain(sketch, within(pose, 0, 0.12), middle, low, high, random.chance(0.5) ? sheer : cloth);
  for (const side of [-1, 1])
    curtain(sketch, within(pose, (side * (width + middle)) / 4, 0.15), (width - middle) / 2, low, high, cloth);
}

function windows(sketch: Sketch, plan: Plan, wallPaint: Paint, count: number, homely: boolean): void {
  const { random } = sketch;
  const half = random.chance(0.25) ? random.uniform(0.9, 1.8) : random.uniform(0.35, 0.9);
  const low = random.chance(0.15) ? random.uniform(0.1, 0.5) : random.uniform(0.65, 1.15);
  const high = Math.min(plan.height - 0.15, random.uniform(1.9, 2.8));
  const recess = random.uniform(0.05, 0.3);
  const [trim, cloth] = [random.chance(0.4) ? wallPaint : sketch.paint('window', 0), sketch.paint('curtain')];
  const light = random.chance(0.6) ? random.uniform(170, 255) : random.uniform(15, 120);
  const loss = pick(random, [0, 0.2, 0.5, 0.7, 0.9, 1]);
  const glass: Paint = { color: [0.95 * light, light, light], pattern: [40, 35, 40], grain: 4, loss };
  const [panes, rail] = [Math.max(1, Math.round(half / random.uniform(0.25, 0.6))), random.chance(0.5)];
  const [curtained, blind] = [random.chance(homely ? 0.45 : 0.08), random.chance(0.25)];
  for (let i = 0; i < count; i++) {
    const found = plan.onWall(2 * half + 0.2, low - 0.05, high + 0.1);
    if (!found) return;
    const { wall, patch, pose } = found;
    wall.openings.push([patch[0] + 0.1, patch[1] - 0.1, low, high]);
    frame(sketch.begin('window', pose, trim), half, low, high, recess, 0.01, 0.04);
    sketch.box([-half - 0.04, half + 0.04], [-recess, random.uniform(0, 0.07)], [low - 0.04, low]);
    const bars: [number, number] = [-recess, 0.04 - recess];
    for (let pane = 0; pane <= panes; pane++) {
      const x = (half - 0.03) * ((2 * pane) / panes - 1);
      sketch.box([x - 0.03, x + 0.03], bars, [low, high]);
    }
    for (const z of [low, high - 0.06, ...(rail ? [(low + high) / 2] : [])])
      sketch.box([-half, half], bars, [z, z + 0.06]);
    sketch.repaint(glass).cover([-half, half], [low, high], (x, z) => sketch.add(x, -recess, z, 0, 1, 0));
    if (blind) {
      sketch.repaint(cloth).rumple = 0.012;
      sketch.box([-half, half], [-0.05, -0.04], [Math.max(low, random.uniform(0, high - 0.2)), high]);
    }
    if (low > 0.7 && random.chance(0.35) && plan.claim(within(pose, 0, 0.1), 1.6 * half, 0.2)) {
      sketch.begin('clutter', pose, sketch.paint('wall', 0));
      sketch.box(
        [-0.8 * half, 0.8 * half],
        [0.03, random.uniform(0.1, 0.3)],
        [0.1, random.uniform(0.4, low - 0.1)],
        0.02,
      );
    }
    if (!curtained) continue;
    const reach = Math.min(half + 0.3, patch[0] + half + 0.1, wall.length - patch[1] + half + 0.1);
    const [hem, drawn] = [random.chance(0.6) ? 0.05 : low - 0.1, random.chance(0.4) ? reach : random.uniform(0.3, 0.6)];
    for (const side of [-1, 1])
      curtain(
        sketch,
        within(pose, side * (reach - drawn / 2), 0.13),
        drawn,
        hem,
        Math.min(plan.height, high + 0.15),
        cloth,
      );
  }
}

/** Walls that are no plain face of the outline: ledges, boxed-in ducts, and partitions that reach into the room. */
function wallPieces(sketch: Sketch, plan: Plan, paint: Paint): void {
  const { random } = sketch;
  for (let i = pick(random, [0, 0, 1, 1, 2]); i > 0; i--) {
    const [width, depth, height] = pick(random, [
      [random.uniform(1.2, 4), random.uniform(0.1, 0.3), random.uniform(0.6, 1.2)],
      [random.uniform(0.6, 1.8), random.uniform(0.08, 0.5), plan.height],
      [random.uniform(0.11, 0.2), random.uniform(0.4, 1.8), random.chance(0.6) ? plan.height : random.uniform(1, 1.7)],
    ]);
    const pose = plan.area > 8 && plan.againstWall(width, depth, height);
    if (pose)
      sketch
        .begin('wall', pose, random.chance(0.7) ? paint : sketch.paint('wall'))
        .box([-width / 2, width / 2], [-depth / 2 - 0.15, depth / 2], [0, height]);
  }
}

function structure(sketch: Sketch, plan: Plan, paint: Paint): void {
  const { random } = sketch;
  const half = random.uniform(0.15, 0.35);
  for (let i = random.chance(0.2) ? 1 + random.integer(2) : 0; i > 0; i--) {
    const free = plan.area > 30 && random.chance(0.5);
    const pose = free ? plan.inTheOpen(2 * half, 2 * half, USE.furniture, 0.8) : plan.againstWall(2 * half, half, 9);
    if (!pose) continue;
    sketch.begin('column', pose, paint);
    if (free && random.chance(0.4))
      sketch.lathe(
        0,
        0,
        [0, plan.height].map((z) => [half, z]),
      );
    else sketch.box([-half, half], [-half, free ? half : half / 2], [0, plan.height]);
  }
  if (plan.height < 2.7 || !random.chance(0.2)) return;
  const { pose, length } = pick(random, plan.walls);
  sketch
    .begin('beam', pose, paint)
    .box([0, length], [0, 2 * half], [plan.height - random.uniform(0.2, 0.5), plan.height]);
}

/** `slope` is the ceiling's rise for each metre along x, about the room's middle. */
export function buildShell(sketch: Sketch, plan: Plan, slope: number, homely: boolean): void {
  const { random } = sketch;
  const { width, depth, height } = plan;
  const paints = {
    wall: sketch.paint('wall', 0.15),
    floor: sketch.paint('floor', 0.35),
    door: sketch.paint('door', 0.05),
  };
  if (random.chance(0.2)) paints.door = paints.wall;
  const ceilingAt = (x: number): number => height + slope * (x - width / 2);
  sketch.begin('floor', ORIGIN, paints.floor);
  sketch.cover([0, width], [0, depth], (x, y) => plan.holds(x, y) && sketch.add(x, y, 0, 0, 0, 1));
  sketch.begin('ceiling', ORIGIN, sketch.paint('ceiling', 0.1));
  sketch.cover([0, width], [0, depth], (x, y) => plan.holds(x, y) && sketch.add(x, y, ceilingAt(x), 0, 0, -1));

  for (let i = pick(random, [1, 1, 1, 2, 2, 3]); i > 0; i--) door(sketch, plan, paints);
  if (random.chance(homely ? 0.25 : 0.05)) drapes(sketch, plan);
  windows(sketch, plan, paints.wall, plan.area < 7 ? random.integer(2) : pick(random, [0, 1, 1, 2, 2, 3]), homely);
  structure(sketch, plan, paints.wall);
  wallPieces(sketch, plan, paints.wall);

  const band = pick(random, [0, 0.08, 0.1, 0.14, 0.1, 0, random.uniform(0.8, 1.4)]);
  const [bandPaint, bandDepth] = [sketch.paint(band > 0.5 ? 'wall' : 'door', 0.1), random.uniform(0, 0.02)];
  for (const { pose, length, openings } of plan.walls) {
    const cos = Math.cos(pose.heading);
    const face =
      (y: number) =>
      (x: number, z: number): void => {
        if (z < ceilingAt(pose.x + cos * x) && !openings.some((at) => x > at[0] && x < at[1] && z > at[2] && z < at[3]))
          sketch.add(x, y, z, 0, 1, 0);
      };
    sketch.begin('wall', pose, random.chance(0.85) ? paints.wall : sketch.paint('wall', 0.2));
    sketch.cover([0, length], [band, height + Math.abs(slope * width) / 2], face(0));
    if (band > 0) sketch.repaint(bandPaint).cover([0, length], [0, band], face(bandDepth));
  }
}
