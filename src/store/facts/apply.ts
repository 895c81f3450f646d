import type { Batch, Position } from '../../model/batch.ts';
import { distinct, groupBy, indexBy } from '../../model/collections.ts';
import type { Fragment } from '../../model/facts.ts';
import type { Database } from '../database.ts';
import { advanceGeneration } from '../info.ts';
import { lock, preferIndexes } from '../sql.ts';
import type { Store } from '../store.ts';
import { storeCheckpoints, storeCommits } from './commits.ts';
import { forgottenAmong, storeCorrections, storeGrades, storeTombstones } from './ledger.ts';
import { storeRecords } from './records.ts';
import { storeClones } from './repositories.ts';
import { loadPositions, savePositions } from './sources.ts';
import { storeFragments } from './trajectories.ts';

const slotOf = ({ kind, path }: Position): string => `${kind} ${path}`;

/** Drops a batch whose position does not follow the stored one: another process, or an earlier try, has applied it. */
async function inSequence(tx: Database, host: string, batches: Batch[]): Promise<Batch[]> {
  const versions = new Map<string, number>();
  for (const [kind, given] of groupBy(
    batches.flatMap(({ position }) => position ?? []),
    ({ kind }) => kind,
  )) {
    for (const stored of await loadPositions(
      tx,
      host,
      kind,
      given.map(({ path }) => path),
    ))
      versions.set(slotOf(stored), stored.version);
  }
  return batches.filter(({ position }) => {
    if (!position) return true;
    if (position.version !== (versions.get(slotOf(position)) ?? 0) + 1) return false;
    versions.set(slotOf(position), position.version);
    return true;
  });
}

/** The one way in for facts. The batches, their positions and the marks for the deriver commit together. */
export function applyBatches(store: Store, host: string, offered: Batch[]): Promise<void> {
  return store.transaction(async (tx) => {
    await lock(tx, 'apply');
    await preferIndexes(tx);
    const batches = await inSequence(tx, host, offered);
    const all = <T>(part: (batch: Batch) => T[] | undefined): T[] => batches.flatMap((batch) => part(batch) ?? []);
    await storeTombstones(
      tx,
      all((batch) => batch.tombstones),
    );

    const [records, fragments] = [all((batch) => batch.records), all((batch) => batch.fragments)];
    const [grades, corrections] = [all((batch) => batch.grades), all((batch) => batch.corrections)];
    const forgotten = await forgottenAmong(
      tx,
      distinct([
        ...records.map(({ id }) => id),
        ...fragments.flatMap(({ id, parentId }) => [id, parentId]),
        ...[...grades, ...corrections].map(({ subject }) => subject),
      ]),
    );
    await storeRecords(
      tx,
      records.filter(({ id }) => !forgotten.has(id)),
    );
    const isForgotten = ({ id, parentId }: Fragment): boolean => forgotten.has(id) || forgotten.has(parentId ?? id);
    await storeFragments(
      tx,
      fragments.filter((fragment) => !isForgotten(fragment)),
    );
    // A reader's state holds the start of the first prompt.
    const positions = all(
      ({ position, fragments }) => position && [fragments?.some(isForgotten) ? { ...position, state: null } : position],
    );
    await savePositions(tx, host, [...indexBy(positions, slotOf).values()]);
    await storeCommits(
      tx,
      all((batch) => batch.commits),
    );
    await storeClones(
      tx,
      host,
      all((batch) => batch.checkouts),
      all((batch) => batch.histories),
    );
    await storeCheckpoints(
      tx,
      all((batch) => batch.checkpoints),
    );
    await storeGrades(
      tx,
      grades.filter(({ subject }) => !forgotten.has(subject)),
    );
    await storeCorrections(
      tx,
      corrections.filter(({ subject }) => !forgotten.has(subject)),
    );
    await advanceGeneration(tx, 0);
  });
}
