import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DEFAULT_MODELS, readModel } from '../../runtime/catalog.js';
import { CLI } from '../../test/support/server.js';
import { PYTHON } from '../peer.js';
import { bestTime, printTable, versus, type Workbench } from '../workbench.js';

const ROUNDS = 7;
const SCRIPT = `
import sys, numpy, onnxruntime
print(onnxruntime.InferenceSession(sys.argv[1]).run(None, {"points": numpy.load(sys.argv[2])})[0].argmax())`;

/** From the start of a process to its first answer. */
export async function cold(bench: Workbench): Promise<void> {
  const model = join(bench.folder, 'cold.onnx');
  writeFileSync(model, (await readModel(DEFAULT_MODELS.classify)).onnx);
  const cloud = bench.save(bench.clouds(1024).slice(0, 1));
  const commands = {
    '`shapecontext classify`': [process.execPath, CLI, 'classify', cloud],
    '`shapecontext classify --model FILE.onnx`': [process.execPath, CLI, 'classify', cloud, '--model', model],
    python: [PYTHON, '-c', SCRIPT, model, cloud],
  };
  const best = new Map<string, number>();
  // In turns, so that a slow moment of the machine favours none.
  for (let round = 0; round < ROUNDS; round++) {
    for (const [name, [program, ...args]] of Object.entries(commands))
      best.set(name, Math.min(best.get(name) ?? Infinity, await bestTime(1, () => execFileSync(program, args))));
  }
  const rows = [...best].slice(0, -1).map(([name, time]) => [name, versus(time, best.get('python') as number)]);
  printTable('Cold start', ['command', 'ms, ours / Python'], rows);
}
