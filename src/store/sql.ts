import { getTableColumns, type SQL, type SQLWrapper, sql } from 'drizzle-orm';
import { toSnakeCase } from 'drizzle-orm/casing';
import { getTableConfig, type PgColumn, type PgTable } from 'drizzle-orm/pg-core';
import type { Database } from './database.ts';

/** Holds a lock of this name until the transaction ends. */
export async function lock(tx: Database, name: 'migrate' | 'apply' | 'derive'): Promise<void> {
  await tx.execute(sql`select pg_advisory_xact_lock(hashtextextended(${`receipts ${name}`}, 0))`);
}

/**
 * For the rest of the transaction. Ingestion looks rows up by key in tables that may have grown a thousandfold since
 * they were analysed, where the planner's guesses would scan a whole table for each batch.
 */
export async function preferIndexes(tx: Database): Promise<void> {
  await tx.execute(
    sql`select set_config(name, 'off', true) from unnest(array['enable_seqscan', 'enable_hashjoin', 'enable_mergejoin']) as name`,
  );
}

export async function readFromSnapshot(tx: Database): Promise<void> {
  await tx.execute(sql`set transaction isolation level repeatable read, read only`);
}

/** One parameter however many values there are, so that the statement is prepared once. */
export function isAnyOf(column: SQLWrapper, values: Iterable<string> | Iterable<number>): SQL {
  return sql`${column} = any(${sql.param([...values])})`;
}

/** Sorts after any text that starts with what precedes it. */
export const LAST_CHARACTER = '\u{10FFFF}';

/** As a range, which an index can serve whatever the parameter. */
export const startsWith = (column: SQLWrapper, prefix: string | SQL): SQL =>
  sql`(${column} >= ${prefix} and ${column} < (${prefix} || ${LAST_CHARACTER}))`;

/** Postgres refuses NUL and lone surrogates, which tool output holds. `JSON.stringify` escapes both. */
const UNSTORABLE = /\\(?:\\|u0000|ud[89a-f][0-9a-f]{2})/g;

/** Objects as a table named `alias`, whose `columns` are given as in SQL. */
export function rowsOf(rows: readonly object[], alias: string, columns: string): SQL {
  const json = JSON.stringify(rows);
  const storable = json.includes('\\u')
    ? json.replace(UNSTORABLE, (found) => (found === '\\\\' ? found : '\uFFFD'))
    : json;
  return sql`json_to_recordset(${storable}::json) as ${sql.raw(`${alias}(${columns})`)}`;
}

const quoted = (property: string): string => `"${toSnakeCase(property)}"`;

interface InsertOptions {
  /** On a row with the same primary key: keep the old one, or replace it, perhaps only `where`. Default: an error. */
  conflict?: 'keep' | 'replace';
  where?: SQL;
  /** Return this column of the rows that were written. */
  returning?: PgColumn;
}

/**
 * Inserts any number of rows with one statement and one parameter. drizzle's own insert takes a parameter for
 * each value, which is several times slower and stops at 65,535. The first row decides which columns are written.
 */
export async function insertRows<T extends PgTable>(
  db: Database,
  table: T,
  rows: readonly T['$inferInsert'][],
  { conflict, where = sql`true`, returning }: InsertOptions = {},
): Promise<string[]> {
  const [first] = rows;
  if (!first) return [];
  const columns = Object.entries(getTableColumns(table)).filter(
    ([property, column]) => property in first && !column.generated,
  );
  const binary = new Map(columns.filter(([, column]) => column.getSQLType() === 'bytea'));
  const encoded = rows.map((row: Record<string, unknown>) => {
    const values: Record<string, unknown> = {};
    for (const [property, column] of columns) {
      values[property] = binary.has(property) ? column.mapToDriverValue(row[property]) : row[property];
    }
    return values;
  });
  const list = (format: (property: string, column: PgColumn) => string): string =>
    columns.map(([property, column]) => format(property, column)).join(', ');
  const given = rowsOf(
    encoded,
    'given',
    list((property, column) => `"${property}" ${binary.has(property) ? 'text' : column.getSQLType()}`),
  );
  const values = list((property) => (binary.has(property) ? `decode("${property}", 'base64')` : `"${property}"`));
  const statement = sql`insert into ${table} (${sql.raw(list(quoted))}) select ${sql.raw(values)} from ${given}`;
  if (conflict === 'keep') statement.append(sql` on conflict do nothing`);
  if (conflict === 'replace') {
    const { primaryKeys, columns: all } = getTableConfig(table);
    const key = (primaryKeys[0]?.columns ?? all.filter((column) => column.primary)).map((column) =>
      quoted(column.name),
    );
    const assignments = list((property) => `${quoted(property)} = excluded.${quoted(property)}`);
    statement.append(
      sql` on conflict (${sql.raw(key.join(', '))}) do update set ${sql.raw(assignments)} where ${where}`,
    );
  }
  if (returning) statement.append(sql` returning ${returning} as written`);
  return (await db.execute<{ written: string }>(statement)).map(({ written }) => written);
}

/** Every row whose `column` has one of the values. */
export async function rowsWhere<T extends PgTable>(
  db: Database,
  table: T,
  column: SQLWrapper,
  values: readonly string[] | readonly number[],
): Promise<T['$inferSelect'][]> {
  return values.length
    ? db
        .select()
        .from(table as PgTable)
        .where(isAnyOf(column, values))
    : [];
}

export async function deleteWhere(
  db: Database,
  column: PgColumn,
  values: readonly string[] | readonly number[],
): Promise<void> {
  if (values.length) await db.delete(column.table).where(isAnyOf(column, values));
}

/** Makes `rows` all that the table holds for these values of `column`. */
export async function replaceRows<T extends PgTable>(
  db: Database,
  table: T,
  column: PgColumn,
  values: readonly string[],
  rows: readonly T['$inferInsert'][],
): Promise<void> {
  await deleteWhere(db, column, values);
  await insertRows(db, table, rows);
}
