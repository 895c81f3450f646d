import { Level } from '../../../model/attribution.ts';
import { leastBy } from '../../../model/collections.ts';
import { distance } from '../../../model/time.ts';
import { actorOf, type Case, type Lead } from '../case.ts';
import { CONFIDENCE } from '../confidence.ts';

/** An Entire checkpoint links the session to the commit. Idle sessions are linked too, so alone it is no credit. */
export function checkpoint({ commit, checkpointed, sessionsNamed }: Case): Lead[] {
  return checkpointed.flatMap((key): Lead[] => {
    const session = leastBy(
      sessionsNamed(key),
      ({ startedAt, endedAt }) => distance({ from: startedAt ?? 0, to: endedAt ?? 0 }, commit.authoredAt),
      ({ id }) => id,
    );
    if (!session) return [];
    const summary = "The commit's Entire checkpoint lists the session.";
    return [
      {
        actor: actorOf(session),
        method: 'CHECKPOINT',
        level: Level.WEAK,
        confidence: CONFIDENCE.checkpoint,
        roles: [],
        summary,
      },
    ];
  });
}
