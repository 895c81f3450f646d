import { causeOf, UserError } from '../model/errors.ts';
import { type Database, databaseOn } from './database.ts';
import type { Driver, Run } from './drivers/driver.ts';
import { migrate } from './migrate.ts';

export interface Store {
  db: Database;
  /** For the API's queries. */
  reader: Database;
  transaction<T>(work: (tx: Database) => Promise<T>): Promise<T>;
  exclusively: Driver['exclusively'];
  /** How many statements it has run. */
  statements(): number;
  close(): Promise<void>;
}

export async function storeOn(driver: Driver): Promise<Store> {
  let statements = 0;
  const counted = (run: Run): Database =>
    databaseOn((...query) => {
      statements += 1;
      return run(...query);
    });
  const store: Store = {
    db: counted(driver.run),
    reader: counted(driver.runLimited),
    transaction: (work) => driver.transaction((run) => work(counted(run))),
    exclusively: driver.exclusively,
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
