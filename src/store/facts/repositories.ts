import { and, eq, gt, not, sql } from 'drizzle-orm';
import { distinct } from '../../model/collections.ts';
import { type Checkout, type HistoryChange, Reach } from '../../model/facts.ts';
import { stableId } from '../../model/ids.ts';
import { fileName } from '../../model/paths.ts';
import { sameRepository } from '../../model/repositories.ts';
import type { Database } from '../database.ts';
import { markCommits, markDirty } from '../derived/dirty.ts';
import { insertRows, isAnyOf, rowsWhere } from '../sql.ts';
import { checkouts, holdings, repositories } from '../tables/facts.ts';

export type RepositoryRow = typeof repositories.$inferSelect;

export const listRepositories = (db: Database): Promise<RepositoryRow[]> =>
  db.select().from(repositories).orderBy(repositories.id);

function newRepository(host: string, { path, remotes, rootCommits }: Checkout): RepositoryRow {
  const name = fileName(remotes[0] ?? path).replace(/\.git$/, '');
  return {
    id: stableId('repository', remotes[0] ?? rootCommits[0] ?? `${host}:${path}`),
    name,
    remotes,
    rootCommits,
    ingested: false,
  };
}

/** Files each checkout under its repository. Returns the repository of each path. */
async function storeCheckouts(
  tx: Database,
  host: string,
  given: Checkout[],
  ingested: Set<string>,
): Promise<Map<string, string>> {
  const known = await listRepositories(tx);
  const earlier = await rowsWhere(
    tx,
    checkouts,
    checkouts.path,
    given.map(({ path }) => path),
  );
  const changed = new Set<RepositoryRow>();
  const placed = new Map<string, string>();
  for (const checkout of given) {
    const wasHere = (id: string): boolean =>
      earlier.some((row) => row.host === host && row.path === checkout.path && row.repositoryId === id);
    let repository =
      known.find((candidate) => sameRepository(candidate, checkout)) ??
      // It was empty then, or is now, or has only changed its remote.
      known.find(
        ({ id, rootCommits }) =>
          wasHere(id) && (!rootCommits.length || checkout.rootCommits.every((root) => rootCommits.includes(root))),
      );
    const before = JSON.stringify(repository);
    if (!repository) {
      repository = newRepository(host, checkout);
      known.push(repository);
    }
    repository.remotes = distinct([...repository.remotes, ...checkout.remotes]);
    repository.rootCommits = distinct([...repository.rootCommits, ...checkout.rootCommits]);
    repository.ingested ||= ingested.has(checkout.path);
    if (JSON.stringify(repository) !== before) changed.add(repository);
    placed.set(checkout.path, repository.id);
  }
  await insertRows(tx, repositories, [...changed], { conflict: 'replace' });
  const rows = [...placed].map(([path, repositoryId]) => ({ path, host, repositoryId }));
  const added = await insertRows(tx, checkouts, rows, { conflict: 'keep', returning: checkouts.path });
  await markDirty(tx, 'folder', [...added, ...[...changed].map(({ id }) => id)]);
  return placed;
}

async function storeHistory(tx: Database, clone: string, repositoryId: string, change: HistoryChange): Promise<void> {
  const rows = change.reaches.map(([sha, reach]) => ({ sha, clone, repositoryId, reach }));
  const where = sql`holdings.reach <> excluded.reach`;
  await markCommits(
    tx,
    'history',
    await insertRows(tx, holdings, rows, { conflict: 'replace', where, returning: holdings.sha }),
  );
  if (!change.complete) return;
  const listed = sql`${holdings.sha} in (select unnest(${sql.param(rows.map(({ sha }) => sha))}::text[]))`;
  const dropped = await tx
    .update(holdings)
    .set({ reach: Reach.DROPPED })
    .where(and(eq(holdings.clone, clone), gt(holdings.reach, Reach.DROPPED), not(listed)))
    .returning({ sha: holdings.sha });
  await markCommits(
    tx,
    'history',
    dropped.map(({ sha }) => sha),
  );
}

/** A clone that is no longer read stops vouching for commits that another clone holds, which may drop them. */
export async function releaseClone(tx: Database, clone: string, shas?: string[]): Promise<void> {
  const heldElsewhere = sql`exists (select from ${holdings} other where other.sha = holdings.sha and other.clone <> ${clone})`;
  const released = await tx
    .delete(holdings)
    .where(and(eq(holdings.clone, clone), shas && isAnyOf(holdings.sha, shas), heldElsewhere))
    .returning({ sha: holdings.sha });
  await markCommits(
    tx,
    'history',
    released.map(({ sha }) => sha),
  );
}

/** Each history comes with the checkout of its clone. */
export async function storeClones(
  tx: Database,
  host: string,
  given: Checkout[],
  histories: HistoryChange[],
): Promise<void> {
  if (!given.length) return;
  const placed = await storeCheckouts(tx, host, given, new Set(histories.map(({ path }) => path)));
  for (const change of histories) {
    const repositoryId = placed.get(change.path);
    if (!repositoryId) continue;
    const imported = cloneId('', repositoryId);
    await storeHistory(tx, change.imported ? imported : cloneId(host, change.path), repositoryId, change);
    await releaseClone(
      tx,
      imported,
      change.reaches.map(([sha]) => sha),
    );
  }
}

export const cloneId = (host: string, path: string): string => stableId('clone', host, path);
