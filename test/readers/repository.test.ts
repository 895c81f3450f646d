import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { readRepository } from '../../src/ingest/read-repository.ts';
import { Round } from '../../src/ingest/round.ts';
import type { Sink } from '../../src/ingest/sink.ts';
import { Threads } from '../../src/ingest/threads.ts';
import type { Batch, Position } from '../../src/model/batch.ts';
import { jsonLines, scratchFolder } from './scratch.ts';
import { claudeEntry, geminiDocument } from './transcripts.ts';

const BRANCH = 'refs/heads/entire/checkpoints/v1';
const GIT_ENV = { PATH: process.env.PATH, GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1' };

const gitIn =
  (path: string) =>
  (args: string[], input?: string): string =>
    execFileSync('git', ['-C', path, ...args], { input, env: GIT_ENV, encoding: 'utf8' }).trim();

function newRepository() {
  const path = scratchFolder();
  const git = gitIn(path);
  git(['init', '-q', '-b', 'main']);
  const commit = (ref: string, files: Record<string, string>): void => {
    const parent = git(['for-each-ref', '--format=from %(objectname)', ref]);
    const changes = Object.entries(files).map(([name, text]) => `M 644 inline ${name}\ndata ${text.length}\n${text}\n`);
    const header = `commit ${ref}\ncommitter Ann <ann@example.com> 1772359200 +0000\ndata 4\nSave\n`;
    git(['fast-import', '--quiet'], `${header}${parent && `${parent}\n`}${changes.join('')}`);
  };
  commit('refs/heads/main', { 'a.txt': 'one\n' });
  return { path, git, commit };
}

/** Each call reads what is new since the last. */
function readerOf(path: string) {
  let position: Position | undefined;
  return async () => {
    const batches: Batch[] = [];
    const sink: Partial<Sink> = {
      positions: async () => (position ? [JSON.parse(JSON.stringify(position))] : []),
      commitsToRead: async (shas) => shas,
      apply: async (applied) => void batches.push(...applied),
    };
    const round = new Round(sink as Sink, new Threads(), 1, [], {});
    await readRepository(round, { kind: 'repository', path });
    await round.writer.flush();
    position = batches.at(-1)?.position ?? position;
    const links = batches.flatMap(({ checkpoints = [] }) => checkpoints);
    const fragments = batches.flatMap(({ fragments = [] }) => fragments);
    return {
      commits: batches.flatMap(({ commits = [] }) => commits),
      links: links.map(({ checkpoint, sessionKey }) => `${checkpoint} ${sessionKey}`).sort(),
      prompts: fragments.map(({ key, chunks }) => `${key} ${chunks[0]?.prompts}`).sort(),
      problems: round.report.problems.map(({ cause }) => cause),
    };
  };
}

const transcript = (session: string, ...prompts: string[]): string =>
  jsonLines(prompts.map((prompt) => claudeEntry(session, prompt, 'user', prompt)));

const saved = (folder: string, session: string, text: string): Record<string, string> => ({
  [`${folder}/metadata.json`]: JSON.stringify({ session_id: session }),
  [`${folder}/full.jsonl`]: text,
});

it("reads the longest of a session's transcripts, and any that it does not begin with", async () => {
  const { path, commit } = newRepository();
  commit(BRANCH, {
    ...saved('aa/0000000001/0', 'ann', transcript('ann', 'a')),
    ...saved('aa/0000000002/0', 'ann', transcript('ann', 'a', 'b').trimEnd()),
    'aa/0000000002/0/full.jsonl.001': transcript('ann', 'c'),
    ...saved('aa/0000000002/1', 'bob', transcript('bob', 'a', 'b')),
    ...saved('aa/0000000003', 'bob', transcript('bob', 'z')),
  });
  expect(await readerOf(path)()).toMatchObject({
    commits: [{ files: [{ path: 'a.txt' }] }],
    links: ['aa0000000001 ann', 'aa0000000002 ann', 'aa0000000002 bob', 'aa0000000003 bob'],
    prompts: ['ann 3', 'bob 1', 'bob 2'],
    problems: [],
  });
});

it('reads only the checkpoints that are new or changed', async () => {
  const { path, commit } = newRepository();
  const [read, branch] = [readerOf(path), 'refs/remotes/origin/entire/checkpoints/v1'];
  commit(branch, saved('aa/0000000001/0', 'ann', transcript('ann', 'a')));
  commit(branch, saved('aa/0000000002/0', 'bob', transcript('bob', 'a')));
  await read();
  commit('refs/heads/main', { 'a.txt': 'two\n' });
  expect(await read()).toMatchObject({ links: [], prompts: [] });
  commit(branch, { 'aa/0000000002/0/full.jsonl': transcript('bob', 'a', 'b') });
  commit('refs/entire/checkpoints/2Y/01KX2Y', saved('0', 's', JSON.stringify(geminiDocument, null, 2)));
  expect(await read()).toMatchObject({ links: ['01KX2Y s', 'aa0000000002 bob'], prompts: ['bob 2', 's 1'] });
});

it('links a transcript that was saved under the id of another session', async () => {
  const { path, commit } = newRepository();
  commit(BRANCH, saved('aa/01/0', 'ann', transcript('bob', 'a')));
  expect((await readerOf(path)()).links).toEqual(['aa01 ann', 'aa01 bob']);
});

it('reports what it cannot read in a checkpoint', async () => {
  const { path, commit } = newRepository();
  commit(BRANCH, { ...saved('aa/01/0', '../ann', transcript('ann', 'a')), ...saved('aa/02/0', 'bob', '{"a":1}\n') });
  expect((await readerOf(path)()).problems).toEqual([
    expect.stringMatching(/aa01.*names no session/),
    expect.stringMatching(/aa02.*supported format/),
  ]);
});

it('fetches nothing for a partial clone, and reads a checkpoint once its files have come', async () => {
  const origin = newRepository();
  origin.commit('refs/heads/main', { 'a.txt': 'two\n', 'big.txt': 'line\n'.repeat(1000) });
  origin.commit('refs/heads/main', { 'a.txt': 'three\n' });
  origin.commit(BRANCH, saved('aa/01/0', 'ann', transcript('ann', 'a')));
  origin.commit(BRANCH, saved('aa/02/0', 'bob', transcript('bob', 'a'.repeat(2000))));
  origin.git(['config', 'uploadpack.allowFilter', 'true']);
  const path = join(scratchFolder(), 'clone');
  origin.git(['clone', '-q', '--bare', '--filter=blob:limit=1k', `file://${origin.path}`, path]);
  const read = readerOf(path);
  const first = await read();
  expect(first).toMatchObject({
    links: ['aa01 ann', 'aa02 bob'],
    prompts: ['ann 1'],
    problems: [expect.stringMatching(/lacks.*aa02/)],
  });
  expect(first.commits.map(({ files }) => files.map(({ cut }) => cut))).toEqual([[null], [null, 'missing'], [null]]);
  gitIn(path)(['fetch', '-q', '--refetch', '--filter=blob:limit=1m', 'origin', BRANCH]);
  expect(await read()).toMatchObject({ links: ['aa02 bob'], prompts: ['bob 1'], problems: [] });
});
