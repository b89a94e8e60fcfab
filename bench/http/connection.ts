import { once } from 'node:events';
import { connect, type Socket } from 'node:net';

export interface Reply {
  status: number;
  body: Buffer;
  milliseconds: number;
}

/** A request's bytes, made once and sent many times. */
export function encodeRequest(path: string, body?: Uint8Array, headers: Record<string, string | number> = {}): Buffer {
  const fields = Object.entries({ Host: '127.0.0.1', ...headers, ...(body && { 'Content-Length': body.length }) });
  const head = [`${body ? 'POST' : 'GET'} ${path} HTTP/1.1`, ...fields.map((field) => field.join(': ')), '', ''];
  return Buffer.concat([Buffer.from(head.join('\r\n')), body ?? Buffer.alloc(0)]);
}

/** A kept-alive connection to 127.0.0.1. `fetch` would take a large share of the cores that the server is using. */
export class Connection {
  private chunks: Buffer[] = [];
  private missing = 0;
  private status = 0;
  private waiting?: { start: number; resolve(reply: Reply): void; reject(error: Error): void };

  private constructor(private readonly socket: Socket) {
    socket.on('data', (chunk: Buffer) => this.receive(chunk));
    socket.on('error', (error) => this.waiting?.reject(error));
    socket.on('close', () => this.waiting?.reject(new Error('The server closed the connection.')));
  }

  static async open(url: string): Promise<Connection> {
    const socket = connect({ host: '127.0.0.1', port: Number(new URL(url).port), noDelay: true });
    await once(socket, 'connect');
    return new Connection(socket);
  }

  send(request: Buffer): Promise<Reply> {
    return new Promise((resolve, reject) => {
      this.waiting = { start: performance.now(), resolve, reject };
      this.socket.write(request);
    });
  }

  close(): void {
    this.socket.destroy();
  }

  private receive(chunk: Buffer): void {
    if (this.status === 0) {
      // Both servers write a reply's head in one piece, and give its length.
      const bodyStart = chunk.indexOf('\r\n\r\n') + 4;
      const head = chunk.toString('latin1', 0, bodyStart);
      this.status = Number(head.slice(9, 12));
      this.missing = Number(/content-length: (\d+)/i.exec(head)?.[1]);
      chunk = chunk.subarray(bodyStart);
    }
    this.chunks.push(chunk);
    this.missing -= chunk.length;
    if (this.missing > 0 || !this.waiting) return;
    const { start, resolve } = this.waiting;
    resolve({ status: this.status, body: Buffer.concat(this.chunks), milliseconds: performance.now() - start });
    [this.chunks, this.status, this.waiting] = [[], 0, undefined];
  }
}
