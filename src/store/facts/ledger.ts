import { and, eq, sql } from 'drizzle-orm';
import { distinct, indexBy } from '../../model/collections.ts';
import type { Correction, Grade } from '../../model/ledger.ts';
import { recordLinks, trajectoryLinks } from '../../model/links.ts';
import type { Database } from '../database.ts';
import { markCommits, markDirty } from '../derived/dirty.ts';
import { deleteWhere, insertRows, isAnyOf, rowsWhere } from '../sql.ts';
import { bindings, relations } from '../tables/derived.ts';
import { chunks, claims, commands, edits, links, positions, records, trajectories } from '../tables/facts.ts';
import { corrections, grades, tombstones } from '../tables/ledger.ts';

export async function storeGrades(tx: Database, given: Grade[]): Promise<void> {
  const subjects = await insertRows(tx, grades, given, { conflict: 'keep', returning: grades.subject });
  const joined = await rowsWhere(tx, bindings, bindings.trajectoryId, subjects);
  await markDirty(tx, 'rollup', [...subjects, ...joined.map(({ id }) => id)]);
}

/** A correction also holds for the commit's later forms. */
async function markCorrected(tx: Database, shas: string[]): Promise<void> {
  const later = await rowsWhere(tx, relations, relations.source, shas);
  await markCommits(tx, 'attribute', [...shas, ...later.map(({ target }) => target)]);
}

export async function storeCorrections(tx: Database, given: Correction[]): Promise<void> {
  const latest = [...indexBy(given, ({ sha, subject }) => `${sha} ${subject}`).values()];
  const where = sql`excluded.at >= corrections.at`;
  await markCorrected(
    tx,
    await insertRows(tx, corrections, latest, { conflict: 'replace', where, returning: corrections.sha }),
  );
}

export async function withdrawCorrection(tx: Database, sha: string, subjects: string[]): Promise<boolean> {
  const gone = await tx
    .delete(corrections)
    .where(and(eq(corrections.sha, sha), isAnyOf(corrections.subject, subjects)))
    .returning();
  await markCorrected(tx, [sha]);
  return gone.length > 0;
}

export async function forgottenAmong(db: Database, ids: string[]): Promise<Set<string>> {
  return new Set((await rowsWhere(db, tombstones, tombstones.id, ids)).map(({ id }) => id));
}

async function withSubagents(tx: Database, ids: string[]): Promise<string[]> {
  if (!ids.length) return [];
  const children = await tx
    .select({ id: trajectories.id })
    .from(trajectories)
    .where(isAnyOf(trajectories.parentId, ids));
  return distinct([
    ...ids,
    ...(await withSubagents(
      tx,
      children.map(({ id }) => id).filter((id) => !ids.includes(id)),
    )),
  ]);
}

/** Deletes these records and trajectories with their subagents, and refuses them from now on. */
export async function storeTombstones(tx: Database, given: string[]): Promise<void> {
  const ids = await withSubagents(tx, given);
  if (!ids.length) return;
  await insertRows(
    tx,
    tombstones,
    ids.map((id) => ({ id })),
    { conflict: 'keep' },
  );
  // What was bound with them can no longer be found from them.
  const gone = await rowsWhere(tx, trajectories, trajectories.id, ids);
  const slots = gone.map(({ key }) => `/${key}"`);
  await tx
    .update(positions)
    .set({ state: null })
    .where(sql`exists (select from unnest(${sql.param(slots)}::text[]) slot where strpos(state::text, slot) > 0)`);
  const names = [
    ...gone.flatMap(trajectoryLinks),
    ...(await rowsWhere(tx, records, records.id, ids)).flatMap(recordLinks),
  ];
  const neighbours = await rowsWhere(tx, links, links.name, names);
  await markDirty(tx, 'bind', [...ids, ...neighbours.map(({ member }) => member)]);
  const owners = [records.id, trajectories.id, chunks.trajectoryId, edits.trajectoryId, commands.trajectoryId];
  for (const column of [...owners, links.member, claims.recordId, grades.subject, corrections.subject])
    await deleteWhere(tx, column, ids);
}
