import { setMaxListeners } from 'node:events';
import { MessageChannel, type MessagePort, type WorkerOptions } from 'node:worker_threads';
import { InputError } from '../../cloud/errors.js';
import type { ModelFile } from '../../runtime/catalog.js';
import '../../runtime/no-telemetry.js';
import type { LabelSummary } from '../../workflows/label-file.js';
import { INFER_REQUEST_SCHEMA } from '../http/contract.js';
import type { Metrics } from '../metrics.js';
import type { Settings } from '../settings.js';
import { buffersOf, byteLength, type Call, type FileCall, type Limits, type Reply } from './call.js';
import { Pool } from './pool/pool.js';
import { answerQuestions } from './pool/relay.js';
import type { ComputeTasks } from './tasks/compute.js';
import type { ReaderTasks } from './tasks/reader.js';
import type { WorkerSettings } from './tasks/settings.js';

/** A model that every worker has open and warm. */
export interface LoadedModel {
  /** Tells apart files that were loaded under one name and version. */
  key: string;
  file: ModelFile;
}

/** What a request or a job runs with. */
export interface Context {
  open(name: string): Promise<LoadedModel>;
  signal: AbortSignal;
  onProgress?(share: number): void;
}

interface Size extends Limits {
  maxBodyBytes: number;
}

/** Objects up to this size go to a worker whole, in one message. */
const SMALL: Size = { maxBodyBytes: 2 ** 19, maxBytes: 2 ** 19, maxPoints: 2 ** 16, maxClouds: 8 };
/** Requests up to this size never wait for larger ones: a reader is kept for them, and their tiles take turns. */
const MEDIUM: Size = { maxBodyBytes: 2 ** 24, maxBytes: 2 ** 27, maxPoints: 2 ** 21, maxClouds: 256 };
const MAX_BATCH = 64;
/** More threads than this do not speed up one cloud. */
const MAX_LONE_THREADS = 8;
const NO_MODEL = { model: '', long: false };

/** The reply, or nothing if the request is above this size. One that is compressed shows that only when it is read. */
async function tryAs(size: Size, call: Call, run: (call: Call) => Promise<Reply>): Promise<Reply | undefined> {
  if (byteLength(call.body) > size.maxBodyBytes) return undefined;
  const limits = {
    maxBytes: Math.min(size.maxBytes, call.limits.maxBytes),
    maxPoints: Math.min(size.maxPoints, call.limits.maxPoints),
    maxClouds: Math.min(size.maxClouds, call.limits.maxClouds),
  };
  try {
    return await run({ ...call, limits });
  } catch (error) {
    if (error instanceof InputError && error.status === 413) return undefined;
    throw error;
  }
}

/**
 * Everything that takes time happens here, off the main thread. Workers hold the sessions and answer small requests.
 * Readers decode larger requests and run their pipelines, passing each cloud or tile to the workers. Jobs do the same
 * on threads of their own.
 */
export class Engine {
  provider: 'cpu' | 'cuda' = 'cpu';
  private readonly workers: Pool<ComputeTasks>;
  private readonly readers: Pool<ReaderTasks>;
  private readonly jobs: Pool<ReaderTasks>;
  private loads = 0;

  constructor(
    private readonly settings: Settings,
    metrics: Metrics,
  ) {
    const { precision, threads, workers, readers, jobConcurrency, logger } = settings;
    const optionsFor = (threads: number): WorkerOptions => ({
      workerData: { precision, threads, inferSchema: INFER_REQUEST_SCHEMA } satisfies WorkerSettings,
    });
    // Frequent small collections free a request's typed arrays before they add up to a reason for a full one.
    const resourceLimits = { maxYoungGenerationSizeMb: 3 };
    const loneThreads = Math.max(threads, Math.min(threads * workers, MAX_LONE_THREADS));
    this.workers = new Pool({
      name: 'worker',
      script: new URL('./tasks/compute.js', import.meta.url),
      workerOptions: { ...optionsFor(threads), resourceLimits },
      loneWorkerOptions: { ...optionsFor(loneThreads), resourceLimits },
      size: workers,
      maxBatch: MAX_BATCH,
      logger,
      metrics,
    });
    const reading = {
      script: new URL('./tasks/reader.js', import.meta.url),
      workerOptions: optionsFor(threads),
      disposable: true,
      maxBatch: 1,
      logger,
      metrics,
    };
    this.readers = new Pool({ ...reading, name: 'reader', size: readers });
    this.jobs = new Pool({ ...reading, name: 'job', size: jobConcurrency });
  }

