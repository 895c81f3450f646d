import { Level } from '../../../model/attribution.ts';
import { leastBy } from '../../../model/collections.ts';
import type { Command, Commit } from '../../../model/facts.ts';
import { pullRequestOf } from '../../../model/messages.ts';
import { normalRemote } from '../../../model/paths.ts';
import { DAY, distance, holds, isoSeconds, SECOND } from '../../../model/time.ts';
import { type Acted, type Case, callOf, type Lead } from '../case.ts';
import { atEitherEnd, hasSubject, ranHere } from '../commands.ts';
import { CONFIDENCE } from '../confidence.ts';
import { during, runOf } from '../limits.ts';

/** The forge's clock dates the commit, not the session's. */
const FORGE_SLACK = 15 * SECOND;
/** A merge queue, or `--auto`, merges once the checks pass. */
const QUEUE_WAIT = DAY;

const namesBranch = ({ branch }: Command, { subject }: Commit): boolean =>
  branch !== null && subject.split(/[\s']+/).some((word) => `/${word}`.endsWith(`/${branch.replace(/^origin\//, '')}`));

function mergedIt(subject: Case, command: Acted<Command>): boolean {
  const { commit, places } = subject;
  if (command.kind === 'merge') {
    if (
      commit.parents.length < 2 ||
      !during(command, commit.committedAt) ||
      places.isElsewhere(command.cwd, commit.repositoryIds)
    )
      return false;
    if (hasSubject(command, commit.subject)) return true;
    if (namesBranch(command, commit))
      return command.status !== 'uncertain' || commit.committedAt >= command.at - SECOND;
    return (
      command.subject === null &&
      command.status === 'ok' &&
      atEitherEnd(command, commit.committedAt) &&
      ranHere(subject, command)
    );
  }
  const number = pullRequestOf(commit.subject);
  if (command.kind !== 'pull_request' || command.verb !== 'merge' || number === null) return false;
  const remote = command.url && normalRemote(command.url.replace(/\/pull\/\d+$/, ''));
  if (
    remote ? !places.mayHaveRemote(commit.repositoryIds, remote) : places.isElsewhere(command.cwd, commit.repositoryIds)
  )
    return false;
  // `gh pr merge` fails after merging if it cannot delete the local branch.
  const onTime = distance(runOf(command), commit.committedAt) <= FORGE_SLACK && command.endedAt !== null;
  const here = ranHere(subject, command);
  if (command.number === null) return onTime && here && command.status === 'ok';
  const queued =
    here && command.status === 'ok' && holds({ from: command.at, to: command.at + QUEUE_WAIT }, commit.committedAt);
  return command.number === number && (onTime || queued);
}

/** The session merged the pull request or the branch. That is never authorship of its lines. */
export function mergeCommand(subject: Case): Lead[] {
  const { commit, commands } = subject;
  const gap = (command: Command): number => distance(runOf(command), commit.committedAt);
  const mergers = commands.filter((command) => command.status !== 'failed' && mergedIt(subject, command));
  const merger = leastBy(
    mergers,
    gap,
    ({ status }) => Number(status !== 'ok'),
    ({ at }) => -at,
    ({ trajectoryId }) => trajectoryId,
  );
  if (!merger) return [];
  const certain =
    gap(merger) <= FORGE_SLACK && (merger.number !== null || namesBranch(merger, commit) || merger.subject !== null);
  const what =
    merger.kind === 'merge'
      ? `git ${merger.verb}`
      : `gh pr merge${merger.number === null ? '' : ` for #${merger.number}`}`;
  return [
    {
      actor: merger.actor,
      method: 'MERGE_COMMAND',
      level: certain ? Level.PROVEN : Level.LIKELY,
      confidence: certain ? CONFIDENCE.mergeOnTime : CONFIDENCE.mergeLater,
      roles: ['MERGED'],
      summary: `It ran ${what} at ${isoSeconds(merger.at)}, and the commit is dated ${isoSeconds(commit.committedAt)}.`,
      call: callOf(merger),
    },
  ];
}
