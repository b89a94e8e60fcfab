import { InputError } from '../../errors.js';
import { checkColumns, noPoints, requireAxes } from '../assemble.js';
import { findAxes } from '../names.js';
import { quoted } from '../reader.js';
import { type Dialect, isComment, isNumber, parseCell, splitCells } from './cells.js';
import type { Scanner } from './scanner.js';

/** How a table is laid out, judged from its first lines. */
export interface Layout extends Dialect {
  /** The byte where the rows start. */
  start: number;
  width: number;
  /** The header's cells, if there is one. */
  header?: string[];
  /** A name for each column, if the header says which are the coordinates. */
  names?: string[];
  /** The columns that must hold numbers. */
  axes: number[];
  /** The count on the line before the rows, as in PTS. */
  announced?: number;
}

interface Line {
  text: string;
  start: number;
}

/** In order of preference: a comma may be a decimal mark, and any of the others may be padded with spaces. */
const SEPARATORS = [';', '\t', '|', ',', ' '];
const SAMPLE_ROWS = 40;
const MAX_PREAMBLE = 1000;
const NUMBERS_RUN_TOGETHER = /^[-+\d.,e]*\d[\s;|]+[-+.]?\d[-+\d.,e\s;|]*$/i;

function sampleLines(scanner: Scanner): Line[] {
  const lines: Line[] = [];
  for (let rows = 0; scanner.left > 0 && rows < SAMPLE_ROWS && lines.length < MAX_PREAMBLE;) {
    const start = scanner.at;
    const text = scanner.line();
    if (text.includes('\0'))
      throw new InputError('The file is binary, or UTF-16 without a byte order mark, not a text table.');
    if (!/[^\s,;|"]/.test(text)) continue;
    lines.push({ text, start });
    if (!isComment(text) && /\d[^a-z]+\d[^a-z]+\d/i.test(text.slice(0, 500))) rows++;
  }
  return lines;
}

function commonest(values: number[]): number {
  const count = (value: number): number => values.filter((other) => other === value).length;
  return [...new Set(values)].sort((a, b) => count(b) - count(a) || b - a)[0];
}

function chooseSeparator(lines: Line[]): string {
  const content = lines.filter(({ text }) => !isComment(text));
  const scores = SEPARATORS.map((separator) => {
    const rows = content
      .map(({ text }) => splitCells(text, separator))
      .filter((cells) => cells.filter(isNumber).length >= 2)
      .filter((cells) => !cells.some((cell) => !isNumber(cell) && NUMBERS_RUN_TOGETHER.test(cell.slice(0, 100))));
    const width = commonest(rows.map((cells) => cells.length));
    // Rows of one width count for more, which settles tabs used for alignment.
    return rows.length + rows.filter((cells) => cells.length === width).length / (2 * SAMPLE_ROWS) / 2;
  });
  const best = Math.max(...scores);
  if (best > 0) return SEPARATORS[scores.indexOf(best)];
  if (content.length <= 1 && !/\d/.test(content[0]?.text ?? '')) throw noPoints();
  throw new InputError(`No line holds two or more numbers; the text starts with ${quoted(content[0].text)}.`);
}

function chooseDecimalMark(cells: string[]): Dialect['decimalMark'] {
  const readable = (mark: Dialect['decimalMark']): number =>
    cells.filter((cell) => parseCell(cell, mark) !== undefined).length;
  return readable(',') > readable('.') ? ',' : '.';
}

function headerCells({ text }: Line, separator: string): string[] {
  // A comment above the rows need not use their separator.
  const stripped = text.replace(/^\s*(#|\/\/|%)+ */, '');
  const cells = splitCells(stripped, separator);
  if (separator === ' ') return splitCells(stripped.replace(/ +(?=[([])/g, '').replace(/[,;]/g, ' '), ' ');
  return cells.length === 1 ? stripped.trim().split(/[\s,;]+/) : cells;
}

/** pandas numbers the columns of a bare array: 0, 1, 2, after an empty cell if it also writes the index. */
function isNumberedHeader(cells: string[], next: string[] = []): boolean {
  const indexed = cells[0] === '';
  const numbers = cells.slice(indexed ? 1 : 0);
  const fractionsFollow = next.slice(indexed ? 1 : 0, 4).every((cell) => /[.,]/.test(cell));
  return numbers.length >= 3 && next.length > 0 && numbers.every((cell, i) => cell === String(i)) && fractionsFollow;
}

function checkNotNumberedRows(rows: string[][], axes: number[]): void {
  const counting = rows.every(
    (cells, row) => /^\d+$/.test(cells[axes[0]]) && +cells[axes[0]] === +rows[0][axes[0]] + row,
  );
  const fractions = [1, 2, 3].every((step) => rows.some((cells) => /\d[.,]\d*[1-9]/.test(cells[axes[0] + step] ?? '')));
  if (rows.length < 3 || !counting || !fractions) return;
  throw new InputError('The first column seems to number the points. Add a header line, such as "id,x,y,z".');
}

export function findLayout(scanner: Scanner): Layout {
  const lines = sampleLines(scanner);
  const separator = chooseSeparator(lines);
  const split = lines.map(({ text }) => (isComment(text) ? [] : splitCells(text, separator)));
  const numbers = split.map((cells) => cells.filter(isNumber).length);
  const usual = commonest(numbers.filter((count) => count >= 2));
  const usualWidth = commonest(split.filter((_, line) => numbers[line] === usual).map((cells) => cells.length));
  const typical = numbers.findIndex((count, line) => count === usual && split[line].length === usualWidth);

  const headers = lines.slice(0, typical).map((line) => headerCells(line, separator));
  const namedAt = headers.findLastIndex(
    (cells, line) =>
      findAxes(cells) && (cells.length === usualWidth || (!isComment(lines[line].text) && line >= typical - 3)),
  );
  // A faulty first row must be reported, not taken for a title.
  const isRow = (cells: string[], line: number): boolean =>
    line > namedAt && numbers[line] >= 2 && (cells.length === usualWidth || cells.length - numbers[line] <= 1);
  let first = split.findIndex((cells, line) => line === typical || isRow(cells, line));
  const isMissingRow = (cells: string[]): boolean =>
    cells.length > 1 && cells.every((cell) => parseCell(cell, '.') !== undefined);
  while (first > namedAt + 1 && isMissingRow(split[first - 1])) first--;
  const numbered = namedAt < 0 && isNumberedHeader(split[first], split[first + 1]);
  const indexed = numbered && split[first][0] === '';
  if (numbered) first++;

  const rows = split.slice(first).filter((cells) => cells.filter(isNumber).length >= 2);
  const countLine = split[first - 1]?.length === 1 && /^\d+$/.test(split[first - 1][0]);
  const common = {
    separator,
    decimalMark: chooseDecimalMark(rows.flat()),
    start: lines[first].start,
    announced: countLine ? Number(split[first - 1][0]) : undefined,
  };
  checkColumns(usualWidth);
  if (namedAt >= 0) {
    const header = headers[namedAt];
    checkColumns(header.length);
    const names = header.map((name, column) => name || `column${column + 1}`);
    return { ...common, width: names.length, header, names, axes: requireAxes(names) };
  }
  if (indexed) {
    const names = split[first - 1].map((_, column) => ['index', 'x', 'y', 'z'][column] ?? `column${column + 1}`);
    return { ...common, width: names.length, names, axes: [1, 2, 3] };
  }
  const above = split[first - (countLine ? 2 : 1)];
  // Beyond three columns, names that we do not know could put anything first.
  if (!numbered && usual > 3 && separator !== ' ' && above?.length === usualWidth) requireAxes(above);
  const numeric = split[typical].flatMap((_, column) =>
    rows.some((cells) => isNumber(cells[column] ?? '')) ? column : [],
  );
  checkNotNumberedRows(rows, numeric);
  return { ...common, width: usualWidth, axes: numeric.slice(0, 3) };
}
