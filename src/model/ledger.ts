import type { Instant } from './time.ts';

/**
 * `subject` is the id that the session had at the time: its record's or its trajectory's.
 * Both still lead to it after a late record joins the trajectory.
 */
interface Entry {
  subject: string;
  reason: string | null;
  at: Instant;
}

export interface Grade extends Entry {
  /** Of everything but the time, so that a retry adds nothing. */
  id: string;
  dimension: string;
  score: number;
  grader: string;
  digest: string;
}

export interface Correction extends Entry {
  sha: string;
  verdict: 'CONFIRM' | 'REJECT';
  author: string | null;
}
