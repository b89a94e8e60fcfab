import { TINY } from '../../cloud/lattice.js';
import type { Bins } from '../ops.js';

export function binCount({ shells, azimuths, polars }: Bins): number {
  return shells * azimuths * polars;
}

/** Where the first sector starts: it is centred on +x, but for a nudge that keeps grid-aligned points off its edges. */
export function azimuthStart({ azimuths }: Bins): number {
  return 0.01 - Math.PI / azimuths;
}

/** The inner edges of the bins, in forms that need no trigonometry, which CUDA graphs lack. */
export interface BinEdges {
  /** Squared distances. */
  shells: number[];
  /** Values of `diamondAngle`, in a frame turned by `cos` and `sin`. */
  azimuths: number[];
  cos: number;
  sin: number;
  /** Signed squares of the cosines. */
  polars: number[];
}

/** Rises from 0 to 4 as the angle of (u, v) rises from 0 to 2π. */
function diamondAngle(u: number, v: number): number {
  const length = Math.abs(u) + Math.abs(v);
  const half = (length - u) / (length + TINY);
  return Math.abs(4 * +(v < 0) - half);
}

export function binEdges(bins: Bins): BinEdges {
  const inner = (count: number, edge: (i: number) => number): number[] =>
    Array.from({ length: count - 1 }, (_, i) => edge(i + 1));
  const turn = (2 * Math.PI) / bins.azimuths;
  return {
    shells: inner(bins.shells, (i) => (bins.radius / 2 ** (bins.shells - i)) ** 2),
    azimuths: inner(bins.azimuths, (i) => diamondAngle(Math.cos(i * turn), Math.sin(i * turn))),
    cos: Math.cos(azimuthStart(bins)),
    sin: Math.sin(azimuthStart(bins)),
    polars: inner(bins.polars, (i) => {
      const cos = Math.cos((i * Math.PI) / bins.polars);
      // Rounded, so that the equator's cosine is exactly 0.
      return Math.round(cos * Math.abs(cos) * 1e12) / 1e12;
    }),
  };
}

/** (shell · azimuths + azimuth) · polars + polar. A shell or azimuth holds its lower edge, a polar sector its upper. */
export function binOf(edges: BinEdges, dx: number, dy: number, dz: number): number {
  const { shells, azimuths, polars, cos, sin } = edges;
  const squared = dx * dx + dy * dy + dz * dz;
  const angle = diamondAngle(dx * cos + dy * sin, dy * cos - dx * sin);
  const rise = dz * Math.abs(dz);
  let bin = 0;
  for (let i = 0; i < shells.length; i++) bin += +(squared >= shells[i]);
  bin *= azimuths.length + 1;
  for (let i = 0; i < azimuths.length; i++) bin += +(angle >= azimuths[i]);
  bin *= polars.length + 1;
  for (let i = 0; i < polars.length; i++) bin += +(rise < polars[i] * squared);
  return bin;
}
