import { execFile } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { beforeAll, expect, it } from 'vitest';
import { Workspace } from '../../src/sample/workspace.ts';
import { Product } from '../support/product.ts';
import { scratchFolder } from '../support/scratch.ts';

const code = (name) =>
  Array.from({ length: 12 }, (_, line) => `export const ${name}${line} = load(${line});\n`).join('');
const stamped = (subject, checkpoint) => `${subject}\n\nEntire-Checkpoint: ${checkpoint}`;

const workspace = new Workspace(scratchFolder(), { startsAt: Date.parse('2026-03-02T09:00:00Z') });
const { repository } = workspace;
const saved = {};
function saveCheckpoint(id, ...agents) {
  for (const [index, { transcript }] of agents.entries()) {
    const folder = `${id.slice(0, 2)}/${id.slice(2)}/${index}`;
    saved[`${folder}/metadata.json`] = JSON.stringify({ session_id: transcript.id });
    saved[`${folder}/full.jsonl`] = readFileSync(transcript.path, 'utf8');
  }
}

repository.commit('Start', { files: { 'README.md': 'A shop.\n' } });
const idle = workspace.launch({ format: 'codex', shownCwd: '/home/elsewhere/shop' });
idle.read('README.md');
const writer = workspace.launch({ prompt: 'Add a cart.', shownCwd: '/home/elsewhere/shop' });
writer.write('cart.ts', code('cart'));
const written = writer.commit(stamped('Add the cart', 'aa0000000001'));
saveCheckpoint('aa0000000001', writer, idle);
const byHand = repository.commit(stamped('Add tax', 'aa0000000002'), { files: { 'tax.ts': code('tax') } });
saveCheckpoint('aa0000000002', idle);
repository.commit('Bump a library', {
  by: { name: 'dependabot[bot]', email: 'bot@example.com' },
  files: { lock: '2\n' },
});
repository.git(['switch', '--quiet', '--orphan', 'entire/checkpoints/v1']);
repository.commit('Checkpoints', { files: saved });
repository.checkout('main');
const clone = join(scratchFolder(), 'shop');
repository.git(['clone', '--quiet', '.', clone]);

let product: Product;
let summary: object;
beforeAll(async () => {
  product = await Product.create();
  summary = await product.json(['ingest'], { cwd: clone });
});

async function edgesOf(sha) {
  const { commit } = await product.query(
    'query ($sha: String!) { commit(sha: $sha) { sessions(minLevel: AMBIGUOUS) { edges { method level checkpointVerdict node { key } } } } }',
    { sha },
  );
  return commit.sessions.edges.map(({ node, method, level, checkpointVerdict }) => [
    node.key,
    method,
    level,
    checkpointVerdict,
  ]);
}

it('finds the clone that it is run in, with its transcripts and without the commits that hold them', () => {
  expect(summary).toMatchObject({
    discovered: [{ kind: 'repository', path: clone }],
    trajectories: 2,
    commits: 4,
    problems: [],
  });
});

it('leads from a line of the clone to the prompt behind it', async () => {
  expect(await product.run(['blame', 'cart.ts', '--line', 3], { cwd: clone })).toContain('Add a cart.');
});

it('confirms the link to the session that did the work, and refutes that to an idle one', async () => {
  expect(await edgesOf(written)).toEqual([
    [writer.transcript.id, 'COMMIT_OUTPUT', 'PROVEN', 'CONFIRMED'],
    [idle.transcript.id, 'CHECKPOINT', 'WEAK', 'REFUTED'],
  ]);
});

it('keeps a link with no evidence either way as a hint', async () => {
  expect(await edgesOf(byHand)).toEqual([[idle.transcript.id, 'CHECKPOINT', 'WEAK', 'UNVERIFIABLE']]);
});

it('scores inference against the links in bench:accuracy', async () => {
  const command = ['--import', 'tsx', 'bench/accuracy.ts', clone, '--misses'];
  const { stdout } = await promisify(execFile)(process.execPath, command, { env: product.env });
  expect(stdout).toMatch(/^total +2 +50\.00% +100\.00% +100\.00% +0 of 1$/m);
  expect(stdout).toMatch(new RegExp(`${byHand.slice(0, 9)} +Add tax +linked ${idle.transcript.id} +credited none`));
});
