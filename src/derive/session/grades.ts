import { ascending } from '../../model/collections.ts';
import type { GradeStanding } from '../../model/sessions.ts';
import type { Claim } from './claims.ts';
import type { Dossier } from './dossier.ts';

/** The latest score in each dimension. A submitted grade replaces the record's own. */
export function gradesOf(
  { record, binding, grades }: Dossier,
  claims: Claim[],
  digest: string,
): Record<string, GradeStanding> {
  // The record's grade judged the trajectory that it points at, and the commits that it lists.
  const contaminated =
    binding.overruled || binding.kind === 'TIME_SLICE' || claims.some(({ verdict }) => verdict !== 'CONFIRMED');
  const own = Object.entries(record?.grades ?? {}).map(([dimension, score]): [string, GradeStanding] => [
    dimension,
    { score, state: contaminated ? 'CONTAMINATED' : 'CLEAN', grader: 'record', reason: null },
  ]);
  const submitted = grades
    .toSorted(
      ascending(
        ({ at }) => at,
        ({ id }) => id,
      ),
    )
    .map(({ dimension, score, grader, reason, digest: judged }): [string, GradeStanding] => [
      dimension,
      { score, state: judged === digest ? 'CLEAN' : 'STALE', grader, reason },
    ]);
  return Object.fromEntries([...own, ...submitted]);
}
