import { and, asc, eq, getTableColumns, sql } from 'drizzle-orm';
import type { Bookmark, KnownSource, Position, Problem, Source, SourceKind } from '../../model/batch.ts';
import { indexBy } from '../../model/collections.ts';
import { portablePath } from '../../model/paths.ts';
import type { Database } from '../database.ts';
import { insertRows, isAnyOf, startsWith } from '../sql.ts';
import { positions, sources } from '../tables/facts.ts';
import { cloneId, releaseClone } from './repositories.ts';

export type SourceRow = typeof sources.$inferSelect;

const isSource = (host: string, { kind, path }: Source) =>
  and(eq(sources.host, host), eq(sources.kind, kind), eq(sources.path, path));

export function listSources(db: Database, host?: string): Promise<SourceRow[]> {
  const onHost = host === undefined ? undefined : eq(sources.host, host);
  return db.select().from(sources).where(onHost).orderBy(asc(sources.host), asc(sources.kind), asc(sources.path));
}

/** Naming a source overrides its discovery or its removal. */
export async function addSources(db: Database, host: string, added: KnownSource[]): Promise<void> {
  const rows = indexBy(
    added.map(({ kind, path, origin }) => ({ host, kind, path, origin })),
    ({ kind, path }) => `${kind} ${path}`,
  );
  await insertRows(db, sources, [...rows.values()], { conflict: 'replace', where: sql`excluded.origin = 'named'` });
}

/** What was read from it stays. */
export async function removeSource(db: Database, host: string, source: Source): Promise<void> {
  await db.update(sources).set({ origin: 'removed' }).where(isSource(host, source));
  if (source.kind !== 'repository') return;
  await releaseClone(db, cloneId(host, portablePath(source.path)));
  await db.delete(positions).where(and(isUnder(host, source.kind, source.path), eq(positions.path, source.path)));
}

export async function noteSync(db: Database, host: string, source: Source, error: string | null): Promise<void> {
  await db
    .update(sources)
    .set(error === null ? { error, syncedAt: Date.now() } : { error })
    .where(isSource(host, source));
}

const isUnder = (host: string, kind: SourceKind, prefix: string) =>
  and(eq(positions.host, host), eq(positions.kind, kind), startsWith(positions.path, prefix));

export function listBookmarks(db: Database, host: string, kind: SourceKind, prefix: string): Promise<Bookmark[]> {
  const { path, stamp, offset } = positions;
  return db
    .select({ path, stamp, offset })
    .from(positions)
    .where(isUnder(host, kind, prefix));
}

export function loadPositions(db: Database, host: string, kind: SourceKind, paths: string[]): Promise<Position[]> {
  const { host: _host, readAt: _readAt, ...position } = getTableColumns(positions);
  return db
    .select(position)
    .from(positions)
    .where(and(eq(positions.host, host), eq(positions.kind, kind), isAnyOf(positions.path, paths)));
}

export async function savePositions(db: Database, host: string, reached: Position[]): Promise<void> {
  const readAt = Date.now();
  await insertRows(
    db,
    positions,
    reached.map((position) => ({ ...position, host, readAt })),
    { conflict: 'replace' },
  );
}

export interface SourceProgress {
  files: number;
  bytes: number;
  readAt: number | null;
  problems: (Problem & { path: string })[];
}

const MAX_FILES_WITH_PROBLEMS = 100;

export async function progressOf(
  db: Database,
  host: string,
  kind: SourceKind,
  prefix: string,
  exact: boolean,
): Promise<SourceProgress> {
  const under = and(isUnder(host, kind, prefix), exact ? eq(positions.path, prefix) : undefined);
  const [totals] = await db
    .select({
      files: sql`count(*)`.mapWith(Number),
      bytes: sql`coalesce(sum(${positions.offset}), 0)`.mapWith(Number),
      readAt: sql<number | null>`max(${positions.readAt})`.mapWith(Number),
    })
    .from(positions)
    .where(under);
  const troubled = await db
    .select({ path: positions.path, problems: positions.problems })
    .from(positions)
    .where(and(under, sql`${positions.problems} <> '[]'`))
    .orderBy(positions.path)
    .limit(MAX_FILES_WITH_PROBLEMS);
  const problems = troubled.flatMap(({ path, problems }) => problems.map((problem) => ({ ...problem, path })));
  return { files: 0, bytes: 0, readAt: null, ...totals, problems };
}
