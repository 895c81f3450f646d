import { desc } from 'drizzle-orm';
import { distinct } from '../../model/collections.ts';
import type { Grade } from '../../model/ledger.ts';
import type { Database } from '../database.ts';
import { insertRows, isAnyOf, replaceRows, rowsWhere } from '../sql.ts';
import { sessionClaims, sessionDetails, sessionFiles, sessionRepositories, sessions } from '../tables/derived.ts';
import { grades, rewardFeed } from '../tables/ledger.ts';

export type SessionRow = typeof sessions.$inferSelect;
export type SessionDetails = typeof sessionDetails.$inferSelect;
export type FeedEntry = typeof rewardFeed.$inferSelect;

export interface SessionRows {
  session: SessionRow;
  details: SessionDetails;
  files: (typeof sessionFiles.$inferInsert)[];
  repositories: (typeof sessionRepositories.$inferInsert)[];
  claims: (typeof sessionClaims.$inferInsert)[];
}

export const gradesOfSubjects = (db: Database, ids: string[]): Promise<Grade[]> =>
  rowsWhere(db, grades, grades.subject, ids);

/** Makes these the only sessions with the ids. */
export async function saveSessions(tx: Database, ids: string[], rows: SessionRows[]): Promise<void> {
  await replaceRows(
    tx,
    sessions,
    sessions.id,
    ids,
    rows.map(({ session }) => session),
  );
  await replaceRows(
    tx,
    sessionDetails,
    sessionDetails.id,
    ids,
    rows.map(({ details }) => details),
  );
  await replaceRows(
    tx,
    sessionFiles,
    sessionFiles.sessionId,
    ids,
    rows.flatMap(({ files }) => files),
  );
  await replaceRows(
    tx,
    sessionRepositories,
    sessionRepositories.sessionId,
    ids,
    rows.flatMap(({ repositories }) => repositories),
  );
  await replaceRows(
    tx,
    sessionClaims,
    sessionClaims.sessionId,
    ids,
    rows.flatMap(({ claims }) => claims),
  );
}

export async function sessionsInRepositories(db: Database, ids: string[]): Promise<string[]> {
  return distinct(
    (await rowsWhere(db, sessionRepositories, sessionRepositories.repositoryId, ids)).map(({ sessionId }) => sessionId),
  );
}

/** Each session's latest entry in each feed. */
export function latestFeedEntries(db: Database, sessionIds: string[]): Promise<FeedEntry[]> {
  const { sessionId, channel, seq } = rewardFeed;
  return db
    .selectDistinctOn([sessionId, channel])
    .from(rewardFeed)
    .where(isAnyOf(sessionId, sessionIds))
    .orderBy(sessionId, channel, desc(seq));
}

export async function appendToFeed(tx: Database, entries: Omit<FeedEntry, 'seq'>[]): Promise<void> {
  await insertRows(tx, rewardFeed, entries);
}
