import { accessSync, chmodSync, closeSync, constants, mkdirSync, openSync, readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { causeOf, UserError } from '../model/errors.ts';

function inDataDir<T>(dataDir: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code === 'EEXIST' ? 'it is not a folder' : causeOf(error);
    throw new UserError(
      `Cannot use the data folder ${dataDir}: ${cause}. Mend that, or set RECEIPTS_DATA_DIR to a folder that you can write to.`,
    );
  }
}

/** The folder is its owner's alone. One that is shared with other things keeps its mode: what we put in it is private. */
export function prepareDataDir(dataDir: string): void {
  inDataDir(dataDir, () => {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    if (!readdirSync(dataDir).length && statSync(dataDir).uid === process.getuid?.()) chmodSync(dataDir, 0o700);
    accessSync(dataDir, constants.W_OK | constants.X_OK);
  });
}

/**
 * Takes the embedded store, or the turn to push, and returns how to give it up. Undefined if another process has it.
 * The lock is the kernel's, so it ends with its owner, even on `kill -9`.
 */
export async function tryToOwn(dataDir: string, what: 'store' | 'push' = 'store'): Promise<(() => void) | undefined> {
  const { tryLock } = await import('fs-native-extensions');
  prepareDataDir(dataDir);
  const file = inDataDir(dataDir, () => openSync(join(dataDir, `${what}.lock`), 'a+', 0o600));
  if (tryLock(file)) return () => closeSync(file);
  closeSync(file);
  return undefined;
}
