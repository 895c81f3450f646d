import { type Config, loadConfig } from '../config/config.ts';
import type { Settings } from '../config/settings.ts';
import { storeSink } from '../ingest/store-sink.ts';
import { Syncer } from '../ingest/sync.ts';
import { openEmbeddedStore, openServerStore, type Store } from '../store/store.ts';

/** An open store, with what reads this host's sources into it. The API, the worker and a lone command each have one. */
export interface Service {
  store: Store;
  config: Config;
  host: string;
  syncer: Syncer;
  close(): Promise<void>;
}

/** For the embedded store, `release` gives up the ownership that the caller has taken. */
export async function openService(settings: Settings, release: () => void, signal?: AbortSignal): Promise<Service> {
  const { databaseUrl, dataDir, host } = settings;
  const config = await loadConfig(settings);
  const store = await (databaseUrl ? openServerStore(databaseUrl) : openEmbeddedStore(dataDir, release));
  const syncer = new Syncer(storeSink(store, host, { signal }));
  return { store, config, host, syncer, close: () => syncer.close().finally(() => store.close()) };
}
