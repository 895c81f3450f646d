import { type SQL, type SQLWrapper, sql } from 'drizzle-orm';
import type { PgColumn, PgTable } from 'drizzle-orm/pg-core';
import type { Database } from './database.ts';

interface Prepared<Row> {
  execute(values: { key: unknown }): Promise<Row[]>;
}

/** Stands for the argument of a prepared query. */
export const KEY = sql.placeholder('key');

export const isAmongKeys = (column: SQLWrapper): SQL => sql`${column} = any(${KEY})`;

/** For a query that requests often run. drizzle takes longer to build one than Postgres takes to answer it. */
export function prepared<Row>(
  build: (db: Database) => { prepare(name: string): Prepared<Row> },
): (db: Database, key?: string | string[]) => Promise<Row[]> {
  const built = new WeakMap<Database, Prepared<Row>>();
  return (db, key) => {
    const query = built.get(db) ?? build(db).prepare('');
    built.set(db, query);
    return query.execute({ key });
  };
}

/** Every row whose `column` has one of the keys. */
export const rowsBy = <T extends PgTable>(
  table: T,
  column: PgColumn,
): ((db: Database, keys: string[]) => Promise<T['$inferSelect'][]>) =>
  prepared((db) =>
    db
      .select()
      .from(table as PgTable)
      .where(isAmongKeys(column)),
  );
