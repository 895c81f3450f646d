import type { Figure } from '../report.ts';
import type { Served } from './bench.ts';
import { latency } from './latency.ts';

const REQUESTS = 200;

const SESSION = `query($key: String!) { session(key: $key) { key model outcome reward { value exclusions }
  deliverables { digest
    commits(first: 20) { edges { method level share node { sha subject } } }
    files(first: 20) { edges { insertions deletions node { path } } } } } }`;

const REWARDS = `query($after: String) { rewards(first: 100, after: $after) { pageInfo { hasNextPage endCursor }
  nodes { sessionId key value exclusions arm { harness model category } } } }`;

const COMMIT = `query($sha: String!) { commit(sha: $sha) { subject
  sessions { edges { method level confidence share evidence { summary } node { key model } } } } }`;

const FILE = `query($path: String!, $repository: String) { file(path: $path, repository: $repository) {
  sessions(first: 20) { totalCount edges { at method level node { key model } } } } }`;

interface PageInfo {
  hasNextPage: boolean;
  endCursor?: string;
}

/** No key is asked for twice, so the server's cache holds no answer. */
export async function* lookups({ api, subjects }: Served): AsyncGenerator<Figure> {
  const each = (work: string, query: string, all: object[]): Promise<Figure> =>
    latency(work, Math.min(REQUESTS, all.length), (turn) => all[turn] && api.ask(query, all[turn]));
  yield await each(
    'A session with its deliverables',
    SESSION,
    subjects.sessions.map((key) => ({ key })),
  );

  let page: PageInfo = { hasNextPage: true };
  const nextPage = async (): Promise<void> => {
    page = (await api.ask<{ rewards: { pageInfo: PageInfo } }>(REWARDS, { after: page.endCursor })).rewards.pageInfo;
  };
  const { sessions } = await api.ask<{ sessions: { totalCount: number } }>('{ sessions { totalCount } }');
  yield await latency('A page of 100 rewards', Math.min(REQUESTS, sessions.totalCount / 100), () =>
    page.hasNextPage ? nextPage() : undefined,
  );

  yield await each(
    "A commit's edges",
    COMMIT,
    subjects.commits.map((sha) => ({ sha })),
  );
  yield await each("A file's sessions", FILE, subjects.files);
}
