import type { Cloud } from '../../cloud.js';
import { InputError } from '../../errors.js';
import { checkPoints } from '../../limits.js';
import { cloudFromFields, nameColumns } from '../assemble.js';
import { arrayField, type Field } from '../field.js';
import { quoted, type ReadContext } from '../reader.js';
import { textField } from '../text-field.js';
import { isComment, parseCell, splitCells } from './cells.js';
import { withCompactFields } from './declared.js';
import { findLayout, type Layout } from './layout.js';
import { countByte, CR, LF, Scanner, SPACE } from './scanner.js';

/** Digits that a double would not give back: an identifier with leading zeros, or a very long one. */
const IDENTIFIER = /^(0\d+|\d{16,})$/;

class Table {
  rows = 0;
  /** The sum of the count lines; a PTS file has one before each scan. */
  announced: number | undefined;
  private readonly values: Float64Array;
  private readonly separator: number;
  /** By column, the cells that are not numbers, by row. */
  private readonly texts: (string[] | undefined)[] = [];

  constructor(
    private readonly scanner: Scanner,
    private readonly layout: Layout,
    private readonly context: ReadContext,
  ) {
    scanner.at = layout.start;
    scanner.decimalMark = layout.decimalMark.charCodeAt(0);
    this.separator = layout.separator.charCodeAt(0);
    this.announced = layout.announced;
    const body = scanner.bytes.subarray(layout.start);
    const lines = (countByte(body, LF) || countByte(body, CR)) + 1;
    const rows = Math.min(lines, context.limits.maxPoints + 1, Math.ceil(body.length / layout.width) + 1);
    this.values = new Float64Array(rows * layout.width);
  }

  readRows(): void {
    const { scanner, values, layout, context } = this;
    while (scanner.left > 0) {
      const start = scanner.at;
      if (this.plainRow()) this.rows++;
      else {
        scanner.at = start;
        this.anyLine();
      }
      if (this.rows > context.limits.maxPoints)
        checkPoints(Math.max(this.rows, countByte(scanner.bytes, LF)), context.limits);
      if (this.rows * layout.width > values.length)
        throw scanner.error('line endings are mixed, or most cells are missing');
    }
  }

  /** The fast path: a line of bare numbers. */
  private plainRow(): boolean {
    const { scanner, values, separator } = this;
    const { width } = this.layout;
    const end = (this.rows + 1) * width;
    let byte = LF;
    for (let index = end - width; index < end; index++) {
      while (scanner.byteAt(scanner.at) === SPACE) scanner.at++;
      if (!scanner.decimal(values, index)) return false;
      byte = scanner.byteAt(scanner.at);
      if (byte === separator) scanner.at++;
      else if (index < end - 1) return false;
    }
    if (byte !== LF && byte !== CR && (byte = scanner.skipBlanks()) !== LF && byte !== CR) return false;
    scanner.skipLine();
    return true;
  }

  private anyLine(): void {
    const { scanner } = this;
    const { separator, decimalMark, width, header, axes } = this.layout;
    const start = scanner.at;
    let line = scanner.line();
    if (isComment(line) || line === '\x1a') return;
    // A quoted cell may hold line breaks.
    for (let extra = 0; extra < 100 && scanner.left > 0 && endsInQuotes(line, separator); extra++)
      line += `\n${scanner.line()}`;
    const cells = splitCells(line, separator);
    if (cells.length === 0 || (header && cells.join() === header.join())) return;
    if (cells.length === 1 && this.announced !== undefined && /^\d+$/.test(cells[0])) {
      this.announced += Number(cells[0]);
      return;
    }
    const present = separator === ' ' ? cells.length : Math.max(cells.length, line.split(separator).length);
    if (cells.length > width || present < width) {
      const expected = header ? `the header names ${width}` : `other rows have ${width}`;
      throw scanner.error(`${quoted(line)} has ${cells.length} values, but ${expected}`, start);
    }
    for (let column = 0; column < width; column++) {
      const cell = cells[column] ?? '';
      const value = parseCell(cell, decimalMark);
      if (axes.includes(column)) {
        if (value === undefined)
          throw scanner.error(`${quoted(cell)} is not a number with the decimal mark "${decimalMark}"`, start);
      } else if (value === undefined || IDENTIFIER.test(cell)) (this.texts[column] ??= [])[this.rows] = cell;
      this.values[this.rows * width + column] = value ?? NaN;
    }
    this.rows++;
  }

  fields(): Field[] {
    const { values, rows } = this;
    const { width, names } = this.layout;
    return Array.from({ length: width }, (_, column) => {
      const name = names?.[column] ?? '';
      const cells = this.texts[column];
      if (!cells) return arrayField(name, values, column, width);
      const number = (row: number): number => values[row * width + column];
      return textField(name, rows, (row) => cells[row] ?? (Number.isNaN(number(row)) ? '' : String(number(row))));
    });
  }
}

function endsInQuotes(line: string, separator: string): boolean {
  return line.includes('"') && splitCells(`${line}${separator}.`, separator).at(-1) !== '.';
}

export function read(bytes: Uint8Array, context: ReadContext): Cloud {
  const scanner = new Scanner(bytes);
  const layout = findLayout(scanner);
  const table = new Table(scanner, layout, context);
  table.readRows();
  const { rows, announced } = table;
  if (announced !== undefined && announced > rows) {
    throw new InputError(`The file is cut short: its count line announces ${announced} points, and it holds ${rows}.`);
  }
  const intensityFirst = context.format === 'pts' || announced !== undefined;
  const fields = layout.names ? table.fields() : nameColumns(table.fields(), rows, intensityFirst);
  return withCompactFields(cloudFromFields(fields, rows, { format: context.format }));
}
