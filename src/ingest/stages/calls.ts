import type { Acted, Case, CommitHead, PlacedCommit, RootedEdit } from '../../derive/attribution/case.ts';
import { FileEdits } from '../../derive/attribution/file-edits.ts';
import { commandPeriods, lookbackFrom, reachOf } from '../../derive/attribution/limits.ts';
import { squashedSubjects } from '../../derive/attribution/methods/rewrite.ts';
import { Ownership } from '../../derive/ownership.ts';
import { distinct, entryOf, groupBy } from '../../model/collections.ts';
import { type Command, inOrderOfCall } from '../../model/facts.ts';
import { commitKey, shaPrefix } from '../../model/keys.ts';
import { pullRequestOf } from '../../model/messages.ts';
import { impliedRoot } from '../../model/paths.ts';
import { holds, type Period } from '../../model/time.ts';
import { Timeline } from '../../model/timeline.ts';
import type { Database } from '../../store/database.ts';
import { type CommandRow, commandsAbout, editsTo, originsOf } from '../../store/derived/actions.ts';
import { bindingsOfTrajectories } from '../../store/derived/bindings.ts';
import { headsIn, headsOf } from '../../store/derived/commits.ts';
import type { Keyed } from '../../store/derived/periods.ts';
import { pathPeriods } from './kin.ts';

// The tool calls that may bear on a batch of commits.

export async function loadOwnership(db: Database, actions: { trajectoryId: string }[]): Promise<Ownership> {
  const ids = distinct(actions.map(({ trajectoryId }) => trajectoryId));
  return ids.length
    ? new Ownership(await bindingsOfTrajectories(db, ids), await originsOf(db, ids))
    : new Ownership([], new Map());
}

function commandKeys(commit: PlacedCommit): Keyed<number>[] {
  const number = pullRequestOf(commit.subject);
  const keys = [
    ...squashedSubjects(commit).map(commitKey.subject),
    ...(number === null ? [] : [commitKey.pullRequest(number)]),
  ];
  return keys.map((key) => ({ ...lookbackFrom(commit.committedAt), key }));
}

export interface Commands extends Pick<Case, 'commitsNear'> {
  all: Acted<Command>[];
  about(commit: PlacedCommit): Acted<Command>[];
}

export async function loadCommands(tx: Database, batch: PlacedCommit[]): Promise<Commands> {
  const keysOf = new Map(batch.map((commit) => [commit, commandKeys(commit)]));
  const rows = await commandsAbout(
    tx,
    batch.flatMap(commandPeriods),
    batch.map(({ sha }) => sha),
    [...keysOf.values()].flat(),
  );
  const all = (await loadOwnership(tx, rows)).own(rows);
  const byTime = new Timeline<Acted<CommandRow>>(all, ({ at, endedAt }) => [at, endedAt]);
  const [byPrinted, byKey] = [groupBy(all, ({ sha }) => sha && shaPrefix(sha)), groupBy(all, ({ key }) => key)];

  const known = new Set(batch.map(({ sha }) => shaPrefix(sha)));
  const elsewhere = distinct(all.map(({ sha }) => sha)).filter((sha) => !known.has(shaPrefix(sha)));
  const printed = groupBy<CommitHead, string>([...batch, ...(await headsOf(tx, elsewhere))], ({ sha }) =>
    shaPrefix(sha),
  );
  const dated = new Timeline(await headsIn(tx, all.map(reachOf)), ({ authoredAt, committedAt }) => [
    authoredAt,
    committedAt,
  ]);
  return {
    all,
    about: (commit) =>
      distinct([
        ...byTime.within(...commandPeriods(commit)),
        ...(byPrinted.get(shaPrefix(commit.sha)) ?? []),
        ...(keysOf.get(commit) ?? []).flatMap(
          (period) => byKey.get(period.key)?.filter(({ at }) => holds(period, at)) ?? [],
        ),
      ]).sort(inOrderOfCall),
    commitsNear: (command) => [...dated.within(reachOf(command)), ...(printed.get(shaPrefix(command.sha ?? '')) ?? [])],
  };
}

export interface Edits {
  all: RootedEdit[];
  to(commit: PlacedCommit, path: string): FileEdits;
}

/** Edits to the commits' paths, to the paths that those were renamed from, and to files that a session moved there. */
export async function loadEdits(tx: Database, lookbacks: Map<PlacedCommit, Period[]>): Promise<Edits> {
  const wanted = [...lookbacks].flatMap(([{ files }, periods]) =>
    pathPeriods(
      files.flatMap(({ path, oldPath }) => [path, oldPath]),
      periods,
    ),
  );
  const direct = await editsTo(tx, wanted);
  const moved = await editsTo(
    tx,
    direct.flatMap(({ movedFrom, at }) => pathPeriods([movedFrom], [lookbackFrom(at)])),
  );
  const ownership = await loadOwnership(tx, [...direct, ...moved]);
  const beforeMoves = groupBy(ownership.own(moved), ({ path }) => path);
  const byPath = new Map<string, RootedEdit[]>();
  for (const edit of ownership.own(direct)) {
    const root = impliedRoot(edit.path, edit.key) ?? '.';
    const earlier = beforeMoves
      .get(edit.movedFrom ?? '')
      ?.filter(({ at, key, kind }) => key === edit.movedFrom && kind !== 'move' && holds(lookbackFrom(edit.at), at));
    entryOf(byPath, edit.key, (): RootedEdit[] => []).push(
      Object.assign(edit, { root }),
      ...(earlier ?? []).map((one) => ({ ...one, root, via: edit.at })),
    );
  }
  const indexed = new Map<string, FileEdits>();
  const renames = new Map(
    [...lookbacks.keys()].map((commit) => [commit, new Map(commit.files.map(({ path, oldPath }) => [path, oldPath]))]),
  );
  return {
    all: [...byPath.values()].flat(),
    to(commit, path) {
      const paths = distinct([path, renames.get(commit)?.get(path)]);
      return entryOf(indexed, paths.join('\0'), () => new FileEdits(paths.flatMap((one) => byPath.get(one) ?? [])));
    },
  };
}
