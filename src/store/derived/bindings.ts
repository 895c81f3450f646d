import { and, eq, getTableColumns, isNotNull, or, sql } from 'drizzle-orm';
import { distinct } from '../../model/collections.ts';
import type { SessionRecord } from '../../model/facts.ts';
import type { Binding } from '../../model/sessions.ts';
import type { Period } from '../../model/time.ts';
import type { Database } from '../database.ts';
import { storeLinks, type TrajectoryRow } from '../facts/trajectories.ts';
import { insertRows, isAnyOf, replaceRows, rowsOf, rowsWhere } from '../sql.ts';
import { bindings, sessionDetails } from '../tables/derived.ts';
import { links, records, trajectories } from '../tables/facts.ts';
import { inPeriod, isUnderKey, keysTable, periodsTable } from './periods.ts';

/** Records without their raw line, which derivation never needs. */
export async function loadRecords(db: Database, ids: string[]): Promise<SessionRecord[]> {
  const columns = { ...getTableColumns(records), raw: sql<string>`''` };
  return ids.length ? db.select(columns).from(records).where(isAnyOf(records.id, ids)) : [];
}

export const loadTrajectories = (db: Database, ids: string[]): Promise<TrajectoryRow[]> =>
  rowsWhere(db, trajectories, trajectories.id, ids);

export const loadBindings = (db: Database, ids: string[]): Promise<Binding[]> =>
  rowsWhere(db, bindings, bindings.id, ids);

export const bindingsOfTrajectories = (db: Database, ids: string[]): Promise<Binding[]> =>
  rowsWhere(db, bindings, bindings.trajectoryId, ids);

/** Bindings of these records and trajectories. */
export async function bindingsOfMembers(db: Database, ids: string[]): Promise<Binding[]> {
  return ids.length
    ? db
        .select()
        .from(bindings)
        .where(or(isAnyOf(bindings.id, ids), isAnyOf(bindings.trajectoryId, ids)))
    : [];
}

export function subagentsOf(db: Database, rootIds: string[]): Promise<Binding[]> {
  return db
    .select()
    .from(bindings)
    .where(and(isNotNull(bindings.parentId), isAnyOf(bindings.rootId, rootIds)));
}

/** Names are in lower case. */
export async function bindingsNamed(db: Database, names: string[]): Promise<Binding[]> {
  const named = or(isAnyOf(sql`lower(${bindings.key})`, names), isAnyOf(sql`lower(${bindings.harnessKey})`, names));
  return names.length ? db.select().from(bindings).where(named) : [];
}

/** Sessions without a trajectory that started in the periods. */
export function missingIn(db: Database, periods: Period[]): Promise<(Binding & { project: string | null })[]> {
  return db
    .select({ ...getTableColumns(bindings), project: records.project })
    .from(periodsTable(periods))
    .innerJoin(bindings, and(sql`${bindings.kind} = 'MISSING'`, inPeriod(bindings.startedAt)))
    .innerJoin(records, eq(records.id, bindings.id));
}

export async function sessionsStartedUnder(db: Database, folders: string[]): Promise<string[]> {
  const rows = await db
    .select({ id: sessionDetails.id })
    .from(keysTable(folders))
    .innerJoin(sessionDetails, isUnderKey(sessionDetails.cwd));
  return rows.map(({ id }) => id);
}

export async function linkedMembers(db: Database, names: number[]): Promise<string[]> {
  return distinct((await rowsWhere(db, links, links.name, names)).map(({ member }) => member));
}

export async function saveLinks(db: Database, rows: (typeof links.$inferInsert)[]): Promise<void> {
  await insertRows(db, links, rows, { conflict: 'keep' });
}

/** A run's start, and its end if that must agree too. */
export interface Moment {
  from: number;
  to: number | null;
}

const momentsTable = (moments: Moment[]) => rowsOf(moments, 'wanted', '"from" bigint, "to" bigint');

export async function recordsAt(db: Database, moments: Moment[], tolerance: number): Promise<string[]> {
  if (!moments.length) return [];
  const near = (time: unknown, moment: string) =>
    sql`${time} between wanted.${sql.identifier(moment)} - ${tolerance} and wanted.${sql.identifier(moment)} + ${tolerance}`;
  const ending = (time: unknown) => sql`(wanted."to" is null or ${near(time, 'to')})`;
  const rows = await db.execute<{ id: string }>(sql`
    select id from ${momentsTable(moments)} join ${records} on ${near(records.startedAt, 'from')} and ${ending(records.endedAt)}
    union select id from ${momentsTable(moments)} join ${records}
      on reversible and ${near(records.endedAt, 'from')} and ${ending(sql`2 * ended_at - started_at`)}`);
  return rows.map(({ id }) => id);
}

export async function trajectoriesAt(db: Database, moments: Moment[], tolerance: number): Promise<string[]> {
  if (!moments.length) return [];
  const rows = await db.execute<{ id: string }>(sql`
    select distinct id from ${momentsTable(moments)} join ${trajectories}
      on started_at between wanted."from" - ${tolerance} and wanted."from" + ${tolerance}
      and (wanted."to" is null or abs((summary ->> 'endedAt')::bigint - wanted."to") <= ${tolerance})`);
  return rows.map(({ id }) => id);
}

export async function saveForks(db: Database, rows: TrajectoryRow[]): Promise<void> {
  for (const { id, inheritedUntil, own, startedAt } of rows) {
    await db.update(trajectories).set({ inheritedUntil, own, startedAt }).where(eq(trajectories.id, id));
  }
  await storeLinks(db, rows);
}

export const saveBindings = (db: Database, replaced: string[], rows: Binding[]): Promise<void> =>
  replaceRows(db, bindings, bindings.id, replaced, rows);
