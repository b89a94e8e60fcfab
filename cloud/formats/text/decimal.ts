/** The powers of ten that a double holds exactly. */
export const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

/** Whole numbers below this are exact in a double. */
export const MAX_EXACT = 2 ** 53;

/** How many of a little-endian word's bytes, from the first, are 0 to 9. It has no branch to mispredict. */
export function leadingDigits(word: number): number {
  const others = (word | (word + 0x06060606)) & 0xf0f0f0f0;
  return (32 - Math.clz32(~others & (others - 1))) >> 3;
}

/** The number that the first `count` bytes of the word spell. */
export function valueOfDigits(word: number, count: number): number {
  // In two steps, because a shift by 32 does nothing.
  const aligned = (word << (16 - 4 * count)) << (16 - 4 * count);
  const pairs = (Math.imul(aligned, 10) + (aligned >>> 8)) & 0x00ff00ff;
  return Math.imul(pairs, (100 << 16) + 1) >>> 16;
}

const SPLITTER = 2 ** 27 + 1;
/** Far above the error of the sums below, and far below the gap between doubles. */
const DOUBT = 2 ** -80;

/** `a * b - product` exactly, where `product` is the rounded product (Dekker). */
function productError(a: number, b: number, product: number): number {
  const aHigh = a * SPLITTER - (a * SPLITTER - a);
  const bHigh = b * SPLITTER - (b * SPLITTER - b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

/**
 * The double nearest to `(head * tailScale + tail) / divisor`, for digits too many for one double, worked out in twice
 * the precision. NaN where that lies too near the middle between two doubles to tell.
 */
export function longQuotient(head: number, tail: number, tailScale: number, divisor: number): number {
  const high = head * tailScale;
  const low = productError(head, tailScale, high) + tail;
  const quotient = (high + low) / divisor;
  const back = quotient * divisor;
  const correction = (high - back + low - productError(quotient, divisor, back)) / divisor;
  const doubt = quotient * DOUBT;
  const result = quotient + (correction + doubt);
  return result === quotient + (correction - doubt) ? result : NaN;
}
