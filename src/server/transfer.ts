import * as z from 'zod';
import { exportStore } from '../ingest/backup.ts';
import { jsonLine } from '../ingest/json-line.ts';
import { ingestOnce } from '../ingest/once.ts';
import { RefusedBatch, type Sink } from '../ingest/sink.ts';
import { storeSink } from '../ingest/store-sink.ts';
import { PushedBatch, Source, SourceKind, WireBatch } from '../ingest/wire.ts';
import { allows, type Principal } from '../model/access.ts';
import { causeOf } from '../model/errors.ts';
import { redact } from '../privacy/redact.ts';
import type { Service } from '../service/service.ts';
import { explainFault } from '../store/faults.ts';
import { type Exchange, HttpError, readJson, requireScope, sendJson } from './exchange.ts';

// The routes that move facts in bulk, which GraphQL would only slow down.

const MAX_PUSH_BYTES = 128 * 1024 * 1024;

function parsed<T>(schema: z.ZodType<T>, value: unknown): T {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  const [issue] = error.issues;
  throw new HttpError(422, 'BAD_REQUEST', `The request is not valid at ${issue?.path.join('.')}: ${issue?.message}`);
}

const Push = z.object({ machine: z.string().min(1).max(200), args: z.array(z.unknown()) });
const texts = z.array(z.string());

/** A sink's methods, each with a check of its arguments. */
function callOn(sink: Sink, principal: Principal, method: string, args: unknown[]): Promise<unknown> {
  switch (method) {
    case 'seed':
    case 'sources':
      return sink[method]();
    case 'addSources':
      return sink.addSources(parsed(z.array(Source.extend({ origin: z.enum(['named', 'discovered']) })), args[0]));
    case 'noteSync':
      return sink.noteSync(...parsed(z.tuple([Source, z.string().nullable()]), args));
    case 'bookmarks':
      return sink.bookmarks(...parsed(z.tuple([SourceKind, z.string()]), args));
    case 'positions':
      return sink.positions(...parsed(z.tuple([SourceKind, texts]), args));
    case 'commitsToRead':
      return sink.commitsToRead(parsed(texts, args[0]));
    case 'apply': {
      const batches = parsed(z.array(allows(principal.scopes, 'ADMIN') ? WireBatch : PushedBatch), args[0]);
      if (batches.some(({ grades, corrections, tombstones }) => grades || corrections || tombstones))
        requireScope(principal, 'ADMIN');
      return sink.apply(batches).catch((error) => {
        throw error instanceof RefusedBatch ? new HttpError(422, 'BAD_REQUEST', redact(error.message)) : error;
      });
    }
    case 'settle':
      if (args[0]) requireScope(principal, 'ADMIN');
      return sink.settle(Boolean(args[0]));
    default:
      throw new HttpError(
        404,
        'NOT_FOUND',
        `There is no push method ${method}. Run the same version of Receipts on both hosts.`,
      );
  }
}

/** A pushing host is named by its token too, so it can never pass for the server's own, whose sources the server reads. */
export async function push(
  service: Service,
  { request, response, url }: Exchange,
  principal: Principal,
): Promise<void> {
  requireScope(principal, 'INGEST');
  const { machine, args } = parsed(Push, await readJson(request, MAX_PUSH_BYTES));
  const sink = principal.local ? service.syncer.sink : storeSink(service.store, `${principal.name}@${machine}`);
  sendJson(response, 200, await callOn(sink, principal, url.pathname.slice('/push/'.length), args));
}

/** Reads this machine's sources for a command. The answer is JSON Lines: progress, and then a summary or an error. */
export async function ingest(service: Service, { request, response }: Exchange, principal: Principal): Promise<void> {
  if (!principal.local)
    throw new HttpError(403, 'FORBIDDEN', "Only a command on the server's own machine can name its sources.");
  const wanted = parsed(
    z.object({ sources: z.array(Source), configured: z.array(Source).optional(), rebuild: z.boolean() }),
    await readJson(request, MAX_PUSH_BYTES),
  );
  const tell = (news: object): void => void response.write(jsonLine(news));
  response.writeHead(200, { 'content-type': 'application/jsonl' });
  await ingestOnce(service.syncer, wanted, (progress) => tell({ progress })).then(
    (summary) => tell({ summary }),
    (error) => tell({ error: explainFault(error) ?? redact(causeOf(error)) }),
  );
  response.end();
}

export async function exportAll({ store }: Service, { response }: Exchange, principal: Principal): Promise<void> {
  requireScope(principal, 'ADMIN');
  await exportStore(store, response.writeHead(200, { 'content-type': 'application/gzip' }));
}
