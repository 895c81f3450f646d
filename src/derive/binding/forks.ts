import { ascending, entryOf } from '../../model/collections.ts';
import type { TrajectoryEvent } from '../../model/events.ts';
import { numericKey } from '../../model/ids.ts';
import type { Stretch } from '../../model/sessions.ts';
import { ALL_TIME, type Instant } from '../../model/time.ts';
import { countEach, takeOne } from '../../privacy/fingerprint.ts';
import { markOf } from './extent.ts';

interface Step extends Pick<TrajectoryEvent, 'kind' | 'key' | 'at'> {
  mark: number;
  /** A message's time and text, which a copy keeps even where it renews the ids. */
  stamp?: number;
}

/** A trajectory's events, as far as they tell whether it copied another's. */
export interface Lineage {
  id: string;
  steps: Step[];
}

export async function lineageOf(id: string, events: AsyncIterable<TrajectoryEvent>): Promise<Lineage> {
  const steps: Step[] = [];
  for await (const event of events) {
    const { kind, key, at } = event;
    if (kind === 'result' || kind === 'settings' || kind === 'damage') continue;
    const stamp = 'text' in event ? numericKey(kind, at, event.text) : undefined;
    steps.push({ kind, key, at, mark: markOf(event), stamp });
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
  /** When its whole history begins. A copy may leave out the first turns. */
  beginsAt: Instant;
  /** The index of the first step after it. */
  end: number;
  /** When its history moves on from what is shared, or ends. */
  leavesAt: Instant;
}

/** The start of `own` that `other` holds too. A fork may add messages to a copy, but not calls. */
function sharedStart(own: Lineage, other: Lineage): SharedStart | undefined {
  const available = countEach(other.steps.map(({ key }) => key));
  const stamps = new Set(other.steps.map(({ stamp }) => stamp));
  let first: Step | undefined;
  let end = 0;
  for (const [index, step] of own.steps.entries()) {
    if (takeOne(available, step.key) || (step.stamp !== undefined && stamps.has(step.stamp))) {
      first ??= step;
      end = index + 1;
    } else if (step.kind === 'call' || (first && step.kind === 'reply')) break;
  }
  const [opening, next] = [own.steps[0], own.steps[end] ?? own.steps[end - 1]];
  return first && opening && next && { id: own.id, firstAt: first.at, beginsAt: opening.at, end, leavesAt: next.at };
}

const originalFirst = ascending<SharedStart>(
  ({ firstAt }) => firstAt,
  ({ beginsAt }) => beginsAt,
  ({ leavesAt }) => leavesAt,
  ({ id }) => id,
);

/** What follows the history that a trajectory copied from its relatives. Null if it is all its own. */
export function ownStretchOf(own: Lineage, family: Lineage[]): Stretch | null {
  let end = 0;
  for (const other of family) {
    const here = other === own ? undefined : sharedStart(own, other);
    if (!here) continue;
    const there = sharedStart(other, own);
    if (!there || originalFirst(there, here) < 0) end = Math.max(end, here.end);
  }
  const last = own.steps[end - 1];
  if (!last) return null;
  if (own.steps[end]?.at !== last.at) return { from: last.at + 1, to: ALL_TIME.to };
  const copied = own.steps.slice(0, end).filter(({ at }) => at === last.at);
  return { from: last.at, to: ALL_TIME.to, copied: copied.map(({ mark }) => mark) };
}
