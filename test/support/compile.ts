import { execFileSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { TestProject } from 'vitest/node';

declare module 'vitest' {
  interface ProvidedContext {
    scratch: string;
  }
}

/** Builds `dist/`, which the command line and the server's workers run from, and lends the tests a folder. */
export default function setUp(project: TestProject) {
  if (!process.env.SHAPECONTEXT_BUILT) execFileSync('npm', ['run', '--silent', 'build'], { stdio: 'inherit' });
  const scratch = mkdtempSync(join(tmpdir(), 'shapecontext-test-'));
  project.provide('scratch', scratch);
  return () => rmSync(scratch, { recursive: true });
}
