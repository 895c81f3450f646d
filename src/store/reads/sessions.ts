import { and, eq, or, type SQL, sql } from 'drizzle-orm';
import type { Database } from '../database.ts';
import type { SessionRow } from '../derived/sessions.ts';
import { KEY, prepared } from '../prepared.ts';
import { startsWith } from '../sql.ts';
import { bindings, sessions } from '../tables/derived.ts';
import { commands } from '../tables/facts.ts';
import { allOf, gradeIn, inRepository, matchesSession, type SessionFilter } from './filters.ts';
import { type Listing, OWNER } from './paging.ts';

export const SESSION_ORDERS = {
  STARTED_AT: sessions.startedAt,
  ENDED_AT: sessions.endedAt,
  COMMITS: sessions.commits,
  LINES: sql`${sessions.insertions} + ${sessions.deletions}`,
  OUTPUT_TOKENS: sql`coalesce(${sessions.outputTokens}, 0)`,
};
export type SessionOrder = keyof typeof SESSION_ORDERS;

const MAX_MATCHES = 20;

export const sessionListing = (filter: SessionFilter, order: SessionOrder, also?: SQL): Listing =>
  sql`select (${SESSION_ORDERS[order]})::bigint as sort, id from ${sessions} where ${allOf(matchesSession(filter), also)}`;

export const inOwnersRepository = inRepository(OWNER);

/** Sessions whose reward lacks nothing but a clean grade. */
export const awaitsGrade = (dimension: string): SQL =>
  sql`${sessions.exclusions} = '' and ${gradeIn(dimension).state} is distinct from 'CLEAN'`;

const matching = (db: Database, condition: SQL | undefined) =>
  db.select().from(sessions).where(condition).orderBy(sessions.startedAt, sessions.id).limit(MAX_MATCHES);

export const sessionsNamed = prepared((db) =>
  matching(db, or(eq(sessions.key, KEY), eq(sessions.harnessKey, KEY), eq(sessions.id, KEY))),
);

export const sessionsStartingWith = (db: Database, prefix: string): Promise<SessionRow[]> =>
  matching(db, or(startsWith(sessions.key, prefix), startsWith(sessions.harnessKey, prefix)));

/** Sessions that may have acted on a pull request with this number, in any repository. */
export async function sessionsNearPullRequest(db: Database, number: number): Promise<string[]> {
  const rows = await db
    .selectDistinct({ id: bindings.rootId })
    .from(commands)
    .innerJoin(bindings, eq(bindings.trajectoryId, commands.trajectoryId))
    .where(and(sql`${commands.kind} = 'pull_request'`, eq(commands.number, number)));
  return rows.map(({ id }) => id);
}
