import type { CallRef } from './attribution.ts';
import type { Summary } from './summary.ts';
import type { Instant, Period } from './time.ts';

export type BindingKind = 'SENTINEL' | 'DIRECT' | 'TIME_FIT' | 'TIME_SLICE' | 'CONTESTED' | 'MISSING';
export type Outcome = 'PRODUCTIVE' | 'NOOP' | 'FAILED' | 'VIOLATED_POLICY' | 'UNKNOWN';

export const isSound = (binding: BindingKind): boolean => binding !== 'MISSING' && binding !== 'CONTESTED';

/** A stretch of a trajectory. A harness replays many events in a millisecond, so time alone cannot end a copy. */
export interface Stretch extends Period {
  /** Events of its first millisecond that are copies: the ids of calls, and the keys of others. */
  copied?: number[];
}

/** Which events of a trajectory are a session's, counted from the trajectory's first. */
export interface Extent {
  summary: Summary;
  calls: Period[];
  messages: Period[];
  /** For a fork's own history: as in its `Stretch`. */
  copied?: number[];
}

/** A session, as far as binding decides it. Its id is its record's, else its trajectory's. */
export interface Binding {
  id: string;
  key: string;
  kind: BindingKind;
  recordId: string | null;
  trajectoryId: string | null;
  /** The harness's own id. */
  harnessKey: string | null;
  parentId: string | null;
  /** The session that its work is credited to: itself, unless it is a subagent. */
  rootId: string;
  /** Where the root is contested: every session that might be the root. */
  contestants: string[];
  /** When the trajectory's events are this session's. */
  periods: Stretch[];
  /** Set where that is only part of the trajectory. */
  extent: Extent | null;
  startedAt: Instant | null;
  endedAt: Instant | null;
  /** Other records that point at the trajectory that its record points at. */
  sharers: number;
  /** Whether its record points at a trajectory other than the one that it was bound to. */
  overruled: boolean;
}

export type FindingKind =
  'UNSUPPORTED_CLAIM' | 'SHARED_TRAJECTORY' | 'COMMIT_DID_NOT_LAND' | 'DAMAGED_TRAJECTORY' | 'REVERTED';

export interface Finding {
  kind: FindingKind;
  summary: string;
  sha?: string;
  call?: CallRef;
}

/** Something that a session provably did to a pull request or an issue. */
export interface ForgeAction {
  kind: 'pull_request' | 'issue';
  verb: string;
  number: number | null;
  url: string | null;
  call: CallRef;
}

export type Exclusion =
  | 'RUNNING'
  | 'NO_TRAJECTORY'
  | 'CONTESTED'
  | 'UNKNOWN_OUTCOME'
  | 'INFRASTRUCTURE_FAILURE'
  | 'UNSEEN_REPOSITORY'
  | 'SUBAGENT'
  | 'UNGRADED'
  | 'CONTAMINATED'
  | 'STALE';

export interface Reward {
  value: number | null;
  exclusions: Exclusion[];
}

export type GradeState = 'CLEAN' | 'CONTAMINATED' | 'STALE';

/** The latest score in a dimension, and whether what it judged is still the session's. */
export interface GradeStanding {
  score: number;
  state: GradeState;
  grader: string;
  reason: string | null;
}

/** What a selector chose for a session. */
export interface ArmAttributes {
  harness: string | null;
  model: string | null;
  category: string | null;
  contextTier: string | null;
  abGroup: string | null;
  runType: string | null;
  recorded: boolean;
}

export const DEFAULT_DIMENSION = 'productivity';

/** Names one feed: the evidence basis, or the grade basis in one dimension. */
export const channelOf = (dimension: string | null): string => (dimension === null ? 'evidence' : `grade:${dimension}`);

/** `exclusions` are those that hold under either basis. */
export function gradeReward(
  exclusions: Exclusion[],
  grade: Pick<GradeStanding, 'score' | 'state'> | undefined,
): Reward {
  const own: Exclusion[] = !grade ? ['UNGRADED'] : grade.state === 'CLEAN' ? [] : [grade.state];
  const all = [...exclusions, ...own];
  return { value: grade && !all.length ? grade.score : null, exclusions: all };
}
