import { type SQL, type SQLWrapper, sql } from 'drizzle-orm';
import { groupBy } from '../../model/collections.ts';
import { fileName } from '../../model/paths.ts';
import { type Period, unite } from '../../model/time.ts';
import { rowsOf, startsWith } from '../sql.ts';

// Derivation asks for rows in many periods at once. The periods go in as a table named `wanted`.

export type Keyed<K> = Period & { key: K };

export const periodsTable = (periods: Iterable<Period>): SQL =>
  rowsOf(unite(periods), 'wanted', '"from" bigint, "to" bigint');

function uniteByKey<K>(periods: Iterable<Keyed<K>>): Keyed<K>[] {
  return [...groupBy(periods, ({ key }) => key)].flatMap(([key, own]) =>
    unite(own).map((period) => ({ ...period, key })),
  );
}

export const keyedPeriodsTable = <K extends string | number>(
  periods: Iterable<Keyed<K>>,
  type: 'text' | 'bigint',
): SQL => rowsOf(uniteByKey(periods), 'wanted', `key ${type}, "from" bigint, "to" bigint`);

export const inPeriod = (time: SQLWrapper): SQL => sql`${time} between wanted."from" and wanted."to"`;

export const inKeyedPeriod = (key: SQLWrapper, time: SQLWrapper): SQL => sql`${key} = wanted.key and ${inPeriod(time)}`;

/** Texts as the table `wanted`, with one column, `key`. */
export const keysTable = (keys: Iterable<string>): SQL =>
  sql`unnest(${sql.param([...new Set(keys)])}::text[]) as wanted(key)`;

/** Whether a path is the folder `wanted.key`, or inside it. */
export const isUnderKey = (path: SQLWrapper): SQL =>
  sql`(${path} = wanted.key or ${startsWith(path, sql`(wanted.key || '/')`)})`;

/** Periods keyed by path, with the file's name as `name`: paths are found by name, as their folders differ. */
export function pathPeriodsTable(paths: Keyed<string>[]): SQL {
  const named = uniteByKey(paths).map((period) => ({ ...period, name: fileName(period.key) }));
  return rowsOf(named, 'wanted', 'key text, name text, "from" bigint, "to" bigint');
}
