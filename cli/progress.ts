import { createRequire } from 'node:module';
import type * as CliProgress from 'cli-progress';

export interface Progress {
  update(done: number, total: number, note?: string): void;
  stop(): void;
}

/** The package is loaded only here, as most commands end before they need a bar. */
function newBar(): CliProgress.SingleBar {
  const { Presets, SingleBar } = createRequire(import.meta.url)('cli-progress') as typeof CliProgress;
  const format = '{title} {bar} {percentage}% | {eta_formatted} left {note}';
  return new SingleBar({ format, clearOnComplete: true, etaBuffer: 200, barsize: 30 }, Presets.shades_classic);
}

/** A bar with the time left, on a terminal's stderr. It shows only once the work has taken a second. */
export function progressBar(title: string): Progress {
  const created = Date.now();
  let bar: CliProgress.SingleBar | undefined;
  return {
    update(done, total, note = '') {
      if (bar) bar.update(done, { note });
      else if (Date.now() - created > 1000) (bar = newBar()).start(total, done, { title, note });
    },
    stop() {
      bar?.stop();
      bar = undefined;
    },
  };
}
