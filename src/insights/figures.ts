import { sumOf } from '../model/collections.ts';
import { isSound } from '../model/sessions.ts';
import type { CommitTally } from '../store/reads/shipped.ts';
import type { SessionTally } from '../store/reads/tallies.ts';
import { gradeExclusions, ratio } from './rates.ts';

/** A mean or a share, and how many of the period's sessions it rests on. */
export interface Rate {
  value: number;
  sessions: number;
  coverage: number;
}

export type Shipped = Pick<CommitTally, 'sessions' | 'commits' | 'insertions' | 'deletions'>;

/** What is said both of a window and of each of its days. A figure with no data is null. */
export interface Figures {
  sessions: number;
  coverage: number | null;
  quality: Rate | null;
  highValue: Rate | null;
  productive: Rate | null;
  meanGrade: Rate | null;
  shipped: Shipped | null;
  unattributed: number;
}

/** What the records alone say of the sessions that no trajectory is soundly bound to. */
export interface Claimed {
  sessions: number;
  productive: number | null;
  meanGrade: number | null;
  commits: number;
}

export const countOf = (tallies: SessionTally[]): number => sumOf(tallies, ({ sessions }) => sessions);

export const isJudged = ({ binding, outcome }: SessionTally): boolean => isSound(binding) && outcome !== 'UNKNOWN';

export function figuresOf(tallies: SessionTally[], commits: CommitTally | undefined): Figures {
  const all = countOf(tallies);
  const rate = (among: SessionTally[], amount: (tally: SessionTally) => number): Rate | null => {
    const sessions = countOf(among);
    return sessions ? { value: sumOf(among, amount) / sessions, sessions, coverage: sessions / all } : null;
  };
  const clean = (dimension: 'alignment' | 'productivity'): SessionTally[] =>
    tallies.filter((tally) => !gradeExclusions(tally.exclusions, tally[dimension].state).length);
  const judged = tallies.filter(isJudged);
  return {
    sessions: all,
    coverage: ratio(countOf(judged), all),
    quality: rate(clean('alignment'), ({ alignment }) => alignment.sum),
    highValue: rate(clean('alignment'), ({ alignment }) => alignment.high),
    productive: rate(judged, ({ outcome, sessions }) => (outcome === 'PRODUCTIVE' ? sessions : 0)),
    meanGrade: rate(clean('productivity'), ({ productivity }) => productivity.sum),
    shipped: commits?.commits ? commits : null,
    unattributed: commits?.unattributed ?? 0,
  };
}

export function claimedOf(tallies: SessionTally[], commits: number): Claimed | null {
  const unbound = tallies.filter(({ binding }) => !isSound(binding));
  if (!unbound.length) return null;
  const told = unbound.filter(({ claimedOutcome }) => claimedOutcome);
  const graded = unbound.filter(({ productivity }) => productivity.state);
  return {
    sessions: countOf(unbound),
    productive: ratio(countOf(told.filter(({ claimedOutcome }) => claimedOutcome === 'productive')), countOf(told)),
    meanGrade: ratio(
      sumOf(graded, ({ productivity }) => productivity.sum),
      countOf(graded),
    ),
    commits,
  };
}
