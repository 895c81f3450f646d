import { dayAndMonth, MINUTE, time } from '../format.ts';
import type { SessionRowFragment } from '../operations.generated.ts';

// Sessions last minutes and lie days apart, so a linear axis would show slivers. Here the room between two moments
// grows with the logarithm of the time between them, which keeps order and overlap exact.

const PIXELS = { margin: 16, leastStep: 6, perDoubling: 6, mostStep: 56, label: 104, tick: 96 };

export interface Bar {
  session: SessionRowFragment;
  lane: number;
  left: number;
  right: number;
  /** The bar together with its commits, which a person may have made after it ended. */
  reach: { left: number; right: number };
  commits: { sha: string; subject: string; x: number }[];
}

export interface Tick {
  x: number;
  time: string;
  /** Only on a day's first tick. */
  day: string | undefined;
}

export interface TimelineLayout {
  bars: Bar[];
  ticks: Tick[];
  lanes: number;
  width: number;
}

function axisOf(moments: string[]): Map<number, number> {
  const sorted = [...new Set(moments.map(Date.parse))].sort((a, b) => a - b);
  let x = PIXELS.margin;
  return new Map(
    sorted.map((at, index) => {
      const minutes = (at - (sorted[index - 1] ?? at)) / MINUTE;
      x += Math.min(PIXELS.leastStep + PIXELS.perDoubling * Math.log2(1 + minutes), PIXELS.mostStep);
      return [at, x];
    }),
  );
}

function ticksOf(axis: Map<number, number>): Tick[] {
  const ticks: Tick[] = [];
  let lastDay = '';
  for (const [at, x] of axis) {
    if (x < (ticks.at(-1)?.x ?? Number.NEGATIVE_INFINITY) + PIXELS.tick) continue;
    const day = dayAndMonth(at);
    ticks.push({ x, time: time(at), day: day === lastDay ? undefined : day });
    lastDay = day;
  }
  return ticks;
}

export function layOut(sessions: SessionRowFragment[]): TimelineLayout {
  const spans = sessions.flatMap((session) => {
    const { startedAt, endedAt, deliverables } = session;
    return startedAt ? { session, from: startedAt, to: endedAt ?? startedAt, commits: deliverables.commits.nodes } : [];
  });
  const axis = axisOf(spans.flatMap(({ from, to, commits }) => [from, to, ...commits.map((c) => c.authoredAt)]));
  const xOf = (at: string): number => axis.get(Date.parse(at)) ?? 0;
  const laneEnds: number[] = [];
  const bars = spans
    .map(({ session, from, to, commits: made }) => {
      const [left, right] = [xOf(from), xOf(to)];
      const commits = made.map((commit) => ({ ...commit, x: xOf(commit.authoredAt) }));
      const xs = [left, right, ...commits.map(({ x }) => x)];
      return { session, left, right, commits, reach: { left: Math.min(...xs), right: Math.max(...xs) } };
    })
    .sort((a, b) => a.reach.left - b.reach.left)
    .map((bar) => {
      const free = laneEnds.findIndex((end) => end < bar.reach.left);
      const lane = free < 0 ? laneEnds.length : free;
      laneEnds[lane] = Math.max(bar.reach.right + PIXELS.leastStep, bar.left + PIXELS.label);
      return { ...bar, lane };
    });
  const ticks = ticksOf(axis);
  return {
    bars,
    ticks,
    lanes: laneEnds.length,
    width: Math.max(0, ...laneEnds, ...ticks.map(({ x }) => x + PIXELS.tick)),
  };
}
