import { and, eq, sql } from 'drizzle-orm';
import { distinct, indexBy } from '../../model/collections.ts';
import type { Command, Fragment } from '../../model/facts.ts';
import { commitKey } from '../../model/keys.ts';
import { trajectoryLinks } from '../../model/links.ts';
import { fileName } from '../../model/paths.ts';
import { emptySummary, type Summary, summarise } from '../../model/summary.ts';
import type { Database } from '../database.ts';
import { markDirty } from '../derived/dirty.ts';
import { insertRows, isAnyOf, rowsWhere } from '../sql.ts';
import { commands, edits, links, trajectories } from '../tables/facts.ts';
import { appendChunks, mergeChunks, streamEvents } from './chunks.ts';

export type TrajectoryRow = typeof trajectories.$inferSelect;

async function summariseStored(tx: Database, trajectoryId: string): Promise<Summary> {
  const summary = emptySummary();
  for await (const event of streamEvents(tx, trajectoryId)) summarise(summary, event);
  return summary;
}

function keyOf({ kind, verb, subject, number }: Command): number | null {
  if (kind === 'pull_request') return number === null || verb !== 'merge' ? null : commitKey.pullRequest(number);
  return subject === null ? null : commitKey.subject(subject);
}

/** A finished call's actions replace those that were stored while it was pending, and are never replaced. */
async function storeActions(tx: Database, fragments: Fragment[], stored: Map<string, TrajectoryRow>): Promise<void> {
  const continued = fragments.filter(({ id }) => stored.has(id));
  for (const table of [edits, commands]) {
    const calls = continued.flatMap((fragment) =>
      fragment[table === edits ? 'edits' : 'commands'].map(({ call }) => call),
    );
    if (!calls.length) continue;
    const superseded = [
      isAnyOf(
        table.trajectoryId,
        continued.map(({ id }) => id),
      ),
      sql`${table.call} + 0 = any(${sql.param(calls)}::bigint[])`,
    ];
    await tx.delete(table).where(and(...superseded, eq(table.status, 'pending')));
  }
  const editRows = fragments.flatMap(({ id, edits }) =>
    edits.map((edit) => ({ ...edit, trajectoryId: id, fileName: fileName(edit.path) })),
  );
  const commandRows = fragments.flatMap(({ id, commands }) =>
    commands.map((command) => ({ ...command, trajectoryId: id, key: keyOf(command) })),
  );
  await insertRows(tx, edits, editRows, { conflict: 'keep' });
  await insertRows(tx, commands, commandRows, { conflict: 'keep' });
}

/** Each of the fragments is of a different trajectory. */
async function storeDistinct(tx: Database, fragments: Fragment[]): Promise<void> {
  const stored = indexBy(
    await rowsWhere(
      tx,
      trajectories,
      trajectories.id,
      fragments.map(({ id }) => id),
    ),
    ({ id }) => id,
  );
  const appended: Fragment[] = [];
  const rows: TrajectoryRow[] = [];
  for (const fragment of fragments) {
    const { id, harness, key } = fragment;
    const before = stored.get(id);
    let { pass, summary } = fragment;
    // A rewritten file, or a second copy of the trajectory, may repeat events or lack some.
    if (!before || (pass !== null && pass === before.pass)) appended.push(fragment);
    else if (await mergeChunks(tx, id, fragment.chunks)) [pass, summary] = [null, await summariseStored(tx, id)];
    else ({ pass, summary } = before);
    rows.push({
      id,
      harness,
      key,
      pass,
      summary,
      parentId: before?.parentId ?? fragment.parentId,
      locators: distinct([...(before?.locators ?? []), fragment.locator]),
      anchors: distinct([...(before?.anchors ?? []), ...fragment.anchors]),
      inheritedUntil: before?.inheritedUntil ?? null,
      own: before?.own ?? null,
      startedAt: before?.own ? before.startedAt : summary.startedAt,
    });
  }
  await appendChunks(
    tx,
    appended.flatMap(({ id, chunks }) => chunks.map((chunk) => ({ ...chunk, trajectoryId: id }))),
  );
  await insertRows(tx, trajectories, rows, { conflict: 'replace' });
  await storeLinks(tx, rows);
  await storeActions(tx, fragments, stored);
  await markDirty(
    tx,
    'bind',
    rows.map(({ id, summary }) => ({ key: id, at: summary.startedAt })),
  );
}

export async function storeLinks(tx: Database, rows: TrajectoryRow[]): Promise<void> {
  const linked = rows.flatMap((row) => trajectoryLinks(row).map((name) => ({ name, member: row.id })));
  await insertRows(tx, links, linked, { conflict: 'keep' });
}

export async function storeFragments(tx: Database, fragments: Fragment[]): Promise<void> {
  const rounds: Fragment[][] = [];
  const seen = new Map<string, number>();
  for (const fragment of fragments) {
    const round = seen.get(fragment.id) ?? 0;
    seen.set(fragment.id, round + 1);
    rounds[round] ??= [];
    rounds[round].push(fragment);
  }
  for (const round of rounds) await storeDistinct(tx, round);
}
