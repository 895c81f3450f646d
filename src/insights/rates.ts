import { type Exclusion, type GradeState, gradeReward } from '../model/sessions.ts';

/** Null, never 0, where there is nothing to take a share of. */
export const ratio = (part: number, whole: number): number | null => (whole ? part / whole : null);

/** Why sessions that are alike have no reward on the grade basis. Empty if their grades are clean. */
export const gradeExclusions = (exclusions: Exclusion[], state: GradeState | null): Exclusion[] =>
  gradeReward(exclusions, state ? { state, score: 0 } : undefined).exclusions;

export const percent = (share: number): string => `${Math.round(100 * share)}%`;
