import type { Cloud } from '../../cloud.js';
import { arrayField, type Column, type Field } from '../field.js';
import { narrowed, WHOLE_TYPES } from '../ranges.js';
import { checkHolds } from '../reader.js';
import type { Scanner } from './scanner.js';

/** Reads the `rows` lines of numbers that a header announced, as doubles. */
export function readDeclaredRows(scanner: Scanner, rows: number, names: string[]): Field[] {
  const width = names.length;
  checkHolds(scanner.left, rows * width * 2 - 1, `${rows} points`);
  const table = new Float64Array(rows * width);
  for (let row = 0; row < rows; row++) {
    if (!scanner.seekContent()) throw scanner.error(`the file is cut short after ${row} of its ${rows} points`);
    for (let column = 0; column < width; column++) scanner.number(table, column * rows + row);
    if (!scanner.atLineEnd()) throw scanner.error(`there are more than the ${width} values that a point should have`);
    scanner.skipLine();
  }
  return names.map((name, column) => arrayField(name, table.subarray(column * rows)));
}

export function checkNothingFollows(scanner: Scanner): void {
  if (scanner.seekContent() && scanner.byteAt(scanner.at) > 32) {
    throw scanner.error('there is more data than the header announces');
  }
}

/**
 * Moves a text file's other columns from doubles to their declared types, or to the smallest that hold them.
 * Coordinates stay as they were written: files declare `float` and then hold survey coordinates.
 */
export function withCompactFields(cloud: Cloud, declared: Column[] = []): Cloud {
  const fields = cloud.fields?.map((field) => {
    if (field.type !== 'float64') return field;
    const type = declared.find(({ name }) => name === field.name)?.type;
    return narrowed(field, cloud.positions.length / 3, type ? [type] : WHOLE_TYPES);
  });
  return { ...cloud, fields };
}
