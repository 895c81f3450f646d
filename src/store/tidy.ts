import { sql } from 'drizzle-orm';
import type { Database } from './database.ts';
import { SCHEMA_NAME } from './tables/columns.ts';
import { storeInfo } from './tables/ledger.ts';

const CHURN_BEFORE_VACUUM = 20_000;
/** Under this many pages, even a bad plan is quick. */
const SMALL_TABLE = 20;

/**
 * The embedded store has no autovacuum, and a server's lags behind an ingest. A table that has doubled is analysed at
 * once: with the old statistics, a join can take a hundred times as long.
 */
export async function tidyIfDue(db: Database): Promise<void> {
  const [worn] = await db.update(storeInfo).set({ churn: 0 }).where(sql`churn >= ${CHURN_BEFORE_VACUUM}`).returning();
  const doubled = sql`pg_relation_size(oid) / current_setting('block_size')::int > 2 * relpages + ${SMALL_TABLE}`;
  const tables = await db.execute<{ name: string }>(sql`select oid::regclass::text as name from pg_class
    where relnamespace = ${SCHEMA_NAME}::text::regnamespace and relkind = 'r' and ${worn ? sql`true` : doubled}`);
  const command = worn ? 'vacuum (analyze, skip_locked)' : 'analyze (skip_locked)';
  if (tables.length) await db.execute(sql.raw(`${command} ${tables.map(({ name }) => name).join(', ')}`));
}
