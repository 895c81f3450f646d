import { causeOf } from '../model/errors.ts';
import { applyBatches } from '../store/facts/apply.ts';
import { commitsToRead } from '../store/facts/commits.ts';
import { addSources, listBookmarks, listSources, loadPositions, noteSync } from '../store/facts/sources.ts';
import { isDataFault } from '../store/faults.ts';
import { readInfo } from '../store/info.ts';
import type { Store } from '../store/store.ts';
import { type DeriveOptions, derive } from './derive.ts';
import { RefusedBatch, type Sink } from './sink.ts';

export function storeSink(store: Store, host: string, deriving: DeriveOptions = {}): Sink {
  const { db } = store;
  return {
    seed: async () => (await readInfo(db)).seed,
    sources: async () => (await listSources(db, host)).map(({ kind, path, origin }) => ({ kind, path, origin })),
    addSources: (sources) => addSources(db, host, sources),
    noteSync: (source, error) => noteSync(db, host, source, error),
    bookmarks: (kind, prefix) => listBookmarks(db, host, kind, prefix),
    positions: (kind, paths) => loadPositions(db, host, kind, paths),
    commitsToRead: (shas) => commitsToRead(db, shas),
    apply: (batches) =>
      applyBatches(store, host, batches).catch((error) => {
        throw isDataFault(error) ? new RefusedBatch(causeOf(error)) : error;
      }),
    settle: (rebuild) => derive(store, { ...deriving, rebuild }),
    exclusively: (work) => store.exclusively(`read ${host}`, work),
  };
}
