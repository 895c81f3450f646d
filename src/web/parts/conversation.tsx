import { keepPreviousData, useInfiniteQuery } from '@tanstack/preact-query';
import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef, useState } from 'preact/hooks';
import { positiveNumber, setParams, useParams } from '../address.ts';
import { ask, type Pending } from '../api.ts';
import { count, counted, time, words } from '../format.ts';
import { useKeys } from '../hooks.ts';
import { ConversationDocument, type ConversationQuery } from '../operations.generated.ts';
import { CallInput, gistOf } from './call-input.tsx';
import { Card } from './layout.tsx';
import { Empty, Loaded, Withheld } from './states.tsx';

type Edge = NonNullable<ConversationQuery['session']>['conversation']['edges'][number];
type Step = Edge['node'];
type Window = { aroundCall?: number; first?: number; after?: string | null; last?: number; before?: string | null };

interface Steps extends Pending<Edge[]> {
  /** Each is false at its end of the conversation. */
  earlier: false | (() => unknown);
  later: false | (() => unknown);
}

const STEPS_A_PAGE = 60;
const PREVIEW_LENGTH = 200;

function Message({ step: { kind, at, text } }: { step: Extract<Step, { __typename: 'Message' }> }): VNode {
  return (
    <details class={`step ${words(kind)}`} open={kind === 'PROMPT' || kind === 'REPLY'}>
      <summary>
        <b>{words(kind)}</b>
        <span class="preview">{text?.slice(0, PREVIEW_LENGTH)}</span>
        <time>{time(at)}</time>
      </summary>
      <div class="prose">{text ?? <Withheld />}</div>
    </details>
  );
}

function Call({ step, chosen }: { step: Extract<Step, { __typename: 'ToolCall' }>; chosen: boolean }): VNode {
  const { name, number, at, input, output, succeeded } = step;
  const summary = useRef<HTMLElement>(null);
  useLayoutEffect(() => {
    if (!chosen) return;
    summary.current?.focus({ preventScroll: true });
    summary.current?.parentElement?.scrollIntoView({ block: 'nearest' });
  }, [chosen]);
  const toggle = (event: Event): void => {
    event.preventDefault();
    setParams({ call: chosen ? null : number });
  };
  return (
    <details class="step call" open={chosen}>
      {/* biome-ignore lint/a11y/noStaticElementInteractions: a summary is a button already */}
      <summary ref={summary} onClick={toggle}>
        <b>
          #{number} {name}
        </b>
        {!succeeded && <span class="badge bad">{succeeded === null ? 'no result' : 'failed'}</span>}
        <code class="preview">{gistOf(input ?? '').slice(0, PREVIEW_LENGTH)}</code>
        <time>{time(at)}</time>
      </summary>
      {chosen && <CallInput input={input} />}
      {chosen && output && <pre class="output">{output}</pre>}
    </details>
  );
}

/** The steps around the chosen call. They are read afresh only when that call is not among them. */
function useSteps(key: string, call: number | undefined): Steps {
  const [aroundCall, setAroundCall] = useState(call);
  const request = useInfiniteQuery({
    queryKey: ['conversation', key, aroundCall],
    queryFn: async ({ pageParam }) =>
      (await ask(ConversationDocument, { key, ...pageParam })).data.session?.conversation,
    initialPageParam: { aroundCall, first: STEPS_A_PAGE } as Window,
    getNextPageParam: (page) =>
      page?.pageInfo.hasNextPage ? { first: STEPS_A_PAGE, after: page.pageInfo.endCursor } : null,
    getPreviousPageParam: (page) =>
      page?.pageInfo.hasPreviousPage ? { last: STEPS_A_PAGE, before: page.pageInfo.startCursor } : null,
    placeholderData: keepPreviousData,
  });
  const steps = request.data?.pages.flatMap((page) => page?.edges ?? []);
  const loaded = steps?.some(({ node }) => node.__typename === 'ToolCall' && node.number === call);
  useEffect(() => {
    if (call && !loaded) setAroundCall(call);
  }, [call, loaded]);
  return {
    data: steps,
    error: request.error,
    refetch: request.refetch,
    earlier: request.hasPreviousPage && request.fetchPreviousPage,
    later: request.hasNextPage && request.fetchNextPage,
  };
}

const Pager = ({ label, onClick }: { label: string; onClick(): unknown }): VNode => (
  <p class="more">
    <button type="button" onClick={() => onClick()}>
      {label}
    </button>
  </p>
);

export function Conversation({ id, calls }: { id: string; calls: number }): VNode {
  const call = positiveNumber(useParams().call);
  const request = useSteps(id, call);
  const move = (by: number) => (): void => setParams({ call: Math.min(Math.max((call ?? 0) + by, 1), calls) });
  useKeys({ j: move(1), k: move(-1) });
  const stepper = (
    <div class="row stepper">
      <span class="note">{call ? `Call ${count(call)} of ${count(calls)}` : counted(calls, 'tool call')}</span>
      <button type="button" disabled={!call || call <= 1} onClick={move(-1)}>
        Previous <kbd>k</kbd>
      </button>
      <button type="button" disabled={(call ?? 0) >= calls} onClick={move(1)}>
        Next <kbd>j</kbd>
      </button>
    </div>
  );
  return (
    <Card title="Conversation" tools={calls > 0 && stepper}>
      <Loaded request={request}>
        {(steps) => (
          <div>
            {request.earlier && <Pager label="Show earlier steps" onClick={request.earlier} />}
            {steps.map(({ cursor, node }) =>
              node.__typename === 'Message' ? (
                <Message key={cursor} step={node} />
              ) : (
                <Call key={cursor} step={node} chosen={node.number === call} />
              ),
            )}
            {request.later && <Pager label="Show later steps" onClick={request.later} />}
            {!steps.length && (
              <Empty title="No transcript is shown to be this session's">
                If it lies in a folder that was not read, add that with <code>receipts ingest --trajectories DIR</code>.
              </Empty>
            )}
          </div>
        )}
      </Loaded>
    </Card>
  );
}
