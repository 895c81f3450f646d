import { once } from 'node:events';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { Mutex } from 'async-mutex';
import { type Remote, wrap } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import { packagePath } from '../../package-root.ts';
import type { Driver, Run } from './driver.ts';
import type { Engine } from './embedded-worker.ts';

/** The caller must own the data folder: a second PGlite on it would silently lose the first one's rows. */
export async function openEmbedded(dataDir: string): Promise<Driver & Pick<Remote<Engine>, 'syncs'>> {
  const worker = new Worker(packagePath('dist', 'embedded-worker.js'), { execArgv: [] });
  const engine = wrap<Engine>(nodeEndpoint(worker));
  const connection = new Mutex();
  const exited = once(worker, 'exit');
  exited.catch(() => {});
  try {
    await Promise.race([engine.open(join(dataDir, 'postgres')), exited]);
  } catch (error) {
    await worker.terminate();
    throw error;
  }
  const direct: Run = async (...query) => {
    const { rows = [], error } = await engine.run(...query);
    if (error) throw Object.assign(new Error(error.message), error);
    return rows;
  };
  const run: Run = (...query) => connection.runExclusive(() => direct(...query));
  return {
    run,
    runLimited: run,
    transaction: (work) =>
      connection.runExclusive(async () => {
        await direct('begin', [], 'arrays');
        try {
          const result = await work(direct);
          await direct('commit', [], 'arrays');
          return result;
        } catch (error) {
          await direct('rollback', [], 'arrays').catch(() => {});
          throw error;
        }
      }),
    exclusively: (_name, work) => work(),
    syncs: engine.syncs,
    async close() {
      await connection.runExclusive(() => engine.close()).finally(() => worker.terminate());
    },
  };
}
