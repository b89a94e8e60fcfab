import { mkdtempSync } from 'node:fs';
import { join } from 'node:path';
import { inject } from 'vitest';
import type { Cloud } from '../../cloud/cloud.js';
import { takeRows } from '../../cloud/lattice.js';
import { Random } from '../../cloud/random.js';
import { exportOnnx } from '../../export/index.js';
import { metadataOf, type Checkpoint } from '../../model/checkpoint.js';

export const scratchFolder = () => mkdtempSync(join(inject('scratch'), 'case-'));

export function fileOf(checkpoint: Checkpoint, options = {}) {
  return { name: 'test', onnx: exportOnnx(checkpoint, options), metadata: metadataOf(checkpoint.settings) };
}

export function largestGap(a: ArrayLike<number>, b: ArrayLike<number>) {
  if (a.length !== b.length || a.length === 0) return Infinity;
  let gap = 0;
  for (let i = 0; i < a.length; i++) gap = Math.max(gap, Math.abs(a[i] - b[i]));
  return gap;
}

export function agreement(a: ArrayLike<unknown>, b: ArrayLike<unknown>) {
  return Array.from(a).filter((value, i) => value === b[i]).length / b.length;
}

/** [n, channels] values: an uneven blob for coordinates, then colours and room positions in their ranges. */
export function randomRows(n: number, channels: string[], seed: number) {
  const random = new Random(seed);
  const spread: Record<string, number> = { x: 1, y: 0.6, z: 0.3 };
  return new Float32Array(n * channels.length).map((_, i) => {
    const name = channels[i % channels.length];
    return name in spread ? spread[name] * random.uniform(-1, 1) : random.uniform(0, name.startsWith('room') ? 1 : 255);
  });
}

export function mapPoints(cloud: Cloud, move: (x: number, y: number, z: number) => number[]): Cloud {
  const positions = new Float64Array(cloud.positions.length);
  for (let i = 0; i < positions.length; i += 3)
    positions.set(move(cloud.positions[i], cloud.positions[i + 1], cloud.positions[i + 2]), i);
  return { dimensions: cloud.dimensions, colors: cloud.colors, positions };
}

export const yUp = (cloud: Cloud) => mapPoints(cloud, (x, y, z) => [x, z, -y]);

export const yDown = (cloud: Cloud) => mapPoints(cloud, (x, y, z) => [x, -z, y]);

/** Leans the cloud about the x axis, and then turns it about z. */
export function leant(cloud: Cloud, degrees: number, heading = 0) {
  const [cos, sin] = [Math.cos((degrees * Math.PI) / 180), Math.sin((degrees * Math.PI) / 180)];
  return mapPoints(cloud, (x, y, z) => {
    const across = y * cos - z * sin;
    return [
      x * Math.cos(heading) - across * Math.sin(heading),
      x * Math.sin(heading) + across * Math.cos(heading),
      y * sin + z * cos,
    ];
  });
}

export function shuffled(cloud: Cloud, seed = 5) {
  const order = new Random(seed).permutation(cloud.positions.length / 3);
  const colors = cloud.colors && takeRows(cloud.colors, 3, order);
  return { order, cloud: { dimensions: cloud.dimensions, positions: takeRows(cloud.positions, 3, order), colors } };
}

export function joined(...clouds: Cloud[]): Cloud {
  return {
    dimensions: 3,
    positions: new Float64Array(clouds.flatMap(({ positions }) => [...positions])),
    colors:
      clouds[0].colors &&
      new Uint8Array(clouds.flatMap(({ colors, positions }) => [...(colors ?? positions.map(() => 0))])),
  };
}

export const cloudOf = (rows: number[][]): Cloud => ({ dimensions: 3, positions: new Float64Array(rows.flat()) });
