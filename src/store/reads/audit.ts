import { eq, sql } from 'drizzle-orm';
import type { Verdict } from '../../model/attribution.ts';
import type { Database } from '../database.ts';
import { IS_REFUTED, sessionClaims, sessions } from '../tables/derived.ts';
import { countGroupCommits } from './breakdown.ts';
import { allOf, given, inSpan, type Span } from './filters.ts';
import type { Listing } from './paging.ts';
import { selectOne } from './query.ts';

export type ClaimRow = typeof sessionClaims.$inferSelect;

const recordsIn = (span: Span) => allOf(sql`${sessions.recorded}`, inSpan(sessions.startedAt, span));

export interface PointerCounts {
  records: number;
  trajectories: number;
  sharedTrajectories: number;
  recordsSharingTrajectory: number;
}

export function countPointers(db: Database, span: Span): Promise<PointerCounts> {
  return selectOne(
    db,
    sql`select coalesce(sum(records), 0) as records, count(pointer) as trajectories,
        count(pointer) filter (where records > 1) as "sharedTrajectories",
        coalesce(sum(records) filter (where records > 1 and pointer is not null), 0) as "recordsSharingTrajectory"
      from (select pointer, count(*) as records from ${sessions} where ${recordsIn(span)} group by pointer) pointers`,
  );
}

export interface ClaimCounts extends Record<Verdict, number> {
  commitClaims: number;
  uniqueCommits: number;
  sessionsAffected: number;
}

export function countClaims(db: Database, span: Span): Promise<ClaimCounts> {
  const claims = sql`from ${sessionClaims} where ${inSpan(sessionClaims.at, span)}`;
  const having = (verdict: Verdict) => sql.raw(`count(*) filter (where verdict = '${verdict}') as "${verdict}"`);
  return selectOne(
    db,
    sql`select count(*) as "commitClaims", ${having('CONFIRMED')}, ${having('REFUTED')}, ${having('UNVERIFIABLE')},
      (select count(*) from (select distinct sha ${claims}) shas) as "uniqueCommits",
      (select count(*) from (select distinct session_id ${claims} and ${IS_REFUTED}) ids) as "sessionsAffected" ${claims}`,
  );
}

/** Changes that sessions with a record wrote or committed, each once. */
export async function countCredit(db: Database, span: Span): Promise<number> {
  const filter = { ...span, recorded: true };
  const [all] = await countGroupCommits(db, { by: [], depth: 0, filter });
  return all?.commits ?? 0;
}

/** The `id` is the session's and the SHA, with a space between. */
export function claimListing(span: Span, verdict?: Verdict | null): Listing {
  const conditions = allOf(
    inSpan(sessionClaims.at, span),
    given(verdict, (wanted) => eq(sessionClaims.verdict, wanted)),
  );
  return sql`select at as sort, session_id || ' ' || sha as id from ${sessionClaims} where ${conditions}`;
}

export const hasRefutedClaim = sql`exists (select from ${sessionClaims} where session_id = ${sessions.id} and ${IS_REFUTED})`;
