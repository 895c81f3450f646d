import type { RootedEdit } from '../../derive/attribution/case.ts';
import { Places, parseVisit, visitOf } from '../../derive/places.ts';
import { distinct } from '../../model/collections.ts';
import type { Database } from '../../store/database.ts';
import { loadBindings, subagentsOf } from '../../store/derived/bindings.ts';
import { loadGeography } from '../../store/derived/places.ts';
import { commitsAffectedByTrajectories } from './affected.ts';

// A session's own tie matters only in a folder that stands for several repositories, and costs nothing elsewhere.

/** What is known of the folders, and of the visits to shared ones in which the edits were made. */
export async function loadPlaces(tx: Database, folders: (string | null)[], edits: RootedEdit[]): Promise<Places> {
  const places = new Places(await loadGeography(tx, folders));
  const shared = new Set(distinct(edits.map(({ root }) => root)).filter((root) => places.isShared(root)));
  if (!shared.size) return places;
  const visits = edits.filter(({ root }) => shared.has(root)).map(({ root, actor }) => visitOf(root, actor.id));
  return new Places(await loadGeography(tx, [...folders, ...visits]));
}

/** `changed` are the folders and visits whose ties have changed. */
export async function commitsAffectedByVisits(tx: Database, changed: string[]): Promise<string[]> {
  const visits = distinct(changed.map(parseVisit));
  if (!visits.length) return [];
  const places = new Places(
    await loadGeography(
      tx,
      visits.map(({ folder }) => folder),
    ),
  );
  // A checkout that has just ceased to be shared has no sightings by which to find its commits.
  const matters = (folder: string): boolean =>
    places.isShared(folder) || (places.isCheckout(folder) && changed.includes(folder));
  const ids = visits.filter(({ folder }) => matters(folder)).map(({ sessionId }) => sessionId);
  if (!ids.length) return [];
  const bindings = [...(await loadBindings(tx, ids)), ...(await subagentsOf(tx, ids))];
  return commitsAffectedByTrajectories(tx, distinct(bindings.map(({ trajectoryId }) => trajectoryId)));
}
