import { drizzle, type PgRemoteDatabase } from 'drizzle-orm/pg-proxy';
import type { Run } from './drivers/driver.ts';

export type Database = PgRemoteDatabase;

/** Postgres text cannot hold NUL. */
const storable = (value: unknown): unknown =>
  typeof value === 'string' ? value.replaceAll('\0', '\uFFFD') : Array.isArray(value) ? value.map(storable) : value;

/** drizzle over either driver, or over one transaction. */
export function databaseOn(run: Run): Database {
  return drizzle(
    async (statement, parameters, method) => ({
      rows: await run(statement, parameters.map(storable), method === 'all' ? 'arrays' : 'objects'),
    }),
    { casing: 'snake_case' },
  );
}
