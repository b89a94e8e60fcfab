import { rowsWhere, takeRows } from '../../cloud/lattice.js';
import { echoRows, takeEchoes, type Echoes } from '../../cloud/terrain/echoes.js';
import { fitSurface, heightAt } from '../../cloud/terrain/surface.js';
import type { Field } from './fields.js';

const GROUND_CELL = 3;

export interface LabelledEchoes extends Echoes {
  labels: Int16Array;
}

/** The labels that augmentation has to tell apart or to give; -1 for a class that the data lacks. */
export type Roles = Record<'other' | 'ground' | 'vegetation' | 'building' | 'water', number>;

/** What simulated things need to know of the scene that they are put into. */
export interface Stage {
  side: number;
  /** Points a square metre. */
  density: number;
  groundAt: Field;
  roles: Roles;
}

export function takeScene(scene: LabelledEchoes, rows: Int32Array): LabelledEchoes {
  return { ...takeEchoes(scene, rows), labels: takeRows(scene.labels, 1, rows) };
}

/** Collects points, in arrays that grow as needed. */
export class SceneBuilder {
  count = 0;
  private scene: LabelledEchoes;

  constructor(expected: number) {
    this.scene = emptyScene(Math.ceil(1.3 * expected) + 1);
  }

  add(x: number, y: number, z: number, place: number, intensity: number, label: number): void {
    if (this.count === this.scene.labels.length) this.grow();
    const { scene } = this;
    const row = this.count++;
    scene.positions[3 * row] = x;
    scene.positions[3 * row + 1] = y;
    scene.positions[3 * row + 2] = z;
    scene.returns[row] = place;
    scene.intensity[row] = intensity;
    scene.labels[row] = label;
  }

  finish(): LabelledEchoes {
    const { positions, returns, intensity, labels } = this.scene;
    return {
      positions: positions.subarray(0, 3 * this.count),
      returns: returns.subarray(0, this.count),
      intensity: intensity.subarray(0, this.count),
      labels: labels.subarray(0, this.count),
    };
  }

  private grow(): void {
    const larger = emptyScene(2 * this.count);
    for (const key of ['positions', 'returns', 'intensity', 'labels'] as const) larger[key].set(this.scene[key]);
    this.scene = larger;
  }
}

function emptyScene(rows: number): LabelledEchoes {
  return {
    positions: new Float32Array(3 * rows),
    returns: new Uint8Array(rows),
    intensity: new Float32Array(rows),
    labels: new Int16Array(rows),
  };
}

/** The height of the ground in a scene that is `side` metres wide; NaN far from any. */
export function groundOf(scene: LabelledEchoes, side: number, roles: Roles): Field {
  const cells = Math.floor(side / GROUND_CELL) + 2;
  const rows = rowsWhere(scene.labels.length, (row) => scene.labels[row] === roles.ground);
  const ground = fitSurface(
    { cell: GROUND_CELL, left: 0, bottom: 0, width: cells, height: cells },
    echoRows(scene),
    rows,
  );
  const within = (at: number): number => Math.max(0, Math.min(side, at));
  return (x, y) => heightAt(ground, within(x), within(y));
}
