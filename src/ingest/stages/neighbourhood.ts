import { isDeepStrictEqual } from 'node:util';
import { bindSessions } from '../../derive/binding/bind.ts';
import { extentOf } from '../../derive/binding/extent.ts';
import { familiesOf, type Lineage, lineageOf, ownStretchOf } from '../../derive/binding/forks.ts';
import type { Matching } from '../../derive/binding/match.ts';
import { type Bindable, spanOf, TOLERANCE, windowsOf } from '../../derive/binding/windows.ts';
import { Places } from '../../derive/places.ts';
import { distinct } from '../../model/collections.ts';
import type { SessionRecord } from '../../model/facts.ts';
import { placeLink, recordLinks, trajectoryLinks } from '../../model/links.ts';
import { ancestry } from '../../model/paths.ts';
import type { Binding, Stretch } from '../../model/sessions.ts';
import { ALL_TIME } from '../../model/time.ts';
import type { Database } from '../../store/database.ts';
import {
  bindingsOfMembers,
  linkedMembers,
  loadRecords,
  loadTrajectories,
  type Moment,
  recordsAt,
  saveForks,
  saveLinks,
  trajectoriesAt,
} from '../../store/derived/bindings.ts';
import { loadUntiedGeography } from '../../store/derived/places.ts';
import { streamEvents } from '../../store/facts/chunks.ts';
import type { TrajectoryRow } from '../../store/facts/trajectories.ts';

function storedStretch({ inheritedUntil, own }: TrajectoryRow): Stretch | null {
  if (inheritedUntil === null) return null;
  return { from: inheritedUntil + 1, to: ALL_TIME.to, ...(own?.copied && { copied: own.copied }) };
}

const bindable = (row: TrajectoryRow): Bindable => ({
  ...row,
  summary: row.own?.summary ?? row.summary,
  ownStretch: storedStretch(row),
});

/** The records and trajectories that bear on the binding of some dirty ones, gathered until nothing is missing. */
export class Neighbourhood {
  readonly previous = new Map<string, Binding>();
  /** The dirty members, and the forks that they changed. */
  readonly changed: Set<string>;
  private readonly records: SessionRecord[] = [];
  private readonly trajectories: TrajectoryRow[] = [];
  private readonly asked = new Set<string | number>();

  constructor(
    private readonly tx: Database,
    dirty: string[],
  ) {
    this.changed = new Set(dirty);
  }

  async bind(): Promise<Binding[]> {
    await this.gather([...this.changed]);
    await this.resolveForks();
    // A member's end may have moved, so anything that starts with it, now or before, may have fitted it.
    const starts = (times: (number | null)[]): Moment[] => distinct(times).map((from) => ({ from, to: null }));
    const before = [...this.previous.values()].map(({ startedAt }) => startedAt);
    let forRecords = starts([...before, ...this.trajectories.map(({ startedAt }) => startedAt)]);
    let forTrajectories = starts([...before, ...this.records.flatMap(windowsOf).map(({ from }) => from)]);
    for (;;) {
      const neighbours = [
        ...(await recordsAt(this.tx, forRecords, TOLERANCE)),
        ...(await trajectoriesAt(this.tx, forTrajectories, TOLERANCE)),
      ];
      await this.gather(neighbours);
      const trajectories = this.trajectories.map(bindable);
      const places = await this.loadCheckouts(trajectories);
      const { bindings, loose, astray } = bindSessions(this.records, trajectories, places);
      forRecords = loose.trajectories
        .filter(({ id }) => this.isFirstAsk(`time ${id}`))
        .flatMap((trajectory) => spanOf(trajectory) ?? []);
      forTrajectories = loose.records.filter(({ id }) => this.isFirstAsk(`time ${id}`)).flatMap(windowsOf);
      if (forRecords.length || forTrajectories.length) continue;
      await this.linkToPlaces(astray, places);
      return bindings;
    }
  }

  /** Without ties, as those follow from the bindings. */
  private async loadCheckouts(trajectories: Bindable[]): Promise<Places> {
    const projects = distinct(this.records.map(({ project }) => project));
    if (!projects.length) return new Places({ repositories: [], checkouts: [], ties: [] });
    const folders = [...projects, ...trajectories.flatMap(({ summary }) => [summary.home, summary.cwd])];
    return new Places(await loadUntiedGeography(this.tx, folders));
  }

  /** So that a checkout or a remote that is found later binds these records again. */
  private async linkToPlaces(astray: Matching['astray'], places: Places): Promise<void> {
    const placesOf = (folder: string): string[] => [...ancestry(folder), ...(places.checkoutOver(folder)?.ids ?? [])];
    const rows = astray.flatMap(({ id, folders }) =>
      distinct(folders.flatMap(placesOf)).map((place) => ({ name: placeLink(place), member: id })),
    );
    await saveLinks(this.tx, rows);
  }

  private isFirstAsk(question: string | number): boolean {
    return this.asked.size < this.asked.add(question).size;
  }

  /** Adds the members, and all that are linked to them or were bound with them. */
  private async gather(ids: (string | null)[]): Promise<void> {
    const fresh = distinct(ids).filter((id) => this.isFirstAsk(id));
    if (!fresh.length) return;
    const [records, trajectories] = [await loadRecords(this.tx, fresh), await loadTrajectories(this.tx, fresh)];
    const bindings = await bindingsOfMembers(this.tx, fresh);
    this.records.push(...records);
    this.trajectories.push(...trajectories);
    for (const binding of bindings) this.previous.set(binding.id, binding);
    const names = [...records.flatMap(recordLinks), ...trajectories.flatMap(trajectoryLinks)].filter((name) =>
      this.isFirstAsk(name),
    );
    await this.gather([
      ...(await linkedMembers(this.tx, names)),
      ...bindings.flatMap(({ id, trajectoryId }) => [id, trajectoryId]),
    ]);
  }

  private async resolveForks(): Promise<void> {
    const families = familiesOf(this.trajectories);
    const related = new Set(families.flat());
    const orphans = this.trajectories.filter((row) => row.own && !related.has(row)).map((row) => [row]);
    const forks: TrajectoryRow[] = [];
    for (const family of [...families, ...orphans].filter((members) =>
      members.some(({ id }) => this.changed.has(id)),
    )) {
      const lineages: Lineage[] = [];
      for (const { id } of family) lineages.push(await lineageOf(id, streamEvents(this.tx, id)));
      for (const [index, row] of family.entries()) {
        const stretch = ownStretchOf(lineages[index] as Lineage, lineages);
        if (isDeepStrictEqual(stretch, storedStretch(row)) && (!stretch || !this.changed.has(row.id))) continue;
        row.inheritedUntil = stretch && stretch.from - 1;
        row.own = stretch && (await extentOf(streamEvents(this.tx, row.id), [stretch]));
        if (row.own && stretch?.copied) row.own.copied = stretch.copied;
        row.startedAt = (row.own ?? row).summary.startedAt;
        this.changed.add(row.id);
        forks.push(row);
      }
    }
    await saveForks(this.tx, forks);
    await this.gather(await linkedMembers(this.tx, forks.flatMap(trajectoryLinks)));
  }
}
