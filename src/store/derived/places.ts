import { sql } from 'drizzle-orm';
import { distinct } from '../../model/collections.ts';
import { ancestry } from '../../model/paths.ts';
import type { Database } from '../database.ts';
import { listRepositories, type RepositoryRow } from '../facts/repositories.ts';
import { insertRows, isAnyOf, replaceRows, rowsOf, rowsWhere } from '../sql.ts';
import { folderSightings, ties } from '../tables/derived.ts';
import { checkouts } from '../tables/facts.ts';
import { isUnderKey, keysTable } from './periods.ts';

type TieRow = typeof ties.$inferSelect;
type SightingRow = typeof folderSightings.$inferSelect;

export interface GeographyRows {
  repositories: RepositoryRow[];
  checkouts: (typeof checkouts.$inferSelect)[];
  ties: TieRow[];
}

type Folders = (string | null | undefined)[];

const withAncestors = (folders: Folders): string[] => distinct([...distinct(folders).flatMap(ancestry), '.']);

/** The checkouts at these folders and above them. For work that the ties follow from. */
export async function loadUntiedGeography(db: Database, folders: Folders): Promise<GeographyRows> {
  return {
    repositories: await listRepositories(db),
    checkouts: await rowsWhere(db, checkouts, checkouts.path, withAncestors(folders)),
    ties: [],
  };
}

/** What is known of these folders and of those above them. */
export async function loadGeography(db: Database, folders: Folders): Promise<GeographyRows> {
  const untied = await loadUntiedGeography(db, folders);
  return { ...untied, ties: await rowsWhere(db, ties, ties.folder, withAncestors(folders)) };
}

/** Replaces the commits' sightings, and returns the folders whose ties have changed by it. */
export async function saveSightings(tx: Database, shas: string[], sightings: SightingRow[]): Promise<string[]> {
  const old = await tx.delete(folderSightings).where(isAnyOf(folderSightings.sha, shas)).returning();
  await insertRows(tx, folderSightings, sightings);
  const telling = [...old, ...sightings].filter(({ strength }) => strength > 0);
  if (!telling.length) return [];
  const folders = distinct(telling.map(({ folder }) => folder));
  const before = await rowsWhere(tx, ties, ties.folder, folders);
  const pairs = [
    ...new Map(
      [...before, ...telling].map(({ folder, repositoryId }) => [
        `${repositoryId} ${folder}`,
        { folder, repositoryId },
      ]),
    ).values(),
  ];
  const after = await tx.execute<TieRow>(sql`
    select folder, "repositoryId", strength from ${rowsOf(pairs, 'pair', 'folder text, "repositoryId" text')},
    lateral (select max(strength) as strength from ${folderSightings} seen where seen.folder = pair.folder and seen.repository_id = pair."repositoryId") best
    where strength > 0`);
  const signatures = (rows: TieRow[]): Set<string> =>
    new Set(rows.map((tie) => `${tie.repositoryId} ${tie.strength} ${tie.folder}`));
  const [had, has] = [signatures(before), signatures([...after])];
  const differs = (tie: TieRow): boolean =>
    [...signatures([tie])].some((signature) => had.has(signature) !== has.has(signature));
  const changed = new Set([...before, ...after].filter(differs).map(({ folder }) => folder));
  await replaceRows(
    tx,
    ties,
    ties.folder,
    [...changed],
    after.filter(({ folder }) => changed.has(folder)),
  );
  return [...changed];
}

/** Commits for which a folder at or under one of these was considered. */
export async function commitsSighting(db: Database, folders: string[]): Promise<string[]> {
  const { folder, sha } = folderSightings;
  return (await db.selectDistinct({ sha }).from(keysTable(folders)).innerJoin(folderSightings, isUnderKey(folder))).map(
    (row) => row.sha,
  );
}
