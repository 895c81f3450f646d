import { and, eq, getTableColumns, type SQL, sql } from 'drizzle-orm';
import type { Level } from '../../model/attribution.ts';
import { ALL_TIME } from '../../model/time.ts';
import type { Database } from '../database.ts';
import { keysTable } from '../derived/periods.ts';
import { startsWith } from '../sql.ts';
import { commitStates, files, sessionFiles } from '../tables/derived.ts';
import { commitFiles, repositories } from '../tables/facts.ts';
import { allOf, given, isHeld, type Optional, type Scope } from './filters.ts';
import { type Listing, OWNER } from './paging.ts';
import { select } from './query.ts';

export interface FileRef {
  repositoryId: string;
  path: string;
}

export type SessionFileRow = typeof sessionFiles.$inferSelect;

// A key is ids and then a path, joined by slashes. Ids hold none.
const idIn = (key: SQL): SQL => sql`split_part(${key}, '/', 1)`;
const restOf = (key: SQL): SQL => sql`substr(${key}, strpos(${key}, '/') + 1)`;

export const fileKey = ({ repositoryId, path }: FileRef): string => `${repositoryId}/${path}`;
export const fileOfKey = (key: string): FileRef => ({
  repositoryId: key.slice(0, key.indexOf('/')),
  path: key.slice(key.indexOf('/') + 1),
});
export const sessionFileKey = (sessionId: string, file: FileRef): string => `${sessionId}/${fileKey(file)}`;

/** Sorted by path, with the repository as `id`. With `owned`, the owner is a repository. */
export function fileListing({ repositoryId, pathPrefix }: Scope, owned: boolean): Listing {
  const conditions = allOf(
    given(owned ? OWNER : repositoryId, (id) => sql`${files.repositoryId} = ${id}`),
    given(pathPrefix, (prefix) => startsWith(files.path, prefix)),
  );
  return sql`select path as sort, repository_id as id from ${files} where ${conditions}`;
}

/** The repositories in which a commit or a session has changed a path. */
export async function repositoriesHolding(db: Database, path: string): Promise<string[]> {
  const rows = await select<{ id: string }>(
    db,
    sql`select id from ${repositories} where exists (select from ${files} where path = ${path} and repository_id = id)
      or exists (select from ${sessionFiles} where path = ${path} and repository_id = id)`,
  );
  return rows.map(({ id }) => id);
}

/** The owner is a file. */
export function fileSessionListing(minLevel: Level, { committed }: Optional<{ committed: boolean }>): Listing {
  return sql`select at as sort, session_id as id from ${sessionFiles}
    where path = ${restOf(OWNER)} and repository_id = ${idIn(OWNER)} and level <= ${minLevel}
    and ${allOf(given(committed, (value) => sql.raw(value ? 'committed' : 'not committed')))}`;
}

/**
 * The owner is a file. Its commits under each name that it has had, each change once.
 * They are sorted first, so that a page looks up the standing of its own commits alone.
 */
export const fileCommitListing: Listing = sql`
  select sort, id from (
    with recursive names(path, until) as (
      select ${restOf(OWNER)} collate "C", ${sql.raw(String(ALL_TIME.to))}::bigint
      union select old_path, at from names join ${commitFiles} renamed on renamed.path = names.path
        where old_path is not null and at <= until and ${isHeld(sql`renamed.sha`, idIn(OWNER))})
    select distinct authored_at as sort, sha as id from names join ${commitFiles} using (path) where at <= until
    order by 1 desc, 2 desc offset 0) changes
  where (select counted and ${isHeld(sql`changes.id`, idIn(OWNER))} from ${commitStates} where sha = changes.id)`;

export function sessionFilesKeyed(db: Database, keys: string[]): Promise<SessionFileRow[]> {
  const key = sql`wanted.key`;
  const { sessionId, repositoryId, path } = sessionFiles;
  return db
    .select(getTableColumns(sessionFiles))
    .from(keysTable(keys))
    .innerJoin(
      sessionFiles,
      and(eq(sessionId, idIn(key)), eq(repositoryId, idIn(restOf(key))), eq(path, restOf(restOf(key)))),
    );
}
