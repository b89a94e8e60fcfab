import { on, type EventEmitter } from 'node:events';
import type { MessagePort, Worker } from 'node:worker_threads';
import { InputError } from '../cloud/errors.js';

/** The replicas of a run, as one of them sees them. Each has its own thread and its own copy of the weights. */
export interface Team {
  /** From 0, which leads: it alone validates and saves. */
  rank: number;
  size: number;
  /** Waits for the values of every replica, and gives their mean. */
  mean(values: Float32Array): Promise<Float32Array>;
}

/** This replica's part of a list that all of them have. */
export function shareOf<T>(items: T[], { rank, size }: Omit<Team, 'mean'>): T[] {
  // With fewer items than replicas, some have the same one.
  return items.filter((_, i) => i % size === rank % items.length);
}

/** A worker's error comes out in place of its next message. An error loses its class between threads. */
function inbox(source: Worker | MessagePort): () => Promise<Float32Array> {
  const messages = on(source as EventEmitter, 'message');
  return () =>
    messages.next().then(
      ({ value }) => value[0],
      (error: Error) => Promise.reject(error.name === InputError.name ? new InputError(error.message) : error),
    );
}

export function leadTeam(workers: Worker[]): Team {
  const inboxes = workers.map(inbox);
  const size = 1 + workers.length;
  let shared = new Float32Array(new SharedArrayBuffer(0));
  return {
    rank: 0,
    size,
    async mean(values) {
      if (size === 1) return values;
      // Always in the same order, so that a run can be repeated to the last bit.
      for (const part of await Promise.all(inboxes.map((next) => next())))
        for (let i = 0; i < values.length; i++) values[i] += part[i];
      for (let i = 0; i < values.length; i++) values[i] /= size;
      if (shared.length !== values.length) shared = new Float32Array(new SharedArrayBuffer(values.byteLength));
      shared.set(values);
      for (const worker of workers) worker.postMessage(shared);
      return values;
    },
  };
}

export function joinTeam(leader: MessagePort, rank: number, size: number): Team {
  const next = inbox(leader);
  return {
    rank,
    size,
    async mean(values) {
      leader.postMessage(values, [values.buffer as ArrayBuffer]);
      return (await next()).slice();
    },
  };
}
