import { ascending, groupBy, isPresent } from '../model/collections.ts';
import { UserError } from '../model/errors.ts';
import type { Optional } from '../store/reads/filters.ts';
import { type Listing, type PageWindow, type Place, pagesOf, sizesOf } from '../store/reads/paging.ts';
import { type Context, refusal } from './context.ts';
import { LIMITS } from './limits.ts';
import type { Lookup } from './reads.ts';

export type PageArgs = Optional<{ first: number; last: number; after: string; before: string }>;

/** A node, and what is known of the way to it. */
export interface Link<Node, Data = unknown> {
  node: Node;
  data: Data;
  place: Place;
}

export interface Page<Node, Data = unknown> {
  edges: Link<Node, Data>[];
  pageInfo(): { hasNextPage: boolean; hasPreviousPage: boolean; startCursor: string | null; endCursor: string | null };
  totalCount(): number | Promise<number>;
}

export const cursorOf = (place: Place): string => Buffer.from(JSON.stringify(place)).toString('base64url');

function placeOf(cursor: string | null | undefined, sort: 'number' | 'string'): Place | undefined {
  if (!isPresent(cursor)) return undefined;
  try {
    const [first, id] = JSON.parse(Buffer.from(cursor, 'base64url').toString());
    if (typeof id === 'string' && (sort === 'number' ? Number.isSafeInteger(first) : typeof first === 'string'))
      return [first, id];
  } catch {}
  throw new UserError('That is not a cursor of this list. Pass one from its pageInfo, unchanged.');
}

export function checkPageSize(size: number): number {
  if (size >= 0 && size <= LIMITS.page) return size;
  throw refusal('LIMIT_EXCEEDED', `A page holds from 0 to ${LIMITS.page} items, and ${size} were asked for.`);
}

export interface Order {
  descending?: boolean;
  sort?: 'number' | 'string';
}

export function windowOf(
  { first, last, after, before }: PageArgs,
  { descending = false, sort = 'number' }: Order = {},
): PageWindow {
  if (isPresent(first) && isPresent(last)) throw new UserError('Give first or last, not both.');
  const size = checkPageSize(first ?? last ?? LIMITS.defaultPage);
  const fromEnd = isPresent(last) || (!isPresent(first) && isPresent(before) && !isPresent(after));
  return { after: placeOf(after, sort), before: placeOf(before, sort), size, fromEnd, descending };
}

type Follow<Item, Node, Data> = (
  item: Item,
) => Promise<{ node: Node | undefined; data: Data }> | { node: Node | undefined; data: Data };

/**
 * `found` is in the direction of travel, with one item more than the page if there is one. An item whose node is not
 * there is left out: derivation writes an edge a moment before its session.
 */
export async function pageOf<Item extends { place: Place }, Node, Data>(
  context: Context,
  { after, before, size, fromEnd }: PageWindow,
  found: Item[],
  follow: Follow<Item, Node, Data>,
  totalCount: Page<Node>['totalCount'],
): Promise<Page<Node, Data>> {
  const items = fromEnd ? found.slice(0, size).reverse() : found.slice(0, size);
  context.served += items.length;
  if (context.served > LIMITS.items)
    throw refusal('LIMIT_EXCEEDED', `A response holds at most ${LIMITS.items} items. Ask for smaller pages.`);
  const followed = await Promise.all(items.map(follow));
  const cursor = (place: Place | undefined): string | null => (place ? cursorOf(place) : null);
  return {
    edges: followed.flatMap(({ node, data }, index) =>
      node === undefined ? [] : { node, data, place: (items[index] as Item).place },
    ),
    totalCount,
    pageInfo: () => ({
      hasNextPage: fromEnd ? Boolean(before) : found.length > size,
      hasPreviousPage: fromEnd ? found.length > size : Boolean(after),
      startCursor: cursor(items[0]?.place),
      endCursor: cursor(items.at(-1)?.place ?? after),
    }),
  };
}

const inOrder = ascending<Place>(
  ([sort]) => sort,
  ([, id]) => id,
);

/** A page of a list that is short enough to load whole. */
export function pageOfArray<Item, Node, Data>(
  context: Context,
  window: PageWindow,
  items: Item[],
  placeOf: (item: Item) => Place,
  follow: Follow<Item, Node, Data>,
): Promise<Page<Node, Data>> {
  const { after, before, descending, fromEnd } = window;
  const compare = (a: Place, b: Place): number => (descending ? -inOrder(a, b) : inOrder(a, b));
  const found = items
    .map((item) => ({ item, place: placeOf(item) }))
    .filter(({ place }) => (!after || compare(place, after) > 0) && (!before || compare(place, before) < 0))
    .sort((a, b) => (fromEnd ? -1 : 1) * compare(a.place, b.place));
  return pageOf(
    context,
    window,
    found,
    ({ item }) => follow(item),
    () => items.length,
  );
}

export interface List {
  /** Lists with the same name have the same listing, and are fetched together. */
  name: unknown[];
  listing(): Listing;
  owner?: string;
}

export async function sizeOfList({ reads }: Context, { name, listing, owner = '' }: List): Promise<number> {
  const sizes: Lookup<string, number> = async (db, owners) =>
    new Map((await sizesOf(db, listing(), owners)).map((row) => [row.owner, row.size]));
  return (await reads.load(sizes, owner, JSON.stringify(name))) ?? 0;
}

/** A page of a list of any length, by keyset. */
export async function pageOfList<Node, Data>(
  context: Context,
  window: PageWindow,
  list: List,
  follow: Follow<Place, Node, Data>,
): Promise<Page<Node, Data>> {
  const pages: Lookup<string, { place: Place }[]> = async (db, owners) =>
    groupBy(await pagesOf(db, list.listing(), owners, window), ({ owner }) => owner);
  const found = await context.reads.list(pages, list.owner ?? '', JSON.stringify([list.name, window]));
  return pageOf(
    context,
    window,
    found,
    ({ place }) => follow(place),
    () => sizeOfList(context, list),
  );
}

/** For a link that says nothing more than where it leads. */
export const plainly = async <Node>(
  node: Node | Promise<Node | undefined>,
): Promise<{ node: Node | undefined; data: unknown }> => ({
  node: await node,
  data: null,
});
