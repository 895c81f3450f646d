/** Milliseconds since the epoch: the one form that time has between the readers and the API. */
export type Instant = number;

export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

/** Both ends are included. */
export interface Period {
  from: Instant;
  to: Instant;
}

export const ALL_TIME: Period = { from: 0, to: Number.MAX_SAFE_INTEGER };

export const holds = (period: Period, at: Instant): boolean => period.from <= at && at <= period.to;

export const overlaps = (a: Period, b: Period): boolean => a.from <= b.to && b.from <= a.to;

export const around = (at: Instant, margin: number): Period => ({ from: at - margin, to: at + margin });

export const widen = (period: Period, margin: number): Period => ({
  from: period.from - margin,
  to: period.to + margin,
});

export const distance = (period: Period, at: Instant): number => Math.max(period.from - at, at - period.to, 0);

/** The fewest disjoint periods that cover the same instants, in order. */
export function unite(periods: Iterable<Period>): Period[] {
  const united: Period[] = [];
  for (const { from, to } of [...periods].sort((a, b) => a.from - b.from)) {
    const last = united.at(-1);
    if (last && from <= last.to) last.to = Math.max(last.to, to);
    else united.push({ from, to });
  }
  return united;
}

export const isoSeconds = (at: Instant): string => `${new Date(at).toISOString().slice(0, 19)}Z`;

/** "Now" for a question that may be asked again and again: its answer then holds until the store changes. */
export const nextMinute = (): Instant => Math.ceil(Date.now() / MINUTE) * MINUTE;
