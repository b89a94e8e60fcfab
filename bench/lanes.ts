import { fork } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import type { SessionOptions } from '../index.js';
import { CORES } from './http/load.js';

export interface Job extends SessionOptions {
  model: string;
  /** An NPY file of [clouds, n, 3]. */
  file: string;
  batch: number;
  seconds: number;
  up: 'z' | 'auto';
  category?: string;
}

/** A process for each core, to time the library in. */
export class Lanes {
  private readonly children = Array.from({ length: CORES }, () => fork(join(import.meta.dirname, 'lane.ts')));

  /** Milliseconds a cloud with `count` processes at work, each by its median call, after a round that warms up. */
  async time(job: Job, count: number): Promise<number> {
    const round = (): Promise<number[]> =>
      Promise.all(
        this.children.slice(0, count).map(async (child) => (child.send(job), (await once(child, 'message'))[0])),
      );
    await round();
    return 1 / (await round()).reduce((rate, milliseconds) => rate + 1 / milliseconds, 0);
  }

  close(): void {
    for (const child of this.children) child.kill();
  }
}
