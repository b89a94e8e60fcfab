/** The powers of ten that a double holds exactly. */
export const POWERS_OF_TEN = Float64Array.from({ length: 23 }, (_, exponent) => Number(`1e${exponent}`));

const SPLITTER = 2 ** 27 + 1;
/** Far above the error of the sums below, and far below the gap between doubles. */
const DOUBT = 2 ** -90;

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
