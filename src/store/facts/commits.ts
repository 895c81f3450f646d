import { and, sql } from 'drizzle-orm';
import { indexBy, sumOf } from '../../model/collections.ts';
import type { CheckpointLink, Commit } from '../../model/facts.ts';
import { commitKey, keysOf, patchKey } from '../../model/keys.ts';
import { fileName } from '../../model/paths.ts';
import type { Database } from '../database.ts';
import { markCommits, markDirty } from '../derived/dirty.ts';
import { deleteWhere, insertRows, isAnyOf, rowsWhere } from '../sql.ts';
import { checkpoints, commitFiles, commitKeys, commits } from '../tables/facts.ts';

/** Those of the commits whose whole diff is not stored. */
export async function commitsToRead(db: Database, shas: string[]): Promise<string[]> {
  const rows = await db
    .select({ sha: commits.sha })
    .from(commits)
    .where(and(isAnyOf(commits.sha, shas), commits.whole));
  const known = new Set(rows.map(({ sha }) => sha));
  return shas.filter((sha) => !known.has(sha));
}

export async function storeCommits(tx: Database, given: Commit[]): Promise<void> {
  const bySha = indexBy(
    given.toSorted((a, b) => Number(a.whole) - Number(b.whole)),
    ({ sha }) => sha,
  );
  const rows = [...bySha.values()].map(({ files, ...commit }) => ({
    ...commit,
    insertions: sumOf(files, (file) => file.insertions),
    deletions: sumOf(files, (file) => file.deletions),
    patchKey: patchKey(files),
  }));
  const where = sql`excluded.whole and not commits.whole`;
  const written = await insertRows(tx, commits, rows, { conflict: 'replace', where, returning: commits.sha });
  const fresh = written.flatMap((sha) => bySha.get(sha) ?? []);
  const latest = (commit: Commit): number => Math.max(commit.authoredAt, commit.committedAt);
  const fileRows = fresh.flatMap((commit) =>
    commit.files.map((file) => ({
      ...file,
      sha: commit.sha,
      fileName: fileName(file.path),
      oldName: file.oldPath && fileName(file.oldPath),
      authoredAt: commit.authoredAt,
      at: latest(commit),
    })),
  );
  const keyRows = fresh.flatMap((commit) =>
    keysOf(commit).map((key) => ({ key, at: latest(commit), sha: commit.sha })),
  );
  await deleteWhere(tx, commitFiles.sha, written);
  await insertRows(tx, commitFiles, fileRows, { conflict: 'keep' });
  await insertRows(tx, commitKeys, keyRows, { conflict: 'keep' });
  await markDirty(
    tx,
    'history',
    fresh.map(({ sha, committedAt }) => ({ key: sha, at: committedAt })),
  );
}

export async function storeCheckpoints(tx: Database, links: CheckpointLink[]): Promise<void> {
  const added = await insertRows(tx, checkpoints, links, { conflict: 'keep', returning: checkpoints.checkpoint });
  const naming = await rowsWhere(tx, commitKeys, commitKeys.key, added.map(commitKey.checkpoint));
  await markCommits(
    tx,
    'attribute',
    naming.map(({ sha }) => sha),
  );
}
