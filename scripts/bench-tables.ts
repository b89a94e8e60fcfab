// Puts the tables that a benchmark prints into the docs, each under its marker: `<!-- bench: START OF ITS TITLE -->`.
// npm run -s bench -- cold | npx tsx scripts/bench-tables.ts
import { readdir, readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { fileURLToPath } from 'node:url';
import { formatted } from './formatted.js';

/** The page with each marked table replaced by the last one of its title in `output`, if there is one. */
export function withTables(page: string, output: string): string {
  const printed = [...output.matchAll(/^### (.*)\n\n((?:\|.*\n)+)/gm)];
  return page.replace(/^(<!-- bench: (.*) -->\n\n)(?:\|.*\n)*/gm, (old, marker: string, start: string) => {
    const found = printed.findLast(([, title]) => title.startsWith(start));
    return found ? `${marker}${found[2]}\n` : old;
  });
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const output = await text(process.stdin);
  const folder = fileURLToPath(new URL('../docs', import.meta.url));
  console.log(output);
  for (const name of (await readdir(folder)).filter((name) => name.endsWith('.md'))) {
    const path = join(folder, name);
    const page = await readFile(path, 'utf8');
    const updated = await formatted(withTables(page, output), path);
    if (updated === page) continue;
    await writeFile(path, updated);
    console.log(`Updated docs/${name}`);
  }
}
