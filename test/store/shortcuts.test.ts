import { beforeAll, expect, it } from 'vitest';
import { DAY, HOUR } from '../../src/model/time.ts';
import { Workspace } from '../../src/sample/workspace.ts';
import { Product } from '../support/product.ts';
import { scratchFolder } from '../support/scratch.ts';

// Queries that take a faster way through a large store, in the cases where that way could differ.

const code = (name, lines) =>
  Array.from({ length: lines }, (_, index) => `export const ${name}${index} = lookUp('${name}', ${index});\n`).join('');

const START = Date.now() - 100 * DAY;
let product: Product;
let rebased: { sha: string; key: string };

beforeAll(async () => {
  const world = new Workspace(scratchFolder(), { startsAt: START });
  const { repository, clock } = world;
  repository.commit('Start');
  const writer = (model, name, lines) => {
    const agent = world.launch({ model, sentinel: true });
    agent.write(`src/${name}.ts`, code(name, lines));
    return world.record(agent);
  };

  writer('claude-opus-4-6', 'invoices', 60);
  writer('claude-opus-4-6', 'refunds', 15);
  writer('claude-sonnet-4-5', 'ledgers', 15);
  repository.revert(repository.commit('Add billing'));

  const key = writer('claude-opus-4-6', 'exports', 15);
  const authoredAt = clock.now + HOUR;
  clock.advance(60 * DAY);
  rebased = { key, sha: repository.commit('Add exports', { authoredAt }) };

  product = await Product.create();
  await product.run(['ingest', '--repo', repository.path]);
  await product.ingest(world);
});

it('credits a commit that was rebased months later, when its transcript is read after it', async () => {
  const { commit } = await product.query(`{ commit(sha: "${rebased.sha}") { sessions { nodes { key } } } }`);
  expect(commit.sessions.nodes).toEqual([{ key: rebased.key }]);
});

it('counts a shared commit and its revert once in each group, over all repositories as in one', async () => {
  const groups = '{ model sessions commits reverts }';
  const answers = await product.query(`{
    always: breakdown(by: [MODEL]) ${groups}
    period: breakdown(by: [MODEL], filter: { since: "${new Date(START - DAY).toISOString()}" }) ${groups}
    repository: breakdown(by: [MODEL], filter: { repository: "project" }) ${groups} }`);
  const expected = [
    { model: 'opus', sessions: 3, commits: 2, reverts: 1 },
    { model: 'sonnet', sessions: 1, commits: 1, reverts: 1 },
  ];
  expect(answers).toEqual({ always: expected, period: expected, repository: expected });
});
