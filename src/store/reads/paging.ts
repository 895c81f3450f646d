import { type SQL, sql } from 'drizzle-orm';
import type { Database } from '../database.ts';
import { select } from './query.ts';

/** A place in a list: what the list is sorted by, then what breaks ties. */
export type Place = [sort: number | string, id: string];

export interface PageWindow {
  after?: Place;
  before?: Place;
  size: number;
  fromEnd: boolean;
  descending: boolean;
}

/** A query with the columns `sort` and `id`. It may depend on `OWNER`, the key of whatever the list belongs to. */
export type Listing = SQL;
export const OWNER = sql`owner.key`;

const owners = (keys: string[]): SQL => sql`unnest(${sql.param(keys)}::text[]) as owner(key)`;

/** One page of each owner's list, in the direction of travel, with one more place if there is one. */
export function pagesOf(
  db: Database,
  listing: Listing,
  keys: string[],
  { after, before, size, fromEnd, descending }: PageWindow,
): Promise<{ owner: string; place: Place }[]> {
  const beyond = (place: Place | undefined, greater: boolean): SQL =>
    place ? sql`(sort, id) ${sql.raw(greater ? '>' : '<')} (${place[0]}, ${place[1]})` : sql`true`;
  const direction = sql.raw(descending === fromEnd ? 'asc' : 'desc');
  const order = sql`order by sort ${direction}, id ${direction}`;
  return select(
    db,
    sql`select owner.key as owner, json_build_array(sort, id) as place from ${owners(keys)}, lateral (
      select sort, id from (${listing}) listed where ${beyond(after, !descending)} and ${beyond(before, descending)}
      ${order} limit ${sql.raw(String(size + 1))}) page ${order}`,
  );
}

export function sizesOf(db: Database, listing: Listing, keys: string[]): Promise<{ owner: string; size: number }[]> {
  return select(
    db,
    sql`select owner.key as owner, (select count(*) from (${listing}) listed) as size from ${owners(keys)}`,
  );
}
