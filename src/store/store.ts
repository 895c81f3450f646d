import { Mutex } from 'async-mutex';
import { entryOf } from '../model/collections.ts';
import { causeOf, UserError } from '../model/errors.ts';
import { type Database, databaseOn } from './database.ts';
import type { Driver } from './drivers/driver.ts';
import { migrate } from './migrate.ts';

export interface Store {
  db: Database;
  /** For the API's queries. */
  reader: Database;
  transaction<T>(work: (tx: Database) => Promise<T>): Promise<T>;
  /** Waits until nobody else, in any process, is doing the work of this name. */
  exclusively: Driver['exclusively'];
  /** How many statements `reader` has run. */
  statements(): number;
  close(): Promise<void>;
}

export async function storeOn(driver: Driver): Promise<Store> {
  let statements = 0;
  const locks = new Map<string, Mutex>();
  const store: Store = {
    db: databaseOn(driver.run),
    reader: databaseOn((...query) => {
      statements += 1;
      return driver.runLimited(...query);
    }),
    transaction: (work) => driver.transaction((run) => work(databaseOn(run))),
    exclusively: (name, work) =>
      entryOf(locks, name, () => new Mutex()).runExclusive(() => driver.exclusively(name, work)),
    statements: () => statements,
    close: driver.close,
  };
  try {
    await store.transaction(migrate);
  } catch (error) {
    await driver.close().catch(() => {});
    throw error;
  }
  return store;
}

export async function openServerStore(url: string): Promise<Store> {
  const { connectToServer } = await import('./drivers/server.ts');
  try {
    return await storeOn(connectToServer(url));
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(`Cannot open the database: ${causeOf(error)}. Check RECEIPTS_DATABASE_URL and the server.`);
  }
}

/** `release` gives up the ownership that the caller took with `tryToOwn`. */
export async function openEmbeddedStore(dataDir: string, release: () => void): Promise<Store> {
  const { openEmbedded } = await import('./drivers/embedded.ts');
  try {
    const store = await storeOn(await openEmbedded(dataDir));
    return { ...store, close: () => store.close().finally(release) };
  } catch (error) {
    release();
    if (error instanceof UserError) throw error;
    throw new UserError(
      `Cannot open the store in ${dataDir}: ${causeOf(error)}. Check its disk's free space and its permissions.`,
    );
  }
}
