import { existsSync } from 'node:fs';
import { UserError } from '../model/errors.ts';
import { portablePath } from '../model/paths.ts';
import { resolveRevision } from '../readers/git/blame.ts';
import type { Database } from '../store/database.ts';
import { listSources } from '../store/facts/sources.ts';
import { rowsWhere } from '../store/sql.ts';
import { checkouts } from '../store/tables/facts.ts';

export interface Clone {
  repositoryId: string;
  path: string;
}

/** The only folders that git is run in: this host's repository sources. A path from a record or a batch is never one. */
export async function clonesOn(db: Database, host: string): Promise<Clone[]> {
  const sources = (await listSources(db, host)).filter(
    ({ kind, origin }) => kind === 'repository' && origin !== 'removed',
  );
  const paths = sources.map(({ path }) => portablePath(path));
  return (await rowsWhere(db, checkouts, checkouts.path, paths)).filter((checkout) => checkout.host === host);
}

/** The first clone in which a revision names a commit. */
export async function findRevision(clones: Clone[], revision: string): Promise<(Clone & { sha: string }) | undefined> {
  for (const clone of clones) {
    const sha = existsSync(clone.path) ? await resolveRevision(clone.path, revision) : undefined;
    if (sha) return { ...clone, sha };
  }
  return undefined;
}

export async function requireRevision(clones: Clone[], revision: string): Promise<Clone & { sha: string }> {
  const found = await findRevision(clones, revision);
  if (found) return found;
  throw new UserError(
    clones.some(({ path }) => existsSync(path))
      ? `No clone of the repository on the server has the revision ${revision}. Check its spelling, or fetch it there.`
      : 'Line blame and diffs read git, and the server has no clone of this repository. Add one there with --repo: a bare clone will do.',
  );
}
