import { type SQL, sql } from 'drizzle-orm';
import type { Database } from '../database.ts';

/** A query's rows by way of JSON, in which both drivers give every number as a number. */
export async function select<Row>(db: Database, query: SQL): Promise<Row[]> {
  const [result] = await db.execute<{ rows: Row[] | null }>(sql`select json_agg(found) as rows from (${query}) found`);
  return result?.rows ?? [];
}

/** For a query that gives exactly one row. */
export async function selectOne<Row>(db: Database, query: SQL): Promise<Row> {
  return (await select<Row>(db, query))[0] as Row;
}

export const commaList = (parts: SQL[]): SQL => sql.join(parts, sql`, `);

/** `group by` the first `count` columns. */
export const byFirst = (count: number): SQL =>
  sql.raw(`group by ${Array.from({ length: count }, (_, index) => index + 1).join(', ') || '()'}`);
