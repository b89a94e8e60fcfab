import { expect, test } from 'vitest';
import { withTables } from '../../scripts/bench-tables.js';

const table = (cell: string) => `| ms |\n| --- |\n| ${cell} |\n`;

test("a benchmark's output replaces the tables that it holds, and no others", () => {
  const section = (title: string, body: string) => `<!-- bench: ${title} -->\n\n${body}\nText.\n\n`;
  const page = section('Cold', table('1')) + section('Readers', table('2')) + section('Overload', '') + table('3');
  const output = `A machine\n\n### Cold start\n\n${table('4')}\n### Overload\n\n${table('5')}`;
  const updated = withTables(page, output);
  expect(updated.match(/\d|Text/g)).toEqual(['4', 'Text', '2', 'Text', '5', 'Text', '3']);
});
