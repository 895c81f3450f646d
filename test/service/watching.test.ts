import { appendFileSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, it } from 'vitest';
import { Repository } from '../../src/sample/repository.ts';
import { eventually, Product, sourcesOf, TOKEN } from '../support/product.ts';
import { scratchFolder } from '../support/scratch.ts';
import { creditFor, logOf, newWorkspace, ship } from '../support/stories.ts';

// `eventually` gives up before the worker's rescan of each minute, so these pass only if it saw the change itself.

const workspace = newWorkspace();
const { repository, records, trajectories } = workspace;
const product = await Product.create();
const server = await product.serve(sourcesOf(workspace));

const sessionOf = async (key) =>
  (await server.query(`{ session(key: "${key}") { category toolCalls { totalCount } } }`)).session;
const hasCalls = (key, totalCount) =>
  eventually(async () => expect(await sessionOf(key)).toMatchObject({ toolCalls: { totalCount } }));
const isCredited = (sha, key) => eventually(async () => expect(await creditFor(server, sha)).toEqual([key]));
const sourceAt = async (path) =>
  (await server.query('{ ingestion { sources { path error problems { path } } } }')).ingestion.sources.find(
    (source) => source.path === path,
  );

/** The worker has dealt with all that came before a session that it has read. */
async function caughtUp() {
  const agent = workspace.launch();
  agent.read('README.md');
  await hasCalls(agent.transcript.id, 1);
}

/** A transcript of three calls that no source holds, as lines. */
function transcriptElsewhere() {
  const agent = newWorkspace().launch();
  for (const step of [1, 2, 3]) agent.shell(`echo ${step}`, { output: `${step}\n` });
  return { key: agent.transcript.id, lines: readFileSync(agent.transcript.path, 'utf8').split(/(?<=\n)/) };
}

it.each(['claude-code', 'codex'])('shows the calls, commit and record of a %s session as they come', async (format) => {
  const agent = workspace.launch({ format });
  agent.write(`${format}.ts`, `export const writtenThroughHarness = '${format}';\n`);
  await hasCalls(agent.transcript.id, 1);
  const sha = agent.commit(`Add ${format}`);
  await isCredited(sha, agent.transcript.id);
  await isCredited(sha, workspace.record(agent));
});

it('follows a file in a tree of folders that appeared at once', async () => {
  const { key, lines } = transcriptElsewhere();
  const tree = scratchFolder();
  mkdirSync(join(tree, 'a/b'), { recursive: true });
  writeFileSync(join(tree, 'a/b', `${key}.jsonl`), lines.slice(0, -2).join(''));
  renameSync(tree, join(trajectories, 'tree'));
  await hasCalls(key, 2);
  appendFileSync(join(trajectories, 'tree/a/b', `${key}.jsonl`), lines.slice(-2).join(''));
  await hasCalls(key, 3);
});

it('waits for the rest of a half-written line', async () => {
  const { key, lines } = transcriptElsewhere();
  const [file, text] = [join(trajectories, `${key}.jsonl`), lines.join('')];
  const cut = lines.slice(0, -2).join('').length + 40;
  writeFileSync(file, text.slice(0, cut));
  await hasCalls(key, 2);
  appendFileSync(file, text.slice(cut));
  await hasCalls(key, 3);
  expect((await sourceAt(trajectories)).problems).toEqual([]);
});

it('keeps each call once when a transcript is truncated, rewritten, renamed and deleted', async () => {
  const { key, lines } = transcriptElsewhere();
  const file = join(trajectories, `${key}.jsonl`);
  writeFileSync(file, lines.slice(0, -2).join(''));
  await hasCalls(key, 2);
  for (const [change, calls] of [
    [() => writeFileSync(file, lines.slice(0, -4).join('')), 2],
    [() => writeFileSync(file, lines.join('')), 3],
    [() => renameSync(file, join(trajectories, 'renamed.jsonl')), 3],
    [() => rmSync(join(trajectories, 'renamed.jsonl')), 3],
  ]) {
    change();
    await caughtUp();
    await hasCalls(key, calls);
  }
});

it('follows a records file that is rewritten and rotated', async () => {
  const isFiledUnder = (key, category) =>
    eventually(async () => expect(await sessionOf(key)).toMatchObject({ category }));
  const first = workspace.record(workspace.launch());
  await isFiledUnder(first, 'code');
  records.update(first, { category: 'docs' });
  await isFiledUnder(first, 'docs');
  const lastBeforeRotation = workspace.record(workspace.launch());
  renameSync(records.path, records.path.replace('.jsonl', '-archive-1.jsonl'));
  await isFiledUnder(workspace.record(workspace.launch()), 'code');
  await isFiledUnder(lastBeforeRotation, 'code');
  await isFiledUnder(first, 'docs');
});

it('marks a commit that a force-push drops, and follows the branch from there', async () => {
  const origin = join(scratchFolder(), 'origin.git');
  const other = newWorkspace();
  other.repository.git(['clone', '--quiet', '--bare', '.', origin]);
  await product.run(['ingest', '--repo', origin]);
  const push = () => other.repository.git(['push', '--quiet', '--force', origin, 'main']);
  const isDropped = (sha, dropped) =>
    eventually(async () =>
      expect(await server.query(`{ commit(sha: "${sha}") { dropped } }`)).toEqual({ commit: { dropped } }),
    );
  const mistake = other.repository.commit('A mistake');
  push();
  await isDropped(mistake, false);
  other.repository.git(['reset', '--quiet', '--hard', 'HEAD~']);
  const better = other.repository.commit('Something better');
  push();
  await isDropped(better, false);
  await isDropped(mistake, true);
});

