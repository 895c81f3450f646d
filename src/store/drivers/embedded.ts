import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { Mutex } from 'async-mutex';
import { type Remote, wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import { packagePath } from '../../package-root.ts';
import type { Driver, Run } from './driver.ts';
import type { Engine } from './embedded-worker.ts';

/** One life of the engine, which takes one call at a time. */
class EngineThread {
  /** Why it takes no more calls. */
  ended: Error | undefined;
  private readonly worker = new Worker(packagePath('dist', 'embedded-worker.js'), { execArgv: [] });
  private readonly engine = wrap<Engine>(nodeEndpoint(this.worker));
  private failCall: ((error: Error) => void) | undefined;

  private constructor() {
    const end = (error: Error): void => {
      this.ended ??= error;
      this.failCall?.(this.ended);
    };
    this.worker.on('error', end).on('exit', () => end(new Error('the embedded store has stopped')));
  }

  static async open(folder: string): Promise<EngineThread> {
    const thread = new EngineThread();
    try {
      await thread.call((engine) => engine.open(folder));
      return thread;
    } catch (error) {
      await thread.worker.terminate();
      throw error;
    }
  }

  call<T>(work: (engine: Remote<Engine>) => Promise<T>): Promise<T> {
    return new Promise((resolve, reject) => {
      if (this.ended) throw this.ended;
      this.failCall = reject;
      work(this.engine).then(resolve, reject);
    });
  }

  readonly run: Run = async (...query) => {
    const { rows = [], error } = await this.call((engine) => engine.run(...query));
    if (!error) return rows;
    const fault = Object.assign(new Error(error.message), error);
    // After anything worse, such as a log that cannot be written, only crash recovery makes the engine sound again.
    if (error.severity !== 'ERROR') {
      this.ended = fault;
      await this.worker.terminate();
    }
    throw fault;
  };

  async close(): Promise<void> {
    if (!this.ended) await this.call((engine) => engine.close()).finally(() => this.worker.terminate());
  }
}

/** The caller must own the data folder: a second PGlite on it would silently lose the first one's rows. */
export async function openEmbedded(dataDir: string): Promise<Driver & { syncs(): Promise<number> }> {
  const folder = join(dataDir, 'postgres');
  const connection = new Mutex();
  let thread = await EngineThread.open(folder);
  let closed = false;
  const connected = <T>(work: (thread: EngineThread) => Promise<T>): Promise<T> =>
    connection.runExclusive(async () => {
      if (thread.ended && !closed) thread = await EngineThread.open(folder);
      return work(thread);
    });
  const run: Run = (...query) => connected((own) => own.run(...query));
  return {
    run,
    runLimited: run,
    transaction: (work) =>
      connected(async (own) => {
        await own.run('begin', [], 'arrays');
        try {
          const result = await work(own.run);
          await own.run('commit', [], 'arrays');
          return result;
        } catch (error) {
          await own.run('rollback', [], 'arrays').catch(() => {});
          throw error;
        }
      }),
    exclusively: (_name, work) => work(),
    syncs: () => connected((own) => own.call((engine) => engine.syncs())),
    close: () =>
      connection.runExclusive(() => {
        closed = true;
        return thread.close();
      }),
  };
}
