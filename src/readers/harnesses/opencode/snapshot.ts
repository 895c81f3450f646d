import { constants, copyFileSync, existsSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Database } from 'node-sqlite3-wasm';

export const writeAheadLog = (database: string): string => `${database}-wal`;

/**
 * Reads a private copy of a SQLite database that another program may have open.
 * This driver locks by making a folder beside the file, and knows nothing of the other program's locks.
 */
export async function withSnapshot<T>(path: string, read: (database: Database) => T): Promise<T> {
  const { default: sqlite } = await import('node-sqlite3-wasm');
  const folder = mkdtempSync(join(tmpdir(), 'receipts-'));
  const copy = join(folder, 'snapshot.db');
  let database: Database | undefined;
  try {
    copyFileSync(path, copy, constants.COPYFILE_FICLONE);
    if (existsSync(writeAheadLog(path))) copyFileSync(writeAheadLog(path), writeAheadLog(copy));
    database = new sqlite.Database(copy, { readOnly: true });
    // The driver has no shared memory, without which only an exclusive connection can read the log.
    database.exec('PRAGMA locking_mode = EXCLUSIVE');
    return read(database);
  } finally {
    database?.close();
    rmSync(folder, { recursive: true, force: true });
  }
}
