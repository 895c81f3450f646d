import { and, asc, eq, gt, max } from 'drizzle-orm';
import type { PgColumn, PgTable } from 'drizzle-orm/pg-core';
import type { Batch } from '../../model/batch.ts';
import { groupBy, slices } from '../../model/collections.ts';
import type { Fragment } from '../../model/facts.ts';
import type { Database } from '../database.ts';
import { loadCommits } from '../derived/commits.ts';
import { rowsWhere } from '../sql.ts';
import { checkouts, checkpoints, commands, commits, edits, holdings, records, trajectories } from '../tables/facts.ts';
import { corrections, grades, tombstones } from '../tables/ledger.ts';
import { loadChunkHeads, loadChunks } from './chunks.ts';
import { listRepositories } from './repositories.ts';
import type { TrajectoryRow } from './trajectories.ts';

const ROWS_PER_BATCH = 200;
const HOLDINGS_PER_BATCH = 10_000;

async function* pages<T extends PgTable>(db: Database, table: T, key: PgColumn): AsyncGenerator<T['$inferSelect'][]> {
  for (let after: unknown = ''; ; ) {
    const rows: T['$inferSelect'][] = await db
      .select()
      .from(table as PgTable)
      .where(gt(key, after))
      .orderBy(asc(key))
      .limit(ROWS_PER_BATCH);
    if (!rows.length) return;
    yield rows;
    after = (rows.at(-1) as Record<string, unknown>)[key.name];
  }
}

async function* trajectoryBatches(db: Database, rows: TrajectoryRow[]): AsyncGenerator<Batch> {
  const ids = rows.map(({ id }) => id);
  const bare = new Map(
    rows.map(({ id, harness, key, parentId, anchors, summary }): [string, Fragment] => [
      id,
      { id, harness, key, parentId, anchors, summary, locator: null, pass: null, chunks: [], edits: [], commands: [] },
    ]),
  );
  const fragmentOf = (id: string, parts: Partial<Fragment>): Fragment => ({ ...(bare.get(id) as Fragment), ...parts });
  const byTrajectory = <T extends { trajectoryId: string }>(owned: T[]) => [
    ...groupBy(owned, ({ trajectoryId }) => trajectoryId),
  ];
  for (const heads of slices(await loadChunkHeads(db, ids), ROWS_PER_BATCH / 2)) {
    yield {
      fragments: byTrajectory(
        await loadChunks(
          db,
          heads.map(({ id }) => id),
        ),
      ).map(([id, chunks]) => fragmentOf(id, { chunks })),
    };
  }
  yield {
    fragments: byTrajectory(await rowsWhere(db, edits, edits.trajectoryId, ids)).map(([id, own]) =>
      fragmentOf(id, { edits: own }),
    ),
  };
  yield {
    fragments: byTrajectory(await rowsWhere(db, commands, commands.trajectoryId, ids)).map(([id, own]) =>
      fragmentOf(id, { commands: own }),
    ),
  };
  yield {
    fragments: rows.flatMap(({ id, locators }) =>
      [null, ...locators].slice(locators.length ? 1 : 0).map((locator) => fragmentOf(id, { locator })),
    ),
  };
}

async function* repositoryBatches(db: Database): AsyncGenerator<Batch> {
  for (const { id, remotes, rootCommits, ingested } of await listRepositories(db)) {
    const folders = (await rowsWhere(db, checkouts, checkouts.repositoryId, [id])).map(({ path }) => ({
      path,
      remotes,
      rootCommits,
    }));
    yield { checkouts: folders };
    const [main] = folders;
    for (let after: string | undefined = ''; main && ingested && after !== undefined; ) {
      const held: { sha: string; reach: number | null }[] = await db
        .select({ sha: holdings.sha, reach: max(holdings.reach) })
        .from(holdings)
        .where(and(eq(holdings.repositoryId, id), gt(holdings.sha, after)))
        .groupBy(holdings.sha)
        .orderBy(holdings.sha)
        .limit(HOLDINGS_PER_BATCH);
      yield {
        checkouts: [main],
        histories: [
          {
            path: main.path,
            reaches: held.map(({ sha, reach }) => [sha, reach ?? 0]),
            complete: false,
            imported: true,
          },
        ],
      };
      after = held.at(-1)?.sha;
    }
  }
}

/** The facts and the ledger as batches, which any store takes in as it does a reader's. */
export async function* exportBatches(db: Database): AsyncGenerator<Batch> {
  for await (const rows of pages(db, tombstones, tombstones.id)) yield { tombstones: rows.map(({ id }) => id) };
  for await (const rows of pages(db, records, records.id)) yield { records: rows };
  for await (const rows of pages(db, trajectories, trajectories.id)) yield* trajectoryBatches(db, rows);
  for await (const rows of pages(db, commits, commits.sha))
    yield {
      commits: await loadCommits(
        db,
        rows.map(({ sha }) => sha),
      ),
    };
  yield* repositoryBatches(db);
  for await (const rows of pages(db, grades, grades.id)) yield { grades: rows };
  yield { corrections: await db.select().from(corrections), checkpoints: await db.select().from(checkpoints) };
}
