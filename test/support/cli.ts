import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Cloud } from '../../cloud/cloud.js';
import { Random } from '../../cloud/random.js';
import { generateSample } from '../../cloud/samples.js';
import { mapPoints, scratchFolder } from './clouds.js';
import { CLI } from './server.js';

export function run(args: string[], cwd?: string): Promise<{ status: number; stdout: string; stderr: string }> {
  return new Promise((resolve) =>
    execFile(process.execPath, [CLI, ...args], { cwd, maxBuffer: 1 << 28 }, (error, stdout, stderr) =>
      resolve({ status: Number(error?.code ?? 0), stdout, stderr }),
    ),
  );
}

export function writeXyz(path: string, { positions }: Cloud) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, Array.from(positions, (value, i) => `${value}${i % 3 === 2 ? '\n' : ' '}`).join(''));
  return path;
}

/** One folder of stretched generated objects for each class. */
export function writeClassFolders(names: string[], files: number, seed = 1) {
  const [root, random] = [scratchFolder(), new Random(seed)];
  for (const name of names) {
    for (let i = 0; i < files; i++) {
      const factors = [0, 1, 2].map(() => random.uniform(0.8, 1.25));
      writeXyz(
        join(root, name, `${i}.xyz`),
        mapPoints(generateSample(name, 300 + i), (...point) => point.map((value, axis) => value * factors[axis])),
      );
    }
  }
  return root;
}
