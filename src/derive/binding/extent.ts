import type { TrajectoryEvent } from '../../model/events.ts';
import type { Extent, Stretch } from '../../model/sessions.ts';
import { emptySummary, summarise } from '../../model/summary.ts';
import { holds, type Instant, type Period } from '../../model/time.ts';

/** How a `Stretch` names an event. */
export const markOf = (event: TrajectoryEvent): number => (event.kind === 'call' ? event.id : event.key);

export const covers = (stretches: Stretch[], at: Instant, mark: number): boolean =>
  stretches.some((stretch) => holds(stretch, at) && !(at === stretch.from && stretch.copied?.includes(mark)));

function include(ranges: Period[], ordinal: number): void {
  const last = ranges.at(-1);
  if (last?.to === ordinal - 1) last.to = ordinal;
  else ranges.push({ from: ordinal, to: ordinal });
}

/** The part of a trajectory that lies in the periods. */
export async function extentOf(events: AsyncIterable<TrajectoryEvent>, periods: Stretch[]): Promise<Extent> {
  const extent: Extent = { summary: emptySummary(), calls: [], messages: [] };
  const end = Math.max(...periods.map(({ to }) => to));
  let [calls, messages] = [0, 0];
  for await (const event of events) {
    const inside = covers(periods, event.at, markOf(event));
    // Settings are recorded only when they change, so those from before still hold.
    if (inside || (event.kind === 'settings' && event.at <= end)) summarise(extent.summary, event);
    if (event.kind === 'call') {
      if (inside) include(extent.calls, calls);
      calls += 1;
    } else if ('text' in event) {
      if (inside) include(extent.messages, messages);
      messages += 1;
    }
  }
  return extent;
}
