import type { VNode } from 'preact';
import { useParams } from '../address.ts';
import { useListing } from '../api.ts';
import { counted } from '../format.ts';
import { type Outcome, type SessionOrderField, SessionsDocument } from '../operations.generated.ts';
import { Choice, Filters, NoneFound, WorkFilters, workFilterOf } from '../parts/filters.tsx';
import { Heading } from '../parts/layout.tsx';
import { SessionTable } from '../parts/session-table.tsx';
import { Loaded, ShowMore } from '../parts/states.tsx';
import { Timeline } from '../parts/timeline.tsx';

const OUTCOMES: [Outcome | '', string][] = [
  ['', 'Any'],
  ['PRODUCTIVE', 'Productive'],
  ['NOOP', 'No-op'],
  ['FAILED', 'Failed'],
  ['VIOLATED_POLICY', 'Violated policy'],
  ['UNKNOWN', 'Unknown'],
];
const ORDERS: [SessionOrderField | '', string][] = [
  ['', 'Newest'],
  ['COMMITS', 'Most commits'],
  ['LINES', 'Most lines'],
  ['OUTPUT_TOKENS', 'Most tokens'],
];

export function SessionsPage(): VNode {
  const params = useParams();
  const filter = { ...workFilterOf(params), outcome: params.outcome as Outcome | undefined };
  const order = (params.order ?? 'STARTED_AT') as SessionOrderField;
  const listing = useListing(SessionsDocument, { filter, order }, ({ sessions }) => sessions);
  return (
    <>
      <Heading title="Sessions" note={listing.data ? counted(listing.total, 'session') : '…'} />
      <Filters>
        <WorkFilters />
        <Choice label="Outcome" name="outcome" options={OUTCOMES} />
        <Choice label="Order" name="order" options={ORDERS} />
      </Filters>
      <Loaded request={listing}>
        {(sessions) =>
          sessions.length ? (
            <>
              <Timeline sessions={sessions} />
              <section class="card" aria-label="Sessions" aria-busy={listing.busy}>
                <SessionTable sessions={sessions} />
                <ShowMore listing={listing} />
              </section>
            </>
          ) : (
            <NoneFound things="sessions" flag="--trajectories DIR" />
          )
        }
      </Loaded>
    </>
  );
}
