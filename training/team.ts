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

/** The sources with this replica's part of their draws, which are dealt round like cards. */
export function dealDraws<S extends { draws: number }>(sources: S[], { rank, size }: Omit<Team, 'mean'>): S[] {
  const ownOfFirst = (draws: number): number => Math.ceil(Math.max(0, draws - rank) / size);
  let dealt = 0;
  const own = sources.map((source) => {
    const before = ownOfFirst(dealt);
    return { ...source, draws: ownOfFirst((dealt += source.draws)) - before };
  });
  if (dealt < size) throw new InputError(`There is too little data for ${size} replicas`);
  return own;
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
