import { and, eq, getTableColumns, notExists, type SQL, sql } from 'drizzle-orm';
import { distinct, groupBy, indexBy } from '../../model/collections.ts';
import { type Commit, Reach } from '../../model/facts.ts';
import type { Period } from '../../model/time.ts';
import type { Database } from '../database.ts';
import { isAnyOf, rowsWhere, startsWith } from '../sql.ts';
import { COMMITTED_LATE, commitFiles, commitKeys, commits, holdings, USUAL_DELAY } from '../tables/facts.ts';
import {
  inKeyedPeriod,
  inPeriod,
  type Keyed,
  keyedPeriodsTable,
  keysTable,
  pathPeriodsTable,
  periodsTable,
} from './periods.ts';

export type CommitFileRow = typeof commitFiles.$inferSelect;
export type Head = Pick<Commit, 'sha' | 'subject' | 'authoredAt' | 'committedAt'>;

export interface Placement {
  reach: number;
  repositoryIds: string[];
}

const HEAD = {
  sha: commits.sha,
  subject: commits.subject,
  authoredAt: commits.authoredAt,
  committedAt: commits.committedAt,
};

/** How firmly any clone holds each commit, and in which repositories. */
export async function placementsOf(db: Database, shas: string[]): Promise<(sha: string) => Placement> {
  const bySha = groupBy(await rowsWhere(db, holdings, holdings.sha, shas), ({ sha }) => sha);
  return (sha) => {
    const held = bySha.get(sha) ?? [];
    return {
      reach: Math.max(Reach.DROPPED, ...held.map(({ reach }) => reach)),
      repositoryIds: distinct(held.map((one) => one.repositoryId)).sort(),
    };
  };
}

export async function loadCommits(
  db: Database,
  shas: string[],
): Promise<(Commit & Placement & { patchKey: number | null })[]> {
  const rows = await rowsWhere(db, commits, commits.sha, shas);
  const files = groupBy(await rowsWhere(db, commitFiles, commitFiles.sha, shas), ({ sha }) => sha);
  const placementOf = await placementsOf(db, shas);
  return rows.map((row) => ({
    ...row,
    ...placementOf(row.sha),
    files: (files.get(row.sha) ?? []).sort((a, b) => (a.path < b.path ? -1 : 1)),
  }));
}

export async function headsOf(db: Database, prefixes: string[]): Promise<Head[]> {
  return prefixes.length
    ? db.selectDistinct(HEAD).from(keysTable(prefixes)).innerJoin(commits, startsWith(commits.sha, sql`wanted.key`))
    : [];
}

/** Commits that were authored or committed in the periods. */
export async function headsIn(db: Database, periods: Period[]): Promise<Head[]> {
  if (!periods.length) return [];
  const by = (time: typeof commits.authoredAt | typeof commits.committedAt) =>
    db.select(HEAD).from(periodsTable(periods)).innerJoin(commits, inPeriod(time));
  return [
    ...indexBy([...(await by(commits.authoredAt)), ...(await by(commits.committedAt))], ({ sha }) => sha).values(),
  ];
}

export async function commitsKeyed(db: Database, keys: Keyed<number>[]): Promise<{ key: number; sha: string }[]> {
  if (!keys.length) return [];
  return db
    .select({ key: commitKeys.key, sha: commitKeys.sha })
    .from(keyedPeriodsTable(keys, 'bigint'))
    .innerJoin(commitKeys, inKeyedPeriod(commitKeys.key, commitKeys.at));
}

/** Changes to the paths in their periods, by commits that are not on a default branch. */
export async function sideChanges(
  db: Database,
  paths: Keyed<string>[],
): Promise<Pick<CommitFileRow, 'sha' | 'path' | 'at'>[]> {
  const onDefault = db
    .select()
    .from(holdings)
    .where(and(eq(holdings.sha, commitFiles.sha), eq(holdings.reach, Reach.DEFAULT)));
  return db
    .select({ sha: commitFiles.sha, path: commitFiles.path, at: commitFiles.at })
    .from(keyedPeriodsTable(paths, 'text'))
    .innerJoin(commitFiles, inKeyedPeriod(commitFiles.path, commitFiles.at))
    .where(notExists(onDefault));
}

/** Changes to the paths in their periods, other than by the commits in `except`. */
export async function changesTo(db: Database, paths: Keyed<string>[], except: string[]): Promise<CommitFileRow[]> {
  if (!paths.length) return [];
  return db
    .select(getTableColumns(commitFiles))
    .from(keyedPeriodsTable(paths, 'text'))
    .innerJoin(commitFiles, inKeyedPeriod(commitFiles.path, commitFiles.at))
    .where(sql`${commitFiles.sha} not in (select unnest(${sql.param(except)}::text[]))`);
}

/** Commits that change a file whose path a key ends with, and that were authored or committed in that key's periods. */
export async function commitsChanging(db: Database, paths: Keyed<string>[]): Promise<string[]> {
  if (!paths.length) return [];
  const matching = (name: string, path: string, also: SQL) => sql`
    select sha from wanted join ${commitFiles} on ${sql.raw(name)} = wanted.name and at >= wanted."from" and ${also}
      and authored_at <= wanted."to" and right('/' || wanted.key, length(${sql.raw(path)}) + 1) = '/' || ${sql.raw(path)}`;
  // The first two are apart so that neither reads all of a file's later history for each period.
  const rows = await db.execute<{ sha: string }>(
    sql`with wanted as (select * from ${pathPeriodsTable(paths)})
      ${matching('file_name', 'path', sql`at <= wanted."to" + ${USUAL_DELAY}`)}
      union ${matching('file_name', 'path', COMMITTED_LATE)}
      union ${matching('old_name', 'old_path', sql`true`)}`,
  );
  return rows.map(({ sha }) => sha);
}

export async function commitsOfRepositories(db: Database, ids: string[]): Promise<string[]> {
  const rows = ids.length
    ? await db.selectDistinct({ sha: holdings.sha }).from(holdings).where(isAnyOf(holdings.repositoryId, ids))
    : [];
  return rows.map(({ sha }) => sha);
}
