import { and, getTableColumns, ne, sql } from 'drizzle-orm';
import { indexBy } from '../../model/collections.ts';
import { shaPrefix } from '../../model/keys.ts';
import type { Period } from '../../model/time.ts';
import type { Database } from '../database.ts';
import { isAnyOf, rowsWhere } from '../sql.ts';
import { commands, edits, trajectories } from '../tables/facts.ts';
import {
  inKeyedPeriod,
  inPeriod,
  isUnderKey,
  type Keyed,
  keyedPeriodsTable,
  keysTable,
  pathPeriodsTable,
  periodsTable,
} from './periods.ts';

export type CommandRow = typeof commands.$inferSelect;
export type EditRow = typeof edits.$inferSelect;

const COMMAND = getTableColumns(commands);
const { added: _added, removed: _removed, swaps: _swaps, ...EDIT_NOTE } = getTableColumns(edits);
export type EditNoteRow = Pick<EditRow, keyof typeof EDIT_NOTE>;

const uniqueCommands = (rows: CommandRow[]): CommandRow[] => [
  ...indexBy(rows, (row) => `${row.trajectoryId} ${row.call} ${row.step}`).values(),
];

export const commandsOf = (db: Database, trajectoryIds: string[]): Promise<CommandRow[]> =>
  rowsWhere(db, commands, commands.trajectoryId, trajectoryIds);

/** Commands that start or end in the periods, printed one of the SHAs, or have a key in its period. */
export async function commandsAbout(
  db: Database,
  periods: Period[],
  shas: string[],
  keys: Keyed<number>[],
): Promise<CommandRow[]> {
  const select = () => db.select(COMMAND);
  return uniqueCommands([
    ...(await select().from(periodsTable(periods)).innerJoin(commands, inPeriod(commands.at))),
    ...(await select()
      .from(periodsTable(periods))
      .innerJoin(commands, and(inPeriod(commands.endedAt), sql`${commands.at} < wanted."from"`))),
    ...(await select()
      .from(commands)
      .where(isAnyOf(sql`left(${commands.sha}, 7)`, shas.map(shaPrefix)))),
    ...(keys.length
      ? await select()
          .from(keyedPeriodsTable(keys, 'bigint'))
          .innerJoin(commands, inKeyedPeriod(commands.key, commands.at))
      : []),
  ]);
}

export function commandsUnder(db: Database, folders: string[]): Promise<CommandRow[]> {
  return db.select(COMMAND).from(keysTable(folders)).innerJoin(commands, isUnderKey(commands.cwd));
}

export async function trajectoriesEditingUnder(db: Database, folders: string[]): Promise<string[]> {
  const rows = await db
    .selectDistinct({ id: edits.trajectoryId })
    .from(keysTable(folders))
    .innerJoin(edits, isUnderKey(edits.path));
  return rows.map(({ id }) => id);
}

export async function trajectoriesNaming(db: Database, remotes: string[]): Promise<string[]> {
  const naming = isAnyOf(sql`${trajectories.summary} ->> 'remote'`, remotes);
  return remotes.length
    ? (await db.select({ id: trajectories.id }).from(trajectories).where(naming)).map(({ id }) => id)
    : [];
}

/** Edits without their lines. */
export async function editNotesOf(db: Database, trajectoryIds: string[]): Promise<EditNoteRow[]> {
  return trajectoryIds.length ? db.select(EDIT_NOTE).from(edits).where(isAnyOf(edits.trajectoryId, trajectoryIds)) : [];
}

export async function movesFrom(db: Database, paths: string[]): Promise<EditNoteRow[]> {
  return paths.length ? db.select(EDIT_NOTE).from(edits).where(isAnyOf(edits.movedFrom, paths)) : [];
}

/** Edits to any path that ends with a key, in that key's periods. An edit comes once for each key that it fits. */
export async function editsTo(db: Database, paths: Keyed<string>[]): Promise<(EditRow & { key: string })[]> {
  if (!paths.length) return [];
  const fits = sql`${edits.fileName} = wanted.name and right('/' || ${edits.path}, length(wanted.key) + 1) = '/' || wanted.key`;
  return db
    .select({ ...getTableColumns(edits), key: sql<string>`wanted.key` })
    .from(pathPeriodsTable(paths))
    .innerJoin(edits, and(fits, inPeriod(edits.at), ne(edits.status, 'failed')));
}

export async function originsOf(
  db: Database,
  trajectoryIds: string[],
): Promise<Map<string, { remote: string; home: string }>> {
  const field = (name: string) => sql<string>`${trajectories.summary} ->> ${sql.raw(`'${name}'`)}`;
  const rows = await db
    .select({ id: trajectories.id, remote: field('remote'), home: field('home') })
    .from(trajectories)
    .where(and(isAnyOf(trajectories.id, trajectoryIds), sql`${field('remote')} is not null`));
  return indexBy(rows, ({ id }) => id);
}
