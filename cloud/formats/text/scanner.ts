import { InputError } from '../../errors.js';
import { quoted, textOf, viewOf } from '../reader.js';
import { leadingDigits, longQuotient, MAX_EXACT, POWERS_OF_TEN, valueOfDigits } from './decimal.js';

export const TAB = 9;
export const LF = 10;
export const CR = 13;
export const SPACE = 32;
export const COMMA = 44;
export const MINUS = 45;
export const POINT = 46;
export const ZERO = 48;
const HASH = 35;
const PLUS = 43;
const LOWER_E = 101;

/** No line of a real file is longer, and a string cannot be as long as a file. */
const MAX_LINE = 1 << 20;

/** A number as C, Python or Fortran print it, with their spellings of NaN and infinity. */
export function parseNumber(word: string): number | undefined {
  if (/^[+-]?(\d+(\.\d*)?|\.\d+)([ed][+-]?\d+)?$/i.test(word)) return Number(word.replace(/d/i, 'e'));
  if (/^[+-]?(nan(\(\w*\))?|1\.#(qnan|ind)0*)$/i.test(word)) return NaN;
  if (/^[+-]?(inf(inity)?|1\.#inf0*)$/i.test(word)) return word[0] === '-' ? -Infinity : Infinity;
  return undefined;
}

/** How often a byte occurs, four bytes at a time. */
export function countByte(bytes: Uint8Array, byte: number): number {
  const view = viewOf(bytes);
  const pattern = Math.imul(byte, 0x01010101);
  const whole = bytes.length - (bytes.length % 4);
  let count = 0;
  for (let at = 0; at < whole; at += 4) {
    const difference = view.getInt32(at, true) ^ pattern;
    const equal = ~(((difference & 0x7f7f7f7f) + 0x7f7f7f7f) | difference) & 0x80808080;
    count += Math.imul(equal >>> 7, 0x01010101) >>> 24;
  }
  for (let at = whole; at < bytes.length; at++) if (bytes[at] === byte) count++;
  return count;
}

/** Reads words and numbers straight from bytes. Numbers go into an array, since returning a double allocates. */
export class Scanner {
  at = 0;
  decimalMark = POINT;
  private readonly view: DataView;
  private readonly lastWord: number;

  constructor(readonly bytes: Uint8Array) {
    this.view = viewOf(bytes);
    this.lastWord = bytes.length - 4;
  }

  get left(): number {
    return this.bytes.length - this.at;
  }

  /** The end of the input reads as a line's end. */
  byteAt(at: number): number {
    return at < this.bytes.length ? this.bytes[at] : LF;
  }

  /** Four bytes, with the digits among them turned into their values. */
  private digitsAt(at: number): number {
    return (at <= this.lastWord ? this.view.getInt32(at, true) : this.wordAtEnd(at)) ^ 0x30303030;
  }

  private wordAtEnd(at: number): number {
    return this.byteAt(at) | (this.byteAt(at + 1) << 8) | (this.byteAt(at + 2) << 16);
  }

  /** Reads `-?digits(.digits)?(e[+-]?digits)?` to the same double as `Number`, or stays put and returns false. */
  decimal(out: Float64Array, index: number): boolean {
    let start = this.at;
    let word = this.digitsAt(start);
    const negative = (word & 255) === (MINUS ^ ZERO);
    if (negative) word = this.digitsAt(++start);
    let count = leadingDigits(word);
    if (count === 0) return false;
    let head = valueOfDigits(word, count);
    let at = start + count;
    for (; count === 4; at += count) {
      count = leadingDigits((word = this.digitsAt(at)));
      head = head * POWERS_OF_TEN[count] + valueOfDigits(word, count);
    }

    let places = 0;
    let tail = 0;
    let tailDigits = 0;
    let next = ((word >> (8 * count)) & 255) ^ ZERO;
    if (next === this.decimalMark && ((word = this.digitsAt(at + 1)) & 255) < 10) {
      for (at++; ; word = this.digitsAt(at)) {
        count = leadingDigits(word);
        const digits = valueOfDigits(word, count);
        const longer = head * POWERS_OF_TEN[count] + digits;
        if (longer < MAX_EXACT && tailDigits === 0) head = longer;
        else {
          tail = tail * POWERS_OF_TEN[count] + digits;
          tailDigits += count;
        }
        at += count;
        places += count;
        if (count < 4) break;
      }
      next = ((word >> (8 * count)) & 255) ^ ZERO;
    }
    this.at = at;
    if ((next | 32) === LOWER_E) places -= this.exponent();

    let value = NaN;
    if (head < MAX_EXACT && places >= 0 && places <= 22) {
      if (tailDigits === 0) value = head / POWERS_OF_TEN[places];
      else if (tailDigits <= 12) value = longQuotient(head, tail, POWERS_OF_TEN[tailDigits], POWERS_OF_TEN[places]);
    }
    out[index] = value === value ? value : this.rareDecimal(start);
    if (negative) out[index] = -out[index];
    return true;
  }

  private rareDecimal(start: number): number {
    return Number(this.text(start, this.at).replace(',', '.'));
  }

  private exponent(): number {
    const sign = this.byteAt(this.at + 1);
    let at = this.at + (sign === MINUS || sign === PLUS ? 2 : 1);
    let exponent = 0;
    for (let digit; (digit = this.byteAt(at) - ZERO) >>> 0 < 10; this.at = ++at) exponent = exponent * 10 + digit;
    return sign === MINUS ? 0 - exponent : exponent;
  }

  /** Skips spaces and tabs, and returns the byte after them. */
  skipBlanks(): number {
    let byte;
    while ((byte = this.byteAt(this.at)) === SPACE || byte === TAB) this.at++;
    return byte;
  }

  /** Nothing but blanks or a `#` comment is left on this line. */
  atLineEnd(): boolean {
    const byte = this.skipBlanks();
    return byte === LF || byte === CR || byte === HASH;
  }

  /** Moves to the start of the next line, and returns where this one ended. */
  skipLine(): number {
    let end = this.at;
    for (let byte; (byte = this.byteAt(end)) !== LF && byte !== CR;) end++;
    const breakSize = this.byteAt(end) === CR && this.byteAt(end + 1) === LF ? 2 : 1;
    this.at = Math.min(end + breakSize, this.bytes.length);
    return end;
  }

  /** Skips blank lines and comments; false at the end of the input. */
  seekContent(): boolean {
    while (this.left > 0 && this.atLineEnd()) this.skipLine();
    return this.left > 0;
  }

  line(): string {
    return this.text(this.at, this.skipLine());
  }

  word(): string {
    this.skipBlanks();
    const start = this.at;
    while (this.byteAt(this.at) > SPACE) this.at++;
    return this.text(start, this.at);
  }

  /** Reads the next word of this line, which must be a number. */
  number(out: Float64Array, index: number): void {
    this.skipBlanks();
    const start = this.at;
    if (this.decimal(out, index)) {
      const next = this.byteAt(this.at);
      if (next <= SPACE || next === HASH) return;
    }
    this.at = start;
    const word = this.word();
    // Programs that print in the user's locale write decimal commas.
    const value = parseNumber(word.replace(',', '.'));
    if (value === undefined) throw this.error(word ? `${quoted(word)} is not a number` : 'a value is missing');
    out[index] = value;
  }

  error(problem: string, at = this.at): InputError {
    const before = this.bytes.subarray(0, at);
    return new InputError(`Line ${(countByte(before, LF) || countByte(before, CR)) + 1}: ${problem}.`);
  }

  private text(start: number, end: number): string {
    if (end - start > MAX_LINE) throw this.error(`it is longer than ${MAX_LINE} bytes`, start);
    return textOf(this.bytes, start, end);
  }
}
