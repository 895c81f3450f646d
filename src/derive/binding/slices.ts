import { ascending, leastBy } from '../../model/collections.ts';
import type { SessionRecord } from '../../model/facts.ts';
import { ALL_TIME, distance, HOUR, holds, MINUTE, type Period, widen } from '../../model/time.ts';
import { type Bindable, gapBetween, sameHarness, spanOf, TOLERANCE, windowIn } from './windows.ts';

/** A record, and the window in which it may have run a trajectory. */
export type Claim = [SessionRecord, Period];

/** Records whose windows overlap, and the part of the trajectory that is one of theirs. */
export interface Slice {
  records: SessionRecord[];
  periods: Period[];
}

interface Run extends Slice {
  window: Period;
}

/** A session may outlast its record by this much without having been resumed. */
export const OVERRUN = 10 * MINUTE;

/**
 * The window in which a record that points at a trajectory could have run it. Undefined if the times contradict
 * the pointer: a run begins with a prompt or after a silence, never in the middle of another's work.
 */
export function plausibleWindow(record: SessionRecord, trajectory: Bindable): Period | undefined {
  if (!sameHarness(record, trajectory)) return undefined;
  const [window, span] = [windowIn(record, trajectory), spanOf(trajectory)];
  if (!window || !span || window.from === window.to)
    return gapBetween(record, trajectory) <= HOUR ? (span ?? ALL_TIME) : undefined;
  const opens = { from: window.from - TOLERANCE, to: window.to };
  return trajectory.summary.openings.some((at) => holds(opens, at)) ? window : undefined;
}

function runsOf(claims: Claim[]): Run[] {
  const runs: Run[] = [];
  for (const [record, window] of claims.toSorted(
    ascending(
      ([, { from }]) => from,
      ([{ id }]) => id,
    ),
  )) {
    const last = runs.at(-1);
    const slack = Math.min(TOLERANCE, (window.to - window.from) / 4);
    if (last && window.from + slack <= last.window.to) {
      last.records.push(record);
      last.window.to = Math.max(last.window.to, window.to);
    } else runs.push({ records: [record], window: { ...window }, periods: [] });
  }
  return runs;
}

/** Shares a trajectory among the runs that claim it. A slice without records is what none of them ran. */
export function sliceAmong(trajectory: Bindable, claims: Claim[]): Slice[] {
  const runs = runsOf(claims);
  const rest: Slice = { records: [], periods: [] };
  let current: { slice: Slice; period: Period } | undefined;
  for (const at of trajectory.summary.openings.toSorted((a, b) => a - b)) {
    const near = runs.filter(({ window }) => holds(widen(window, OVERRUN), at));
    const slice =
      leastBy(
        near,
        ({ window }) => distance(window, at),
        ({ window }) => -window.from,
      ) ?? rest;
    if (slice === current?.slice) continue;
    if (current) current.period.to = at - 1;
    current = { slice, period: { from: current ? at : ALL_TIME.from, to: ALL_TIME.to } };
    slice.periods.push(current.period);
  }
  if (!current) return [{ records: claims.map(([record]) => record), periods: [ALL_TIME] }];
  return [...runs, rest].filter(({ periods }) => periods.length);
}
