import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { distinct } from '../../model/collections.ts';
import { UserError } from '../../model/errors.ts';
import { type Checkout, type HistoryChange, Reach } from '../../model/facts.ts';
import { stableId } from '../../model/ids.ts';
import { portablePath } from '../../model/paths.ts';
import type { CheckpointProgress } from '../entire/checkpoints.ts';
import { type ReadRequest, stampOf } from '../position.ts';
import { locate, remotesOf, rootCommitsOf, worktreesOf } from './clone.ts';
import { isCheckpointRef, type Ref, refsOf, type Tips, tipsOf } from './refs.ts';
import { gitLines, orNothing } from './run.ts';

export interface HistoryState {
  tips: Tips;
  rootCommits: string[];
  shallow: string[];
  checkpointStamp: string;
  checkpoints?: CheckpointProgress;
}

export interface HistoryUpdate {
  checkouts: Checkout[];
  change: HistoryChange;
  /** Commits whose parents the clone lacks. */
  shallow: string[];
  /** Entire's refs, if there may be something new to read in them. */
  checkpointRefs?: Ref[];
  stamp: string;
  /** With the checkpoints as far as they had been read before. */
  state: HistoryState;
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
  const checkpointRefs = refs.filter(isCheckpointRef);
  // A fetch can bring the files that a checkpoint lacked without moving a ref.
  const packs = stampOf(join(gitDir, 'objects', 'pack'));
  const checkpointStamp = checkpointRefs.length ? stableId(JSON.stringify(checkpointRefs), packs) : '';
  const stamp = stableId(JSON.stringify([tips, shallow, folders, remotes, checkpointStamp]));
  if (stamp === previous?.stamp) return undefined;

  const saved = previous?.state as HistoryState | undefined;
  const comparable = saved && String(saved.shallow) === String(shallow);
  const changes = comparable ? await orNothing(reachesSince(path, saved.tips, tips)) : undefined;
  const reaches = changes ?? (await reachesSince(path, { all: [], defaults: [] }, tips));
  const rootCommits =
    changes && saved?.rootCommits.length
      ? saved.rootCommits
      : await rootCommitsOf(path, tips.defaults.length ? tips.defaults : tips.all);
  return {
    checkouts: folders.map((folder) => ({ path: folder, remotes, rootCommits })),
    change: { path: portablePath(path), reaches: [...reaches], complete: Boolean(saved && !changes) },
    shallow,
    checkpointRefs: checkpointStamp === (saved?.checkpointStamp ?? '') ? undefined : checkpointRefs,
    stamp,
    state: { tips, rootCommits, shallow, checkpointStamp, checkpoints: saved?.checkpoints },
  };
}
