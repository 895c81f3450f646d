import type { PlacedCommit } from '../../derive/attribution/case.ts';
import { lookbackOf } from '../../derive/attribution/limits.ts';
import { namesOf } from '../../derive/attribution/line-pool.ts';
import { relationsOf, saysRevert } from '../../derive/attribution/relations.ts';
import type { Relation } from '../../model/attribution.ts';
import { distinct, groupBy, indexBy } from '../../model/collections.ts';
import { commitKey, inversePatchKey } from '../../model/keys.ts';
import { pickedShas, revertedShas } from '../../model/messages.ts';
import { ALL_TIME, holds, type Period } from '../../model/time.ts';
import type { Database } from '../../store/database.ts';
import { changesTo, commitsKeyed, headsOf, loadCommits, sideChanges } from '../../store/derived/commits.ts';
import type { Keyed } from '../../store/derived/periods.ts';

export interface Kin {
  /** The commits themselves, and every commit that they were compared with. */
  commits: Map<string, PlacedCommit>;
  relations: Relation[];
}

export const pathPeriods = (paths: (string | null)[], periods: Period[]): Keyed<string>[] =>
  distinct(paths).flatMap((key) => periods.map((period) => ({ ...period, key })));

const recentPaths = (commit: PlacedCommit): Keyed<string>[] =>
  pathPeriods(commit.files.flatMap(namesOf), lookbackOf(commit));

const kinKeys = (commit: PlacedCommit): number[] =>
  distinct([commitKey.authorship(commit), commit.patchKey, inversePatchKey(commit.files)]);
const namedShas = ({ message }: PlacedCommit): string[] => [...revertedShas(message), ...pickedShas(message)];

/** Finds the earlier commits that each of these rewrites, squashes, splits or reverts. */
export async function loadKin(tx: Database, batch: PlacedCommit[]): Promise<Kin> {
  const keysOf = new Map(batch.map((commit) => [commit, kinKeys(commit)]));
  const keyed = groupBy(
    await commitsKeyed(
      tx,
      [...keysOf.values()].flat().map((key) => ({ ...ALL_TIME, key })),
    ),
    ({ key }) => key,
  );
  const named = await headsOf(tx, batch.flatMap(namedShas));
  const side = groupBy(await sideChanges(tx, batch.flatMap(recentPaths)), ({ path }) => path);
  const undoable = groupBy(await changesTo(tx, batch.filter(saysRevert).flatMap(recentPaths), []), ({ path }) => path);

  const candidatesOf = new Map(
    batch.map((commit) => {
      const lookback = lookbackOf(commit);
      const found = [
        ...(keysOf.get(commit) ?? []).flatMap((key) => keyed.get(key) ?? []),
        ...namedShas(commit).flatMap((prefix) => named.filter(({ sha }) => sha.startsWith(prefix))),
        ...commit.files
          .flatMap(namesOf)
          .flatMap((path) => (saysRevert(commit) ? undoable : side).get(path) ?? [])
          .filter(({ at }) => lookback.some((period) => holds(period, at))),
      ];
      return [commit, distinct(found.map(({ sha }) => sha)).filter((sha) => sha !== commit.sha)];
    }),
  );
  const commits = indexBy(batch, ({ sha }) => sha);
  const others = distinct([...candidatesOf.values()].flat()).filter((sha) => !commits.has(sha));
  for (const commit of await loadCommits(tx, others)) commits.set(commit.sha, commit);
  const relations = [...candidatesOf].flatMap(([commit, shas]) =>
    shas.length
      ? relationsOf(
          commit,
          shas.flatMap((sha) => commits.get(sha) ?? []),
        )
      : [],
  );
  return { commits, relations };
}
