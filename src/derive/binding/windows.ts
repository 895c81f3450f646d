import { leastBy } from '../../model/collections.ts';
import { HARNESSES, type Harness } from '../../model/events.ts';
import type { SessionRecord } from '../../model/facts.ts';
import type { Stretch } from '../../model/sessions.ts';
import type { Summary } from '../../model/summary.ts';
import { distance, type Period, SECOND } from '../../model/time.ts';

/** A trajectory as binding sees it. For a fork, `summary` is of its own history. */
export interface Bindable {
  id: string;
  key: string;
  harness: Harness;
  parentId: string | null;
  locators: string[];
  summary: Summary;
  /** For a fork, where its own history is. */
  ownStretch: Stretch | null;
}

/** A launcher notes its times a little before the harness starts and after it ends. */
export const TOLERANCE = 75 * SECOND;

/** The windows that a record may mean, the likelier first. */
export function windowsOf({ startedAt: from, endedAt: to, reversible }: SessionRecord): Period[] {
  if (from === null || to === null) return [];
  return reversible && to > from
    ? [
        { from, to },
        { from: to, to: 2 * to - from },
      ]
    : [{ from, to }];
}

export function spanOf({ summary: { startedAt, endedAt } }: Pick<Bindable, 'summary'>): Period | undefined {
  return startedAt === null || endedAt === null ? undefined : { from: startedAt, to: endedAt };
}

export const sameHarness = (record: SessionRecord, trajectory: Bindable): boolean =>
  !HARNESSES.some((known) => known === record.harness) || record.harness === trajectory.harness;

/** Whether the trajectory starts and ends when the record says that the run did. */
export function fits(record: SessionRecord, trajectory: Bindable): boolean {
  const span = spanOf(trajectory);
  const matches = ({ from, to }: Period): boolean =>
    span !== undefined && to > from && Math.abs(from - span.from) <= TOLERANCE && Math.abs(to - span.to) <= TOLERANCE;
  return sameHarness(record, trajectory) && windowsOf(record).some(matches);
}

/** How far the record's window is from the trajectory. 0 if they overlap, or if either has no times. */
export function gapBetween(record: SessionRecord, trajectory: Bindable): number {
  const [span, windows] = [spanOf(trajectory), windowsOf(record)];
  if (!span || !windows.length) return 0;
  return Math.min(...windows.map(({ from, to }) => Math.max(from - span.to, span.from - to, 0)));
}

/** Of a record's windows, the one that starts nearest to where a run opens in the trajectory. */
export function windowIn(record: SessionRecord, { summary }: Bindable): Period | undefined {
  return leastBy(windowsOf(record), ({ from }) =>
    Math.min(...summary.openings.map((at) => distance({ from, to: from }, at))),
  );
}
