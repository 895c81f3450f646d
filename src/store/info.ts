import { sql } from 'drizzle-orm';
import type { Database } from './database.ts';
import { prepared } from './prepared.ts';
import { storeInfo } from './tables/ledger.ts';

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
