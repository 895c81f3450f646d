import type { Installation } from './installation.ts';

/** What to ask about, from all through the store's history. */
export interface Subjects {
  sessions: string[];
  commits: string[];
  files: { path: string; repository: string }[];
  /** The first session's start and the last one's. */
  from: number;
  to: number;
}

const PLACES = 20;
const EACH = 11;

/** Call it with no `serve` running, whose cache would then hold them. */
export async function pickSubjects(receipts: Installation): Promise<Subjects> {
  const ask = async (fields: string) => JSON.parse((await receipts.run(['query', `{ ${fields} }`])).stdout).data;
  const { newest, oldest, files } = await ask(`
    newest: sessions(first: 1) { nodes { startedAt } }
    oldest: sessions(last: 1, filter: { since: "2000-01-01T00:00:00Z" }) { nodes { startedAt } }
    files(first: ${PLACES * EACH}) { nodes { path repository { id } } }`);
  if (!newest.nodes.length) throw new Error('There is no session to ask about.');
  const [from, to] = [oldest, newest].map(({ nodes }) => Date.parse(nodes[0].startedAt)) as [number, number];
  const spread = async (list: string, key: string, offset: number): Promise<string[]> => {
    const pages = Array.from({ length: PLACES }, (_, place) => {
      const until = new Date(from + ((to - from) * (place + offset)) / PLACES).toISOString();
      return `page${place}: ${list}(first: ${EACH}, filter: { until: "${until}" }) { nodes { key: ${key} } }`;
    });
    const found = Object.values<{ nodes: { key: string }[] }>(await ask(pages.join(' ')));
    return [...new Set(found.flatMap(({ nodes }) => nodes.map((node) => node.key)))];
  };
  return {
    sessions: await spread('sessions', 'id', 1),
    // From other times than the sessions, so that neither row is answered from what the other read.
    commits: await spread('commits', 'sha', 0.5),
    files: files.nodes.map(({ path, repository }: { path: string; repository: { id: string } }) => ({
      path,
      repository: repository.id,
    })),
    from,
    to,
  };
}
