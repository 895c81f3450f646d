import { Level } from '../../../model/attribution.ts';
import type { Binding } from '../../../model/sessions.ts';
import { distance, isoSeconds, MINUTE } from '../../../model/time.ts';
import { actorOf, type Case, type Lead } from '../case.ts';
import { CONFIDENCE } from '../confidence.ts';
import { NEAREST_WINDOW_MARGIN } from '../limits.ts';

/** The commit's author date is inside the window of a session without a trajectory, or else nearest to it. */
export function timeWindow({ commit, bystanders, places }: Case): Lead[] {
  const gap = ({ startedAt, endedAt }: Binding): number =>
    distance({ from: startedAt ?? 0, to: endedAt ?? 0 }, commit.authoredAt);
  const inWorkspace = bystanders.filter(({ project }) => !places.isElsewhere(project, commit.repositoryIds));
  const least = Math.min(...inWorkspace.map(gap));
  if (least > NEAREST_WINDOW_MARGIN) return [];
  const nearest = inWorkspace.filter((session) => gap(session) === least);
  const rivals = nearest.length > 1 ? `, as it is for ${nearest.length - 1} more` : '';
  const where = least ? `${Math.ceil(least / MINUTE)} min outside` : 'inside';
  return nearest.map((session) => ({
    actor: actorOf(session),
    method: least ? 'NEAREST_WINDOW' : 'TIME_WINDOW',
    level: nearest.length > 1 ? Level.AMBIGUOUS : Level.WEAK,
    confidence: (least ? CONFIDENCE.nearestWindow : CONFIDENCE.timeWindow) / nearest.length,
    roles: [],
    summary: `The author date, ${isoSeconds(commit.authoredAt)}, is ${where} its window${rivals}. It has no trajectory.`,
  }));
}
