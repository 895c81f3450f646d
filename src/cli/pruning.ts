import { existsSync } from 'node:fs';
import { DAY } from '../model/time.ts';
import type { LastReadsQuery } from './operations.generated.ts';

/** Claude Code's default `cleanupPeriodDays`. */
const DAYS_KEPT = 30;
const DAYS_OF_NOTICE = 7;

/** One for each of this host's folders of transcripts that may soon lose some that were never read. */
export function pruningWarnings({ host, sources }: LastReadsQuery['ingestion']): string[] {
  return sources.flatMap(({ kind, path, syncedAt, ...source }) => {
    const days = syncedAt ? (Date.now() - Date.parse(syncedAt)) / DAY : 0;
    if (kind !== 'TRAJECTORIES' || source.host !== host || days <= DAYS_KEPT - DAYS_OF_NOTICE || !existsSync(path))
      return [];
    return `warning: ${path} was last read ${Math.floor(days)} days ago, and a harness may delete transcripts after ${DAYS_KEPT}. Run \`receipts ingest\` to keep them.`;
  });
}
