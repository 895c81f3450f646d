import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
import { Repository } from '../../src/sample/repository.ts';
import { Workspace } from '../../src/sample/workspace.ts';
import { Product } from '../support/product.ts';
import { scratchFolder } from '../support/scratch.ts';

const ODD_NAMES = [
  'with space.ts',
  'naïve/日本語.ts',
  'say "hi".ts',
  'tab\there.ts',
  'line\nbreak.ts',
  '-rf.ts',
  '[id]*.ts',
  ':colon.ts',
  'a b/a b.ts',
];
const code = (name) =>
  Array.from({ length: 12 }, (_, line) => `export const ${name}${line} = load(${line});\n`).join('');

const root = scratchFolder();
const workspace = new Workspace(root, { startsAt: Date.parse('2026-03-02T09:00:00Z') });
const { clock } = workspace;

/** Two commits, the second by a session, of the file `<name>.ts`. */
function work(name, repository = Repository.create(join(root, `${name}-origin`), clock)) {
  repository.commit(`Start ${name}`, { files: { 'README.md': `${name}\n` } });
  const agent = workspace.launch({ repository, shownCwd: `/elsewhere/${name}` });
  agent.write(`${name}.ts`, code(name));
  return { repository, key: agent.transcript.id, sha: agent.commit(`Add ${name}`) };
}

function cloned(name, ...flags) {
  const made = work(name);
  const path = join(root, name);
  made.repository.git(['clone', '--quiet', ...flags, `file://${made.repository.path}`, path]);
  return { ...made, path };
}

const empty = Repository.create(join(root, 'empty'), clock);
const [shallow, bare] = [cloned('shallow', '--depth=1'), cloned('bare', '--bare')];
mkdirSync(join(root, 'wide'));
const wide = new Repository(join(root, 'wide'), clock);
wide.git(['init', '--quiet', '--object-format=sha256', '--initial-branch=main']);
const sha256 = { ...work('sha256', wide), path: wide.path };

const { repository } = workspace;
repository.commit('Start', { files: { 'README.md': 'A shop.\n' } });
const namer = workspace.launch();
for (const [index, name] of ODD_NAMES.entries()) namer.write(name, code(`odd${index}_`));
repository.commit('Add odd names');
const packer = workspace.launch();
writeFileSync(join(repository.path, 'logo.png'), Buffer.from([0x89, 0x50, 0, 0xff, 10, 0]));
packer.write('logo.ts', code('logo'));
const binary = packer.commit('Add a logo', { all: true });
const library = work('library');
repository.git(['-c', 'protocol.file.allow=always', 'submodule', '--quiet', 'add', library.repository.path, 'vendor']);
const vendored = repository.commit('Vendor the library');

let product: Product;
let summary: object;
let server: Awaited<ReturnType<Product['serve']>>;
beforeAll(async () => {
  product = await Product.create();
  const others = [empty.path, shallow.path, bare.path, sha256.path, join(repository.path, 'vendor')];
  summary = await product.ingest(workspace, ...others.flatMap((path) => ['--repo', path]));
  server = await product.serve();
});

async function commitOf(sha) {
  const fields = 'insertions sessions { nodes { key } } files { edges { unmatched node { path } } }';
  return (await server.query(`query ($sha: String!) { commit(sha: $sha) { ${fields} } }`, { sha })).commit;
}

async function writersOf(path, repository) {
  const query = `query ($path: String!, $repository: String) {
    file(path: $path, repository: $repository) { blame { startLine endLine session { key } } }
  }`;
  const { file } = await server.query(query, { path, repository });
  return file.blame.map(({ startLine, endLine, session }) => [startLine, endLine, session?.key]);
}

it('reads them all without complaint', () => {
  expect(summary).toMatchObject({ problems: [], failures: [] });
});

it("reads an empty repository's first commit when it comes", async () => {
  const sha = empty.commit('Begin', { files: { 'a.txt': 'a\n' } });
  await product.run(['ingest']);
  expect((await commitOf(sha)).insertions).toBe(1);
});

it.each(Object.entries({ bare, sha256 }))(
  'attributes and blames in a %s repository',
  async (name, { sha, key, path }) => {
    expect((await commitOf(sha)).sessions.nodes).toEqual([{ key }]);
    expect(await writersOf(`${name}.ts`, path)).toEqual([[1, 12, key]]);
  },
);

it("does not take a shallow clone's whole tree for its oldest commit's work, and reads that once it is deepened", async () => {
  expect(await commitOf(shallow.sha)).toMatchObject({ insertions: 0, sessions: { nodes: [{ key: shallow.key }] } });
  new Repository(shallow.path, clock).git(['fetch', '--quiet', '--unshallow']);
  await product.run(['ingest']);
  expect((await commitOf(shallow.sha)).insertions).toBe(12);
  expect(await writersOf('shallow.ts', shallow.path)).toEqual([[1, 12, shallow.key]]);
});

it.each(ODD_NAMES)('finds who wrote the file %j', async (name) => {
  expect(await writersOf(name, repository.path)).toEqual([[1, 12, namer.transcript.id]]);
});

it('lists a binary file without lines, and matches the text beside it', async () => {
  expect(await commitOf(binary)).toMatchObject({
    insertions: 12,
    files: { edges: [{ unmatched: 'BINARY', node: { path: 'logo.png' } }, { unmatched: null }] },
  });
  await expect(writersOf('logo.png', repository.path)).rejects.toThrow('is not text');
});

it('takes a submodule for a repository of its own, whose author gets no credit for adding it', async () => {
  expect(await writersOf('library.ts', join(repository.path, 'vendor'))).toEqual([[1, 12, library.key]]);
  expect(await commitOf(vendored)).toMatchObject({
    sessions: { nodes: [] },
    files: { edges: [{ node: { path: '.gitmodules' } }, { node: { path: 'vendor' } }] },
  });
});
