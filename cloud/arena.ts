interface ArrayKind<A> {
  new (length: number): A;
  new (buffer: ArrayBuffer, byteOffset: number, length: number): A;
  readonly BYTES_PER_ELEMENT: number;
}

/** Enough for the geometry of a tile or of a few objects. Arrays beyond it are allocated as usual. */
const CAPACITY = 2 ** 24;

const spare: Uint8Array<ArrayBuffer>[] = [];
let current: Uint8Array<ArrayBuffer> | undefined;
let used = 0;

/** A zeroed typed array, which inside `withArena` is borrowed. */
export function zeros<A>(kind: ArrayKind<A>, length: number): A {
  const start = used;
  const end = start + Math.ceil((length * kind.BYTES_PER_ELEMENT) / 64) * 64;
  if (!current || end > CAPACITY) return new kind(length);
  used = end;
  return new kind(current.fill(0, start, end).buffer, start, length);
}

export function zerosLike<A extends ArrayBufferView>(other: A, length: number): A {
  return zeros(other.constructor as ArrayKind<A>, length);
}

/**
 * Runs `make` with its `zeros` in memory that is used again once `use` has settled. An object's geometry takes some
 * fifty arrays, and fresh ones cost it cold pages and full garbage collections.
 */
export async function withArena<T, R>(make: () => T, use: (made: T) => Promise<R>): Promise<R> {
  const arena = spare.pop() ?? new Uint8Array(CAPACITY);
  [current, used] = [arena, 0];
  let made: T;
  try {
    made = make();
  } finally {
    current = undefined;
  }
  return use(made).finally(() => spare.push(arena));
}
