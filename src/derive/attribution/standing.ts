import type { Relation } from '../../model/attribution.ts';
import { ascending, entryOf, groupBy, leastBy } from '../../model/collections.ts';
import type { Instant } from '../../model/time.ts';

export interface Contender {
  sha: string;
  reach: number;
  committedAt: Instant;
}

export interface Standing {
  sha: string;
  supersededBy: string | null;
  revertedBy: string | null;
}

/** On the default branch if it is there, else in some branch, and then the latest. */
const PREFERENCE = [(one: Contender) => -one.reach, (one: Contender) => -one.committedAt, (one: Contender) => one.sha];

/** Which form of each change survives, and whether it was reverted. The input must be closed under the relations. */
export function standingsOf(commits: Map<string, Contender>, relations: Relation[]): Standing[] {
  const known = relations.filter(({ source, target }) => commits.has(source) && commits.has(target));
  const [bySource, byTarget] = [groupBy(known, ({ source }) => source), groupBy(known, ({ target }) => target)];
  const commitsOf = (shas: Iterable<string>): Contender[] => [...shas].flatMap((sha) => commits.get(sha) ?? []);
  const targetsOf = (shas: Set<string>, wanted: Relation['kind']): string[] =>
    [...shas]
      .flatMap((sha) => bySource.get(sha) ?? [])
      .flatMap(({ kind, target }) => (kind === wanted ? [target] : []));

  const groups = new Map<string, Set<string>>();
  const formsOf = (sha: string): Set<string> =>
    entryOf(groups, sha, () => {
      const forms = new Set([sha]);
      for (const form of forms) {
        for (const { kind, source, target } of [...(bySource.get(form) ?? []), ...(byTarget.get(form) ?? [])]) {
          if (kind === 'form') forms.add(source).add(target);
        }
      }
      for (const form of forms) groups.set(form, forms);
      return forms;
    });

  /** The change itself, and every squash that it went into. */
  const carriersOf = (sha: string): Set<string> => {
    const carriers = new Set(formsOf(sha));
    for (const carrier of carriers)
      for (const squash of targetsOf(new Set([carrier]), 'squash'))
        for (const form of formsOf(squash)) carriers.add(form);
    return carriers;
  };

  return [...commits.values()].map((commit) => {
    const survivor = leastBy(commitsOf(carriersOf(commit.sha)), ...PREFERENCE) ?? commit;
    const reverts = commitsOf(targetsOf(formsOf(survivor.sha), 'revert').flatMap((sha) => [...formsOf(sha)]))
      .filter(({ reach, committedAt }) => reach >= survivor.reach && committedAt >= survivor.committedAt)
      // A revert that was itself reverted left the change in place.
      .filter(({ sha, reach }) => !commitsOf(targetsOf(formsOf(sha), 'revert')).some((undo) => undo.reach >= reach))
      .sort(ascending(...PREFERENCE));
    return {
      sha: commit.sha,
      supersededBy: survivor === commit ? null : survivor.sha,
      revertedBy: reverts[0]?.sha ?? null,
    };
  });
}
