import { DAY } from '../../src/model/time.ts';
import type { Figure } from '../report.ts';
import type { Served } from './bench.ts';
import { latency } from './latency.ts';

const REQUESTS = 20;

const VITALS = `query($until: DateTime) { vitals(until: $until) { line
  daily { date sessions quality { value } shipped { commits } } } }`;

const overSpan = (field: string): string => `query($since: DateTime, $until: DateTime) { ${field} }`;
const FILTER = 'filter: { since: $since, until: $until }';
const GROUP = 'name sessions commits insertions deletions meanGrade';

const OVER_A_SPAN = {
  Arms: overSpan(`arms(${FILTER}) { name pulls coverage mean interval { low high } bounds { low high } }`),
  Audit: overSpan(`audit(since: $since, until: $until) { records sharedTrajectories commitClaims uniqueCommits
    confirmedClaims refutedClaims sessionsAffected creditedCommits }`),
  'Breakdown by model': overSpan(`breakdown(by: [MODEL], ${FILTER}) { ${GROUP} }`),
  'Breakdown by model and directory': overSpan(`breakdown(by: [MODEL, DIRECTORY], ${FILTER}) { ${GROUP} }`),
};

/** The server keeps an answer until the store changes. Moving `until` by a millisecond makes it work each one out. */
export async function* aggregates({ api, subjects: { to } }: Served): AsyncGenerator<Figure> {
  const iso = (time: number): string => new Date(time).toISOString();
  const measure = async (work: string, query: string, since?: string): Promise<Figure> => {
    const ask = (turn: number) => api.ask(query, { since, until: iso(to + 1000 + turn) });
    const [uncached, repeated] = [await latency(work, REQUESTS, ask), await latency(work, REQUESTS, () => ask(0))];
    return { work, result: `${uncached.result}; repeated: ${repeated.result}` };
  };
  yield await measure('Vitals, 7 days', VITALS);
  for (const [name, query] of Object.entries(OVER_A_SPAN)) {
    yield await measure(`${name}, 30 days`, query, iso(to - 30 * DAY));
    yield await measure(`${name}, all time`, query);
  }
}
