import { existsSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { InputError } from '../cloud/errors.js';

export const PACKAGE_ROOT = dirname(createRequire(import.meta.url).resolve('shapecontext/package.json'));

export function builtInFolder(): string {
  return process.env.SHAPECONTEXT_PRETRAINED ?? join(PACKAGE_ROOT, 'pretrained');
}

export async function builtInNames(): Promise<string[]> {
  const entries = await readdir(builtInFolder(), { withFileTypes: true });
  return entries.flatMap((entry) => (entry.isFile() ? [] : [entry.name])).sort();
}

/** The path of a built-in model, a checkpoint folder or an ONNX file. */
export async function locateModel(nameOrPath: string): Promise<string> {
  const names = await builtInNames();
  if (names.includes(nameOrPath)) return join(builtInFolder(), nameOrPath);
  if (existsSync(nameOrPath)) return nameOrPath;
  throw new InputError(
    `Unknown model "${nameOrPath}": give a checkpoint folder, an .onnx file, or one of ${names.join(', ')}`,
    404,
  );
}
