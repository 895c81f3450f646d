import { Level } from '../../../model/attribution.ts';
import type { Command } from '../../../model/facts.ts';
import { sameSubject } from '../../../model/messages.ts';
import { isoSeconds } from '../../../model/time.ts';
import { type Case, callOf, type Lead, makerRole } from '../case.ts';
import { CONFIDENCE } from '../confidence.ts';
import { during } from '../limits.ts';

/** History that a fork replays under new times has calls that take no time. */
const SHORTEST_REAL_CALL = 10;

const tookTime = ({ at, endedAt }: Command): boolean => endedAt === null || endedAt - at >= SHORTEST_REAL_CALL;

/** The session's own commit-making command printed the SHA. */
export function commitOutput({ commit, commands }: Case): Lead[] {
  const printers = commands.filter(({ sha }) => sha !== null && commit.sha.startsWith(sha));
  const byGit = printers.filter((command) => {
    // Dates can be set by hand, and clocks can differ. The subject then rules out a chance prefix.
    const confirmed = tookTime(command) && sameSubject(command.subject ?? '', commit.subject);
    return command.verb !== 'script' && (during(command, commit.committedAt) || confirmed);
  });
  // What a script prints may be an old log. It made the commit only if the commit was made while it ran.
  const makers = byGit.length ? byGit : printers.filter((command) => during(command, commit.committedAt));
  return makers.map((command) => ({
    actor: command.actor,
    method: 'COMMIT_OUTPUT',
    level: Level.PROVEN,
    confidence: byGit.length ? CONFIDENCE.printedSha : CONFIDENCE.printedByScript,
    roles: [makerRole(commit)],
    summary: `Its ${command.verb} command at ${isoSeconds(command.at)} printed ${command.sha}.`,
    call: callOf(command),
    cwd: command.cwd,
  }));
}
