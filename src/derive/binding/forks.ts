import { ascending, entryOf } from '../../model/collections.ts';
import type { TrajectoryEvent } from '../../model/events.ts';
import type { Instant } from '../../model/time.ts';
import { countEach, takeOne } from '../../privacy/fingerprint.ts';

type Step = Pick<TrajectoryEvent, 'kind' | 'key' | 'at'>;

/** A trajectory's events, as far as they tell whether it copied another's. */
export interface Lineage {
  id: string;
  steps: Step[];
}

export async function lineageOf(id: string, events: AsyncIterable<TrajectoryEvent>): Promise<Lineage> {
  const steps: Step[] = [];
  for await (const { kind, key, at } of events) {
    if (kind !== 'result' && kind !== 'settings' && kind !== 'damage') steps.push({ kind, key, at });
  }
  return { id, steps };
}

/** Groups of two or more trajectories that are joined by anchors. */
export function familiesOf<T extends { anchors: string[] }>(trajectories: T[]): T[][] {
  const byAnchor = new Map<string, T[]>();
  for (const member of trajectories)
    for (const anchor of member.anchors) entryOf(byAnchor, anchor, (): T[] => []).push(member);
  const placed = new Set<T>();
  return trajectories.flatMap((founder) => {
    if (placed.has(founder)) return [];
    const family = new Set([founder]);
    for (const member of family) {
      placed.add(member);
      for (const anchor of member.anchors) for (const relative of byAnchor.get(anchor) ?? []) family.add(relative);
    }
    return family.size > 1 ? [[...family]] : [];
  });
}

interface SharedStart {
  id: string;
  firstAt: Instant;
  lastAt: Instant;
  /** When its history moves on from what is shared, or ends. */
  leavesAt: Instant;
}

/** The start of `own` that `other` holds too. A fork may add messages to a copy, but not calls. */
function sharedStart(own: Lineage, other: Lineage): SharedStart | undefined {
  const available = countEach(other.steps.map(({ key }) => key));
  let first: Step | undefined;
  let end = 0;
  for (const [index, step] of own.steps.entries()) {
    if (takeOne(available, step.key)) {
      first ??= step;
      end = index + 1;
    } else if (step.kind === 'call' || (first && step.kind === 'reply')) break;
  }
  const last = own.steps[end - 1];
  return first && last && { id: own.id, firstAt: first.at, lastAt: last.at, leavesAt: (own.steps[end] ?? last).at };
}

const originalFirst = ascending<SharedStart>(
  ({ firstAt }) => firstAt,
  ({ leavesAt }) => leavesAt,
  ({ id }) => id,
);

/** Until when a trajectory's history is a copy of a relative's. Null if it is all its own. */
export function inheritedUntil(own: Lineage, family: Lineage[]): Instant | null {
  let until: Instant | null = null;
  for (const other of family) {
    const here = other === own ? undefined : sharedStart(own, other);
    if (!here) continue;
    const there = sharedStart(other, own);
    if (!there || originalFirst(there, here) < 0) until = Math.max(until ?? 0, here.lastAt);
  }
  return until;
}
