import { existsSync, realpathSync, statSync } from 'node:fs';
import { readdir } from 'node:fs/promises';
import { sep } from 'node:path';
import type { Bookmark, Source } from '../model/batch.ts';
import { indexBy } from '../model/collections.ts';
import { causeOf } from '../model/errors.ts';
import { stampOf } from '../readers/position.ts';
import { recordFiles, recordsPrefix } from '../readers/records/files.ts';
import { mayHoldTrajectories, trajectoryStamp } from '../readers/trajectories/files.ts';
import type { Sink } from './sink.ts';

export interface PendingFile {
  path: string;
  /** About how much of it is unread. */
  bytes: number;
  /** Whether it has a position. */
  known: boolean;
}

export interface Unreadable {
  path: string;
  cause: string;
}

/** Whether the system keeps something from us. A link to itself, or what was deleted meanwhile, hides nothing. */
export const isWithheld = ({ cause }: Unreadable): boolean => /^E(?!LOOP|NOENT|NOTDIR)[A-Z]+:/.test(cause);

export interface Scan {
  pending: PendingFile[];
  unchanged: number;
  unreadable: Unreadable[];
}

const NEVER_ENTERED = new Set(['.git', 'node_modules']);

async function walk(path: string, scan: Scan, entered: Set<string>, visit: (file: string) => void): Promise<void> {
  try {
    const stat = statSync(path, { throwIfNoEntry: false });
    if (stat?.isFile() && mayHoldTrajectories(path)) visit(path);
    // Links can lead in a circle.
    if (!stat?.isDirectory() || entered.size === entered.add(realpathSync.native(path)).size) return;
    for (const entry of await readdir(path, { withFileTypes: true })) {
      const child = `${path}${sep}${entry.name}`;
      if (entry.isFile() && mayHoldTrajectories(entry.name)) visit(child);
      else if (!entry.isFile() && !NEVER_ENTERED.has(entry.name)) await walk(child, scan, entered, visit);
    }
  } catch (error) {
    scan.unreadable.push({ path, cause: causeOf(error) });
  }
}

/** What is unread in a source of files. `under` narrows a trajectory source to one file or folder in it. */
export async function scanSource(sink: Pick<Sink, 'bookmarks'>, { kind, path }: Source, under = path): Promise<Scan> {
  const bookmarks = indexBy(
    await sink.bookmarks(kind, kind === 'records' ? recordsPrefix(path) : under),
    (bookmark) => bookmark.path,
  );
  const scan: Scan = { pending: [], unchanged: 0, unreadable: [] };
  const visit = (file: string): void => {
    const bookmark: Bookmark | undefined = bookmarks.get(file);
    const stamp = kind === 'records' ? stampOf(file) : trajectoryStamp(file);
    const size = Number.parseInt(stamp, 10) || 0;
    if (stamp === bookmark?.stamp) scan.unchanged += 1;
    else
      scan.pending.push({
        path: file,
        bytes: size > (bookmark?.offset ?? 0) ? size - (bookmark?.offset ?? 0) : size,
        known: Boolean(bookmark),
      });
  };
  if (kind === 'records') recordFiles(path).filter(existsSync).forEach(visit);
  else await walk(under, scan, new Set(), visit);
  return scan;
}
