/** Shapes made from boxes and tubes, for trying the product without any data. Metres, z-up. */
import type { Cloud } from './cloud.js';
import { InputError } from './errors.js';
import { sampleSurface } from './mesh.js';
import { Random } from './random.js';

type Vector = [number, number, number];
/** Four corners, and a colour. */
type Quad = { corners: Vector[]; color?: Vector };

function box([x0, y0, z0]: Vector, [x1, y1, z1]: Vector, color?: Vector): Quad[] {
  const ring = (z: number): Vector[] => [
    [x0, y0, z],
    [x1, y0, z],
    [x1, y1, z],
    [x0, y1, z],
  ];
  return [{ corners: ring(z0) }, { corners: ring(z1) }, ...skin([ring(z0), ring(z1)])].map((quad) => ({
    ...quad,
    color,
  }));
}

/** The surface between successive rings. */
function skin(rings: Vector[][]): Quad[] {
  return rings.slice(1).flatMap((ring, r) =>
    ring.map((corner, i) => ({
      corners: [rings[r][i], rings[r][(i + 1) % ring.length], ring[(i + 1) % ring.length], corner],
    })),
  );
}

/** Turns a profile of [radius, height] about the z axis. */
function lathe(profile: number[][]): Quad[] {
  const angles = Array.from({ length: 24 }, (_, i) => (i * Math.PI) / 12);
  return skin(
    profile.map(([radius, z]) =>
      angles.map((angle): Vector => [radius * Math.cos(angle), radius * Math.sin(angle), z]),
    ),
  );
}

function moved(quads: Quad[], move: (corner: Vector) => Vector): Quad[] {
  return quads.map((quad) => ({ ...quad, corners: quad.corners.map(move) }));
}

function legs(x: number, y: number, side: number, height: number, color?: Vector): Quad[] {
  return [-x, x - side].flatMap((left) =>
    [-y, y - side].flatMap((front) => box([left, front, 0], [left + side, front + side, height], color)),
  );
}

const chair = (color?: Vector): Quad[] => [
  ...legs(0.22, 0.22, 0.035, 0.42, color),
  ...box([-0.23, -0.23, 0.42], [0.23, 0.23, 0.47], color),
  ...moved(box([-0.23, 0.19, 0.47], [0.23, 0.23, 0.92], color), ([x, y, z]) => [x, y + 0.15 * (z - 0.47), z]),
];

const table = (color?: Vector): Quad[] => [
  ...legs(0.72, 0.38, 0.06, 0.71, color),
  ...box([-0.8, -0.45, 0.71], [0.8, 0.45, 0.75], color),
];

function airplane(): Quad[] {
  const alongY = (quads: Quad[], dx: number, dz: number): Quad[] => moved(quads, ([x, y, z]) => [x + dx, z, y + dz]);
  const swept = (span: number, chord: number, y0: number, z0: number): Quad[] =>
    moved(box([0, 0, 0], [span, chord, 0.2]), ([x, y, z]) => [
      x,
      y0 - 0.55 * x + y * (1 - (0.7 * x) / span),
      z0 + z + 0.07 * x,
    ]);
  const engine = alongY(
    lathe([
      [0, 0],
      [0.6, 0],
      [1, 2],
      [0.9, 3.4],
      [0, 3.4],
    ]),
    5.5,
    -1.9,
  );
  const half = [...swept(17, 6, -2, -0.9), ...swept(6.5, 3.5, -16.5, 0.6), ...engine];
  return [
    ...alongY(
      lathe([
        [0.2, -19],
        [1.9, -10],
        [1.9, 13],
        [1.2, 16.5],
        [0, 18],
      ]),
      0,
      0,
    ),
    ...half,
    ...moved(half, ([x, y, z]) => [-x, y, z]),
    ...moved(swept(7.5, 5.5, -16, 0), ([x, y, z]) => [z - 0.07 * x, y, x + 0.5]),
  ];
}

function room(): Quad[] {
  const at = (quads: Quad[], dx: number, dy: number, turn = 1): Quad[] =>
    moved(quads, ([x, y, z]) => [dx + turn * x, dy + turn * y, z]);
  const [floor, ceiling, ...walls] = box([0, 0, 0], [5, 4, 2.9], [196, 192, 182]);
  const seat: Vector = [48, 50, 62];
  return [
    { ...floor, color: [128, 116, 100] },
    { ...ceiling, color: [205, 205, 200] },
    ...walls,
    ...at(table([168, 132, 88]), 2.5, 2),
    ...[2.1, 2.9].flatMap((x) => [...at(chair(seat), x, 2.75), ...at(chair(seat), x, 1.25, -1)]),
  ];
}

const SHAPES: Record<string, () => Quad[]> = {
  chair,
  table,
  airplane,
  lamp: () => [
    ...lathe([
      [0, 0],
      [0.16, 0],
      [0.16, 0.025],
      [0.015, 0.04],
      [0.015, 1.35],
    ]),
    ...lathe([
      [0.22, 1.2],
      [0.13, 1.5],
    ]),
  ],
  bottle: () =>
    lathe([
      [0, 0],
      [0.038, 0],
      [0.038, 0.18],
      [0.015, 0.235],
      [0.014, 0.3],
      [0, 0.3],
    ]),
  room,
};

export const SAMPLE_NAMES = Object.keys(SHAPES);

/** Always the same points for the same arguments. The room has colour. */
export function generateSample(name: string, points = name === 'room' ? 100_000 : 2048): Cloud {
  if (!SAMPLE_NAMES.includes(name))
    throw new InputError(`Unknown sample "${name}": use one of ${SAMPLE_NAMES.join(', ')}`, 404);
  const quads = SHAPES[name]();
  const mesh: Cloud = {
    dimensions: 3,
    positions: new Float64Array(quads.flatMap(({ corners }) => corners.flat())),
    triangles: new Uint32Array(quads.flatMap((_, i) => [0, 1, 2, 0, 2, 3].map((corner) => 4 * i + corner))),
    colors: quads[0].color && new Uint8Array(quads.flatMap(({ corners, color = [] }) => corners.flatMap(() => color))),
  };
  const { positions, colors } = sampleSurface(mesh, points);
  const random = new Random(1);
  const noise = colors ? 0.003 : 0;
  return {
    dimensions: 3,
    positions: positions.map((value) => Math.round((value + noise * random.normal()) * 1e4) / 1e4),
    colors,
  };
}
