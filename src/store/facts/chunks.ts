import { and, asc, eq, getTableColumns, gte, lte } from 'drizzle-orm';
import { type Chunk, packEvents, unpackEvents } from '../../model/chunks.ts';
import { slices } from '../../model/collections.ts';
import type { TrajectoryEvent } from '../../model/events.ts';
import type { Database } from '../database.ts';
import { deleteWhere, insertRows, isAnyOf } from '../sql.ts';
import { chunks } from '../tables/facts.ts';

export type ChunkRow = typeof chunks.$inferSelect;
export type ChunkHead = Omit<ChunkRow, 'body'>;

const CHUNKS_AT_ONCE = 16;
const IN_ORDER = [asc(chunks.lastAt), asc(chunks.id)];

export function loadChunkHeads(db: Database, trajectoryIds: readonly string[]): Promise<ChunkHead[]> {
  const { body: _body, ...head } = getTableColumns(chunks);
  return db
    .select(head)
    .from(chunks)
    .where(isAnyOf(chunks.trajectoryId, trajectoryIds))
    .orderBy(...IN_ORDER);
}

export function loadChunks(db: Database, ids: readonly number[]): Promise<ChunkRow[]> {
  return db
    .select()
    .from(chunks)
    .where(isAnyOf(chunks.id, ids))
    .orderBy(...IN_ORDER);
}

/** A trajectory's chunks in order, a few at a time. */
export async function* streamChunks(db: Database, trajectoryId: string): AsyncGenerator<ChunkRow> {
  for (const heads of slices(await loadChunkHeads(db, [trajectoryId]), CHUNKS_AT_ONCE)) {
    yield* await loadChunks(
      db,
      heads.map(({ id }) => id),
    );
  }
}

export async function* streamEvents(db: Database, trajectoryId: string): AsyncGenerator<TrajectoryEvent> {
  for await (const chunk of streamChunks(db, trajectoryId)) yield* unpackEvents(chunk);
}

export async function appendChunks(db: Database, added: (Chunk & { trajectoryId: string })[]): Promise<void> {
  await insertRows(db, chunks, added);
}

/** A message may report its usage twice in a millisecond, and each report is an event of its own. */
const identityOf = (event: TrajectoryEvent): string =>
  `${event.kind} ${event.key} ${event.at} ${event.kind === 'usage' ? event.tokens.output : ''}`;

/** Adds those of the events that the trajectory lacks, each in its place in time. Says whether there were any. */
export async function mergeChunks(tx: Database, trajectoryId: string, offered: Chunk[]): Promise<boolean> {
  if (!offered.length) return false;
  const from = Math.min(...offered.map(({ firstAt }) => firstAt));
  const to = Math.max(...offered.map(({ lastAt }) => lastAt));
  const overlapping = await tx
    .select()
    .from(chunks)
    .where(and(eq(chunks.trajectoryId, trajectoryId), gte(chunks.lastAt, from), lte(chunks.firstAt, to)))
    .orderBy(...IN_ORDER);
  const stored = overlapping.flatMap(unpackEvents);
  const known = new Set(stored.map(identityOf));
  const fresh = offered.flatMap(unpackEvents).filter((event) => !known.has(identityOf(event)));
  if (!fresh.length) return false;
  const merged = [...stored, ...fresh].sort((a, b) => a.at - b.at);
  await deleteWhere(
    tx,
    chunks.id,
    overlapping.map(({ id }) => id),
  );
  await appendChunks(
    tx,
    packEvents(merged).map((chunk) => ({ ...chunk, trajectoryId })),
  );
  return true;
}
