import Ajv from 'ajv/dist/2020.js';
import addFormats from 'ajv-formats';
import { beforeAll, expect, it } from 'vitest';
import { Workspace } from '../../src/sample/workspace.ts';
import { Product } from '../support/product.ts';
import { scratchFolder } from '../support/scratch.ts';
import schema from './agent-trace/schema-0.1.0.json' with { type: 'json' };

const code = (name, count) =>
  Array.from({ length: count }, (_, line) => `export const ${name}${line} = load(${line});\n`).join('');
const newWorkspace = () => new Workspace(scratchFolder(), { startsAt: Date.parse('2026-03-02T09:00:00Z') });

const workspace = newWorkspace();
const { repository } = workspace;
repository.commit('Start', { files: { 'README.md': 'A shop.\n' } });
const claude = workspace.launch({ model: 'claude-opus-4-6' });
claude.write('src/cart.ts', code('cart', 12));
const first = claude.commit('Add the cart');
repository.branch('side');
claude.write('src/side.ts', code('side', 12));
const unmerged = claude.commit('Add a side');
repository.checkout('main');
const codex = workspace.launch({ format: 'codex', model: 'gpt-5.4' });
codex.write('src/tax.ts', code('tax', 12));
claude.write('src/price.ts', code('price', 12));
repository.write('src/tax.ts', `// Rates are set by hand.\n${code('tax', 12)}`);
const shared = repository.commit('Add prices and tax');
repository.commit('Explain the shop', { files: { 'README.md': 'A small shop.\n' } });

let product: Product;
let records: Awaited<ReturnType<typeof trace>>;
const attempt = (args, cwd = repository.path) => product.attempt(['trace', ...args], { cwd });
const trace = async (...args) =>
  (await attempt(args)).stdout
    .split('\n')
    .filter(Boolean)
    .map((line) => JSON.parse(line));
const revisions = (some) => some.map(({ vcs }) => vcs.revision);

beforeAll(async () => {
  product = await Product.create();
  await product.ingest(workspace);
  records = await trace();
});

it("has a record for each of HEAD's commits with known lines, oldest first", () => {
  expect(revisions(records)).toEqual([first, shared]);
});

it('is valid against the published schema', () => {
  const validate = addFormats(new Ajv()).compile(schema);
  for (const record of records) expect(validate(record) || validate.errors).toBe(true);
});

it("gives each session its own lines, and a person's line to none", () => {
  const file = (path, model_id, start_line, end_line) => ({
    path,
    conversations: [
      { url: expect.any(String), contributor: { type: 'ai', model_id }, ranges: [{ start_line, end_line }] },
    ],
  });
  expect(records[1].files).toEqual([
    file('src/price.ts', 'anthropic/claude-opus-4-6', 1, 12),
    file('src/tax.ts', 'openai/gpt-5.4', 2, 13),
  ]);
});

it("gives the method and confidence in metadata, under the conversation's URL, which leads to the session", async () => {
  const [{ files, metadata }] = records;
  const { url } = files[0].conversations[0];
  const key = claude.transcript.id;
  expect(metadata['session-receipts'].sessions).toMatchObject([
    { url, key, harness: 'claude-code', method: 'COMMIT_OUTPUT', level: 'PROVEN', confidence: expect.closeTo(1, 1) },
  ]);
  expect((await product.json(['show', url.replace('urn:session-receipts:', '')])).key).toBe(key);
});

it('takes a range, and gives a commit the same record every time', async () => {
  expect(await trace(`${first}..main`)).toEqual([records[1]]);
  expect(revisions(await trace('main..side'))).toEqual([unmerged]);
});

it('says so when a range has no known lines', async () => {
  expect(await attempt(['HEAD^!'])).toEqual({
    status: 0,
    stdout: '',
    stderr: expect.stringContaining('No line in HEAD^!'),
  });
});

it('says what to do about a bad range, a folder outside git and a repository that was never read', async () => {
  const unread = newWorkspace().repository;
  unread.commit('Begin');
  const failures = [await attempt(['v9..HEAD']), await attempt([], product.home), await attempt([], unread.path)];
  expect(failures).toMatchObject(
    ['v9..HEAD names no commits', 'in no git work tree', `receipts ingest --repo ${unread.path}`].map((cause) => ({
      status: 1,
      stderr: expect.stringContaining(cause),
    })),
  );
});
