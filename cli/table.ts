export function percent(share: number): string {
  return `${(100 * share).toFixed(1)}%`;
}

/** Prints rows in aligned columns. Control characters in file and class names are not passed to the terminal. */
export function printTable(rows: string[][]): void {
  const cells = rows.map((row) => row.map((cell) => cell.replace(/\p{Cc}/gu, '?')));
  const widths = cells.reduce((most, row) => row.map((cell, i) => Math.max(cell.length, most[i] ?? 0)), [] as number[]);
  for (const row of cells)
    console.log(
      row
        .map((cell, i) => cell.padEnd(widths[i]))
        .join('  ')
        .trimEnd(),
    );
}
