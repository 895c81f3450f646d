import { sql } from 'drizzle-orm';
import type { Instant } from '../../model/time.ts';
import type { Database } from '../database.ts';
import { startsWith } from '../sql.ts';
import { commitStates, edges, sessionClaims, sessions } from '../tables/derived.ts';
import { hasTraits, inSpan, isCommitIn, isCredited, matchesSession, type SessionFilter } from './filters.ts';
import { select, selectOne } from './query.ts';
import { dayOf } from './tallies.ts';

export interface CommitTally {
  /** Null in the row for the whole window. */
  day: Instant | null;
  sessions: number;
  commits: number;
  insertions: number;
  deletions: number;
  unattributed: number;
}

/**
 * Each change once, on the day of its author date. Of a commit shared with sessions that the filter leaves out, only
 * the others' lines count. With a path, only the sessions' own lines under it do.
 */
export function tallyCommits(db: Database, filter: SessionFilter): Promise<CommitTally[]> {
  const traits = hasTraits(filter);
  const wanted = traits ? sql`exists (select from ${sessions} where id = session_id and ${traits})` : sql`true`;
  const lines = (side: 'insertions' | 'deletions') =>
    sql.raw(`coalesce(sum(case when whole then ${side} else own_${side} end) filter (where wanted), 0) as ${side}`);
  const { pathPrefix } = filter;
  const own = pathPrefix
    ? sql`lateral (select sum(insertions) as insertions, sum(deletions) as deletions
        from jsonb_to_recordset(${edges.files}) as changed(path text collate "C", insertions int, deletions int)
        where ${startsWith(sql`path`, pathPrefix)})`
    : sql`lateral (select edges.insertions, edges.deletions)`;
  return select(
    db,
    sql`with changes as (
        select sha, ${dayOf(commitStates.authoredAt)} as day, credited, insertions, deletions from ${commitStates}
        where counted and not merge and ${inSpan(commitStates.authoredAt, filter)} and ${isCommitIn(commitStates.sha, filter)}),
      credit as (
        select changes.sha, day, session_id, own.insertions, own.deletions, ${wanted} as wanted
        from changes join ${edges} using (sha), ${own} own where authored and ${isCredited(edges.level)}),
      shares as (
        select sha, bool_or(wanted) as wanted, ${pathPrefix ? sql`false` : sql`bool_and(wanted)`} as whole,
          sum(insertions) filter (where wanted) as own_insertions, sum(deletions) filter (where wanted) as own_deletions
        from credit group by sha),
      shippers as (select day, count(distinct session_id) as sessions from credit where wanted group by rollup (day)),
      totals as (
        select day, count(*) filter (where wanted) as commits, ${lines('insertions')}, ${lines('deletions')},
          count(*) filter (where not credited) as unattributed
        from changes left join shares using (sha) group by rollup (day))
      select totals.*, coalesce(sessions, 0) as sessions
      from totals left join shippers on coalesce(shippers.day, -1) = coalesce(totals.day, -1)`,
  );
}

/** Distinct commits that records claim, and that nothing confirms or refutes, among sessions with these bindings. */
export async function countClaimedCommits(db: Database, filter: SessionFilter, bindings: string[]): Promise<number> {
  const { commits } = await selectOne<{ commits: number }>(
    db,
    sql`select count(distinct sha) as commits from ${sessions} join ${sessionClaims} on session_id = id
      where ${matchesSession(filter)} and binding = any(${sql.param(bindings)}) and verdict <> 'REFUTED'`,
  );
  return commits;
}

export const isUnlanded = sql`${sessions.unlanded}`;
