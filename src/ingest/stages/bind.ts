import { isDeepStrictEqual } from 'node:util';
import { extentOf } from '../../derive/binding/extent.ts';
import { distinct, groupBy } from '../../model/collections.ts';
import type { Binding } from '../../model/sessions.ts';
import type { Database } from '../../store/database.ts';
import { anyAttributed } from '../../store/derived/attributions.ts';
import { saveBindings } from '../../store/derived/bindings.ts';
import { markCommits, markDirty } from '../../store/derived/dirty.ts';
import { streamEvents } from '../../store/facts/chunks.ts';
import { commitsAffectedBySessions, commitsAffectedByTrajectories } from './affected.ts';
import { Neighbourhood } from './neighbourhood.ts';

/** Where runs share a trajectory, each needs a summary of its own part. */
async function measureSlices(tx: Database, bindings: Binding[], { previous, changed }: Neighbourhood): Promise<void> {
  for (const [trajectoryId, sharing] of groupBy(bindings, (binding) => binding.trajectoryId)) {
    if (trajectoryId === null || distinct(sharing.map(({ periods }) => periods[0]?.from)).length < 2) continue;
    for (const binding of sharing) {
      const before = previous.get(binding.id);
      const kept =
        !changed.has(trajectoryId) &&
        before?.trajectoryId === trajectoryId &&
        isDeepStrictEqual(before.periods, binding.periods);
      binding.extent = (kept && before.extent) || (await extentOf(streamEvents(tx, trajectoryId), binding.periods));
      if (binding.kind !== 'CONTESTED')
        Object.assign(binding, {
          startedAt: binding.extent.summary.startedAt,
          endedAt: binding.extent.summary.endedAt,
        });
    }
  }
}

/** Keys: ids of records and trajectories. */
export async function bindStage(tx: Database, keys: string[]): Promise<void> {
  const neighbourhood = new Neighbourhood(tx, keys);
  const bindings = await neighbourhood.bind();
  await measureSlices(tx, bindings, neighbourhood);
  const { previous, changed } = neighbourhood;
  const fresh = bindings.filter(
    (binding) =>
      changed.has(binding.id) ||
      changed.has(binding.trajectoryId ?? '') ||
      !isDeepStrictEqual(binding, previous.get(binding.id)),
  );
  const [current, renewed] = [new Set(bindings.map(({ id }) => id)), new Set(fresh.map(({ id }) => id))];
  const stale = [...previous.values()].filter(({ id }) => renewed.has(id) || !current.has(id));
  await saveBindings(
    tx,
    stale.map(({ id }) => id),
    fresh,
  );

  const affected = [...stale, ...fresh];
  const sessions = affected.flatMap(({ id, rootId, contestants }) => [id, rootId, ...contestants]);
  await markDirty(tx, 'rollup', sessions);
  // Until the first commit is attributed, every commit is dirty anyway.
  if (!(await anyAttributed(tx))) return;
  const trajectoryIds = distinct(affected.map(({ trajectoryId }) => trajectoryId));
  await markCommits(tx, 'attribute', [
    ...(await commitsAffectedBySessions(tx, affected)),
    ...(await commitsAffectedByTrajectories(tx, trajectoryIds)),
  ]);
}
