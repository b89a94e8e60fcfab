import { mkdtemp, readdir, readFile, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { ModelFile } from './catalog.js';
import { openSession } from './session.js';

export interface NodeProfile {
  name: string;
  operator: string;
  provider: string;
  microseconds: number;
}

interface TraceEvent {
  name: string;
  dur: number;
  args: { op_name?: string; provider?: string };
}

/** Where each node of the served graph runs and for how long, by ONNX Runtime's own profiler, on one made-up cloud. */
export async function profileNodes(file: ModelFile, provider: 'cpu' | 'cuda', runs = 1): Promise<NodeProfile[]> {
  const folder = await mkdtemp(join(tmpdir(), 'shapecontext-'));
  try {
    const session = await openSession(file, { provider, threads: 1, profilePrefix: join(folder, 'trace') });
    for (let run = 0; run < runs; run++) await session.warmUp();
    await session.release();
    const events = JSON.parse(await readFile(join(folder, (await readdir(folder))[0]), 'utf8')) as TraceEvent[];
    const nodes = new Map<string, NodeProfile>();
    for (const { name, dur, args } of events) {
      if (!args.op_name || !args.provider) continue;
      nodes.set(name, {
        name,
        operator: args.op_name,
        provider: args.provider,
        microseconds: Math.min(dur, nodes.get(name)?.microseconds ?? dur),
      });
    }
    return [...nodes.values()];
  } finally {
    await rm(folder, { recursive: true });
  }
}
