import type { VNode } from 'preact';
import { positiveNumber, useParams } from '../address.ts';
import { useAnswer } from '../api.ts';
import { DAY, date, startOfDay } from '../format.ts';
import { type StoreQuery, VitalsDocument, type VitalsQuery } from '../operations.generated.ts';
import { ArmsCard } from '../parts/arms.tsx';
import { AuditCard } from '../parts/audit.tsx';
import { Choice, Field, Filters, RepositoryChoice } from '../parts/filters.tsx';
import { Heading } from '../parts/layout.tsx';
import { Empty, Loaded } from '../parts/states.tsx';
import { Signals, Tiles, Trends } from '../parts/vitals.tsx';

const DEFAULT_DAYS = 7;
const WINDOWS: [string, string][] = [
  ['1', '1 day'],
  ['', `${DEFAULT_DAYS} days`],
  ['30', '30 days'],
  ['90', '90 days'],
  ['365', '365 days'],
];

/** The day of the latest work, if a window that ends now would miss it. */
function lastActiveDay({ sessions, commits }: StoreQuery, days: number): string | undefined {
  const latest = sessions.nodes[0]?.startedAt ?? commits.nodes[0]?.authoredAt;
  return latest && Date.parse(latest) < Date.now() - days * DAY ? latest.slice(0, 10) : undefined;
}

function Figures({ vitals, repository }: VitalsQuery & { repository?: string }): VNode {
  const { since, until, sessions, shipped, unattributed } = vitals;
  if (!sessions && !shipped && !unattributed)
    return <Empty title="Nothing happened in this window">Choose a longer one, or another last day.</Empty>;
  return (
    <>
      <Tiles vitals={vitals} />
      <Trends vitals={vitals} />
      <div class="pair">
        <AuditCard since={since} until={until} />
        <ArmsCard filter={{ since, until, repository }} />
      </div>
      <Signals vitals={vitals} />
    </>
  );
}

export function OverviewPage({ store }: { store: StoreQuery }): VNode {
  const { days: length, to, repository } = useParams();
  const days = positiveNumber(length) ?? DEFAULT_DAYS;
  const movedTo = to ? undefined : lastActiveDay(store, days);
  const request = useAnswer(VitalsDocument, { days, until: startOfDay(to ?? movedTo, 1), repository });
  const vitals = request.data?.vitals;
  const period = vitals ? `${date(vitals.since)} to ${date(Date.parse(vitals.until) - 1)}, UTC.` : '…';
  return (
    <>
      <Heading
        title="Overview"
        note={`${period}${movedTo ? ' Nothing is recent, so this ends at the latest work.' : ''}`}
      >
        <Filters>
          <RepositoryChoice />
          <Choice label="Window" name="days" options={WINDOWS} />
          <Field label="Last day" name="to" type="date" />
        </Filters>
      </Heading>
      <Loaded request={request}>{(data) => <Figures {...data} repository={repository} />}</Loaded>
    </>
  );
}
