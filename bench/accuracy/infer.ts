import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Client } from '../../src/client/client.ts';
import { localClient } from '../../src/client/local-client.ts';
import { readSettings } from '../../src/config/settings.ts';
import type { IngestSummary } from '../../src/ingest/report.ts';
import type { Sink } from '../../src/ingest/sink.ts';
import { Syncer } from '../../src/ingest/sync.ts';
import { UserError } from '../../src/model/errors.ts';
import type { CheckpointLink } from '../../src/model/facts.ts';
import { findSnapshots } from '../../src/readers/entire/checkpoints.ts';
import { isCheckpointRef, refsOf } from '../../src/readers/git/refs.ts';
import { openService } from '../../src/service/service.ts';

export interface Edge {
  method: string;
  confidence: number;
  roles: string[];
  node: { key: string };
}

export interface InferredCommit {
  sha: string;
  subject: string;
  message: string;
  authorName: string;
  parents: unknown[];
  /** Credit only. */
  sessions: { edges: Edge[] };
}

export interface Inference {
  commits: InferredCommit[];
  withheld: CheckpointLink[];
  /** The checkpoints that the clone has a transcript of. A partial clone lacks some. */
  transcribed: Set<string>;
  problems: IngestSummary['problems'];
}

interface Page {
  nodes: InferredCommit[];
  pageInfo: { hasNextPage: boolean; endCursor: string };
}

const COMMITS = `query ($after: String) {
  commits(first: 500, after: $after) {
    pageInfo { hasNextPage endCursor }
    nodes {
      sha subject message authorName
      parents { id }
      sessions { edges { method confidence roles node { key } } }
    }
  }
}`;

/** The store gets every fact but the checkpoints' links. */
const withholding = (sink: Sink, withheld: CheckpointLink[]): Sink => ({
  ...sink,
  apply(batches) {
    withheld.push(...batches.flatMap(({ checkpoints = [] }) => checkpoints));
    return sink.apply(batches.map(({ checkpoints: _, ...batch }) => batch));
  },
});

async function commitsOf(client: Client, after?: string): Promise<InferredCommit[]> {
  const { data, errors } = await client.graphql({ query: COMMITS, variables: { after } });
  if (errors) throw new Error(errors[0]?.message);
  const { nodes, pageInfo } = (data as { commits: Page }).commits;
  return pageInfo.hasNextPage ? [...nodes, ...(await commitsOf(client, pageInfo.endCursor))] : nodes;
}

async function transcribedIn(clone: string): Promise<Set<string>> {
  const { snapshots } = await findSnapshots(clone, (await refsOf(clone)).filter(isCheckpointRef));
  return new Set(snapshots.filter(({ parts }) => parts.length).map(({ checkpoint }) => checkpoint));
}

/** Ingests a clone into a store of its own, which never learns what the checkpoints link. */
export async function infer(clone: string): Promise<Inference> {
  const folder = mkdtempSync(join(tmpdir(), 'receipts-accuracy-'));
  const settings = readSettings({ RECEIPTS_DATA_DIR: folder });
  const service = await openService({ ...settings, configFile: join(folder, 'none.toml') }, () => {});
  const withheld: CheckpointLink[] = [];
  const syncer = new Syncer(withholding(service.syncer.sink, withheld));
  try {
    const client = localClient({ ...service, syncer });
    const request = { sources: [{ kind: 'repository' as const, path: clone }], rebuild: false };
    const { failures, problems } = await client.ingest(request, () => {});
    if (failures[0]) throw new UserError(failures[0].cause);
    return { commits: await commitsOf(client), withheld, transcribed: await transcribedIn(clone), problems };
  } finally {
    await syncer.close();
    await service.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
