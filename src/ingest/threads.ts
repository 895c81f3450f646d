import { availableParallelism } from 'node:os';
import { Semaphore } from 'async-mutex';
import Tinypool from 'tinypool';
import { packagePath } from '../package-root.ts';
import type * as tasks from './tasks.ts';

type Tasks = typeof tasks;
type Task = keyof Tasks;

const THREADS = Math.min(availableParallelism(), 4);
const IDLE_MILLISECONDS = 10_000;

/** Runs reading tasks: on worker threads when there is enough to read to pay for starting them. */
export class Threads {
  /** One more than there are threads, so that none waits while a result is handed on. */
  readonly lanes = new Semaphore(THREADS + 1);
  private pool: Tinypool | undefined;

  async run<T extends Task>(
    task: T,
    input: Parameters<Tasks[T]>[0],
    heavy: boolean,
  ): Promise<Awaited<ReturnType<Tasks[T]>>> {
    if (!heavy) {
      const run = (await import('./tasks.ts'))[task] as (input: unknown) => Promise<Awaited<ReturnType<Tasks[T]>>>;
      // Readers advance a position's state in place, and the last position may not be stored yet.
      return run(structuredClone(input));
    }
    this.pool ??= new Tinypool({
      filename: packagePath('dist', 'reader-worker.js'),
      minThreads: 0,
      maxThreads: THREADS,
      idleTimeout: IDLE_MILLISECONDS,
      execArgv: [],
    });
    return this.pool.run(input, { name: task });
  }

  async close(): Promise<void> {
    const { pool } = this;
    this.pool = undefined;
    await pool?.destroy();
  }
}
