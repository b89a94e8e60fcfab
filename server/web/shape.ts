/** What the coordinates alone tell of a cloud: where to look, how large to draw the points, and whether it is a scene. */
import { boundsWithoutStrays, boxHolds, boxSize, type CloudBounds } from '../../cloud/bounds.js';

/** Objects are mostly sampled sparsely, or scaled into a ball 2 across. */
const SMALLEST_SCENE = { points: 10_000, width: 2.2 };
const FLOOR_CELLS = 16;

export interface Shape {
  /** Without stray points. */
  bounds: CloudBounds;
  /** The ball about the middle of the bounds that holds the points in them. */
  middle: number[];
  radius: number;
  /** The typical distance between neighbours, were the points spread evenly over their surfaces. */
  spacing: number;
  isScene: boolean;
}

/** The cells that hold a point, in a grid over the box with so many cells along each axis. */
function occupiedCells(positions: Float64Array, bounds: CloudBounds, counts: number[]): number[][] {
  const scales = boxSize(bounds).map((size, axis) => (size > 0 ? (0.9999 * counts[axis]) / size : 0));
  const along = (row: number, axis: number): number =>
    ((positions[3 * row + axis] - bounds.low[axis]) * scales[axis]) | 0;
  const cells = new Map<number, number[]>();
  for (let row = 0; row < positions.length / 3; row++) {
    if (!boxHolds(bounds, positions, row)) continue;
    const key = (along(row, 0) * counts[1] + along(row, 1)) * counts[2] + along(row, 2);
    if (!cells.has(key)) cells.set(key, [along(row, 0), along(row, 1), along(row, 2)]);
  }
  return [...cells.values()];
}

function spacingOf(positions: Float64Array, bounds: CloudBounds): number {
  const size = boxSize(bounds);
  // Cells this large hold several points each, so that their number measures the area.
  const cell = Math.max(...size) / Math.min(128, Math.max(4, Math.sqrt(bounds.count) / 2.5));
  if (cell === 0) return 0;
  const counts = size.map((length) => Math.max(1, Math.round(length / cell)));
  return cell * Math.sqrt(occupiedCells(positions, bounds, counts).length / bounds.count);
}

/** Whether, with y or z up, the cloud is as flat as a landscape, or has a floor under most of itself as a room has. */
function liesOnGround(positions: Float64Array, bounds: CloudBounds): boolean {
  const size = boxSize(bounds.core);
  const cells = occupiedCells(positions, { ...bounds, ...bounds.core }, [FLOOR_CELLS, FLOOR_CELLS, FLOOR_CELLS]);
  return [1, 2].some((up) => {
    const across = 3 - up;
    const footprint = (some: number[][]): number => new Set(some.map((cell) => `${cell[0]} ${cell[across]}`)).size;
    const floor = footprint(cells.filter((cell) => cell[up] === 0));
    const flat = size[up] < Math.min(size[0], size[across]) / 5;
    // A bottle has a floor too, but is far taller than it is wide.
    const squat = size[up] < 1.5 * Math.max(size[0], size[across]);
    return flat || (squat && floor > 0.5 * footprint(cells));
  });
}

function ballAround(positions: Float64Array, bounds: CloudBounds): Pick<Shape, 'middle' | 'radius'> {
  const [x, y, z] = bounds.low.map((low, axis) => (low + bounds.high[axis]) / 2);
  let farthest = 0;
  for (let i = 0; i < positions.length; i += 3) {
    if (!boxHolds(bounds, positions, i / 3)) continue;
    farthest = Math.max(farthest, (positions[i] - x) ** 2 + (positions[i + 1] - y) ** 2 + (positions[i + 2] - z) ** 2);
  }
  return { middle: [x, y, z], radius: Math.sqrt(farthest) };
}

export function measureShape(points: Float32Array): Shape {
  const positions = new Float64Array(points);
  const bounds = boundsWithoutStrays(positions, (size) => size.map(() => Math.max(...size) / 2));
  const large = bounds.count >= SMALLEST_SCENE.points && Math.max(...boxSize(bounds)) >= SMALLEST_SCENE.width;
  return {
    bounds,
    ...ballAround(positions, bounds),
    spacing: spacingOf(positions, bounds),
    isScene: large && liesOnGround(positions, bounds),
  };
}
