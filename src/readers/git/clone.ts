import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { distinct } from '../../model/collections.ts';
import type { Checkout } from '../../model/facts.ts';
import { ancestry, normalRemote, portablePath } from '../../model/paths.ts';
import { gitLines, orNothing } from './run.ts';

export interface Worktree {
  path: string;
  head?: string;
  branch?: string;
}

export interface Location {
  /** The top of the work tree that holds the folder, spelt as the folder was, or the bare repository. */
  top: string;
  /** The clone's main folder, which all its worktrees share. */
  main: string;
  gitDir: string;
}

/** The clone's worktrees, the main one first. */
export async function worktreesOf(folder: string): Promise<Worktree[]> {
  const worktrees: Worktree[] = [];
  for (const line of await gitLines(folder, ['worktree', 'list', '--porcelain'])) {
    const [, field, value = ''] = /^(\w+) (.*)/.exec(line) ?? [];
    const last = worktrees.at(-1);
    if (field === 'worktree') worktrees.push({ path: value });
    else if (last && field === 'HEAD' && !/^0+$/.test(value)) last.head = value;
    else if (last && field === 'branch') last.branch = value;
  }
  return worktrees;
}

/** Fails with git's reason if the folder is in no repository. */
export async function locate(folder: string): Promise<Location> {
  const asked = ['--is-inside-work-tree', '--path-format=absolute', '--git-dir', '--git-common-dir', '--show-prefix'];
  const [inside, ownDir, gitDir = '', prefix = ''] = await gitLines(folder, ['rev-parse', ...asked]);
  if (inside !== 'true') return { top: gitDir, main: gitDir.replace(/\/\.git$/, ''), gitDir };
  const [real = ''] = await gitLines(folder, ['rev-parse', '--show-toplevel']);
  const spelt = resolve(folder, prefix.replace(/[^/]+/g, '..'));
  const main = ownDir === gitDir ? real : ((await worktreesOf(folder))[0]?.path ?? real);
  return { top: existsSync(resolve(spelt, '.git')) ? spelt : real, main, gitDir };
}

/** `origin`, else the first. Another remote may be a different project's. */
export async function remotesOf(folder: string): Promise<string[]> {
  const lines = (await orNothing(gitLines(folder, ['config', '--get-regexp', String.raw`^remote\..*\.url$`]))) ?? [];
  const chosen = lines.find((line) => line.startsWith('remote.origin.url ')) ?? lines[0] ?? '';
  return distinct([normalRemote(chosen.slice(chosen.indexOf(' ') + 1))]);
}

export async function rootCommitsOf(folder: string, tips: string[]): Promise<string[]> {
  return (await orNothing(gitLines(folder, ['rev-list', '--max-parents=0', '--first-parent', '--stdin'], tips))) ?? [];
}

/** The nearest folder at or above this one that has a `.git`, if this one exists. */
export function topOf(folder: string): string | undefined {
  return existsSync(folder) ? ancestry(portablePath(folder)).find((above) => existsSync(`${above}/.git`)) : undefined;
}

/** The root commits that a clone had when it was last read. */
export type KnownRoots = (main: string) => Promise<string[]>;

/** Which repository a folder is in. Undefined if git takes it for none. */
export async function checkoutAt(
  folder: string,
  knownRoots: KnownRoots,
): Promise<(Checkout & { main: string }) | undefined> {
  const location = await orNothing(locate(folder));
  if (!location) return undefined;
  // Checking that the known roots are still there spares a walk of the whole history.
  const known = await knownRoots(location.main);
  const [remotes, kept] = await Promise.all([remotesOf(folder), known.length ? rootCommitsOf(folder, known) : []]);
  const rootCommits = kept.length ? kept : await rootCommitsOf(folder, ['HEAD']);
  return { path: portablePath(location.top), main: location.main, remotes, rootCommits };
}
