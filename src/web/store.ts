import { type UseQueryResult, useQuery } from '@tanstack/preact-query';
import { type Answer, ask } from './api.ts';
import { StoreDocument, type StoreQuery } from './operations.generated.ts';

const POLL_MS = 3000;

export const isEmpty = ({ sessions, commits }: StoreQuery): boolean => !sessions.nodes.length && !commits.nodes.length;

/** What the store holds, in outline. It is asked again for as long as more is on its way. */
export const useStore = (): UseQueryResult<Answer<StoreQuery>> =>
  useQuery({
    queryKey: ['store'],
    queryFn: () => ask(StoreDocument, {}),
    refetchInterval: ({ state: { data: answer } }) =>
      answer && (isEmpty(answer.data) || answer.data.ingestion.pending > 0) ? POLL_MS : false,
  });
