import { leastBy } from '../model/collections.ts';
import { stableId } from '../model/ids.ts';
import type { Grade } from '../model/ledger.ts';
import type { Database } from '../store/database.ts';
import { gradesOfSubjects } from '../store/derived/sessions.ts';
import { advanceGeneration } from '../store/info.ts';
import { lock } from '../store/sql.ts';
import type { Service } from './service.ts';

/** Makes a change that is not a batch, and derives what follows from it. */
export async function amend<T>({ store, syncer }: Service, change: (tx: Database) => Promise<T>): Promise<T> {
  const result = await store.transaction(async (tx) => {
    await lock(tx, 'apply');
    const changed = await change(tx);
    await advanceGeneration(tx, 0);
    return changed;
  });
  await syncer.sink.settle(false);
  return result;
}

/** The grade to store. Undefined for a retry: one that repeats its grader's latest in that dimension. */
export async function freshGrade(db: Database, given: Omit<Grade, 'id' | 'at'>): Promise<Grade | undefined> {
  const { subject, dimension, grader, score, reason, digest } = given;
  const earlier = (await gradesOfSubjects(db, [subject])).filter((grade) => grade.dimension === dimension);
  const latest = leastBy(
    earlier.filter((grade) => grade.grader === grader),
    ({ at }) => -at,
  );
  if (latest?.score === score && latest.reason === reason && latest.digest === digest) return undefined;
  const at = Math.max(Date.now(), ...earlier.map((grade) => grade.at + 1));
  return { ...given, at, id: stableId('grade', subject, dimension, grader, score, reason, digest, latest?.id) };
}
