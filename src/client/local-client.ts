import type { Caller } from '../api/yoga.ts';
import { LOCAL_USER } from '../model/access.ts';
import type { Service } from '../service/service.ts';
import type { Client, GraphQLRequest, GraphQLResponse } from './client.ts';

/** The same API as a server's, in this process and with no socket. */
async function startApi(service: Service): Promise<Client['graphql']> {
  const [{ createApi }, { ReadCache }] = await Promise.all([
    import('../api/yoga.ts'),
    import('../api/reads.ts'),
    // No worker is running, to take up an ingest that was cut short or to see sessions finish with time.
    service.syncer.sink.settle(false),
  ]);
  const cache = new ReadCache(service.store.reader);
  const faults: unknown[] = [];
  const api = createApi(service, cache, (error) => faults.push(error));
  const caller = (): Caller => ({ principal: LOCAL_USER, current: () => cache.current() });
  return async (request: GraphQLRequest) => {
    const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(request) };
    const response = await api.fetch('http://localhost/graphql', init, caller());
    // There is no log to look in, and nobody to hide the cause from.
    if (faults.length) throw faults[0];
    return (await response.json()) as GraphQLResponse;
  };
}

export function localClient(service: Service): Client {
  let api: Promise<Client['graphql']> | undefined;
  return {
    remote: false,
    async graphql(request) {
      api ??= startApi(service);
      return (await api)(request);
    },
    ingest: async (...args) => (await import('../ingest/once.ts')).ingestOnce(service.syncer, ...args),
    sink: async () => service.syncer.sink,
    exportTo: async (destination) => (await import('../ingest/backup.ts')).exportStore(service.store, destination),
    close: service.close,
  };
}