  get alive(): boolean {
    return this.workers.alive;
  }

  /** Settles where models will run, or throws if they cannot run where they were asked to. */
  async start(): Promise<void> {
    const { logger } = this.settings;
    const { provider, cudaProblem } = await this.workers.run('findProvider', this.settings.provider, NO_MODEL);
    if (cudaProblem) logger.warn({ reason: cudaProblem }, 'CUDA not available');
    logger.info({ provider }, 'provider chosen');
    this.provider = provider;
  }

  /** Reads a built-in model or a file, and opens and warms it on every worker. */
  async load(name: string, source: string): Promise<LoadedModel> {
    const file = { ...(await this.readers.run('readModel', source, NO_MODEL)), name };
    const key = String(this.loads++);
    try {
      await this.workers.setUp(key, 'load', { key, file, provider: this.provider });
      return { key, file };
    } catch (error) {
      await this.unload({ key });
      throw error;
    }
  }

  unload({ key }: Pick<LoadedModel, 'key'>): Promise<void> {
    return this.workers.tearDown(key, 'unload', key);
  }

  async answer(call: Call, context: Context): Promise<Reply> {
    const model = call.model === undefined ? undefined : await context.open(call.model);
    // A worker has only the one model at hand, and must not be kept for long.
    const alone = !['explain', 'view'].includes(call.operation) && call.query.category !== 'auto';
    if (model && alone && model.file.metadata.task !== 'scene') {
      const lane = { model: model.file.name, long: false, signal: context.signal };
      const reply = await tryAs(SMALL, call, (call) => this.workers.run('answer', { key: model.key, call }, lane));
      if (reply) return reply;
    }
    const reply = await tryAs(MEDIUM, call, (call) => this.answerOnReader(call, model, context, false));
    return reply ?? this.answerOnReader(call, model, context, true);
  }

  /** Labels one file on disk into another. */
  labelFile(call: FileCall, context: Context): Promise<LabelSummary> {
    const lane = { ...NO_MODEL, signal: context.signal, interruptible: true };
    return this.relaying(context, true, (port) => this.jobs.run('labelFile', { call, port, transfer: [port] }, lane));
  }

  private answerOnReader(call: Call, model: LoadedModel | undefined, context: Context, large: boolean): Promise<Reply> {
    // Any other body is copied, as it may turn out to be large, and be needed again.
    const transfer = large ? buffersOf(call.body) : [];
    // An explanation runs a session of its own, and so cannot be interrupted.
    const interruptible = call.operation !== 'explain';
    const lane = { model: call.model ?? '', long: large, signal: context.signal, interruptible };
    const file = interruptible ? undefined : model?.file;
    return this.relaying(context, large, (port) =>
      this.readers.run('answer', { call, file, port, transfer: [...transfer, port] }, lane),
    );
  }

  /** Runs work that reaches the models through a port. */
  private async relaying<T>(context: Context, large: boolean, work: (port: MessagePort) => Promise<T>): Promise<T> {
    const { signal } = context;
    const { port1, port2 } = new MessageChannel();
    setMaxListeners(0, signal);
    answerQuestions(port1, {
      open: async (name) => {
        const { metadata } = (await context.open(name)).file;
        // One tile more than there are workers, so that none idles while the reader cuts the next.
        return { name, metadata, concurrency: this.settings.workers + 1 };
      },
      predict: async (name, { transfer, ...sample }) => {
        const { key, file } = await context.open(name);
        const lane = { model: name, long: large || file.metadata.task === 'scene', large, signal };
        return this.workers.run('predict', { key, sample, transfer }, lane);
      },
      report: async (share) => context.onProgress?.(share),
    });
    try {
      return await work(port2);
    } finally {
      port1.removeAllListeners('message').close();
    }
  }

  async close(): Promise<void> {
    await Promise.all([this.readers.close(), this.jobs.close(), this.workers.close()]);
  }
}
