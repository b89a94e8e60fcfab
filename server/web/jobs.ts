import type { Progress } from './api/request.js';
import { byId } from './dom.js';

const busy = byId('busy');
const failure = byId('failure');
let current: AbortController | undefined;

function report(step: string, share?: number): void {
  const [label, bar] = [byId('step'), byId('progress')];
  // Screen readers repeat whatever is written, changed or not.
  if (label.textContent !== step) label.textContent = step;
  if (share === undefined) bar.removeAttribute('value');
  else bar.setAttribute('value', String(share));
}

/** Runs one job at a time, showing its progress or its error. A new job stops the last, so no stale reply is shown. */
export async function runJob(job: (progress: Progress) => Promise<void>): Promise<void> {
  current?.abort();
  const own = (current = new AbortController());
  byId('cancel').onclick = () => own.abort(new Error('Cancelled.'));
  byId('retry').onclick = () => runJob(job);
  failure.hidden = true;
  busy.hidden = false;
  try {
    await job({ signal: own.signal, report });
  } catch (error) {
    if (own !== current) return;
    failure.hidden = false;
    byId('problem').textContent = error instanceof Error ? error.message : String(error);
  } finally {
    if (own === current) busy.hidden = true;
  }
}
