import { setTimeout as sleep } from 'node:timers/promises';
import { readBeacon } from '../config/beacon.ts';
import type { Settings } from '../config/settings.ts';
import type { Principal } from '../model/access.ts';
import type { Service } from '../service/service.ts';
import { tryToOwn } from '../store/ownership.ts';
import type { Client } from './client.ts';
import { Endpoint } from './endpoint.ts';
import { httpClient } from './http-client.ts';

const POLL = 40;
const POLLS_BEFORE_SAYING_SO = 125;

async function runningServer(settings: Settings): Promise<Endpoint | undefined> {
  const beacon = readBeacon(settings);
  const endpoint = beacon && new Endpoint(beacon.url, beacon.token);
  const caller = await endpoint
    ?.open('/whoami')
    .then((response) => endpoint.json<Principal | null>(response))
    .catch(() => undefined);
  return caller?.local ? endpoint : undefined;
}

async function open(settings: Settings, release: () => void, signal?: AbortSignal): Promise<Service> {
  return (await import('../service/service.ts')).openService(settings, release, signal);
}

/** The store, or the server that has it. One process at a time has the embedded store, and the others wait their turn. */
export async function reachStore(settings: Settings, signal?: AbortSignal): Promise<Service | Endpoint> {
  for (let polls = 1; ; polls++) {
    const server = await runningServer(settings);
    if (server) return server;
    const release = settings.databaseUrl ? () => {} : await tryToOwn(settings.dataDir);
    if (release) return open(settings, release, signal);
    if (polls === POLLS_BEFORE_SAYING_SO)
      process.stderr.write('Waiting for another receipts command to finish with the store.\n');
    await sleep(POLL, undefined, { signal });
  }
}

/** For a process that works beside any others. Only a Postgres server can be shared. */
export const shareStore = (settings: Settings, signal: AbortSignal): Promise<Service> =>
  open(settings, () => {}, signal);

/** A command is mostly over before optimising the embedded engine's WebAssembly pays, so only the hottest of it is. */
async function optimiseLess(): Promise<void> {
  (await import('node:v8')).setFlagsFromString('--wasm-tiering-budget=1000000000');
}

export async function connect(settings: Settings): Promise<Client> {
  if (!settings.url && !settings.databaseUrl && !readBeacon(settings)) await optimiseLess();
  const reached = settings.url ? new Endpoint(settings.url, settings.token) : await reachStore(settings);
  return reached instanceof Endpoint
    ? httpClient(reached, settings)
    : (await import('./local-client.ts')).localClient(reached);
}
