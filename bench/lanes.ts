import { fork, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import type { SessionOptions } from '../index.js';
import { CORES, percentiles } from './http/load.js';

export interface Job extends SessionOptions {
  model: string;
  /** Objects as an NPY file of [clouds, n, 3], or a scene's file, which is read, labelled and written. */
  file: string;
  batch: number;
  seconds: number;
  up: 'z' | 'auto';
  category?: string;
  instances?: boolean;
}

/** A process for each core, to time the library in. */
export class Lanes {
  private readonly children: ChildProcess[];

  constructor(nodeOptions: string[] = []) {
    const execArgv = [...process.execArgv, ...nodeOptions];
    this.children = Array.from({ length: CORES }, () => fork(join(import.meta.dirname, 'lane.ts'), { execArgv }));
  }

  /** For each of `count` processes at work together, the milliseconds a cloud in each of its calls. */
  run(job: Job, count: number): Promise<number[][]> {
    return Promise.all(
      this.children.slice(0, count).map(async (child) => (child.send(job), (await once(child, 'message'))[0])),
    );
  }

  /** Milliseconds a cloud over all the processes, each by its median call, after a round that warms up. */
  async time(job: Job, count: number): Promise<number> {
    await this.run(job, count);
    return 1 / (await this.run(job, count)).reduce((rate, times) => rate + 1 / percentiles(times).p50, 0);
  }

  close(): void {
    for (const child of this.children) child.kill();
  }
}
