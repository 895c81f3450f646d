import { isDeepStrictEqual } from 'node:util';
import { inOrderOfMaking } from '../../derive/attribution/relations.ts';
import { certainMakers, resolveCommit } from '../../derive/attribution/resolve.ts';
import { sightingsOf } from '../../derive/attribution/sightings.ts';
import { Places, parseVisit } from '../../derive/places.ts';
import { type Edge, isCredit } from '../../model/attribution.ts';
import { ascending, groupBy, indexBy } from '../../model/collections.ts';
import type { Database } from '../../store/database.ts';
import {
  type Attributions,
  claimantsOf,
  edgesOfCommits,
  relationsTouching,
  saveAttributions,
  statesOf,
} from '../../store/derived/attributions.ts';
import { loadCommits } from '../../store/derived/commits.ts';
import { markCommits, markDirty } from '../../store/derived/dirty.ts';
import { loadUntiedGeography, saveSightings } from '../../store/derived/places.ts';
import { loadCases } from './cases.ts';
import { markFolders } from './folder.ts';
import { loadKin } from './kin.ts';
import { commitsAffectedByVisits, loadPlaces } from './visits.ts';

/** Marks what depends on the commits: their sessions, their claimants, their later forms and their standing. */
async function markDependents(
  tx: Database,
  found: Attributions,
  before: Map<string, Edge[]>,
  moved: Set<string>,
): Promise<void> {
  const now = groupBy(found.edges, ({ sha }) => sha);
  const changed = found.shas.filter((sha) => moved.has(sha) || !isDeepStrictEqual(before.get(sha), now.get(sha)));
  const sessions = changed
    .flatMap((sha) => [...(before.get(sha) ?? []), ...(now.get(sha) ?? [])])
    .map(({ sessionId }) => sessionId);
  // A claim names its commit's owners by key, which can change while the edge does not.
  await markDirty(tx, 'rollup', [...sessions, ...(await claimantsOf(tx, found.shas))]);
  const [done, passedOn] = [new Set(found.shas), new Set(changed)];
  const relations = [...(await relationsTouching(tx, found.shas)), ...found.relations];
  await markCommits(
    tx,
    'attribute',
    relations.filter(({ source, target }) => passedOn.has(source) && !done.has(target)).map(({ target }) => target),
  );
  await markCommits(
    tx,
    'standing',
    relations.flatMap(({ source, target }) => [source, target]),
  );
}

/** Keys: SHAs. */
export async function attributeStage(tx: Database, keys: string[]): Promise<void> {
  const batch = (await loadCommits(tx, keys)).sort(inOrderOfMaking);
  const shas = batch.map(({ sha }) => sha);
  const kin = await loadKin(tx, batch);
  const { folders, edits, caseOf } = await loadCases(tx, batch, kin);

  // First what the commits show of unknown folders, as that decides whose edits count.
  const untied = new Places(await loadUntiedGeography(tx, folders));
  const sightings = batch
    .map((commit) => caseOf(commit, untied, () => []))
    .flatMap((subject) => sightingsOf(subject, certainMakers(subject)));
  const [retied, done] = [await saveSightings(tx, shas, sightings), new Set(shas)];
  await markFolders(
    tx,
    retied.filter((name) => !parseVisit(name)),
    done,
  );
  await markCommits(
    tx,
    'attribute',
    (await commitsAffectedByVisits(tx, retied)).filter((sha) => !done.has(sha)),
  );
  const places = await loadPlaces(tx, folders, edits);

  const stored = await edgesOfCommits(tx, [...new Set([...shas, ...kin.relations.map(({ source }) => source)])]);
  const before = groupBy(stored.sort(ascending(({ sessionId }) => sessionId)), ({ sha }) => sha);
  const edges = new Map(before);
  const found: Attributions = { shas, relations: kin.relations, edges: [], lineOwners: [], states: [], files: [] };
  const paths = new Set<string>();
  for (const commit of batch) {
    const { sha, authoredAt, reach } = commit;
    const resolution = resolveCommit(caseOf(commit, places, (source) => edges.get(source) ?? []));
    edges.set(sha, resolution.edges);
    found.edges.push(...resolution.edges);
    if (resolution.lineOwners.length) found.lineOwners.push({ sha, files: resolution.lineOwners });
    const credited = resolution.edges.some((edge) => isCredit(edge) && edge.authored);
    found.states.push({ sha, authoredAt, reach, merge: commit.parents.length > 1, credited, ...resolution.shipped });
    for (const repositoryId of commit.repositoryIds) {
      for (const { path } of commit.files)
        if (paths.size < paths.add(`${repositoryId} ${path}`).size) found.files.push({ repositoryId, path });
    }
  }
  const states = indexBy(await statesOf(tx, shas), ({ sha }) => sha);
  const moved = batch.filter(
    ({ sha, reach, repositoryIds }) => states.get(sha)?.reach !== reach || repositoryIds.length > 1,
  );
  await markDependents(tx, found, before, new Set(moved.map(({ sha }) => sha)));
  await saveAttributions(tx, found);
}
