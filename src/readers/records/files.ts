import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';

export const RECORDS_FILE = 'session-records.jsonl';

const ROTATED = /-archive-.*\.jsonl$|\.jsonl\.bak[^/]*$/;

export const isRotated = (path: string): boolean => ROTATED.test(basename(path));

/** What the paths of a records file and of its rotated copies start with. */
export const recordsPrefix = (path: string): string => path.replace(/\.jsonl$/, '');

/** A records file, after the rotated copies beside it. */
export function recordFiles(path: string): string[] {
  const [folder, stem] = [dirname(path), basename(recordsPrefix(path))];
  const names = existsSync(folder) ? readdirSync(folder) : [];
  const copies = names.filter((name) => name.startsWith(stem) && name.search(ROTATED) === stem.length);
  return [...copies.sort().map((name) => join(folder, name)), path];
}
