import { and, eq, getTableColumns, lte, or, sql } from 'drizzle-orm';
import { type Edge, Level, type Relation } from '../../model/attribution.ts';
import { distinct } from '../../model/collections.ts';
import { shaPrefix } from '../../model/keys.ts';
import type { Database } from '../database.ts';
import { insertRows, isAnyOf, replaceRows, rowsOf, rowsWhere } from '../sql.ts';
import { bindings, commitStates, edges, files, lineOwners, relations } from '../tables/derived.ts';
import { checkpoints, claims } from '../tables/facts.ts';
import { corrections } from '../tables/ledger.ts';

export type CommitState = typeof commitStates.$inferSelect;

export async function anyAttributed(db: Database): Promise<boolean> {
  return (await db.select({ sha: commitStates.sha }).from(commitStates).limit(1)).length > 0;
}

export const edgesOfCommits = (db: Database, shas: string[]): Promise<Edge[]> => rowsWhere(db, edges, edges.sha, shas);

export function edgesOfSessions(
  db: Database,
  ids: string[],
): Promise<(Edge & Pick<CommitState, 'counted' | 'revertedBy'>)[]> {
  return db
    .select({ ...getTableColumns(edges), counted: commitStates.counted, revertedBy: commitStates.revertedBy })
    .from(edges)
    .innerJoin(commitStates, eq(commitStates.sha, edges.sha))
    .where(isAnyOf(edges.sessionId, ids))
    .orderBy(edges.authoredAt, edges.sha);
}

/** The two ends of the edges that have one of these commits or sessions at an end. */
export async function edgeEnds(
  db: Database,
  end: 'sha' | 'sessionId',
  ids: string[],
): Promise<Pick<Edge, 'sha' | 'sessionId'>[]> {
  return ids.length
    ? db.select({ sha: edges.sha, sessionId: edges.sessionId }).from(edges).where(isAnyOf(edges[end], ids))
    : [];
}

export async function creditFor(
  db: Database,
  shas: string[],
): Promise<(Pick<Edge, 'sha' | 'roles'> & { key: string; recordId: string | null })[]> {
  if (!shas.length) return [];
  return db
    .select({ sha: edges.sha, roles: edges.roles, key: bindings.key, recordId: bindings.recordId })
    .from(edges)
    .innerJoin(bindings, eq(bindings.id, edges.sessionId))
    .where(and(isAnyOf(edges.sha, shas), lte(edges.level, Level.LIKELY)))
    .orderBy(bindings.key);
}

/** Ids of the records that may claim the commits. */
export async function claimantsOf(db: Database, shas: string[]): Promise<string[]> {
  return distinct((await rowsWhere(db, claims, claims.prefix, shas.map(shaPrefix))).map(({ recordId }) => recordId));
}

export const checkpointsBy = (db: Database, column: 'checkpoint' | 'sessionKey', values: string[]) =>
  rowsWhere(db, checkpoints, checkpoints[column], values);

export const correctionsBy = (db: Database, column: 'sha' | 'subject', values: string[]) =>
  rowsWhere(db, corrections, corrections[column], values);

export async function relationsTouching(db: Database, shas: string[]): Promise<Relation[]> {
  return shas.length
    ? db
        .select()
        .from(relations)
        .where(or(isAnyOf(relations.source, shas), isAnyOf(relations.target, shas)))
    : [];
}

export const statesOf = (db: Database, shas: string[]): Promise<CommitState[]> =>
  rowsWhere(db, commitStates, commitStates.sha, shas);

export interface Attributions {
  shas: string[];
  edges: Edge[];
  lineOwners: (typeof lineOwners.$inferInsert)[];
  relations: Relation[];
  states: Omit<CommitState, 'counted' | 'supersededBy' | 'revertedBy'>[];
  files: (typeof files.$inferInsert)[];
}

export async function saveAttributions(tx: Database, found: Attributions): Promise<void> {
  await replaceRows(tx, edges, edges.sha, found.shas, found.edges);
  await replaceRows(tx, lineOwners, lineOwners.sha, found.shas, found.lineOwners);
  await replaceRows(tx, relations, relations.target, found.shas, found.relations);
  await insertRows(tx, commitStates, found.states, { conflict: 'replace' });
  await insertRows(tx, files, found.files, { conflict: 'keep' });
}

/** Returns the commits whose standing has changed. */
export async function saveStandings(
  tx: Database,
  standings: Pick<CommitState, 'sha' | 'supersededBy' | 'revertedBy'>[],
): Promise<string[]> {
  const rows = await tx.execute<{ sha: string }>(sql`
    update ${commitStates} set superseded_by = given."supersededBy", reverted_by = given."revertedBy"
    from ${rowsOf(standings, 'given', 'sha text, "supersededBy" text, "revertedBy" text')}
    where commit_states.sha = given.sha and (superseded_by, reverted_by) is distinct from (given."supersededBy", given."revertedBy")
    returning given.sha`);
  return rows.map(({ sha }) => sha);
}
