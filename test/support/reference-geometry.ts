/**
 * Geometry in plain float64, written from its definitions with sorts and trigonometry, sharing no code with the
 * product. Each choice also reports whether it was within 1e-5 of an edge or a tie.
 */
import type { Bins, Count } from '../../model/ops.js';

export type Matrix = number[][];
export interface Points {
  rows: Matrix;
  dimensions: number;
  cells?: Matrix;
  sorted?: boolean;
}
export interface Selection {
  queries: Points;
  support: Points;
  /** For each query, its neighbours. */
  pairs: { index: number; bin: number; offset: number[]; nearEdge: boolean }[][];
  bins: number;
  scale: number;
}

const EDGE = 1e-5;
export const range = (count: number) => Array.from({ length: count }, (_, i) => i);
export const sum = (values: number[]) => values.reduce((a, b) => a + b, 0);
const column = (rows: Matrix, axis: number) => rows.map((row) => row[axis]);
const extent = (values: number[]) => Math.max(...values) - Math.min(...values);
const chunks = <T>(items: T[], size: number) =>
  range(Math.ceil(items.length / size)).map((i) => items.slice(i * size, (i + 1) * size));
const smallest = <T>(items: T[], count: number, cost: (item: T) => number) =>
  items
    .map((item, place) => ({ item, place, cost: cost(item) }))
    .sort((a, b) => a.cost - b.cost || a.place - b.place)
    .slice(0, count)
    .sort((a, b) => a.place - b.place)
    .map(({ item }) => item);

export class ReferenceGeometry {
  /** The least distance of a coordinate from the edge of its cell, as a share of the cloud's extent. */
  cellMargin = Infinity;

  snap(rows: Matrix, dimensions: number, top: number): Matrix {
    const lows = range(dimensions).map((axis) => Math.min(...column(rows, axis)));
    const size = Math.max(...range(dimensions).map((axis) => extent(column(rows, axis))));
    return rows.map((row) =>
      lows.map((low, axis) => {
        const exact = ((row[axis] - low) / size) * top + 0.381966;
        this.cellMargin = Math.min(this.cellMargin, Math.abs(exact - Math.round(exact)) / top);
        return Math.floor(exact);
      }),
    );
  }

  cells = (points: Points) => (points.cells ??= this.snap(points.rows, points.dimensions, 1023));

  normalize = ({ rows, dimensions }: Points, { align }: { align: boolean }): Points => {
    const centred = (from: Matrix) => {
      const middle = range(dimensions).map(
        (axis) => (Math.min(...column(from, axis)) + Math.max(...column(from, axis))) / 2,
      );
      return from.map((row) => row.map((value, axis) => value - (middle[axis] ?? 0)));
    };
    let result = centred(rows);
    if (align) {
      const footprint = this.snap(result, 2, 127);
      const angle = (step: number) => (step * Math.PI) / 48;
      const width = (step: number) =>
        extent(
          footprint.map(
            ([x, y]) => x * Math.round(1024 * Math.cos(angle(step))) + y * Math.round(1024 * Math.sin(angle(step))),
          ),
        );
      const [best] = smallest(range(24), 1, (step) => width(step) * width(step + 24));
      const turn = angle(width(best) < width(best + 24) ? best + 24 : best);
      result = centred(
        result.map(([x, y, ...rest]) => [
          x * Math.cos(turn) + y * Math.sin(turn),
          y * Math.cos(turn) - x * Math.sin(turn),
          ...rest,
        ]),
      );
    }
    const radius = Math.max(...result.map((row) => Math.hypot(...row.slice(0, dimensions))));
    return {
      dimensions,
      rows: result.map((row) => row.map((value, axis) => (axis < dimensions ? value / radius : value))),
    };
  };

