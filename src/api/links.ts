import { type Level, METHODS } from '../model/attribution.ts';
import { ascending } from '../model/collections.ts';
import type { SessionRow } from '../store/derived/sessions.ts';
import {
  type CommitFilter,
  type CommitOrder,
  type CommitRow,
  commitListing,
  type EdgeRow,
  heldByOwner,
} from '../store/reads/commits.ts';
import type { FileRef, SessionFileRow } from '../store/reads/files.ts';
import type { SessionFilter } from '../store/reads/filters.ts';
import { inOwnersRepository, type SessionOrder, sessionListing } from '../store/reads/sessions.ts';
import type { Context } from './context.ts';
import { commitBySha, edgesOfCommit, edgesOfSession, sessionById } from './lookups.ts';
import {
  type Link,
  type List,
  type Page,
  type PageArgs,
  pageOfArray,
  pageOfList,
  plainly,
  windowOf,
} from './paging.ts';

// The lists of sessions, commits and files that several types lead to.

type Ordered<Field> = PageArgs & { orderBy?: { field: Field; direction: string } | null };

export const sessionPage = (
  context: Context,
  args: PageArgs,
  descending: boolean,
  list: List,
): Promise<Page<SessionRow>> =>
  pageOfList(context, windowOf(args, { descending }), list, ([, id]) => plainly(context.reads.load(sessionById, id)));

export const commitPage = (
  context: Context,
  args: PageArgs,
  descending: boolean,
  list: List,
): Promise<Page<CommitRow>> =>
  pageOfList(context, windowOf(args, { descending }), list, ([, sha]) => plainly(context.reads.load(commitBySha, sha)));

/** `owner` is a repository's id. */
export function filteredSessions(
  context: Context,
  args: Ordered<SessionOrder>,
  filter: SessionFilter,
  owner?: string,
): Promise<Page<SessionRow>> {
  const { field = 'STARTED_AT', direction } = args.orderBy ?? {};
  return sessionPage(context, args, direction !== 'ASC', {
    name: ['sessions', filter, field, Boolean(owner)],
    listing: () => sessionListing(filter, field, owner ? inOwnersRepository : undefined),
    owner,
  });
}

export function filteredCommits(
  context: Context,
  args: Ordered<CommitOrder>,
  filter: CommitFilter,
  owner?: string,
): Promise<Page<CommitRow>> {
  const { field = 'AUTHORED_AT', direction } = args.orderBy ?? {};
  return commitPage(context, args, direction !== 'ASC', {
    name: ['commits', filter, field, Boolean(owner)],
    listing: () => commitListing(filter, field, owner ? heldByOwner : undefined),
    owner,
  });
}

/** By level, then by share, then by method, as one number that a cursor can hold. */
const weaknessOf = ({ level, share, method }: EdgeRow): number =>
  (level * 1e7 + Math.round((1 - share) * 1e6)) * 100 + METHODS.indexOf(method);

export async function sessionsOfCommit(
  context: Context,
  sha: string,
  args: PageArgs & { minLevel: Level },
): Promise<Page<SessionRow, EdgeRow>> {
  const { reads } = context;
  const edges = (await reads.list(edgesOfCommit, sha)).filter(({ level }) => level <= args.minLevel);
  return pageOfArray(
    context,
    windowOf(args),
    edges,
    (edge) => [weaknessOf(edge), edge.sessionId],
    async (data) => ({ data, node: await reads.load(sessionById, data.sessionId) }),
  );
}

/** A session's edges with their commits, oldest first. */
export async function commitsOfSession({ reads }: Context, sessionId: string): Promise<Link<CommitRow, EdgeRow>[]> {
  const edges = await reads.list(edgesOfSession, sessionId);
  const commits = await Promise.all(edges.map(({ sha }) => reads.load(commitBySha, sha)));
  return edges
    .flatMap((data, index): Link<CommitRow, EdgeRow>[] => {
      const node = commits[index];
      return node ? [{ data, node, place: [data.authoredAt, data.sha] }] : [];
    })
    .sort(ascending(({ data }) => data.authoredAt));
}

export const pageOfLinks = <Node, Data>(
  context: Context,
  args: PageArgs,
  descending: boolean,
  links: Link<Node, Data>[],
): Promise<Page<Node, Data>> =>
  pageOfArray(
    context,
    windowOf(args, { descending }),
    links,
    ({ place }) => place,
    (link) => link,
  );

export const pageOfSessionFiles = (
  context: Context,
  args: PageArgs,
  files: SessionFileRow[],
): Promise<Page<FileRef, SessionFileRow>> =>
  pageOfArray(
    context,
    windowOf(args, { sort: 'string' }),
    files,
    ({ path, repositoryId }) => [path, repositoryId],
    (data) => ({ data, node: data }),
  );
