import type { IncomingMessage, ServerResponse } from 'node:http';
import { ReadCache, type Reads } from '../api/reads.ts';
import { createApi } from '../api/yoga.ts';
import type { Principal } from '../model/access.ts';
import type { Service } from '../service/service.ts';
import { explainFault } from '../store/faults.ts';
import { type Exchange, HttpError, requireScope, send, sendJson } from './exchange.ts';
import type { Gate } from './gate.ts';
import { type Log, logFault } from './log.ts';
import type { Metrics } from './metrics.ts';
import { graphiql, logIn, webPage } from './pages.ts';

export interface Parts {
  service: Service;
  gate: Gate;
  log: Log;
  metrics: Metrics;
  /** Whether it listens on loopback alone. */
  private: boolean;
}

type Route = (exchange: Exchange) => unknown;

const LOOPBACK_HOST = /^(?:localhost|127(?:\.\d{1,3}){3}|\[::1\])(?::\d+)?$/i;

export const isLoopback = (host: string): boolean => host === '::1' || LOOPBACK_HOST.test(host);

function routesOf({ service, gate, log, metrics }: Parts): Map<string, Route> {
  const cache = new ReadCache(service.store.reader);
  const api = createApi(service, cache, (error) => logFault(log, error, 'a query failed'));
  const authenticated =
    (route: (exchange: Exchange, principal: Principal, reads: () => Promise<Reads>) => unknown): Route =>
    async (exchange) => {
      let current: Promise<Reads> | undefined;
      const reads = (): Promise<Reads> => {
        current ??= cache.current();
        return current;
      };
      const principal = await gate.identify(exchange.request.headers.authorization, reads);
      if (principal) return route(exchange, principal, reads);
      exchange.response.setHeader('www-authenticate', 'Bearer');
      throw new HttpError(
        401,
        'UNAUTHENTICATED',
        'Send a valid token as "Authorization: Bearer <token>". `receipts token create` makes one.',
      );
    };
  const graphql = authenticated(({ request, response }, principal, reads) =>
    api.handle(request, response, { principal, current: reads }),
  );
  const transfer = (name: 'push' | 'ingest' | 'exportAll'): Route =>
    authenticated(async (exchange, principal) => (await import('./transfer.ts'))[name](service, exchange, principal));

  return new Map<string, Route>([
    ['POST /graphql', graphql],
    [
      'GET /graphql',
      (exchange) => (exchange.request.headers.accept?.includes('text/html') ? graphiql(exchange) : graphql(exchange)),
    ],
    ['GET /login', (exchange) => logIn(gate, exchange)],
    ['GET /healthz', ({ response }) => sendJson(response, 200, { status: 'ok' })],
    ['GET /readyz', ({ response }) => cache.current().then(() => sendJson(response, 200, { status: 'ready' }))],
    [
      'GET /metrics',
      authenticated(async ({ response }, principal) => {
        requireScope(principal, 'READ');
        send(response, 200, metrics.registry.contentType, await metrics.registry.metrics());
      }),
    ],
    // It asks nothing of the store for a local command, which must find its server even while the store fails.
    [
      'GET /whoami',
      authenticated(({ response }, { name, scopes, local }) => sendJson(response, 200, { name, scopes, local })),
    ],
    ['POST /push', transfer('push')],
    ['POST /ingest', transfer('ingest')],
    ['GET /export', transfer('exportAll')],
    ['GET *', webPage],
  ]);
}

function refusalOf(log: Log, error: unknown): HttpError {
  if (error instanceof HttpError) return error;
  logFault(log, error, 'a request failed');
  const explained = explainFault(error);
  return explained
    ? new HttpError(503, 'UNAVAILABLE', explained)
    : new HttpError(500, 'INTERNAL_SERVER_ERROR', "Unexpected error. The server's log has the cause.");
}

export function createListener(parts: Parts): (request: IncomingMessage, response: ServerResponse) => Promise<void> {
  const routes = routesOf(parts);
  return async (request, response) => {
    const started = performance.now();
    const asked = `${request.method === 'HEAD' ? 'GET' : request.method} ${/^\/[^/?]*/.exec(request.url ?? '')}`;
    const name = routes.has(asked) ? asked : `${request.method === 'GET' || request.method === 'HEAD' ? 'GET' : ''} *`;
    response
      .setHeader('x-content-type-options', 'nosniff')
      .setHeader('cache-control', 'no-store')
      .setHeader('referrer-policy', 'no-referrer');
    try {
      // A page on another site can point its own name at loopback, and then it is same-origin.
      if (parts.private && !LOOPBACK_HOST.test(request.headers.host ?? ''))
        throw new HttpError(
          403,
          'FORBIDDEN',
          'This server answers only to localhost. Start it with --host to serve others.',
        );
      const [route, url] = [routes.get(name), URL.parse(request.url ?? '', 'http://localhost')];
      if (!route || !url)
        throw new HttpError(
          405,
          'BAD_REQUEST',
          'That method is not served here. The API takes GET and POST at /graphql.',
        );
      await route({ request, response, url });
    } catch (error) {
      const { status, code, message } = refusalOf(parts.log, error);
      if (response.headersSent) response.destroy();
      else sendJson(response, status, { errors: [{ message, extensions: { code } }] });
    }
    parts.metrics.noteRequest(name.trim(), response.statusCode, (performance.now() - started) / 1000);
  };
}