  centres = (points: Points, count: Count): Points => {
    const cells = this.cells(points);
    const bits = cells.map((cell) =>
      range(30)
        .map((i) => (cell[i % 3] ?? 0).toString(2).padStart(10, '0')[Math.floor(i / 3)])
        .join(''),
    );
    const order = range(cells.length).sort(
      (a, b) => (points.sorted ? 0 : parseInt(bits[a], 2) - parseInt(bits[b], 2)) || a - b,
    );
    const n = order.length;
    const wanted = 'exactly' in count ? count.exactly : Math.ceil(n / count.every);
    // Cut where neighbours on the curve share the shortest prefix; among equals, by the hash of the new cell.
    const priority = (i: number) => {
      if (i === 0) return Infinity;
      const code = bits[order[i]];
      const differs = [...code].findIndex((bit, place) => bit !== bits[order[i - 1]][place]);
      const cell = parseInt(differs < 0 ? code : code.slice(0, differs + 1), 2);
      return (differs < 0 ? 0 : 30 - differs) * 1024 + ((cell * 631) % 1021);
    };
    const starts = smallest(range(n), wanted, (i) => -priority(i));
    const middles = starts.map((start, i) => order[Math.floor((start + (starts[i + 1] ?? n) - 1) / 2)]);
    const picks = range(wanted).map((i) => middles[Math.floor((i * middles.length) / wanted)]);
    return {
      dimensions: points.dimensions,
      rows: picks.map((i) => points.rows[i]),
      cells: picks.map((i) => cells[i]),
      sorted: true,
    };
  };

  nearest = (queries: Points, support: Points, { k, bins }: { k: number; bins?: Bins }): Selection => {
    const cells = this.cells(support);
    const boxed = (members: number[]) => ({
      members,
      box: range(support.dimensions).map((axis) =>
        [Math.min, Math.max].map((end) => end(...members.map((i) => cells[i][axis]))),
      ),
    });
    const groups = chunks(range(cells.length), 512).map((members) => ({
      ...boxed(members),
      runs: chunks(members, 32).map(boxed),
    }));
    const pairs = this.cells(queries).map((cell, query) => {
      const toBox = ({ box }: { box: Matrix }) =>
        sum(box.map(([low, high], axis) => Math.max(low - cell[axis], cell[axis] - high, 0) ** 2));
      const runs = smallest(
        smallest(groups, 6, toBox).flatMap((group) => group.runs),
        6,
        toBox,
      );
      const found = smallest(
        runs.flatMap((run) => run.members),
        k,
        (i) => sum(cell.map((value, axis) => (value - cells[i][axis]) ** 2)),
      );
      return range(k).map((i) => pair(queries, query, support, found[i] ?? cells.length - 1, bins));
    });
    return { queries, support, pairs, bins: bins ? bins.shells * bins.azimuths * bins.polars : 1, scale: 1 };
  };

  ball = (points: Points, { bins }: { bins: Bins }): Selection => {
    const all = range(points.rows.length);
    const count = bins.shells * bins.azimuths * bins.polars;
    const pairs = all.map((query) =>
      all.map((i) => pair(points, query, points, i, bins)).filter(({ offset }) => Math.hypot(...offset) < bins.radius),
    );
    return { queries: points, support: points, pairs, bins: count, scale: count / all.length };
  };
}

function pair(queries: Points, query: number, support: Points, index: number, bins?: Bins) {
  const offset = range(queries.dimensions).map((axis) => support.rows[index][axis] - queries.rows[query][axis]);
  return { index, offset, ...(bins ? referenceBin(offset, bins) : { bin: 0, nearEdge: false }) };
}

export function referenceBin([dx, dy, dz = 0]: number[], { radius, shells, azimuths, polars }: Bins) {
  const distance = Math.hypot(dx, dy, dz);
  const across = Math.hypot(dx, dy);
  const shellEdges = range(shells).map((i) => radius / 2 ** i);
  const turns =
    across === 0 ? 0 : (((Math.atan2(dy, dx) + Math.PI / azimuths - 0.01) / (2 * Math.PI) + 1) % 1) * azimuths;
  const tilts = (Math.atan2(across, dz) / Math.PI) * polars;
  const shell = shellEdges.slice(1).filter((edge) => distance >= edge).length;
  const offEdge = (sectors: number) => Math.abs(sectors - Math.round(sectors));
  const onPole = Math.round(tilts) % polars === 0;
  return {
    bin: (shell * azimuths + Math.floor(turns)) * polars + Math.max(0, Math.ceil(tilts) - 1),
    nearEdge:
      shellEdges.some((edge) => Math.abs(distance - edge) < EDGE) ||
      (across > 0 && offEdge(turns) * ((2 * Math.PI) / azimuths) * across < EDGE) ||
      (!onPole && offEdge(tilts) * (Math.PI / polars) * distance < EDGE),
  };
}
