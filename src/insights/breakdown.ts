import { ascending, groupBy, indexBy, isPresent, sumOf } from '../model/collections.ts';
import type { Facet, Facets, GroupCommits, GroupTally } from '../store/reads/breakdown.ts';
import { gradeExclusions, ratio } from './rates.ts';

export interface Group extends Facets {
  name: string;
  sessions: number;
  commits: number;
  reverts: number;
  insertions: number;
  deletions: number;
  meanGrade: number | null;
  graded: number;
  outputTokens: number | null;
}

export const GROUP_ORDERS = {
  SESSIONS: (group: Group): number => -group.sessions,
  COMMITS: (group: Group): number => -group.commits,
  LINES: (group: Group): number => -(group.insertions + group.deletions),
  REVERTS: (group: Group): number => -group.reverts,
  LOWEST_GRADE: (group: Group): number => group.meanGrade ?? Number.POSITIVE_INFINITY,
};

export function groupsOf(by: Facet[], tallies: GroupTally[], commits: GroupCommits[]): Group[] {
  const keyOf = (facets: Facets): string => JSON.stringify(by.map((facet) => facets[facet]));
  const commitsOf = indexBy(commits, keyOf);
  const groups = [...groupBy(tallies, keyOf)].map(([key, own]): Group => {
    const clean = own.filter(({ exclusions, state }) => !gradeExclusions(exclusions, state).length);
    const graded = sumOf(clean, ({ sessions }) => sessions);
    const tokens = own.map(({ outputTokens }) => outputTokens).filter(isPresent);
    return {
      ...Object.fromEntries(by.map((facet) => [facet, own[0]?.[facet]])),
      name: by.map((facet) => own[0]?.[facet] ?? '?').join(' ') || 'all',
      sessions: sumOf(own, ({ sessions }) => sessions),
      commits: commitsOf.get(key)?.commits ?? 0,
      reverts: commitsOf.get(key)?.reverts ?? 0,
      insertions: sumOf(own, ({ insertions }) => insertions),
      deletions: sumOf(own, ({ deletions }) => deletions),
      meanGrade: ratio(
        sumOf(clean, ({ scores }) => scores ?? 0),
        graded,
      ),
      graded,
      outputTokens: tokens.length ? sumOf(tokens, Number) : null,
    };
  });
  return groups.sort(ascending(({ name }) => name));
}
