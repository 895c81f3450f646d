import { getTableName, is, sql } from 'drizzle-orm';
import { PgTable } from 'drizzle-orm/pg-core';
import type { Database } from './database.ts';
import { prepared } from './prepared.ts';
import { SCHEMA_NAME } from './tables/columns.ts';
import * as derived from './tables/derived.ts';
import * as facts from './tables/facts.ts';
import { rewardFeed, storeInfo } from './tables/ledger.ts';

export type StoreInfo = typeof storeInfo.$inferSelect;

const infoRows = prepared((db) => db.select().from(storeInfo));

export async function readInfo(db: Database): Promise<StoreInfo> {
  const [info] = await infoRows(db);
  if (!info) throw new Error('the store has no store_info row');
  return info;
}

export async function setRules(db: Database, rules: number): Promise<void> {
  await db.update(storeInfo).set({ rules });
}

/** Notes that what the API serves has changed, for `keys` keys of derived data. */
export async function advanceGeneration(db: Database, keys: number): Promise<void> {
  await db.update(storeInfo).set({ generation: sql`generation + 1`, churn: sql`churn + ${keys}` });
}

const CHURN_BEFORE_TIDYING = 20_000;

/** The embedded store has no autovacuum, and a server's lags behind a large ingest. */
export async function tidyIfDue(db: Database): Promise<void> {
  const due = await db.update(storeInfo).set({ churn: 0 }).where(sql`churn >= ${CHURN_BEFORE_TIDYING}`).returning();
  if (!due.length) return;
  const tables = [...Object.values({ ...facts, ...derived }), rewardFeed, storeInfo].filter((value) =>
    is(value, PgTable),
  );
  const names = tables.map((table) => `${SCHEMA_NAME}.${getTableName(table)}`);
  await db.execute(sql.raw(`vacuum (analyze, skip_locked) ${names.join(', ')}`));
}
