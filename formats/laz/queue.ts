/** Shares chunks between this thread and helpers, and gives their results in order. */
import { createRequire } from 'node:module';
import { availableParallelism } from 'node:os';
import { dirname, join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import type { Piscina } from 'piscina';
import { runTask, type Task } from './chunk.js';

/** Enough to be worth the time that a thread takes to start. */
const MIN_ROWS_TO_SHARE = 250_000;
const HELPERS = Math.min(availableParallelism(), 8) - 1;
/** One more than it is working on, since this thread hands out work only between chunks of its own. */
const TASKS_PER_HELPER = 2;
/** Of records that are under way, or done and waiting for their turn. */
const MAX_PENDING_BYTES = (HELPERS + 1) << 23;

let pool: Promise<Piscina> | undefined;
let tasksOut = 0;

async function startPool(): Promise<Piscina> {
  const { Piscina } = await import('piscina');
  // Threads run the built code even where this module is run from its source.
  const root = dirname(createRequire(import.meta.url).resolve('shapecontext/package.json'));
  return new Piscina({
    filename: join(root, 'dist/formats/laz/chunk.js'),
    name: 'runTask',
    minThreads: 0,
    maxThreads: HELPERS,
    concurrentTasksPerWorker: TASKS_PER_HELPER,
    idleTimeout: 10_000,
    execArgv: [],
    recordTiming: false,
  });
}

async function runOnHelper(task: Task): Promise<Uint8Array> {
  // A view would be sent with all of its buffer.
  const copy = (bytes: Uint8Array): Uint8Array => new Uint8Array(bytes);
  const sent: Task =
    'chunk' in task
      ? { ...task, chunk: copy(task.chunk) }
      : {
          ...task,
          records: copy(task.records),
          original: task.original && { ...task.original, chunk: copy(task.original.chunk) },
        };
  tasksOut++;
  try {
    // Copied both ways: once a thread has transferred any buffer, V8 checks its every access to a typed array.
    return await (await (pool ??= startPool())).run(sent);
  } finally {
    tasksOut--;
  }
}

export class ChunkQueue {
  private readonly pending: { result: Promise<Uint8Array>; bytes: number }[] = [];
  private pendingBytes = 0;

  constructor(private readonly fileRows: number) {}

  /** Returns the earliest results, as many as must make room. */
  async add(task: Task): Promise<Uint8Array[]> {
    const shares = this.fileRows >= MIN_ROWS_TO_SHARE;
    // Lets the helpers' answers in, and whatever else this thread has to do.
    if (shares) await setImmediate();
    const handsOut = shares && tasksOut < HELPERS * TASKS_PER_HELPER;
    const result = handsOut ? runOnHelper(task) : Promise.resolve(runTask(task));
    // Its error is thrown when its turn comes, which may be never.
    result.catch(() => undefined);
    if (handsOut) await pool;
    const bytes = 'chunk' in task ? task.rows * task.layout.recordSize : task.records.length;
    this.pending.push({ result, bytes });
    this.pendingBytes += bytes;
    return this.take(MAX_PENDING_BYTES);
  }

  /** Returns all results that are still due. */
  finish(): Promise<Uint8Array[]> {
    return this.take(0);
  }

  private take(bytesToKeep: number): Promise<Uint8Array[]> {
    let count = 0;
    while (this.pendingBytes > bytesToKeep) this.pendingBytes -= this.pending[count++].bytes;
    return Promise.all(this.pending.splice(0, count).map(({ result }) => result));
  }
}
