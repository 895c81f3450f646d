import { chmodSync, closeSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';

/** The folder holds transcripts and a token, so it is its owner's alone. */
export function prepareDataDir(dataDir: string): void {
  mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  chmodSync(dataDir, 0o700);
}

/**
 * Takes the embedded store, or the turn to push, and returns how to give it up. Undefined if another process has it.
 * The lock is the kernel's, so it ends with its owner, even on `kill -9`.
 */
export async function tryToOwn(dataDir: string, what: 'store' | 'push' = 'store'): Promise<(() => void) | undefined> {
  const { tryLock } = await import('fs-native-extensions');
  prepareDataDir(dataDir);
  const file = openSync(join(dataDir, `${what}.lock`), 'a+', 0o600);
  if (tryLock(file)) return () => closeSync(file);
  closeSync(file);
  return undefined;
}
