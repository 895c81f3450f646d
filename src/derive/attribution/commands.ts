import type { Command } from '../../model/facts.ts';
import { sameSubject } from '../../model/messages.ts';
import { type Instant, MINUTE, SECOND } from '../../model/time.ts';
import { type Acted, type Case, isInTime } from './case.ts';
import { during } from './limits.ts';

// Questions about commit commands that several methods ask.

/** A call may wait long for approval, or run tests before or after it commits. The commit is at one of its ends. */
const CALL_ENDS = { start: 15 * SECOND, end: MINUTE };

export const atEitherEnd = (command: Command, at: Instant): boolean =>
  during(command, at) &&
  command.endedAt !== null &&
  (at <= command.at + CALL_ENDS.start || at >= command.endedAt - CALL_ENDS.end);

export const hasSubject = (command: Command, subject: string): boolean =>
  command.subject !== null && sameSubject(command.subject, subject);

/** Commands that may have made a commit in this commit's repository. */
export const commitCommands = ({ commit, commands, places }: Case): Acted<Command>[] =>
  commands.filter(
    ({ kind, status, cwd }) =>
      kind === 'commit' && status !== 'failed' && !places.isElsewhere(cwd, commit.repositoryIds),
  );

/** Whether the commit that a command made is in the history, as itself or rewritten, and is not this one. */
export function madeAnother({ commit, commitsNear }: Case, command: Command): boolean {
  return commitsNear(command).some(({ sha, subject, authoredAt, committedAt }) => {
    if (sha === commit.sha) return false;
    if (command.sha !== null && sha.startsWith(command.sha)) return true;
    return hasSubject(command, subject) && (during(command, authoredAt) || during(command, committedAt));
  });
}

/** Whether the command's session edited one of the commit's files beforehand, in whatever folder. */
export function editedItsFiles({ commit, editsTo, lookback }: Case, { actor, at }: Acted<Command>): boolean {
  return commit.files.some(({ path }) =>
    editsTo(path).all.some((edit) => edit.actor.id === actor.id && edit.at <= at && isInTime(edit, lookback)),
  );
}

/** Whether something other than the time says that a command ran in this commit's repository. */
export const ranHere = (subject: Case, command: Acted<Command>): boolean =>
  subject.places.isIn(command.cwd, subject.commit.repositoryIds, command.actor.origin) ||
  editedItsFiles(subject, command);
