import { Presets, SingleBar } from 'cli-progress';

export interface Progress {
  update(done: number, total: number, note?: string): void;
  stop(): void;
}

/** A bar with the time left, on a terminal's stderr. It shows only once the work has taken a second. */
export function progressBar(title: string): Progress {
  const format = '{title} {bar} {percentage}% | {eta_formatted} left {note}';
  const bar = new SingleBar({ format, clearOnComplete: true, etaBuffer: 200, barsize: 30 }, Presets.shades_classic);
  const created = performance.now();
  let started = false;
  return {
    update(done, total, note = '') {
      if (started) return bar.update(done, { note });
      started = performance.now() - created > 1000;
      if (started) bar.start(total, done, { title, note });
    },
    stop() {
      bar.stop();
      started = false;
    },
  };
}
