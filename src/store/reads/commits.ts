import { eq, getTableColumns, type SQL, sql } from 'drizzle-orm';
import type { Database } from '../database.ts';
import { isAmongKeys, prepared } from '../prepared.ts';
import { startsWith } from '../sql.ts';
import { commitStates, edges, sessions } from '../tables/derived.ts';
import { commitFiles, commits } from '../tables/facts.ts';
import {
  allOf,
  given,
  hasTraits,
  inSpan,
  isCommitIn,
  isCredited,
  isHeld,
  type Optional,
  type SessionFilter,
} from './filters.ts';
import { type Listing, OWNER } from './paging.ts';

export const COMMIT_ORDERS = { AUTHORED_AT: commits.authoredAt, COMMITTED_AT: commits.committedAt };
export type CommitOrder = keyof typeof COMMIT_ORDERS;

/** Its traits are asked of the sessions that have credit for the commit. */
export type CommitFilter = SessionFilter & Optional<{ credited: boolean }>;

const hasCredit = (traits?: SQL): SQL =>
  sql`exists (select from ${edges} join ${sessions} on ${sessions.id} = ${edges.sessionId}
    where ${allOf(eq(edges.sha, commits.sha), isCredited(edges.level), traits)})`;

export function commitListing(filter: CommitFilter, order: CommitOrder, also?: SQL): Listing {
  const conditions = allOf(
    isHeld(commits.sha),
    inSpan(commits.authoredAt, filter),
    isCommitIn(commits.sha, filter),
    given(hasTraits(filter), hasCredit),
    given(filter.credited, (wanted) => (wanted ? hasCredit() : sql`not ${hasCredit()}`)),
    also,
  );
  return sql`select ${COMMIT_ORDERS[order]} as sort, sha as id from ${commits} where ${conditions}`;
}

export const heldByOwner = isHeld(commits.sha, OWNER);

/** The standing is null until the commit has been derived. */
export const commitsWithStanding = prepared((db) => {
  const { reach, counted, supersededBy, revertedBy } = commitStates;
  return db
    .select({ ...getTableColumns(commits), reach, counted, supersededBy, revertedBy })
    .from(commits)
    .leftJoin(commitStates, eq(commitStates.sha, commits.sha))
    .where(isAmongKeys(commits.sha));
});
export type CommitRow = Awaited<ReturnType<typeof commitsWithStanding>>[number];

export async function shasStartingWith(db: Database, prefix: string, limit: number): Promise<string[]> {
  const { sha } = commits;
  const rows = await db.select({ sha }).from(commits).where(startsWith(sha, prefix)).orderBy(sha).limit(limit);
  return rows.map((row) => row.sha);
}

/** Without their fingerprints, which are never served. */
export const changesOf = prepared((db) => {
  const { sha, path, oldPath, status, insertions, deletions, cut } = commitFiles;
  return db
    .select({ sha, path, oldPath, status, insertions, deletions, cut })
    .from(commitFiles)
    .where(isAmongKeys(sha));
});
export type ChangeRow = Awaited<ReturnType<typeof changesOf>>[number];

export function edgesBy(end: 'sha' | 'sessionId'): (db: Database, keys: string[]) => Promise<EdgeRow[]> {
  const { work: _work, ...columns } = getTableColumns(edges);
  return prepared((db) => db.select(columns).from(edges).where(isAmongKeys(edges[end])));
}
export type EdgeRow = Omit<typeof edges.$inferSelect, 'work'>;
