import type { Reporter, TestModule } from 'vitest/node';

/** Lists the suites that were skipped, and fails the run on one where SHAPECONTEXT_NO_SKIPS is set. */
export default class SkipReporter implements Reporter {
  onTestRunEnd(modules: readonly TestModule[]) {
    const skipped = modules.flatMap((module) => [...module.children.allTests('skipped')]);
    if (skipped.length === 0) return;
    console.log(['Skipped:', ...skipped.map((test) => `  ${test.fullName.replace(/ > skipped$/, '')}`)].join('\n'));
    if (process.env.SHAPECONTEXT_NO_SKIPS) process.exitCode = 1;
  }
}
