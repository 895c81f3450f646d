import { keepPreviousData, type UseQueryResult, useInfiniteQuery, useQuery } from '@tanstack/preact-query';
import type { MoreFragment, TypedDocumentString } from './operations.generated.ts';

/** Where `/login` and GraphiQL keep the token too. */
export const TOKEN_KEY = 'receipts-token';

export class TokenRefused extends Error {}

export interface Answer<Data> {
  data: Data;
  /** Whether some fields are null because the token lacks their scope. */
  withheld: boolean;
}

interface Reply<Data> {
  data?: Data | null;
  errors?: { message: string; extensions?: { code?: string } }[];
}

export async function ask<Data, Variables>(
  document: TypedDocumentString<Data, Variables>,
  variables: Variables,
): Promise<Answer<Data>> {
  const response = await fetch('graphql', {
    method: 'POST',
    headers: { 'content-type': 'application/json', authorization: `Bearer ${localStorage.getItem(TOKEN_KEY)}` },
    body: JSON.stringify({ query: document.toString(), variables }),
  }).catch(() => {
    throw new Error('The server does not answer. Check that `receipts serve` is still running.');
  });
  if (response.status === 401) throw new TokenRefused();
  const { data, errors = [] }: Reply<Data> = await response.json().catch(() => ({}));
  const fault = errors.find(({ extensions }) => !data || extensions?.code !== 'FORBIDDEN');
  if (fault || !data) throw new Error(fault?.message ?? `The server answered with status ${response.status}.`);
  return { data, withheld: errors.length > 0 };
}

export function useAnswer<Data, Variables>(
  document: TypedDocumentString<Data, Variables>,
  variables: NoInfer<Variables>,
): UseQueryResult<Data> {
  return useQuery({
    queryKey: [document.toString(), variables],
    queryFn: async () => (await ask(document, variables)).data,
  });
}

/** A request as a view needs it. */
export interface Pending<Data> {
  data: Data | undefined;
  error: Error | null;
  refetch(): unknown;
}

interface Connection<Item> {
  nodes: Item[];
  totalCount: number;
  pageInfo: MoreFragment;
}

export interface Listing<Item> extends Pending<Item[]> {
  total: number;
  busy: boolean;
  /** Undefined at the end. */
  more: (() => unknown) | undefined;
}

/** A connection's pages so far. The last list stays on show while a new filter loads. */
export function useListing<Data, Variables, Item>(
  document: TypedDocumentString<Data, Variables>,
  variables: NoInfer<Variables>,
  connectionOf: (data: Data) => Connection<Item> | undefined,
): Listing<Item> {
  const { data, error, refetch, isFetching, hasNextPage, fetchNextPage } = useInfiniteQuery({
    queryKey: [document.toString(), variables],
    queryFn: async ({ pageParam }) => connectionOf((await ask(document, { ...variables, after: pageParam })).data),
    initialPageParam: null as string | null,
    getNextPageParam: (page) => (page?.pageInfo.hasNextPage ? page.pageInfo.endCursor : null),
    placeholderData: keepPreviousData,
  });
  return {
    data: data?.pages.flatMap((page) => page?.nodes ?? []),
    error,
    refetch,
    total: data?.pages[0]?.totalCount ?? 0,
    busy: isFetching,
    more: hasNextPage ? () => fetchNextPage({ cancelRefetch: false }) : undefined,
  };
}
