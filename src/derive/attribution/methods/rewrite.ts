import { type Edge, isCredit, Level } from '../../../model/attribution.ts';
import { leastBy } from '../../../model/collections.ts';
import type { Command } from '../../../model/facts.ts';
import { listedSubjects, plainSubject, pullRequestOf } from '../../../model/messages.ts';
import { distance, holds, isoSeconds } from '../../../model/time.ts';
import { type Acted, type Case, callOf, type Lead, makerRole, short } from '../case.ts';
import {
  atEitherEnd,
  commitCommands,
  editedItsFiles,
  hasDistinctSubject,
  hasSubject,
  madeAnother,
  ranHere,
} from '../commands.ts';
import { CONFIDENCE } from '../confidence.ts';
import { during, lookbackFrom, runOf } from '../limits.ts';

function lead({ commit }: Case, command: Acted<Command>, level: Level, confidence: number, why: string): Lead {
  const summary = `It made ${command.sha ?? 'a commit'} at ${isoSeconds(command.at)}, and this commit ${why}.`;
  return {
    actor: command.actor,
    method: 'REWRITE',
    level,
    confidence,
    roles: [makerRole(commit)],
    summary,
    call: callOf(command),
    cwd: command.cwd,
  };
}

const KINSHIP = { form: 'another form', squash: 'a squash', piece: 'a piece', revert: 'a revert' };

function hasLinesIn({ files }: Case['commit'], { work }: Edge): boolean {
  const own = new Set(work);
  return files.some(
    ({ added, removed }) => added.some((line) => own.has(line)) || removed.some((line) => own.has(-line)),
  );
}

/** The original is in the history: its edges pass to this commit, or to the piece that has their lines. */
export function rewriteOfCommit({ commit: target, sources }: Case): Lead[] {
  return sources.flatMap(({ kind, commit, edges }) =>
    edges
      .filter((edge) => edge.authored && (isCredit(edge) || (edge.level === Level.AMBIGUOUS && edge.roles.length > 0)))
      .filter((edge) => kind !== 'piece' || hasLinesIn(target, edge))
      .map(
        (edge): Lead => ({
          actor: { id: edge.sessionId, sessionIds: [edge.sessionId], contested: false },
          method: 'REWRITE',
          level: edge.level,
          confidence: Math.round(edge.confidence * CONFIDENCE.inheritance * 100) / 100,
          roles: edge.roles,
          summary: `This commit is ${KINSHIP[kind]} of ${short(commit.sha)}, which is the session's by ${edge.method}.`,
          call: edge.evidence[0]?.call,
          carried: !edge.share,
        }),
      ),
  );
}

/** Amend, rebase and cherry-pick keep the author date, which is when the session's command ran. */
export function rewriteByMessage(subject: Case): Lead[] {
  const { commit } = subject;
  const originals = commitCommands(subject).filter((command) => {
    const madeThis =
      command.sha === null
        ? during(command, commit.committedAt) && command.endedAt !== null
        : commit.sha.startsWith(command.sha);
    const rewritten = command.sha !== null || commit.committedAt > commit.authoredAt;
    return rewritten && !madeThis && hasSubject(command, commit.subject) && during(command, commit.authoredAt);
  });
  // Two sessions can commit with one message in the same second. Each then has a commit of its own.
  const unrivalled = originals.filter(
    (command) => commit.committedAt > commit.authoredAt || !madeAnother(subject, command),
  );
  const original = leastBy(
    unrivalled,
    (command) => distance(runOf(command), commit.authoredAt),
    (command) => Number(!editedItsFiles(subject, command)),
    ({ trajectoryId, call }) => `${trajectoryId} ${call}`,
  );
  if (!original) return [];
  const level = original.status === 'ok' ? Level.PROVEN : Level.LIKELY;
  return [lead(subject, original, level, CONFIDENCE.rewriteByMessage, 'has its message and its author date')];
}

/** Reworded, with the original gone: only the author date is left to go by. */
export function rewriteByTime(subject: Case): Lead[] {
  const { commit, commitsNear } = subject;
  if (commit.committedAt <= commit.authoredAt || subject.sources.some(({ kind }) => kind === 'form')) return [];
  const [only, ...others] = commitCommands(subject).filter(
    (command) =>
      command.verb === 'commit' &&
      command.status === 'ok' &&
      atEitherEnd(command, commit.authoredAt) &&
      !during(command, commit.committedAt) &&
      !madeAnother(subject, command) &&
      ranHere(subject, command),
  );
  if (!only || others.some(({ actor }) => actor.id !== only.actor.id)) return [];
  const rivalled = commitsNear(only).some(
    ({ authoredAt }) => authoredAt !== commit.authoredAt && during(only, authoredAt),
  );
  return rivalled && !editedItsFiles(subject, only)
    ? []
    : [lead(subject, only, Level.LIKELY, CONFIDENCE.rewriteByTime, 'has its author date')];
}

/** The subjects of the commits that a message says were squashed into it. */
export const squashedSubjects = ({ subject, message }: Case['commit']): string[] => [
  ...listedSubjects(message),
  ...(pullRequestOf(subject) === null ? [] : [subject]),
];

/** Squashed, with the originals gone: the message lists their subjects. */
export function squashByMessage(subject: Case): Lead[] {
  const { commit, places } = subject;
  const listed = new Set(commit.parents.length > 1 ? [] : squashedSubjects(commit).map(plainSubject));
  if (!listed.size) return [];
  const isListed = (command: Acted<Command>): boolean => {
    if (command.subject === null || !listed.has(plainSubject(command.subject)) || command.status !== 'ok') return false;
    if (
      !holds(lookbackFrom(commit.committedAt), runOf(command).to) ||
      during(command, commit.authoredAt) ||
      madeAnother(subject, command)
    )
      return false;
    const distinct =
      hasDistinctSubject(command) && places.isIn(command.cwd, commit.repositoryIds, command.actor.origin);
    return distinct || editedItsFiles(subject, command);
  };
  // A subject that recurs, such as "Update the journal", stands for its latest use.
  const latest = new Map(
    commitCommands(subject)
      .filter(isListed)
      .map((command) => [plainSubject(command.subject ?? ''), command]),
  );
  return [...latest.values()].map((command) =>
    lead(subject, command, Level.LIKELY, CONFIDENCE.squashByMessage, 'is a squash that lists its subject'),
  );
}
