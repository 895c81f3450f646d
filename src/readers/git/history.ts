import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Position } from '../../model/batch.ts';
import { distinct } from '../../model/collections.ts';
import { UserError } from '../../model/errors.ts';
import { type Checkout, type HistoryChange, Reach } from '../../model/facts.ts';
import { stableId } from '../../model/ids.ts';
import { portablePath } from '../../model/paths.ts';
import { nextPosition, type ReadRequest } from '../position.ts';
import { locate, remotesOf, rootCommitsOf, worktreesOf } from './clone.ts';
import { refsOf, type Tips, tipsOf } from './refs.ts';
import { gitLines, orNothing } from './run.ts';

interface HistoryState {
  tips: Tips;
  rootCommits: string[];
  shallow: string[];
}

export interface HistoryUpdate {
  checkouts: Checkout[];
  change: HistoryChange;
  /** Commits whose parents the clone lacks. */
  shallow: string[];
  position: Position;
}

/** Newest first. */
const reachable = async (folder: string, from: string[], notFrom: string[] = []): Promise<string[]> =>
  from.every((sha) => notFrom.includes(sha))
    ? []
    : gitLines(folder, ['rev-list', '--stdin'], [...from, ...notFrom.map((sha) => `^${sha}`)]);

/** Fails if an old tip has been pruned since. */
async function reachesSince(folder: string, old: Tips, now: Tips): Promise<Map<string, number>> {
  const [gained, demoted, lost, promoted] = await Promise.all([
    reachable(folder, now.all, old.all),
    reachable(folder, old.defaults, now.defaults),
    reachable(folder, old.all, now.all),
    reachable(folder, now.defaults, old.defaults),
  ]);
  const at = (shas: string[], reach: number) => shas.map((sha): [string, number] => [sha, reach]);
  return new Map([
    ...at(gained, Reach.SIDE),
    ...at(demoted, Reach.SIDE),
    ...at(lost, Reach.DROPPED),
    ...at(promoted, Reach.DEFAULT),
  ]);
}

function shallowCommits(gitDir: string): string[] {
  const file = join(gitDir, 'shallow');
  return existsSync(file) ? readFileSync(file, 'utf8').split('\n').filter(Boolean) : [];
}

/** How a clone's history differs from what was read last. Undefined if it does not. */
export async function readHistory(request: ReadRequest): Promise<HistoryUpdate | undefined> {
  const { path, previous } = request;
  const [{ main, gitDir }, refs, worktrees, remotes] = await Promise.all([
    locate(path),
    refsOf(path),
    worktreesOf(path),
    remotesOf(path),
  ]);
  if (main !== path) throw new UserError(`${path} is no longer the main folder of a repository. Add ${main} instead.`);
  const tips = tipsOf(refs, worktrees);
  const shallow = shallowCommits(gitDir);
  const folders = distinct([path, ...worktrees.slice(1).map((worktree) => worktree.path)]).map(portablePath);
  const stamp = stableId(JSON.stringify([tips, shallow, folders, remotes]));
  if (stamp === previous?.stamp) return undefined;

  const saved = previous?.state as HistoryState | undefined;
  const comparable = saved && String(saved.shallow) === String(shallow);
  const changes = comparable ? await orNothing(reachesSince(path, saved.tips, tips)) : undefined;
  const reaches = changes ?? (await reachesSince(path, { all: [], defaults: [] }, tips));
  const rootCommits =
    changes && saved?.rootCommits.length
      ? saved.rootCommits
      : await rootCommitsOf(path, tips.defaults.length ? tips.defaults : tips.all);
  const state: HistoryState = { tips, rootCommits, shallow };
  return {
    checkouts: folders.map((folder) => ({ path: folder, remotes, rootCommits })),
    change: { path: portablePath(path), reaches: [...reaches], complete: Boolean(saved && !changes) },
    shallow,
    position: nextPosition(request, { stamp, offset: 0, state, problems: [] }),
  };
}
