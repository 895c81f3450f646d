import { Level } from '../../../model/attribution.ts';
import { actorOf, type Case, type Lead } from '../case.ts';
import { CONFIDENCE } from '../confidence.ts';

/** The session's record lists the commit, and there is no trajectory to check that against. */
export function recordClaim({ claimants }: Case): Lead[] {
  const others = claimants.length > 1 ? ` So do ${claimants.length - 1} more without one.` : '';
  return claimants.map((session) => ({
    actor: actorOf(session),
    method: 'RECORD_CLAIM',
    level: Level.WEAK,
    confidence: CONFIDENCE.recordClaim / claimants.length,
    roles: [],
    summary: `Its record lists the commit, and it has no trajectory.${others}`,
  }));
}
