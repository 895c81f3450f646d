import { Ownership } from '../../derive/ownership.ts';
import { Places } from '../../derive/places.ts';
import type { ClaimedCommit, Dossier } from '../../derive/session/dossier.ts';
import { ascending, distinct, groupBy, indexBy } from '../../model/collections.ts';
import { isDiscard, type SessionRecord } from '../../model/facts.ts';
import { shaPrefix } from '../../model/keys.ts';
import type { Binding, Extent } from '../../model/sessions.ts';
import { holds } from '../../model/time.ts';
import type { Database } from '../../store/database.ts';
import { commandsOf, editNotesOf } from '../../store/derived/actions.ts';
import { creditFor, edgesOfSessions } from '../../store/derived/attributions.ts';
import {
  bindingsOfTrajectories,
  loadBindings,
  loadRecords,
  loadTrajectories,
  subagentsOf,
} from '../../store/derived/bindings.ts';
import { headsOf, placementsOf } from '../../store/derived/commits.ts';
import { loadGeography } from '../../store/derived/places.ts';
import { gradesOfSubjects } from '../../store/derived/sessions.ts';
import { readInfo } from '../../store/info.ts';

async function loadClaimed(tx: Database, records: SessionRecord[]): Promise<Dossier['claimed']> {
  const heads = await headsOf(
    tx,
    records.flatMap(({ claims }) => claims),
  );
  const byPrefix = groupBy(heads, ({ sha }) => shaPrefix(sha));
  const credit = groupBy(
    await creditFor(
      tx,
      heads.map(({ sha }) => sha),
    ),
    ({ sha }) => sha,
  );
  return (claim): ClaimedCommit | undefined => {
    const [commit, another] = byPrefix.get(shaPrefix(claim))?.filter(({ sha }) => sha.startsWith(claim)) ?? [];
    if (!commit || another) return undefined;
    const owners = (credit.get(commit.sha) ?? []).map(({ key, recordId, roles }) => ({
      key,
      recorded: recordId !== null,
      committed: !roles.every((role) => role === 'WROTE'),
    }));
    return { sha: commit.sha, owners };
  };
}

/** A dossier, and where the session's events are in its trajectory. Null means all of them. */
export type PlacedDossier = Dossier & { extent: Extent | null };

export async function loadDossiers(tx: Database, ids: string[]): Promise<PlacedDossier[]> {
  const bindings = await loadBindings(tx, ids);
  const children = groupBy((await subagentsOf(tx, ids)).sort(ascending(({ id }) => id)), ({ rootId }) => rootId);
  const trajectoryIds = distinct(
    [...bindings, ...[...children.values()].flat()].map(({ trajectoryId }) => trajectoryId),
  );
  const trajectories = indexBy(await loadTrajectories(tx, trajectoryIds), ({ id }) => id);
  const records = indexBy(await loadRecords(tx, distinct(bindings.map(({ recordId }) => recordId))), ({ id }) => id);
  const origins = new Map([...trajectories].map(([id, { summary }]) => [id, summary]));
  const contested = distinct(
    bindings.filter(({ kind }) => kind === 'CONTESTED').map(({ trajectoryId }) => trajectoryId),
  );
  const involved = indexBy(
    [...bindings, ...[...children.values()].flat(), ...(await bindingsOfTrajectories(tx, contested))],
    ({ id }) => id,
  );
  const ownership = new Ownership([...involved.values()], origins);
  const [allEdits, allCommands] = [
    ownership.own((await editNotesOf(tx, trajectoryIds)).filter((edit) => !isDiscard(edit))),
    ownership.own(await commandsOf(tx, trajectoryIds)),
  ];
  const [edits, commands] = [
    groupBy(allEdits, ({ trajectoryId }) => trajectoryId),
    groupBy(allCommands, ({ trajectoryId }) => trajectoryId),
  ];

  const edgeRows = await edgesOfSessions(tx, ids);
  const placementOf = await placementsOf(tx, distinct(edgeRows.map(({ sha }) => sha)));
  const edges = groupBy(
    edgeRows.map((edge) => Object.assign(edge, placementOf(edge.sha))),
    ({ sessionId }) => sessionId,
  );
  const grades = groupBy(await gradesOfSubjects(tx, distinct([...ids, ...trajectoryIds])), ({ subject }) => subject);
  const folders = [
    ...allEdits.map(({ path }) => path.slice(0, path.lastIndexOf('/'))),
    ...allCommands.map(({ cwd }) => cwd),
    ...[...origins.values()].map(({ home }) => home),
    ...[...records.values()].map(({ project }) => project),
  ];
  const shared = {
    places: new Places(await loadGeography(tx, folders)),
    claimed: await loadClaimed(tx, [...records.values()]),
    seed: (await readInfo(tx)).seed,
    now: Date.now(),
  };

  const extentOf = ({ extent, trajectoryId }: Binding): Extent | null =>
    extent ?? trajectories.get(trajectoryId ?? '')?.own ?? null;
  const summaryOf = (binding: Binding) =>
    extentOf(binding)?.summary ?? trajectories.get(binding.trajectoryId ?? '')?.summary;
  return bindings.map((binding) => {
    const family = [binding, ...(children.get(binding.id) ?? [])];
    const ownOf = <T extends { at: number }>(actions: Map<string, T[]>): T[] =>
      family
        .flatMap(
          ({ trajectoryId, periods }) =>
            actions.get(trajectoryId ?? '')?.filter(({ at }) => periods.some((period) => holds(period, at))) ?? [],
        )
        .sort((a, b) => a.at - b.at);
    // A grade given before a record joined the trajectory follows it, unless the trajectory is now shared.
    const whole = binding.kind !== 'CONTESTED' && !binding.extent;
    return {
      ...shared,
      binding,
      extent: extentOf(binding),
      record: records.get(binding.recordId ?? ''),
      harness: trajectories.get(binding.trajectoryId ?? '')?.harness,
      summary: summaryOf(binding),
      subagents: family.slice(1).flatMap((child) => summaryOf(child) ?? []),
      edits: ownOf(edits),
      commands: ownOf(commands),
      edges: edges.get(binding.id) ?? [],
      grades: distinct([binding.id, whole ? binding.trajectoryId : null]).flatMap(
        (subject) => grades.get(subject) ?? [],
      ),
    };
  });
}
