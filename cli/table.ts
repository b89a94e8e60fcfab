export function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

/** Control characters in the names of files, fields and classes must not reach the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, '?');
}

/** Prints rows in aligned columns. */
export function printTable(rows: string[][]): void {
  const cells = rows.map((row) => row.map(printable));
  const widths = cells.reduce((most, row) => row.map((cell, i) => Math.max(cell.length, most[i] ?? 0)), [] as number[]);
  for (const row of cells)
    console.log(
      row
        .map((cell, i) => cell.padEnd(widths[i]))
        .join('  ')
        .trimEnd(),
    );
}
