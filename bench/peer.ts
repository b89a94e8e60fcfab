import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { createInterface } from 'node:readline';

export const PYTHON = process.env.SHAPECONTEXT_PYTHON ?? 'python';

export interface PeerJob {
  network: string;
  file: string;
  batch: number;
  threads: number;
  lanes: number;
  seconds: number;
  device: 'cpu' | 'cuda';
}

/** The Python process that times the peers. */
export class Peer {
  private readonly child = spawn(PYTHON, ['time_peer.py'], {
    cwd: join(import.meta.dirname, 'peers'),
    // These would hold its libraries to older instructions than the processor has.
    env: { ...process.env, OPENBLAS_CORETYPE: undefined, OPENBLAS_L2_SIZE: undefined },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  private readonly lines = createInterface(this.child.stdout)[Symbol.asyncIterator]();

  /** Milliseconds a cloud: the better of eager PyTorch and its stock export on ONNX Runtime. */
  async time(job: PeerJob): Promise<number> {
    this.child.stdin.write(`${JSON.stringify(job)}\n`);
    const { value, done } = await this.lines.next();
    if (done) throw new Error('The peers need the Python of bench/environment.yml, named by SHAPECONTEXT_PYTHON');
    return Math.min(...Object.values<number>(JSON.parse(value)));
  }

  close(): void {
    this.child.stdin.end();
  }
}
