import type { ComponentChildren, VNode } from 'preact';
import { count, counted, dayAndMonth, decimal, percent } from '../format.ts';
import type { ShareFragment, VitalsQuery } from '../operations.generated.ts';
import { DailyChart } from './daily-chart.tsx';
import type { Series } from './draw-chart.ts';
import { Card } from './layout.tsx';
import { Changes, SessionLink } from './names.tsx';
import { Term } from './terms.tsx';

type Props = { vitals: VitalsQuery['vitals'] };
type Day = Props['vitals']['daily'][number];

const LONG_WINDOW_DAYS = 31;

const Tile = ({ name, value, children }: { name: string; value: string; children: ComponentChildren }): VNode => (
  <div class="card">
    <dt>{name}</dt>
    <dd class="figure">{value}</dd>
    <dd class="note">{children}</dd>
  </div>
);

const over = (rate: ShareFragment | null, otherwise: string): string =>
  rate ? `over ${counted(rate.sessions, 'session')}` : otherwise;

export const Tiles = ({ vitals: { sessions, coverage, shipped, productive, quality, meanGrade } }: Props): VNode => (
  <dl class="tiles">
    <Tile name="Sessions" value={count(sessions)}>
      {coverage === null ? 'none started' : `${percent(coverage)} with a known outcome`}
    </Tile>
    <Tile name="Commits shipped" value={count(shipped?.commits ?? 0)}>
      {shipped ? <Changes of={shipped} /> : 'none has credit'}
    </Tile>
    <Tile name="Productive" value={percent(productive?.value)}>
      {over(productive, 'no known outcome')}
    </Tile>
    <Tile name="Quality" value={decimal(quality?.value)}>
      {over(quality, 'no alignment grades')}
    </Tile>
    <Tile name="Mean grade" value={decimal(meanGrade?.value)}>
      {over(meanGrade, 'no productivity grades')}
    </Tile>
  </dl>
);

/** A long window is drawn from its first active day to its last, so that the bars have room. */
function daysToDraw(daily: Day[]): Day[] {
  const active = ({ sessions, shipped, unattributed }: Day): boolean => Boolean(sessions || shipped || unattributed);
  return daily.length > LONG_WINDOW_DAYS
    ? daily.slice(daily.findIndex(active), daily.findLastIndex(active) + 1)
    : daily;
}

export function Trends({ vitals }: Props): VNode {
  const daily = daysToDraw(vitals.daily);
  const days = daily.map(({ date }) => dayAndMonth(date));
  const seriesOf = (label: string, colour: string, figure: (day: Day) => number | undefined): Series => ({
    label,
    colour,
    values: daily.map((day) => figure(day) ?? null),
  });
  const commits = [
    seriesOf('Shipped by sessions', '--accent', ({ shipped }) => shipped?.commits ?? 0),
    seriesOf('Unattributed', '--neutral', ({ unattributed }) => unattributed),
  ];
  const shares = [
    seriesOf('Productive share', '--accent', ({ productive }) => productive?.value),
    seriesOf('Quality', '--violet', ({ quality }) => quality?.value),
    seriesOf('Mean grade', '--amber', ({ meanGrade }) => meanGrade?.value),
  ].filter(({ values }) => values.some((value) => value !== null));
  return (
    <div class="pair">
      <Card title="Throughput" note="Commits a day.">
        <DailyChart plot={{ kind: 'counts', days, series: commits }} />
      </Card>
      <Card title="Quality" note="Only grades of a session's own work count. A gap is a day with no figure.">
        <DailyChart plot={{ kind: 'shares', days, series: shares }} />
      </Card>
    </div>
  );
}

export function Signals({ vitals: { plateau, goals, unlanded } }: Props): VNode | null {
  const unmet = goals.filter(({ productiveSessions }) => !productiveSessions);
  if (!plateau.length && !unmet.length && !unlanded.totalCount) return null;
  return (
    <Card title="Worth a look">
      <ul class="list">
        {plateau.map(({ kind, summary }) => (
          <li key={kind}>
            <Term of="PlateauKind" value={kind} /> {summary}
          </li>
        ))}
        {unmet.map(({ name }) => (
          <li key={name}>
            <span class="badge">unmet goal</span> No productive session served {name}.
          </li>
        ))}
        {unlanded.totalCount > 0 && (
          <li class="row">
            <span class="badge">unlanded</span> {counted(unlanded.totalCount, 'session')} left edits that are in no
            commit. The latest:
            {unlanded.nodes.map((session) => (
              <SessionLink key={session.id} session={session} />
            ))}
          </li>
        )}
      </ul>
    </Card>
  );
}
