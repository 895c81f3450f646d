import type { Config } from '../config/config.ts';
import { groupBy, indexBy } from '../model/collections.ts';
import { DAY, type Instant } from '../model/time.ts';
import type { Database } from '../store/database.ts';
import type { SessionFilter } from '../store/reads/filters.ts';
import { countClaimedCommits, tallyCommits } from '../store/reads/shipped.ts';
import { type SessionTally, tallyPulls, tallySessions } from '../store/reads/tallies.ts';
import { type Arm, armsOf } from './arms.ts';
import { type Claimed, claimedOf, countOf, type Figures, figuresOf, isJudged } from './figures.ts';
import { categoryMonotony, convergence, type Plateau, scorePlateau } from './plateau.ts';

export interface Goal {
  name: string;
  productiveSessions: number;
}

export interface VitalsDay extends Figures {
  day: Instant;
}

export interface Vitals extends Figures {
  days: number;
  since: Instant;
  until: Instant;
  filter: SessionFilter;
  goalsMet: number | null;
  goals: Goal[];
  claimed: Claimed | null;
  plateau: Plateau[];
  daily: VitalsDay[];
}

/** A category or an arm that was used in this long is expected to be used still. */
const MEMORY = 30 * DAY;

function goalsOf({ goals }: Config, tallies: SessionTally[]): Pick<Vitals, 'goals' | 'goalsMet'> {
  const judged = tallies.filter(isJudged);
  const productive = judged.filter(({ outcome }) => outcome === 'PRODUCTIVE');
  const counted = Object.entries(goals).map(([name, categories]) => ({
    name,
    productiveSessions: countOf(productive.filter(({ category }) => categories.includes(category ?? ''))),
  }));
  const met = counted.filter(({ productiveSessions }) => productiveSessions).length;
  return { goals: counted, goalsMet: counted.length && judged.length ? met / counted.length : null };
}

/** The plateaus in what was chosen. Sessions for which nothing is known to have been chosen are no pulls. */
async function plateausOfChoice(db: Database, { thresholds }: Config, filter: SessionFilter): Promise<Plateau[]> {
  const remembered = { ...filter, since: (filter.until ?? 0) - MEMORY };
  const by = ['harness', 'model', 'category'] as const;
  const [current = [], known = []] = await Promise.all(
    [filter, remembered].map((within) => tallyPulls(db, { by: [...by], filter: within, dimension: null })),
  );
  const usage = (...attributes: (typeof by)[number][]): { current: Arm[]; known: Arm[] } => {
    const arms = (tallies: typeof current): Arm[] =>
      armsOf(
        tallies.filter((tally) => attributes.every((attribute) => tally[attribute])),
        { by: attributes, filter, dimension: null },
      );
    return { current: arms(current), known: arms(known) };
  };
  return [...categoryMonotony(usage('category'), thresholds), ...convergence(usage('harness', 'model'), thresholds)];
}

export async function vitalsOf(
  db: Database,
  config: Config,
  { days, until, ...rest }: SessionFilter & { days: number; until: Instant },
): Promise<Vitals> {
  const since = until - days * DAY;
  const filter = { ...rest, since, until };
  const [sessions, commits, claimedCommits, choice] = await Promise.all([
    tallySessions(db, filter, config.thresholds.highValue),
    tallyCommits(db, filter),
    countClaimedCommits(db, filter, ['MISSING', 'CONTESTED']),
    plateausOfChoice(db, config, filter),
  ]);
  const [sessionsOn, commitsOn] = [groupBy(sessions, ({ day }) => day), indexBy(commits, ({ day }) => day)];
  const daily: VitalsDay[] = [];
  for (let day = Math.floor(since / DAY) * DAY; day < until; day += DAY)
    daily.push({ day, ...figuresOf(sessionsOn.get(day) ?? [], commitsOn.get(day)) });
  return {
    days,
    since,
    until,
    filter,
    ...figuresOf(sessions, commitsOn.get(null)),
    ...goalsOf(config, sessions),
    claimed: claimedOf(sessions, claimedCommits),
    plateau: [...choice, ...scorePlateau(daily)],
    daily,
  };
}
