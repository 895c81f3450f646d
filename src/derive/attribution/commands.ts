import { type Command, type CommitFile, type Edit, isDiscard } from '../../model/facts.ts';
import { sameSubject } from '../../model/messages.ts';
import { type Instant, MINUTE, SECOND } from '../../model/time.ts';
import { Distinction, distinctionOf } from '../../privacy/fingerprint.ts';
import { type Acted, type Case, type CommitHead, isInTime } from './case.ts';
import { during } from './limits.ts';

// Questions about commit commands that several methods ask.

/** A call may wait long for approval, or run tests before or after it commits. The commit is at one of its ends. */
const CALL_ENDS = { start: 15 * SECOND, end: MINUTE };

export const atEitherEnd = (command: Command, at: Instant): boolean =>
  during(command, at) &&
  command.endedAt !== null &&
  (at <= command.at + CALL_ENDS.start || at >= command.endedAt - CALL_ENDS.end);

/** Replayed history has calls that take no time, and so has a harness that logs a call only once it is over. */
const SHORTEST_REAL_CALL = 10;

export const tookTime = ({ at, endedAt }: Command): boolean => endedAt === null || endedAt - at >= SHORTEST_REAL_CALL;

export const onTime = (command: Command, { committedAt }: CommitHead): boolean =>
  command.endedAt !== null && during(command, committedAt);

/** A shorter subject could be anyone's. */
const DISTINCT_SUBJECT = 25;

export const hasDistinctSubject = ({ subject }: Command): boolean => (subject?.length ?? 0) >= DISTINCT_SUBJECT;

/** Whether the command only makes a new form of a commit that was there. */
export const carries = ({ verb }: Command): boolean => ['amend', 'cherry-pick', 'rebase', 'am'].includes(verb);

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

/** Many repositories have a file of one name. An edit is to another if the commit has none of the lines that it wrote. */
function mayBeIn(file: CommitFile, { kind, added, swaps }: Edit): boolean {
  if (isDiscard({ kind })) return false;
  const telling = new Set(added.filter((line) => distinctionOf(line) > Distinction.COMMON));
  if (file.cut || !telling.size) return true;
  return file.added.some((line) => telling.has(line)) || swaps.some((swap) => file.swaps.includes(swap));
}

/** Whether the command's session edited one of the commit's files beforehand, in whatever folder. */
export function editedItsFiles({ commit, editsTo, lookback }: Case, { actor, at }: Acted<Command>): boolean {
  return commit.files.some((file) =>
    editsTo(file.path).all.some(
      (edit) => edit.actor.id === actor.id && edit.at <= at && isInTime(edit, lookback) && mayBeIn(file, edit),
    ),
  );
}

/** Whether something other than the time says that a command ran in this commit's repository. */
export const ranHere = (subject: Case, command: Acted<Command>): boolean =>
  subject.places.isIn(command.cwd, subject.commit.repositoryIds, command.actor.origin) ||
  editedItsFiles(subject, command);
