import { ascending, distinct, entryOf, groupBy, leastBy } from '../../model/collections.ts';
import type { SessionRecord } from '../../model/facts.ts';
import { pointerOf } from '../../model/links.ts';
import { isWithin } from '../../model/paths.ts';
import type { BindingKind } from '../../model/sessions.ts';
import { ALL_TIME, HOUR, MINUTE, overlaps, type Period, widen } from '../../model/time.ts';
import type { Places } from '../places.ts';
import { type Claim, plausibleWindow, sliceAmong } from './slices.ts';
import { type Bindable, fits, gapBetween, spanOf, TOLERANCE, windowIn, windowsOf } from './windows.ts';

/** A trajectory, or part of one, and whose it is. Without a record, it is a session by itself. */
export interface Match {
  record?: SessionRecord;
  trajectory: Bindable;
  kind: BindingKind;
  periods: Period[];
}

export interface Matching {
  matches: Match[];
  /** Those that names and pointers did not settle, whose binding depends on what else ran at the time. */
  loose: { records: SessionRecord[]; trajectories: Bindable[] };
  /** The records that fit a trajectory in another folder, whose binding depends on which repositories those are. */
  astray: { id: string; folders: string[] }[];
}

/** Short keys recur, so a name binds only within this much: enough for a clock that is in the wrong zone. */
const SAME_RUN = 14 * HOUR;
const LONG_KEY = 16;

class Matcher {
  private readonly matches = new Map<SessionRecord, Match>();
  private readonly held = new Map<Bindable, Match[]>();
  private readonly targets = new Map<SessionRecord, Bindable>();
  private readonly astray: Matching['astray'] = [];
  private readonly claimants: Map<Bindable | undefined, SessionRecord[]>;

  constructor(
    private readonly records: SessionRecord[],
    private readonly trajectories: Bindable[],
    private readonly places: Places,
  ) {
    const named = new Map<string | null, Bindable[]>();
    for (const trajectory of trajectories) {
      for (const name of new Set([trajectory.key, ...trajectory.locators]))
        entryOf(named, name, (): Bindable[] => []).push(trajectory);
    }
    for (const record of records) {
      const namesakes = named.get(record.key)?.filter(({ key }) => key === record.key) ?? [];
      const candidates = namesakes.length ? namesakes : (named.get(pointerOf(record)) ?? []);
      const [target, ...others] =
        candidates.length > 1 ? candidates.filter((one) => plausibleWindow(record, one)) : candidates;
      if (target && !others.length) this.targets.set(record, target);
    }
    this.claimants = groupBy(records, (record) => this.targets.get(record));
  }

  run(): Matching {
    this.bindBySentinel();
    for (const trajectory of this.free()) this.bindDirectly(trajectory);
    const loose = { records: this.records.filter((record) => !this.matches.has(record)), trajectories: this.free() };
    this.bindByTime(loose.records, loose.trajectories);
    for (const trajectory of this.trajectories) this.bindClaimants(trajectory);
    return { matches: [...this.held.values()].flat(), loose, astray: this.astray };
  }

  private free(): Bindable[] {
    return this.trajectories.filter((trajectory) => !this.held.has(trajectory));
  }

  private unbound(trajectory: Bindable): SessionRecord[] {
    return this.claimants.get(trajectory)?.filter((record) => !this.matches.has(record)) ?? [];
  }

  private bind(record: SessionRecord | undefined, trajectory: Bindable, kind: BindingKind, periods = [ALL_TIME]): void {
    const match = { record, trajectory, kind, periods };
    if (record) this.matches.set(record, match);
    entryOf(this.held, trajectory, (): Match[] => []).push(match);
  }

  private bindBySentinel(): void {
    const byKey = groupBy(this.records, ({ key }) => key);
    const pairs = this.trajectories.flatMap((trajectory) =>
      (byKey.get(trajectory.summary.sentinel ?? '') ?? []).map((record) => ({
        record,
        trajectory,
        gap: gapBetween(record, trajectory),
      })),
    );
    pairs.sort(
      ascending(
        ({ gap }) => gap,
        (pair) => -Number(fits(pair.record, pair.trajectory)),
        ({ trajectory }) => -trajectory.summary.calls,
        ({ record, trajectory }) => record.id + trajectory.id,
      ),
    );
    for (const { record, trajectory, gap } of pairs) {
      const near = gap <= SAME_RUN || record.key.length >= LONG_KEY;
      if (near && !this.matches.has(record) && !this.held.has(trajectory)) this.bind(record, trajectory, 'SENTINEL');
    }
  }

  private bindDirectly(trajectory: Bindable): void {
    const claimants = this.claimants.get(trajectory) ?? [];
    const namesakes = this.unbound(trajectory).filter(({ key }) => key === trajectory.key);
    const [sole] = namesakes.length === 1 ? namesakes : claimants.length === 1 ? this.unbound(trajectory) : [];
    if (sole && (namesakes.length || (fits(sole, trajectory) && !namesAnother(trajectory, sole))))
      this.bind(sole, trajectory, 'DIRECT');
  }

