import autocannon from 'autocannon';
import type { Api } from '../installation.ts';
import { type Figure, percent, rounded } from '../report.ts';
import type { Served } from './bench.ts';

const CONNECTIONS = 16;
const SECONDS = 3;

const COMMITS = `query($until: DateTime) { commits(first: 10, filter: { until: $until }) {
  nodes { sha subject sessions { edges { method level node { key model } } } } } }`;

/** Requests a second, after a second to warm up. */
async function rateOf({ url, headers }: Api, query: string, variables = (): object => ({})): Promise<number> {
  const setupRequest = (request: object) => ({ ...request, body: JSON.stringify({ query, variables: variables() }) });
  const fire = (duration: number) =>
    autocannon({
      url,
      headers,
      duration,
      method: 'POST',
      connections: CONNECTIONS,
      requests: [{ setupRequest }],
      verifyBody: (body: string) => body.startsWith('{"data":') && !body.includes('"errors":['),
    });
  await fire(1);
  const { requests, duration, errors, mismatches } = await fire(SECONDS);
  if (errors + mismatches) throw new Error(`${errors + mismatches} requests failed: ${query}`);
  return requests.total / duration;
}

export async function* throughput({ api, subjects: { from, to } }: Served): AsyncGenerator<Figure> {
  const empty = await rateOf(api, '{ __typename }');
  const figure = (which: string, rate: number): Figure => ({
    work: `10 commits with their sessions, ${CONNECTIONS} connections, ${which}`,
    result: `${rounded(rate)}/s, ${percent(rate / empty)} of \`{ __typename }\` (${rounded(empty)}/s)`,
  });
  yield figure('the newest page', await rateOf(api, COMMITS));
  const anyTime = () => ({ until: new Date(from + Math.random() * (to - from)) });
  yield figure('a new page each time', await rateOf(api, COMMITS, anyTime));
}
