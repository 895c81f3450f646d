import { distinctionOf } from '../privacy/fingerprint.ts';
import { ascending, distinct } from './collections.ts';
import type { Commit, CommitFile } from './facts.ts';
import { numericKey } from './ids.ts';
import {
  checkpointTrailers,
  listedSubjects,
  pickedShas,
  plainSubject,
  pullRequestOf,
  revertedShas,
  sessionTrailers,
} from './messages.ts';

/** The keys under which commits are filed, so that derivation finds what concerns a fact without scanning. */
export const commitKey = {
  subject: (subject: string): number => numericKey('subject', plainSubject(subject)),
  pullRequest: (number: number): number => numericKey('pull request', number),
  session: (key: string): number => numericKey('session', key.toLowerCase()),
  checkpoint: (id: string): number => numericKey('checkpoint', id),
  /** A commit that the message names. */
  mention: (sha: string): number => numericKey('mention', shaPrefix(sha)),
  authorship: (commit: Pick<Commit, 'authorEmail' | 'authoredAt'>): number =>
    numericKey('authorship', commit.authorEmail, commit.authoredAt),
};

/** The shortest abbreviation that git prints. */
export const shaPrefix = (sha: string): string => sha.slice(0, 7);

function diffKey(files: CommitFile[], inverse: boolean): number | null {
  if (!files.some((file) => file.added.some(distinctionOf) || file.removed.some(distinctionOf))) return null;
  const sum = (lines: number[]): number => lines.reduce((total, line) => total + line, 0);
  const sides = files.toSorted(ascending((file) => file.path)).map((file) => {
    const both = [`${sum(file.added)}/${file.insertions}`, `${sum(file.removed)}/${file.deletions}`];
    return `${file.path} ${(inverse ? both.reverse() : both).join(' ')}`;
  });
  return numericKey('patch', ...sides);
}

/** The same for commits that make the same change. Null for a change with nothing to tell it by. */
export const patchKey = (files: CommitFile[]): number | null => diffKey(files, false);

/** The patch key of the change that undoes this one. */
export const inversePatchKey = (files: CommitFile[]): number | null => diffKey(files, true);

export function keysOf(commit: Commit): number[] {
  const { subject, message } = commit;
  const pullRequest = pullRequestOf(subject);
  return distinct([
    commitKey.authorship(commit),
    patchKey(commit.files),
    pullRequest === null ? null : commitKey.pullRequest(pullRequest),
    ...[subject, ...listedSubjects(message)].map(commitKey.subject),
    ...sessionTrailers(message).map(commitKey.session),
    ...checkpointTrailers(message).map(commitKey.checkpoint),
    ...[...revertedShas(message), ...pickedShas(message)].map(commitKey.mention),
  ]);
}