  /** The records that point at a trajectory and each have a part of it to themselves, if there are several. */
  private resumersOf(trajectory: Bindable): SessionRecord[] {
    const claims = this.claimsOn(trajectory, []);
    if (claims.length < 2) return [];
    const runs = sliceAmong(trajectory, claims).filter(({ records }) => records.length);
    return runs.length > 1 && runs.every(({ records }) => records.length === 1)
      ? runs.flatMap(({ records }) => records)
      : [];
  }

  /** The unbound records that point at a trajectory, and could have run it beside those that have taken it. */
  private claimsOn(trajectory: Bindable, taken: Claim[]): Claim[] {
    const span = spanOf(trajectory) ?? ALL_TIME;
    return this.unbound(trajectory).flatMap((record): Claim[] => {
      const window = plausibleWindow(record, trajectory);
      if (!window || taken.some(([, other]) => overlaps(widen(other, -TOLERANCE / 5), window))) return [];
      const first = window.from <= span.from + TOLERANCE && !taken.some(([, other]) => other.to <= window.from);
      return first && (taken.length > 0 || namesAnother(trajectory, record)) ? [] : [[record, window]];
    });
  }

  private ranElsewhere({ id, project }: SessionRecord, { summary }: Bindable): boolean {
    if (!project || !summary.home || isWithin(project, summary.home)) return false;
    this.astray.push({ id, folders: distinct([project, summary.home, summary.cwd]) });
    return this.places.ranElsewhere(project, summary);
  }

  private bindByTime(records: SessionRecord[], trajectories: Bindable[]): void {
    const minuteOf = (at: number): number => Math.floor(at / MINUTE);
    const byMinute = groupBy(trajectories, (trajectory) => minuteOf(trajectory.summary.startedAt ?? 0));
    const resumers = new Set(trajectories.flatMap((trajectory) => this.resumersOf(trajectory)));
    const fitting = records.flatMap((record): [SessionRecord, Bindable[]][] => {
      const near = windowsOf(record).flatMap(({ from }) =>
        [-2, -1, 0, 1, 2].flatMap((step) => byMinute.get(minuteOf(from) + step) ?? []),
      );
      const candidates = [...new Set(near)].filter(
        (one) => fits(record, one) && !namesAnother(one, record) && !this.ranElsewhere(record, one),
      );
      // Beside a run that is shorter than the tolerance, the other run seems to fit the whole trajectory.
      const sliced = resumers.has(record) && candidates.some((one) => one === this.targets.get(record));
      return sliced ? [] : [[record, candidates]];
    });
    const suitors = groupBy(
      fitting.flatMap(([, candidates]) => candidates),
      (trajectory) => trajectory,
    );
    for (const [record, candidates] of fitting) {
      const rivalled = candidates.filter((trajectory) => (suitors.get(trajectory)?.length ?? 0) > 1);
      const chosen =
        candidates.find((trajectory) => trajectory === this.targets.get(record)) ??
        (candidates.length === 1 ? candidates[0] : leastBy(rivalled, ({ id }) => id));
      if (chosen) this.bind(record, chosen, rivalled.includes(chosen) ? 'CONTESTED' : 'TIME_FIT');
    }
  }

  /** Pointers that are left: one that the times do not contradict, runs that resumed one trajectory, or rivals. */
  private bindClaimants(trajectory: Bindable): void {
    const holders = this.held.get(trajectory) ?? [];
    const span = spanOf(trajectory) ?? ALL_TIME;
    const taken = holders.flatMap(({ record }): Claim[] =>
      record ? [[record, windowIn(record, trajectory) ?? span]] : [],
    );
    const claims = this.claimsOn(trajectory, taken);
    if (!claims.length) {
      if (!holders.length) this.bind(undefined, trajectory, 'DIRECT');
      return;
    }
    const slices = sliceAmong(trajectory, [...taken, ...claims]);
    const gains = slices.some(({ records }) => claims.some(([record]) => records.includes(record)));
    if (holders.length && !gains) return;
    if (
      holders.length &&
      !holders.every(({ record }) => slices.some(({ records }) => record && records.includes(record)))
    )
      return;
    this.held.delete(trajectory);
    for (const { records, periods } of slices) {
      if (!records.length) this.bind(undefined, trajectory, 'DIRECT', periods);
      const sole = slices.length > 1 ? 'TIME_SLICE' : 'DIRECT';
      for (const record of records) this.bind(record, trajectory, records.length > 1 ? 'CONTESTED' : sole, periods);
    }
  }
}

/** A sentinel of another shape than the record's key is not a key at all, and contradicts nothing. */
function namesAnother({ summary: { sentinel } }: Bindable, { key }: SessionRecord): boolean {
  return sentinel !== undefined && sentinel !== key && sentinel.length === key.length;
}

/** Decides which record each root trajectory belongs to. The order of the input plays no part. */
export const matchRecords = (records: SessionRecord[], trajectories: Bindable[], places: Places): Matching =>
  new Matcher(records, trajectories, places).run();
