import { createInterface } from 'node:readline';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import type { Settings } from '../config/settings.ts';
import type { Progress } from '../ingest/once.ts';
import type { IngestSummary } from '../ingest/report.ts';
import type { Sink } from '../ingest/sink.ts';
import type { Client, GraphQLResponse } from './client.ts';
import { type Endpoint, ServerError } from './endpoint.ts';

/** A server on this machine reads the sources itself. */
async function ingestThere(
  endpoint: Endpoint,
  ...[request, onProgress]: Parameters<Client['ingest']>
): Promise<IngestSummary> {
  const answer = await endpoint.open('/ingest', request);
  // A connection that breaks only ends the lines.
  const input = new PassThrough();
  answer.on('error', () => input.end()).pipe(input);
  for await (const line of createInterface({ input })) {
    const { progress, summary, error }: { progress?: Progress; summary?: IngestSummary; error?: string } =
      JSON.parse(line);
    if (summary) return summary;
    if (!progress) throw new ServerError(String(error));
    onProgress(progress);
  }
  throw new ServerError('The server stopped before the ingest ended. Run it again: it goes on from where it was.');
}

async function ingestHere(sink: Sink, ...args: Parameters<Client['ingest']>): Promise<IngestSummary> {
  const [{ Syncer }, { ingestOnce }] = await Promise.all([import('../ingest/sync.ts'), import('../ingest/once.ts')]);
  const syncer = new Syncer(sink);
  return ingestOnce(syncer, ...args).finally(() => syncer.close());
}

export function httpClient(endpoint: Endpoint, settings: Settings): Client {
  const remote = settings.url !== undefined;
  const sink = async (): Promise<Sink> => (await import('./remote-sink.ts')).remoteSink(endpoint, settings);
  return {
    remote,
    sink,
    async graphql(request) {
      const response = await endpoint.send('/graphql', request);
      if (response.statusCode === 401) throw new ServerError(endpoint.explain(response.resume()), 401);
      return endpoint.json<GraphQLResponse>(response);
    },
    ingest: async (...args) => (remote ? ingestHere(await sink(), ...args) : ingestThere(endpoint, ...args)),
    exportTo: async (destination) => pipeline(await endpoint.open('/export'), destination),
    close: async () => {},
  };
}
