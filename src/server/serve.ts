import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { lightBeacon } from '../config/beacon.ts';
import type { Settings } from '../config/settings.ts';
import { runWorker } from '../ingest/worker.ts';
import { causeOf, UserError } from '../model/errors.ts';
import { SECOND } from '../model/time.ts';
import type { Service } from '../service/service.ts';
import { prepareDataDir } from '../store/ownership.ts';
import { adminToken, Gate, tokenFileIn } from './gate.ts';
import { createLog, workerLog } from './log.ts';
import { createMetrics } from './metrics.ts';
import { createListener, isLoopback } from './routes.ts';

export interface ServeOptions {
  host: string;
  port: number;
  signal: AbortSignal;
  onListening(addresses: { url: string; loginUrl: string; tokenFile: string | undefined }): void;
}

/** How long requests that are under way may take once the server is told to stop. */
const GRACE = 5 * SECOND;

/** Longer than clients and proxies keep an idle connection, so that it never closes under a request of theirs. */
const KEEP_ALIVE = 75 * SECOND;

async function listen(server: Server, host: string, port: number): Promise<string> {
  await once(server.listen(port, host), 'listening').catch((error) => {
    throw new UserError(`Cannot listen on ${host}:${port}: ${causeOf(error)}. Choose another with --port or --host.`);
  });
  const { address, family, port: bound } = server.address() as AddressInfo;
  const reachable =
    address === '0.0.0.0' || address === '::' ? '127.0.0.1' : family === 'IPv6' ? `[${address}]` : address;
  return `http://${reachable}:${bound}`;
}

/** A request whose client has gone holds no connection, but still needs the store. */
async function stop(server: Server, answering: Set<Promise<void>>): Promise<void> {
  const idle = once(server.close(), 'close').then(() => Promise.all(answering));
  await Promise.race([idle, sleep(GRACE, undefined, { ref: false })]);
  server.closeAllConnections();
}

/** Serves the API and watches the sources until `signal` says to stop. */
export async function serve(
  service: Service,
  settings: Settings,
  { host, port, signal, onListening }: ServeOptions,
): Promise<void> {
  const { dataDir, token } = settings;
  prepareDataDir(dataDir);
  const [log, metrics, gate] = [
    createLog(settings.logLevel),
    createMetrics(service),
    new Gate(adminToken(dataDir, token)),
  ];
  const answer = createListener({ service, gate, log, metrics, private: isLoopback(host) });
  const answering = new Set<Promise<void>>();
  const server = createServer({ keepAliveTimeout: KEEP_ALIVE }, (request, response) => {
    const work: Promise<void> = answer(request, response).finally(() => answering.delete(work));
    answering.add(work);
  });
  const url = await listen(server, host, port);
  const putOut = lightBeacon(settings, { pid: process.pid, url, token: gate.localToken });
  onListening({
    url,
    loginUrl: `${url}/login?code=${gate.issueLoginCode()}`,
    tokenFile: token ? undefined : tokenFileIn(dataDir),
  });
  log.info({ url }, 'listening');

  const logged = workerLog(log);
  const worker = runWorker(service.syncer, signal, {
    onRound(report, milliseconds) {
      logged.onRound(report, milliseconds);
      metrics.noteRound(report, milliseconds / SECOND);
    },
    onFailure(error) {
      logged.onFailure(error);
      metrics.noteFailure();
    },
  });
  if (!signal.aborted) await once(signal, 'abort');
  putOut();
  await Promise.all([stop(server, answering), worker]);
  log.info('stopped');
}