it('watches a folder again that was deleted and made anew', async () => {
  const folder = join(scratchFolder(), 'logs');
  mkdirSync(folder);
  await product.run(['ingest', '--trajectories', folder]);
  await caughtUp();
  rmSync(folder, { recursive: true });
  mkdirSync(folder);
  await caughtUp();
  const { key, lines } = transcriptElsewhere();
  writeFileSync(join(folder, `${key}.jsonl`), lines.join(''));
  await hasCalls(key, 3);
});

it('names what is wrong with each bad source, reads the others, and takes up one that is mended', async () => {
  const bad = newWorkspace();
  const [gitDir, recordsFolder] = [join(bad.repository.path, '.git'), dirname(bad.records.path)];
  await product.ingest(bad);
  renameSync(join(gitDir, 'HEAD'), join(gitDir, 'HEAD.lost'));
  rmSync(bad.trajectories, { recursive: true });
  symlinkSync(bad.trajectories, bad.trajectories);
  rmSync(recordsFolder, { recursive: true });
  writeFileSync(recordsFolder, '');
  for (const path of [bad.repository.path, bad.trajectories, bad.records.path])
    await eventually(async () => expect((await sourceAt(path)).error).toContain(dirname(recordsFolder)));

  const { agent, sha } = ship(workspace, 'despite');
  await isCredited(sha, agent.transcript.id);
  expect(await product.run(['status'])).toMatch(/LAST ERROR.*not a git repository/s);

  renameSync(join(gitDir, 'HEAD.lost'), join(gitDir, 'HEAD'));
  await eventually(async () => expect((await sourceAt(bad.repository.path)).error).toBeNull());
});

it('shows a folder that it cannot read as the error of its source, and reads the rest', async () => {
  const folder = scratchFolder();
  // No mode keeps root out, but a path that is too long does.
  const deep = Array(12).fill('d'.repeat(200)).join('/');
  const [outside, inside] = [scratchFolder(), join(folder, deep, 'withheld')];
  for (const parent of [folder, outside]) mkdirSync(join(parent, deep), { recursive: true });
  renameSync(outside, inside);
  try {
    const { status, stderr } = await product.attempt(['ingest', '--trajectories', folder]);
    expect([status, stderr]).toEqual([1, expect.stringContaining(`cannot read ${folder}: ENAMETOOLONG`)]);
    const { key, lines } = transcriptElsewhere();
    writeFileSync(join(folder, `${key}.jsonl`), lines.join(''));
    await hasCalls(key, 3);
    const { sources } = await product.json(['status']);
    expect(sources.find(({ path }) => path === folder)).toMatchObject({
      error: expect.stringContaining('ENAMETOOLONG'),
      lag: null,
    });
  } finally {
    renameSync(inside, outside);
  }
  await product.attempt(['ingest']);
  expect((await sourceAt(folder)).error).toBeNull();
});

it('keeps one repository when it moves and is named again', async () => {
  const { agent, sha } = ship(workspace, 'before');
  await isCredited(sha, agent.transcript.id);
  const moved = new Repository(`${repository.path}-moved`, workspace.clock);
  renameSync(repository.path, moved.path);
  await eventually(async () => expect((await sourceAt(repository.path)).error).toContain('If it has moved'));
  await product.attempt(['ingest', '--repo', moved.path]);
  await product.run(['sources', 'remove', repository.path]);

  const after = ship(workspace, 'after', { repository: moved });
  await isCredited(after.sha, after.agent.transcript.id);
  await isCredited(sha, agent.transcript.id);
  const { old, fresh } = await server.query(
    `{ old: commit(sha: "${sha}") { repositories { id } diff { text } } fresh: commit(sha: "${after.sha}") { repositories { id } } }`,
  );
  expect(old.repositories).toEqual([fresh.repositories[0]]);
  expect(old.diff.text).toContain('madeBySessionbefore');
  const listed = (await product.json(['sources', 'list'])).map(({ path }) => path);
  expect(listed).toContain(moved.path);
  expect(listed).not.toContain(repository.path);
});

it('answers health checks without a token, and gives metrics to one', async () => {
  for (const path of ['/healthz', '/readyz']) expect((await fetch(server.url + path)).status).toBe(200);
  expect((await fetch(`${server.url}/metrics`)).status).toBe(401);
  const metrics = await (
    await fetch(`${server.url}/metrics`, { headers: { authorization: `Bearer ${TOKEN}` } })
  ).text();
  expect(metrics).toMatch(/^receipts_ingested_total\{kind="commits"\} [1-9]/m);
  expect(metrics).toMatch(/^receipts_http_request_seconds_count\{route="POST \/graphql",status="200"\} [1-9]/m);
  expect(metrics).toMatch(/^receipts_failing_sources 2$/m);
});

it('logs in JSON, stops cleanly on SIGTERM, and then shows what it has not read', async () => {
  expect(await server.stop()).toMatchObject({ status: 0 });
  const log = logOf(server.process);
  expect(log).toContainEqual(expect.objectContaining({ level: 'warn', msg: 'cannot read a source' }));
  expect(log.filter(({ level }) => level === 'error')).toEqual([]);
  expect(log.at(-1)).toMatchObject({ level: 'info', msg: 'stopped', time: expect.any(String) });

  const moved = new Repository(`${repository.path}-moved`, workspace.clock);
  const { agent } = ship(workspace, 'unread', { repository: moved });
  const { sources } = await product.json(['status']);
  expect(sources.find(({ path }) => path === moved.path).lag).toMatchObject({ commits: 1 });
  expect(sources.find(({ path }) => path === trajectories)).toMatchObject({
    error: null,
    lag: { files: 1, bytes: readFileSync(agent.transcript.path).length },
  });
});
