import { isCredit, type Verdict } from '../../model/attribution.ts';
import { indexBy } from '../../model/collections.ts';
import { shaPrefix } from '../../model/keys.ts';
import { isSound } from '../../model/sessions.ts';
import { type ClaimedCommit, type Dossier, isUnderstood } from './dossier.ts';

export interface Claim extends ClaimedCommit {
  verdict: Verdict;
  /** Whether the commit is in any history that we read. */
  known: boolean;
}

function verdictOn(dossier: Dossier, { sha, owners }: ClaimedCommit): Verdict {
  const edge = dossier.edges.find((own) => own.sha === sha);
  if (edge && isCredit(edge)) return 'CONFIRMED';
  // Without its trajectory, a session could be any that has no record, or have committed what another wrote.
  if (!isSound(dossier.binding.kind))
    return owners.some(({ recorded, committed }) => recorded && committed) ? 'REFUTED' : 'UNVERIFIABLE';
  return owners.length || (!edge && isUnderstood(dossier)) ? 'REFUTED' : 'UNVERIFIABLE';
}

/** The commits that the session's record lists, checked against the evidence. */
export function claimsOf(dossier: Dossier): Claim[] {
  const claims = (dossier.record?.claims ?? []).map((claimed): Claim => {
    const commit = dossier.claimed(claimed);
    if (commit) return { ...commit, known: true, verdict: verdictOn(dossier, commit) };
    // It has been rewritten since, or is in a repository that we do not read.
    const printed = dossier.commands.some(
      ({ sha, verb, actor }) => sha && verb !== 'script' && !actor.contested && shaPrefix(sha) === shaPrefix(claimed),
    );
    return { sha: shaPrefix(claimed), owners: [], known: false, verdict: printed ? 'CONFIRMED' : 'UNVERIFIABLE' };
  });
  return [...indexBy(claims, ({ sha }) => sha).values()];
}
