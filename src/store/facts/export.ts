import { and, eq, gt, isNotNull, isNull, max, type SQL, sql } from 'drizzle-orm';
import type { Batch } from '../../model/batch.ts';
import { groupBy } from '../../model/collections.ts';
import type { Fragment } from '../../model/facts.ts';
import { emptySummary } from '../../model/summary.ts';
import type { Database } from '../database.ts';
import { loadCommits } from '../derived/commits.ts';
import { isAnyOf, rowsWhere } from '../sql.ts';
import {
  checkouts,
  checkpoints,
  chunks,
  commands,
  commitFiles,
  commits,
  edits,
  holdings,
  records,
  trajectories,
} from '../tables/facts.ts';
import { corrections, grades, tombstones } from '../tables/ledger.ts';
import { jsonBytes, pages } from './pages.ts';
import { listRepositories } from './repositories.ts';
import type { TrajectoryRow } from './trajectories.ts';

const TRAJECTORIES_PER_BATCH = 200;
const HOLDINGS_PER_BATCH = 10_000;

const trajectoryPages = (db: Database, where?: SQL): AsyncGenerator<TrajectoryRow[]> =>
  pages(db, trajectories, [trajectories.id], { where, keys: TRAJECTORIES_PER_BATCH });

function fragmentOf(
  { id, harness, key, parentId, anchors, summary }: TrajectoryRow,
  parts: Partial<Fragment>,
): Fragment {
  return {
    id,
    harness,
    key,
    parentId,
    anchors,
    summary,
    locator: null,
    pass: null,
    chunks: [],
    edits: [],
    commands: [],
    ...parts,
  };
}

/** A fragment for each trajectory that has some of the rows. */
function batchOf<Row extends { trajectoryId: string }>(
  owners: TrajectoryRow[],
  rows: Row[],
  partsOf: (own: Row[]) => Partial<Fragment>,
): Batch {
  const byOwner = groupBy(rows, ({ trajectoryId }) => trajectoryId);
  return {
    fragments: owners.flatMap((owner) => {
      const own = byOwner.get(owner.id);
      return own ? [fragmentOf(owner, partsOf(own))] : [];
    }),
  };
}

/** These carry no summary: without one, no session is taken to have been seen whole. */
async function* actionBatches(db: Database): AsyncGenerator<Batch> {
  const summary = emptySummary();
  for await (const owners of trajectoryPages(db)) {
    const ids = owners.map(({ id }) => id);
    // A call's steps travel together, as a later batch replaces those of a pending call.
    const callsIn = <T extends typeof edits | typeof commands>(table: T) =>
      pages(db, table, [table.trajectoryId, table.call], { where: isAnyOf(table.trajectoryId, ids) });
    for await (const rows of callsIn(edits)) yield batchOf(owners, rows, (own) => ({ summary, edits: own }));
    for await (const rows of callsIn(commands)) yield batchOf(owners, rows, (own) => ({ summary, commands: own }));
  }
}

async function* eventBatches(db: Database, which: SQL): AsyncGenerator<Batch> {
  for await (const owners of trajectoryPages(db, which)) {
    const where = isAnyOf(
      chunks.trajectoryId,
      owners.map(({ id }) => id),
    );
    for await (const rows of pages(db, chunks, [chunks.trajectoryId, chunks.lastAt, chunks.id], { where }))
      yield batchOf(owners, rows, (own) => ({ chunks: own }));
    yield {
      fragments: owners.flatMap((owner) =>
        (owner.locators.length ? owner.locators : [null]).map((locator) => fragmentOf(owner, { locator })),
      ),
    };
  }
}

async function* commitBatches(db: Database): AsyncGenerator<Batch> {
  const attached = sql`(select coalesce(sum(${jsonBytes(commitFiles)}), 0) from ${commitFiles} where ${commitFiles.sha} = ${commits.sha})`;
  for await (const rows of pages(db, commits, [commits.sha], { attached }))
    yield {
      commits: await loadCommits(
        db,
        rows.map(({ sha }) => sha),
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

/**
 * The facts and the ledger as batches of bounded size, which any store takes in as it does a reader's. Events come
 * after all that can show a session's work, and its subagents' before its own, so a part of them makes no false no-op.
 */
export async function* exportBatches(db: Database): AsyncGenerator<Batch> {
  for await (const rows of pages(db, tombstones, [tombstones.id])) yield { tombstones: rows.map(({ id }) => id) };
  for await (const rows of pages(db, records, [records.id])) yield { records: rows };
  yield* actionBatches(db);
  yield* commitBatches(db);
  yield* repositoryBatches(db);
  for await (const rows of pages(db, grades, [grades.id])) yield { grades: rows };
  for await (const rows of pages(db, corrections, [corrections.sha])) yield { corrections: rows };
  for await (const rows of pages(db, checkpoints, [checkpoints.checkpoint])) yield { checkpoints: rows };
  yield* eventBatches(db, isNotNull(trajectories.parentId));
  yield* eventBatches(db, isNull(trajectories.parentId));
}
