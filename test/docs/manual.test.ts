import { execFile } from 'node:child_process';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, describe, expect, it } from 'vitest';
import { choose } from '../../examples/thompson.mjs';
import { buildDemoFleet } from '../../src/sample/demo-fleet.ts';
import { Random } from '../../src/sample/random.ts';
import { Product } from '../support/product.ts';
import { scratchFolder } from '../support/scratch.ts';

const blocksOf = (page, language) =>
  [...readFileSync(join('docs', page), 'utf8').matchAll(new RegExp(`^\`\`\`${language}\n([^]*?)^\`\`\``, 'gm'))].map(
    ([, text]) => text,
  );
const DOCUMENTS = readdirSync('docs')
  .filter((page) => page.endsWith('.md'))
  .flatMap((page) => blocksOf(page, 'graphql').map((query, index) => ({ page, number: index + 1, query })));

const node = async (args, env) => (await promisify(execFile)(process.execPath, args, { env })).stdout;
let product;
let server;
let variables;

beforeAll(async () => {
  product = await Product.create();
  await product.ingest(buildDemoFleet(scratchFolder(), Date.now()));
  server = await product.serve();
  const { sessions } = await server.query(`{
    sessions(first: 1, filter: { outcome: PRODUCTIVE, harness: "codex" }, orderBy: { direction: ASC }) {
      nodes { id deliverables { digest commits { nodes { sha } } } }
    }
  }`);
  const [{ id, deliverables }] = sessions.nodes;
  const record = { session_id: 'from-the-docs', model: 'opus' };
  variables = { session: id, commit: deliverables.commits.nodes[0].sha, digest: deliverables.digest, record };
});

it.each(DOCUMENTS)('answers GraphQL block $number of $page', async ({ query }) => {
  const answers = Object.values(await server.query(query, variables));
  expect(answers).not.toContain(null);
  expect(answers.flatMap(({ userErrors = [] }) => userErrors)).toEqual([]);
});

it('accepts the configuration file of cli.md', async () => {
  const file = join(product.home, 'config.toml');
  writeFileSync(file, blocksOf('cli.md', 'toml')[0]);
  const other = await Product.create({ env: { RECEIPTS_CONFIG: file } });
  expect((await other.json(['vitals'])).goals.map(({ name }) => name)).toEqual(['product', 'upkeep']);
});

it('has every command in cli.md', async () => {
  const page = readFileSync('docs/cli.md', 'utf8');
  const commands = [...(await product.run(['--help'])).matchAll(/^ {2}([a-z]+) /gm)].map(([, name]) => name);
  expect(commands).toContain('blame');
  expect(commands.filter((name) => name !== 'help' && !new RegExp(`\`(?:receipts )?${name}\\b`).test(page))).toEqual(
    [],
  );
});

describe('the examples', () => {
  const envWith = async (scope) => ({
    RECEIPTS_URL: server.url,
    RECEIPTS_TOKEN: (await product.run(['token', 'create', scope, '--scope', scope])).trim(),
  });

  it('grade the whole queue, with a token of the GRADE scope', async () => {
    const queued = async () => (await server.query('{ gradingQueue { nodes { key } } }')).gradingQueue.nodes;
    const before = await queued();
    expect(before.length).toBeGreaterThan(5);
    const printed = await node(['examples/grader.mjs'], await envWith('grade'));
    expect(printed.trim().split('\n')).toEqual(before.map(({ key }) => expect.stringMatching(`^${key} 0\\.[15]0$`)));
    expect(await queued()).toEqual([]);
  });

  it('select among known and untried arms, with a token of the READ scope', async () => {
    const arms = ['claude-code/opus', 'codex/gpt-5.5', 'codex/untried'];
    expect(arms).toContain((await node(['examples/selector.mjs', ...arms], await envWith('read'))).trim());
  });

  it('choose an arm as often as it is likely to be the best', () => {
    const random = new Random(1);
    const arms = [{ posterior: { alpha: 3, beta: 1 } }, { posterior: { alpha: 1, beta: 1 } }];
    const picks = Array.from({ length: 20_000 }, () => choose(arms, () => random.fraction()));
    // A draw beats a uniform one as often as its mean says.
    expect(picks.filter((arm) => arm === arms[0]).length / picks.length).toBeCloseTo(0.75, 1.7);
  });

  it('simulate a fleet in which evidence finds the best arm more often than claims do', async () => {
    const args = ['--import', 'tsx', 'examples/simulation.ts', '--sessions', '60', '--fleets', '1'];
    const printed = await node(args, { PATH: process.env.PATH, TMPDIR: scratchFolder() });
    const picks = (reward) => Number(new RegExp(`^\\| ${reward}[^|]*\\| (\\d+)%`, 'm').exec(printed)[1]);
    expect(picks('EVIDENCE')).toBeGreaterThan(picks('Claimed'));
  });
});
