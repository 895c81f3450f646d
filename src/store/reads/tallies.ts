import { type SQL, sql } from 'drizzle-orm';
import type { RecordOutcome } from '../../model/facts.ts';
import type { ArmAttributes, BindingKind, Exclusion, GradeState, Outcome } from '../../model/sessions.ts';
import { DAY, type Instant } from '../../model/time.ts';
import type { Database } from '../database.ts';
import { exclusionsIn, sessions } from '../tables/derived.ts';
import { gradeIn, matchesSession, type SessionFilter } from './filters.ts';
import { byFirst, commaList, select } from './query.ts';

// SQL only counts sessions that are alike. What each kind of session is worth is decided in `insights/`.

export interface GradeTally {
  state: GradeState | null;
  sum: number;
}

export interface SessionTally {
  /** The start of a UTC day. */
  day: Instant;
  category: string | null;
  binding: BindingKind;
  outcome: Outcome;
  claimedOutcome: RecordOutcome | null;
  exclusions: Exclusion[];
  sessions: number;
  productivity: GradeTally;
  alignment: GradeTally & { high: number };
}

export const dayOf = (time: unknown): SQL => sql`${time} - ${time} % ${sql.raw(String(DAY))}`;

export async function selectTallies<Row extends { exclusions: Exclusion[] }>(db: Database, query: SQL): Promise<Row[]> {
  const rows = await select<{ exclusions: string }>(db, query);
  return rows.map((row) => ({ ...row, exclusions: exclusionsIn(row.exclusions) }) as Row);
}

export function tallySessions(db: Database, filter: SessionFilter, highValue: number): Promise<SessionTally[]> {
  const [productivity, alignment] = [gradeIn('productivity'), gradeIn('alignment')];
  return selectTallies(
    db,
    sql`select day, category, binding, outcome, claimed_outcome as "claimedOutcome", exclusions, count(*) as sessions,
        json_build_object('state', productivity, 'sum', coalesce(sum(productivity_score), 0)) as productivity,
        json_build_object('state', alignment, 'sum', coalesce(sum(alignment_score), 0),
          'high', count(*) filter (where alignment_score >= ${highValue})) as alignment
      from (select *, ${dayOf(sessions.startedAt)} as day,
          ${productivity.state} as productivity, ${productivity.score} as productivity_score,
          ${alignment.state} as alignment, ${alignment.score} as alignment_score
        from ${sessions} where ${matchesSession(filter)}) graded
      ${byFirst(6)}, graded.productivity, graded.alignment`,
  );
}

const ARM_COLUMNS = {
  harness: sessions.harness,
  model: sessions.chosenModel,
  category: sessions.chosenCategory,
  contextTier: sessions.contextTier,
  abGroup: sessions.abGroup,
};
export type ArmAttribute = keyof typeof ARM_COLUMNS;

export interface ArmsQuery {
  by: ArmAttribute[];
  filter: SessionFilter;
  /** Null for the evidence basis. */
  dimension: string | null;
  decay?: { halfLife: number; now: Instant };
}

export interface PullTally extends Partial<Pick<ArmAttributes, ArmAttribute>> {
  exclusions: Exclusion[];
  state: GradeState | null;
  pulls: number;
  /** The pulls and their values, each weighed by its age. */
  weight: number;
  sum: number;
}

/** Postgres raises an error where a float would underflow. */
const MAX_HALVINGS = 500;

export function tallyPulls(db: Database, { by, filter, dimension, decay }: ArmsQuery): Promise<PullTally[]> {
  const { state, score } =
    dimension === null ? { state: sql`null::text`, score: sessions.evidenceReward } : gradeIn(dimension);
  const age =
    decay && sql`greatest(${decay.now}::bigint - ${sessions.startedAt}, 0)::float8 / ${decay.halfLife}::float8`;
  const weight = age && sql`power(0.5::float8, least(${age}, ${sql.raw(String(MAX_HALVINGS))}))`;
  const keys = [
    ...by.map((name) => sql`${ARM_COLUMNS[name]} as ${sql.identifier(name)}`),
    sql`exclusions, ${state} as state`,
  ];
  const sums = weight
    ? sql`sum(${weight}) as weight, sum(${weight} * ${score})`
    : sql`count(*) as weight, sum(${score})`;
  return selectTallies(
    db,
    sql`select ${commaList(keys)}, count(*) as pulls, ${sums} as sum from ${sessions}
      where ${matchesSession(filter)} ${byFirst(by.length + 2)}`,
  );
}
