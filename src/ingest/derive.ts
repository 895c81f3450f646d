import { SILENCE_UNTIL_FINISHED } from '../derive/session/outcome.ts';
import type { Database } from '../store/database.ts';
import { firstDirtyStage, markEverything, markFinished, takeDirty } from '../store/derived/dirty.ts';
import { advanceGeneration, readInfo, setRules } from '../store/info.ts';
import { lock, preferIndexes } from '../store/sql.ts';
import type { Store } from '../store/store.ts';
import type { Stage } from '../store/tables/derived.ts';
import { tidyIfDue } from '../store/tidy.ts';
import { attributeStage } from './stages/attribute.ts';
import { bindStage } from './stages/bind.ts';
import { folderStage } from './stages/folder.ts';
import { historyStage } from './stages/history.ts';
import { rollupStage } from './stages/rollup.ts';
import { standingStage } from './stages/standing.ts';

/** Raise this with any change to the rules: each store is then derived again when it is next opened. */
export const RULES_VERSION = 1;

const STAGES: Record<Stage, (tx: Database, keys: string[]) => Promise<void>> = {
  bind: bindStage,
  folder: folderStage,
  history: historyStage,
  attribute: attributeStage,
  standing: standingStage,
  rollup: rollupStage,
};

/** Bounds memory, and how long the embedded store's one connection is kept from the API. */
const KEYS_PER_BATCH = 1000;

export interface DeriveOptions {
  /** Derive everything again, from the database alone. */
  rebuild?: boolean;
  keysPerBatch?: number;
  signal?: AbortSignal;
  onProgress?: (keys: number) => void;
}

/** Brings derived data up to date with the facts and the clock. Any number of processes may call it at once. */
export async function derive(
  store: Store,
  { rebuild, keysPerBatch = KEYS_PER_BATCH, signal, onProgress }: DeriveOptions = {},
): Promise<void> {
  if (rebuild || (await readInfo(store.db)).rules < RULES_VERSION) {
    await store.transaction(async (tx) => {
      await markEverything(tx);
      await setRules(tx, RULES_VERSION);
    });
  }
  await markFinished(store.db, Date.now() - SILENCE_UNTIL_FINISHED);
  // Keys that another process has taken stay visible until it commits, so this also waits for its work.
  if (!(await firstDirtyStage(store.db))) return;
  for (let taken = 1; taken && !signal?.aborted; onProgress?.(taken)) {
    taken = await store.transaction(async (tx) => {
      await lock(tx, 'derive');
      await preferIndexes(tx);
      const stage = await firstDirtyStage(tx);
      if (!stage) return 0;
      const keys = await takeDirty(tx, stage, keysPerBatch);
      await STAGES[stage](tx, keys);
      await advanceGeneration(tx, keys.length);
      return keys.length;
    });
  }
  await tidyIfDue(store.db);
}
