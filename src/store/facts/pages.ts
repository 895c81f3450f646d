import { and, getTableColumns, type SQL, sql } from 'drizzle-orm';
import type { PgColumn, PgTable } from 'drizzle-orm/pg-core';
import type { Database } from '../database.ts';

const PAGE_BYTES = 4 * 1024 * 1024;
/** The names of a row's fields, and its numbers. */
const ROW_OVERHEAD = 200;

export interface Paging {
  where?: SQL;
  /** The most keys in a page. */
  keys?: number;
  /** The size of what the caller will load with a row. */
  attached?: SQL;
}

/** About how long a row is as JSON, where four packed bytes take up to eleven. Postgres reads no long value for this. */
export function jsonBytes(table: PgTable): SQL {
  const lengths = Object.values(getTableColumns(table)).map((column) =>
    column.getSQLType() === 'bytea'
      ? sql`3::bigint * octet_length(${column})`
      : sql`coalesce(octet_length(${column}::text), 0)`,
  );
  return sql.join([sql.raw(String(ROW_OVERHEAD)), ...lengths], sql` + `);
}

const listOf = (items: unknown[]): SQL =>
  sql.join(
    items.map((item) => sql`${item}`),
    sql`, `,
  );

/** A table's rows in the order of `key`, a few megabytes at a time. Rows with one key stay together, whatever their size. */
export async function* pages<T extends PgTable>(
  db: Database,
  table: T,
  key: PgColumn[],
  { where, keys = 2000, attached = sql`0` }: Paging = {},
): AsyncGenerator<T['$inferSelect'][]> {
  const order = listOf(key);
  let unread: SQL | undefined;
  for (;;) {
    const sizes = await db
      .select({
        values: sql<unknown[]>`json_build_array(${order})`,
        bytes: sql`sum(${jsonBytes(table)} + ${attached})`.mapWith(Number),
      })
      .from(table as PgTable)
      .where(and(where, unread))
      .groupBy(order)
      .orderBy(order)
      .limit(keys);
    let filled = 0;
    for (const [index, { values, bytes }] of sizes.entries()) {
      filled += bytes;
      if (filled + (sizes[index + 1]?.bytes ?? Number.POSITIVE_INFINITY) <= PAGE_BYTES) continue;
      const last = listOf(values);
      yield await db
        .select()
        .from(table as PgTable)
        .where(and(where, unread, sql`(${order}) <= (${last})`))
        .orderBy(order);
      [unread, filled] = [sql`(${order}) > (${last})`, 0];
    }
    if (sizes.length < keys) return;
  }
}
