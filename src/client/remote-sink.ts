import { setTimeout as sleep } from 'node:timers/promises';
import type { Settings } from '../config/settings.ts';
import { RefusedBatch, type Sink } from '../ingest/sink.ts';
import { tryToOwn } from '../store/ownership.ts';
import { type Endpoint, ServerError } from './endpoint.ts';

const POLL = 50;

/** Pushes what this host has read and redacted. The server keeps the positions, so an outage loses nothing. */
export function remoteSink(endpoint: Endpoint, { machine, dataDir }: Settings): Sink {
  const call =
    <T>(method: keyof Sink) =>
    async (...args: unknown[]): Promise<T> =>
      endpoint.json<T>(await endpoint.open(`/push/${method}`, { machine, args }));
  return {
    seed: call('seed'),
    sources: call('sources'),
    addSources: call('addSources'),
    noteSync: call('noteSync'),
    bookmarks: call('bookmarks'),
    positions: call('positions'),
    commitsToRead: call('commitsToRead'),
    settle: call('settle'),
    apply: (batches) =>
      call<void>('apply')(batches).catch((error) => {
        throw error instanceof ServerError && (error.status === 413 || error.status === 422)
          ? new RefusedBatch(error.message)
          : error;
      }),
    async exclusively(work) {
      for (; ; await sleep(POLL)) {
        const release = await tryToOwn(dataDir, 'push');
        if (release) return work().finally(release);
      }
    },
  };
}
