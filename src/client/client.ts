import type { Writable } from 'node:stream';
import type { IngestRequest, Progress } from '../ingest/once.ts';
import type { IngestSummary } from '../ingest/report.ts';
import type { Sink } from '../ingest/sink.ts';

export interface GraphQLRequest {
  query: string;
  variables?: object;
  operationName?: string;
}

export interface GraphQLResponse<Data = unknown> {
  data?: Data | null;
  errors?: { message: string; path?: (string | number)[]; extensions?: { code?: string } }[];
}

/** A command's way to the store: through a remote server, through a server on this machine, or by opening it. */
export interface Client {
  /** Whether the server cannot read this machine's files. */
  remote: boolean;
  graphql(request: GraphQLRequest): Promise<GraphQLResponse>;
  ingest(request: IngestRequest, onProgress: (progress: Progress) => void): Promise<IngestSummary>;
  sink(): Promise<Sink>;
  exportTo(destination: Writable): Promise<void>;
  close(): Promise<void>;
}
