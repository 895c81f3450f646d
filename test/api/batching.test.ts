import { expect, it } from 'vitest';
import { code, startWorkspace } from '../support/consumers.ts';
import { Product, TOKEN } from '../support/product.ts';

// On a server, statements end in any order, so a lookup can run once for each field that leads to it. The page is
// longer than any count that this can give, and one statement for each item would still pass its length.
const SESSIONS = 100;

const QUERY = `query ($first: Int) { sessions(first: $first) { totalCount nodes {
  grades { score } repositories { name } subagents { totalCount } findings { commit { sha } } usage { outputTokens }
  toolCalls(first: 5) { nodes { number output } }
  deliverables { digest droppedClaims { owners { node { key } } } }
  commits(first: 2) { edges { lines { path } evidence { toolCall { name } } node {
    parents { sha } sessions(first: 2) { nodes { key } }
    files(first: 2) { nodes { commits(first: 2) { totalCount nodes { sha } } sessions(first: 2) { totalCount nodes { key } } } }
  } } }
} } }`;

it('runs no SQL statement for each item of a page', async () => {
  const workspace = startWorkspace();
  for (let index = 0; index < SESSIONS; index++) {
    const key = `s${index}`;
    const foreign = workspace.repository.head();
    const agent = workspace.launch({ key });
    agent.write(`src/${key}.ts`, code(key));
    workspace.record(agent, { deliverables: [agent.commit(`Add ${key}`), foreign] });
  }
  const product = await Product.create();
  await product.ingest(workspace);
  const server = await product.serve();
  const statements = async () => {
    const response = await fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${TOKEN}` } });
    return Number(/^receipts_api_statements_total (\d+)/m.exec(await response.text())[1]);
  };

  const before = await statements();
  const { nodes } = (await server.query(QUERY, { first: SESSIONS })).sessions;
  const cost = (await statements()) - before;
  expect(nodes.filter(({ commits }) => commits.edges.length === 1)).toHaveLength(SESSIONS);
  expect(cost).toBeGreaterThan(10);
  expect(cost).toBeLessThan(SESSIONS);
});
