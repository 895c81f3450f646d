import type { Checkout } from './facts.ts';
import { fileName } from './paths.ts';

export type RepositoryIdentity = Pick<Checkout, 'remotes' | 'rootCommits'>;

const meet = (a: string[], b: string[]): boolean => a.some((item) => b.includes(item));

/** Whether two sets of remotes could be forks of one project. Projects made from one template have other names. */
export const mayBeForks = (a: string[], b: string[]): boolean =>
  !a.length || !b.length || meet(a.map(fileName), b.map(fileName));

/** A shallow clone lacks the root commit and a local one lacks the remote, so either will do. */
export const sameRepository = (a: RepositoryIdentity, b: RepositoryIdentity): boolean =>
  meet(a.remotes, b.remotes) || (meet(a.rootCommits, b.rootCommits) && mayBeForks(a.remotes, b.remotes));
