import { and, eq, sql } from 'drizzle-orm';
import type { Database } from '../database.ts';
import type { FeedEntry } from '../derived/sessions.ts';
import { isAnyOf } from '../sql.ts';
import { rewardFeed, storeInfo } from '../tables/ledger.ts';
import type { Listing } from './paging.ts';

/** The `id` is the store's, so that a cursor shows which store gave it. */
export const feedListing = (channel: string): Listing =>
  sql`select seq as sort, (select id from ${storeInfo}) as id from ${rewardFeed} where channel = ${channel}`;

export function feedEntries(db: Database, channel: string, seqs: number[]): Promise<FeedEntry[]> {
  return db
    .select()
    .from(rewardFeed)
    .where(and(eq(rewardFeed.channel, channel), isAnyOf(rewardFeed.seq, seqs)));
}
