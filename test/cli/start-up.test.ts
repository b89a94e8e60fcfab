import { execFileSync } from 'node:child_process';
import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { generateSample } from '../../cloud/samples.js';
import { writeXyz } from '../support/cli.js';
import { scratchFolder } from '../support/clouds.js';
import { CLI, startServer } from '../support/server.js';

// ONNX Runtime's telemetry would keep an identifier under the home folder. It is also off wherever CI is set.
const asUser = (home: string) => ({
  HOME: home,
  XDG_CACHE_HOME: home,
  CI: undefined,
  ORT_DISABLE_TELEMETRY: undefined,
});

test('a command leaves nothing in the home folder', () => {
  const [home, file] = [scratchFolder(), writeXyz(join(scratchFolder(), 'chair.xyz'), generateSample('chair'))];
  execFileSync(process.execPath, [CLI, 'classify', file], { env: { ...process.env, ...asUser(home) } });
  expect(readdirSync(home)).toEqual([]);
});

test("nor do the server's workers", async () => {
  const home = scratchFolder();
  await (await startServer(['--workers', '1'], asUser(home))).stop();
  expect(readdirSync(home)).toEqual([]);
});
