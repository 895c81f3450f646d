import { distinct } from '../../model/collections.ts';
import type { Worktree } from './clone.ts';
import { gitLines } from './run.ts';

export interface Ref {
  name: string;
  sha: string;
  /** For a symbolic ref. */
  target: string;
}

export interface Tips {
  all: string[];
  /** Of the default branch, here and on the remote. */
  defaults: string[];
}

const WORK_REF = /^refs\/(?:heads|tags|remotes|pull|merge-requests)\//;
/** Checkpoint branches, and the trial merges that a forge makes of each pull request. */
const BOOKKEEPING_REF = /^refs\/(?:(?:heads|remotes\/[^/]+)\/entire\/|(?:pull|merge-requests)\/\d+\/merge$)/;
const CHECKPOINT_REF = /^refs\/(?:(?:heads|remotes\/[^/]+)\/entire\/checkpoints\/v1$|entire\/checkpoints\/)/;

export const isCheckpointRef = ({ name }: Ref): boolean => CHECKPOINT_REF.test(name);

export async function refsOf(folder: string): Promise<Ref[]> {
  const lines = await gitLines(folder, ['for-each-ref', '--format=%(refname) %(objectname) %(symref)']);
  return lines.map((line) => {
    const [name = '', sha = '', target = ''] = line.split(' ');
    return { name, sha, target };
  });
}

function defaultRefs(refs: Ref[], worktrees: Worktree[]): Ref[] {
  const named = [
    refs.find(({ name }) => name === 'refs/remotes/origin/HEAD')?.target.replace('refs/remotes/origin/', ''),
    'main',
    'master',
    'trunk',
    worktrees[0]?.branch?.replace('refs/heads/', ''),
  ];
  const refsOfBranch = (branch: string): Ref[] =>
    refs.filter(({ name }) => name === `refs/heads/${branch}` || name === `refs/remotes/origin/${branch}`);
  return (
    distinct(named)
      .map(refsOfBranch)
      .find((found) => found.length) ?? []
  );
}

/** Where the history of real work starts from. A detached worktree counts too. */
export function tipsOf(refs: Ref[], worktrees: Worktree[]): Tips {
  const work = refs.filter(({ name }) => WORK_REF.test(name) && !BOOKKEEPING_REF.test(name));
  const detached = worktrees.filter(({ branch }) => !branch).map(({ head }) => head);
  return {
    all: distinct([...work.map(({ sha }) => sha), ...detached]).sort(),
    defaults: distinct(defaultRefs(refs, worktrees).map(({ sha }) => sha)).sort(),
  };
}
