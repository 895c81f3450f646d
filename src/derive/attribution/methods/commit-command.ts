import { Level } from '../../../model/attribution.ts';
import { ascending } from '../../../model/collections.ts';
import type { Command } from '../../../model/facts.ts';
import { distance, holds, isoSeconds } from '../../../model/time.ts';
import { type Acted, type Case, type CommitHead, callOf, type Lead, makerRole } from '../case.ts';
import {
  atEitherEnd,
  carries,
  commitCommands,
  editedItsFiles,
  hasDistinctSubject,
  hasSubject,
  onTime,
  ranHere,
  tookTime,
} from '../commands.ts';
import { CONFIDENCE } from '../confidence.ts';
import { CLOCK_SLACK, COMMAND_MARGIN, during, reachOf, runOf } from '../limits.ts';

function lead({ commit }: Case, command: Acted<Command>, level: Level, confidence: number, why: string): Lead {
  const summary = `It ran git ${command.verb === 'amend' ? 'commit --amend' : command.verb} at ${isoSeconds(command.at)}, ${why}.`;
  const { actor, cwd } = command;
  return {
    actor,
    method: 'COMMIT_COMMAND',
    level,
    confidence,
    roles: [makerRole(commit)],
    summary,
    call: callOf(command),
    cwd,
    carried: carries(command),
  };
}

/** One command makes one commit: the nearest with its message. */
function isNearest({ commit, commitsNear }: Case, command: Command): boolean {
  const gap = (head: CommitHead): number =>
    Math.min(...[head.authoredAt, head.committedAt].map((at) => Math.abs(at - command.at)));
  return !commitsNear(command).some(
    (other) =>
      other.sha !== commit.sha &&
      hasSubject(command, other.subject) &&
      (onTime(command, other) || gap(other) < gap(commit)),
  );
}

/** Away from its call, a message alone is too little. A commit that the call could not have made needs the most. */
function isCorroborated(subject: Case, command: Acted<Command>): boolean {
  const { committedAt } = subject.commit;
  // A pipe can hide a failure, so a commit made after the call had ended is somebody's second try.
  if (command.endedAt !== null && tookTime(command) && committedAt > command.endedAt) return false;
  const mayBeRunning =
    command.endedAt === null
      ? committedAt >= command.at - CLOCK_SLACK && committedAt <= command.at + COMMAND_MARGIN
      : !tookTime(command) && committedAt < command.at;
  return (
    editedItsFiles(subject, command) || (mayBeRunning && (hasDistinctSubject(command) || ranHere(subject, command)))
  );
}

/** A commit command that printed no SHA has the commit's message and its time. */
export function commandByMessage(subject: Case): Lead[] {
  const { commit } = subject;
  const matching = commitCommands(subject).filter((command) => {
    if (command.sha !== null || !hasSubject(command, commit.subject)) return false;
    if (onTime(command, commit)) return true;
    // A call that failed made nothing later, and a commit with two dates is a rewrite of what it made.
    const rewritten =
      command.verb !== 'amend' && during(command, commit.authoredAt) && commit.committedAt > commit.authoredAt;
    return (
      command.status !== 'uncertain' &&
      !rewritten &&
      holds(reachOf(command), commit.committedAt) &&
      isNearest(subject, command) &&
      isCorroborated(subject, command)
    );
  });
  const ranks = [
    (command: Command) =>
      command.endedAt === null
        ? Math.abs(commit.committedAt - command.at)
        : distance(runOf(command), commit.committedAt),
    (command: Command) => Number(command.status !== 'ok'),
    (command: Acted<Command>) => Number(!editedItsFiles(subject, command)),
  ];
  const [best] = matching.sort(ascending(...ranks, ({ trajectoryId, call }) => `${trajectoryId} ${call}`));
  if (!best) return [];
  const equals = matching.filter(
    (other) => other === best || (other.actor.id !== best.actor.id && !ascending(...ranks)(best, other)),
  );
  if (equals.length > 1) {
    const why = 'with this message, and so did another session at the same moment';
    return equals.map((command) => lead(subject, command, Level.AMBIGUOUS, 1 / equals.length, why));
  }
  return onTime(best, commit) && best.status === 'ok'
    ? [
        lead(
          subject,
          best,
          Level.PROVEN,
          CONFIDENCE.messageAndTime,
          'with this message, and the commit was made while it ran',
        ),
      ]
    : [
        lead(
          subject,
          best,
          Level.LIKELY,
          CONFIDENCE.messageNearTime,
          'with this message, about when the commit was made',
        ),
      ];
}

/** A commit command whose message is unknown ran in this repository, and no other commit or command fits that moment. */
export function commandByTime(subject: Case): Lead[] {
  const { commit, commitsNear } = subject;
  const [only, ...others] = commitCommands(subject).filter(
    (command) =>
      command.sha === null &&
      command.subject === null &&
      command.status === 'ok' &&
      command.verb !== 'rebase' &&
      atEitherEnd(command, commit.committedAt) &&
      ranHere(subject, command),
  );
  if (!only || others.some(({ actor }) => actor.id !== only.actor.id)) return [];
  if (
    commitsNear(only).some(
      (other) => other.sha !== commit.sha && other.authoredAt !== commit.authoredAt && onTime(only, other),
    )
  )
    return [];
  return [
    lead(subject, only, Level.LIKELY, CONFIDENCE.timeAlone, 'and this is the only commit that was made while it ran'),
  ];
}
