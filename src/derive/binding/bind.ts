import { ascending, groupBy, indexBy } from '../../model/collections.ts';
import type { SessionRecord } from '../../model/facts.ts';
import { pointerOf } from '../../model/links.ts';
import type { Binding, Stretch } from '../../model/sessions.ts';
import { ALL_TIME, holds, type Period } from '../../model/time.ts';
import type { Places } from '../places.ts';
import { type Match, type Matching, matchRecords } from './match.ts';
import type { Bindable } from './windows.ts';

const ALONE = { parentId: null, contestants: [], extent: null, sharers: 0, overruled: false };

/** Leaves out history that was copied from another trajectory. */
function ownPart(periods: Period[], { ownStretch }: Bindable): Stretch[] {
  const own = ownStretch ?? ALL_TIME;
  return periods
    .filter(({ to }) => to >= own.from)
    .map(({ from, to }) => (from > own.from ? { from, to } : { ...own, to }));
}

function trajectoryBinding(trajectory: Bindable, periods: Period[]): Binding {
  const { id, key, summary } = trajectory;
  const times = { startedAt: summary.startedAt, endedAt: summary.endedAt, periods: ownPart(periods, trajectory) };
  return { ...ALONE, ...times, id, key, kind: 'DIRECT', recordId: null, trajectoryId: id, harnessKey: key, rootId: id };
}

function recordBinding(record: SessionRecord, match: Match | undefined, sharers: number): Binding {
  const { id, key, startedAt, endedAt } = record;
  const own = { id, key, recordId: id, rootId: id, sharers };
  if (!match)
    return { ...ALONE, ...own, kind: 'MISSING', trajectoryId: null, harnessKey: null, periods: [], startedAt, endedAt };
  const { trajectory, kind, periods } = match;
  const pointer = pointerOf(record);
  const bound = trajectoryBinding(trajectory, periods);
  const overruled = pointer !== null && pointer !== trajectory.key && !trajectory.locators.includes(pointer);
  const times = kind === 'CONTESTED' || bound.startedAt === null ? { startedAt, endedAt } : {};
  return { ...bound, ...own, ...times, kind, overruled };
}

/** Undefined for a subagent that the parent's file only copied. */
function subagentBinding(trajectory: Bindable, parents: Binding[]): Binding | undefined {
  const at = trajectory.summary.startedAt ?? ALL_TIME.to;
  const running = parents
    .filter(({ periods }) => periods.some((period) => holds(period, at)))
    .sort(ascending(({ id }) => id));
  const [parent] = running;
  if (!parent) return undefined;
  const contestants = running.flatMap((one) => (one.kind === 'CONTESTED' ? [one.id] : one.contestants));
  return { ...trajectoryBinding(trajectory, [ALL_TIME]), parentId: parent.id, rootId: parent.rootId, contestants };
}

function isRoot(trajectory: Bindable, byId: Map<string, Bindable>): boolean {
  const seen = new Set<Bindable>();
  for (
    let above = byId.get(trajectory.parentId ?? '');
    above && !seen.has(above);
    above = byId.get(above.parentId ?? '')
  )
    seen.add(above);
  // A damaged file can make a trajectory its own ancestor.
  return !seen.size || seen.has(trajectory);
}

/** The sessions that a set of records and trajectories make. The set must hold all that bears on its members. */
export function bindSessions(
  records: SessionRecord[],
  trajectories: Bindable[],
  places: Places,
): Omit<Matching, 'matches'> & { bindings: Binding[] } {
  const byId = indexBy(trajectories, ({ id }) => id);
  const roots = new Set(trajectories.filter((trajectory) => isRoot(trajectory, byId)));
  const { matches, ...unsettled } = matchRecords(records, [...roots], places);
  const matchOf = indexBy(matches, ({ record }) => record);
  const sharing = groupBy(records, ({ trajectoryPath }) => trajectoryPath);
  const sharersOf = ({ trajectoryPath }: SessionRecord): number =>
    trajectoryPath ? (sharing.get(trajectoryPath)?.length ?? 1) - 1 : 0;
  const bindings = [
    ...records.map((record) => recordBinding(record, matchOf.get(record), sharersOf(record))),
    ...matches.filter(({ record }) => !record).map(({ trajectory, periods }) => trajectoryBinding(trajectory, periods)),
  ];

  const children = groupBy(
    trajectories.filter((trajectory) => !roots.has(trajectory)),
    ({ parentId }) => parentId,
  );
  const generations = groupBy(
    bindings.filter(({ trajectoryId }) => trajectoryId),
    ({ trajectoryId }) => trajectoryId,
  );
  for (const [parentId, parents] of generations) {
    for (const child of children.get(parentId) ?? []) {
      const binding = subagentBinding(child, parents);
      if (!binding) continue;
      bindings.push(binding);
      generations.set(child.id, [binding]);
    }
  }
  return { bindings, ...unsettled };
}
