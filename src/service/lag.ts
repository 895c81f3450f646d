import { existsSync } from 'node:fs';
import { isWithheld, scanSource } from '../ingest/scan.ts';
import { sumOf } from '../model/collections.ts';
import { readHistory } from '../readers/git/history.ts';
import { orNothing } from '../readers/git/run.ts';
import type { SourceRow } from '../store/facts/sources.ts';
import type { Service } from './service.ts';

export interface Lag {
  files: number;
  bytes: number;
  commits: number;
}

/** What is unread in a source. Null where this process cannot see it. */
export async function lagOf({ host, syncer: { sink } }: Service, source: SourceRow): Promise<Lag | null> {
  const { kind, path } = source;
  if (source.host !== host || !existsSync(path)) return null;
  if (kind !== 'repository') {
    const scan = await scanSource(sink, source).catch(() => undefined);
    if (!scan || scan.unreadable.some(isWithheld)) return null;
    const { pending } = scan;
    return { files: pending.length, bytes: sumOf(pending, ({ bytes }) => bytes), commits: 0 };
  }
  const [previous] = await sink.positions(kind, [path]);
  const update = await orNothing(readHistory({ kind, path, seed: 0, previous }));
  return { files: 0, bytes: 0, commits: update?.change.reaches.length ?? 0 };
}
