import { Level } from '../../../model/attribution.ts';
import type { Command } from '../../../model/facts.ts';
import { sameSubject } from '../../../model/messages.ts';
import { isoSeconds } from '../../../model/time.ts';
import { type Acted, type Case, callOf, type Lead, makerRole } from '../case.ts';
import { carries, commitCommands, hasSubject, onTime, tookTime } from '../commands.ts';
import { CONFIDENCE } from '../confidence.ts';
import { during } from '../limits.ts';

/** The session's own commit-making command printed the SHA. */
export function commitOutput(subject: Case): Lead[] {
  const { commit, commands, commitsNear } = subject;
  const printers = commands.filter(({ sha }) => sha !== null && commit.sha.startsWith(sha));
  const byGit = printers.filter((command) => {
    // Dates can be set by hand, and clocks can differ. The subject then rules out a chance prefix.
    const confirmed = tookTime(command) && sameSubject(command.subject ?? '', commit.subject);
    // A quiet commit may be followed by a look at an old log.
    const onlyRead = (): boolean =>
      commit.committedAt < command.at && commitsNear(command).some((other) => onTime(command, other));
    return command.verb !== 'script' && (during(command, commit.committedAt) || (confirmed && !onlyRead()));
  });
  // What a script prints may be an old log. It made the commit only if that was made while it ran, by no other.
  const isAnothers = ({ actor }: Acted<Command>): boolean =>
    commitCommands(subject).some(
      (other) =>
        other.actor.id !== actor.id &&
        other.sha === null &&
        other.status === 'ok' &&
        hasSubject(other, commit.subject) &&
        onTime(other, commit),
    );
  const makers = byGit.length
    ? byGit
    : printers.filter((command) => during(command, commit.committedAt) && !isAnothers(command));
  return makers.map((command) => ({
    actor: command.actor,
    method: 'COMMIT_OUTPUT',
    level: Level.PROVEN,
    confidence: byGit.length ? CONFIDENCE.printedSha : CONFIDENCE.printedByScript,
    roles: [makerRole(commit)],
    summary: `Its ${command.verb} command at ${isoSeconds(command.at)} printed ${command.sha}.`,
    call: callOf(command),
    cwd: command.cwd,
    carried: carries(command),
  }));
}
