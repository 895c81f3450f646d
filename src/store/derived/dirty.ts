import { sql } from 'drizzle-orm';
import { distinct } from '../../model/collections.ts';
import type { Instant } from '../../model/time.ts';
import type { Database } from '../database.ts';
import { insertRows, isAnyOf } from '../sql.ts';
import { bindings, dirty, STAGES, type Stage, sessions } from '../tables/derived.ts';
import { commits, records, trajectories } from '../tables/facts.ts';

export interface Mark {
  key: string;
  at: Instant | null;
}

export async function markDirty(db: Database, stage: Stage, marks: Iterable<Mark | string>): Promise<void> {
  const rows = new Map<string, typeof dirty.$inferInsert>();
  for (const mark of marks) {
    const { key, at } = typeof mark === 'string' ? { key: mark, at: 0 } : mark;
    rows.set(key, { stage, at: at ?? 0, key });
  }
  await insertRows(db, dirty, [...rows.values()]);
}

/** Marks those of the commits that are stored. */
export async function markCommits(db: Database, stage: Stage, shas: Iterable<string>): Promise<void> {
  const all = distinct(shas);
  if (!all.length) return;
  await db.execute(sql`insert into ${dirty} (stage, at, key)
    select ${stage}, ${commits.committedAt}, ${commits.sha} from ${commits} where ${isAnyOf(commits.sha, all)}`);
}

export async function markEverything(db: Database): Promise<void> {
  await db.execute(sql`insert into ${dirty} (stage, at, key)
    select 'bind', coalesce(started_at, 0), id from ${records}
    union all select 'bind', coalesce(started_at, 0), id from ${trajectories}
    union all select 'bind', coalesce(started_at, 0), id from ${bindings}
    union all select 'attribute', committed_at, sha from ${commits}
    union all select 'standing', committed_at, sha from ${commits}
    union all select 'rollup', 0, id from ${sessions}`);
}

/** Running sessions that have been silent since `before` are finished by now. */
export async function markFinished(db: Database, before: Instant): Promise<void> {
  await db.execute(sql`insert into ${dirty} (stage, at, key)
    select 'rollup', 0, id from ${sessions} where running and ended_at <= ${before}`);
}

export async function firstDirtyStage(db: Database): Promise<Stage | undefined> {
  const rows = await db.execute<{ stage: Stage }>(sql`
    select stage from unnest(${sql.param(STAGES)}::text[]) as wanted(stage)
    where (select true from ${dirty} where dirty.stage = wanted.stage order by dirty.stage, at limit 1)`);
  return STAGES.find((stage) => rows.some((row) => row.stage === stage));
}

/** Takes a stage's earliest keys off the queue. They return to it if the transaction fails. */
export async function takeDirty(tx: Database, stage: Stage, limit: number): Promise<string[]> {
  // A range and not a join: a queue's statistics are always stale, and a join was planned as a scan for each key.
  const rows = await tx.execute<{ key: string }>(sql`
    with taken as (select distinct at, key from ${dirty} where stage = ${stage} order by at, key limit ${limit})
    delete from ${dirty}
    where stage = ${stage} and (at, key) <= (select at, key from taken order by at desc, key desc limit 1)
    returning key`);
  return distinct(rows.map(({ key }) => key));
}

export const countDirty = (db: Database): Promise<number> => db.$count(dirty);
