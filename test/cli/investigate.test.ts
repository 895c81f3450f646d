import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { HOUR, MINUTE } from '../../src/model/time.ts';
import { code, idle, startWorkspace } from '../support/consumers.ts';
import { Product } from '../support/product.ts';

const shas = {};
let product;
let repository;
let visitor;

beforeAll(async () => {
  const workspace = startWorkspace(undefined, { remote: 'https://git.example.com/example/project.git' });
  const { clock } = workspace;
  ({ repository } = workspace);
  const append = (path, text) => repository.read(path) + text;

  const author = workspace.launch({ key: 'author', model: 'claude-opus-4-6', prompt: 'Write the retry rules.' });
  author.write('src/old.ts', code('first'));
  author.write('src/donor.ts', code('moved', 6) + code('kept', 6));
  author.write('src/styled.ts', code('styled'));
  shas.first = author.commit('Add the rules');
  author.shell('npm test', { output: 'FAIL \u001b[31mretry\u001b[0m\n', exitCode: 1 });
  author.reply('The rules are in.');
  workspace.record(author, { grades: { productivity: 0.8 }, journal_path: 'journal/author.md' });

  clock.advance(HOUR);
  repository.git(['mv', 'src/old.ts', 'src/retry.ts']);
  shas.rename = repository.commit('Rename the rules');

  repository.branch('feature');
  visitor = workspace.launch({ format: 'codex', model: 'gpt-5.5', prompt: 'Add a second rule.' });
  visitor.edit('src/retry.ts', code('first'), code('first') + code('second'));
  repository.write('src/retry.ts', append('src/retry.ts', code('typedByHand', 1)));
  shas.second = visitor.commit('Add a second rule');
  visitor.shell('gh pr create --fill', { output: 'https://git.example.com/example/project/pull/41\n' });
  repository.checkout('main');
  shas.merge = repository.merge('feature', 'Merge pull request #41 from example/feature');

  for (const [name, keys] of Object.entries({ hinted: ['lone'], ambiguous: ['left', 'right'] })) {
    clock.advance(2 * HOUR);
    shas[name] = repository.commit(name, { files: { 'src/retry.ts': append('src/retry.ts', code(name, 1)) } });
    for (const key of keys)
      workspace.recordWindow({ from: clock.now - MINUTE, to: clock.now + MINUTE }, { session_id: key });
  }

  clock.advance(2 * HOUR);
  const indented = code('moved', 6).replaceAll('export', '    export');
  repository.commit('Move and indent', { files: { 'src/donor.ts': code('kept', 6), 'src/home.ts': indented } });
  shas.format = repository.commit('Use double quotes', {
    files: { 'src/styled.ts': code('styled').replaceAll("'", '"') },
  });
  const ignored = `# Formatting\n${shas.format}\n${'0'.repeat(40)}\n`;
  repository.commit('Ignore formatting', { files: { '.git-blame-ignore-revs': ignored, 'logo.png': 'PNG\0' } });

  workspace.record(idle(workspace, 'boaster'), { deliverables: [shas.first], outcome: 'productive' });
  clock.advance(2 * HOUR);
  workspace.recordWindow(
    { from: clock.now, to: clock.now + MINUTE },
    { session_id: 'old', deliverables: ['abcdef1234'] },
  );
  clock.advance(2 * HOUR);
  for (const key of ['dirty1', 'dirty2']) {
    const agent = workspace.launch({ key });
    agent.write('src/retry.ts', code(key, 1) + repository.read('src/retry.ts'));
    workspace.record(agent);
  }

  product = await Product.create();
  await product.ingest(workspace);
  await product.serve();
});

const blame = (...args) => product.run(['blame', ...args], { cwd: repository.path });
const blameJson = async (...args) => JSON.parse(await blame(...args, '--json'));
const short = (name) => shas[name].slice(0, 7);
const rowWith = (text, part) =>
  text
    .split('\n')
    .find((row) => row.includes(part))
    ?.split(/ {2,}/);
const DATE = expect.stringMatching(/^\d{4}-\d\d-\d\d \d\d:\d\d$/);

describe('blame of a file', () => {
  it('marks each commit by its level, and follows a rename', async () => {
    const text = await blame('src/retry.ts');
    const marks = ['ambiguous', 'hinted', 'second', 'rename', 'first'].map((name) => rowWith(text, short(name))[0]);
    expect(marks).toEqual(['◐', '○', '●', '·', '●']);
    expect(text).toMatch(/◐.* left /);
    expect(text).toMatch(/◐.* right /);
    const session = ['author', 'code', 'claude-opus-4-6', '0.80'];
    const rest = ['COMMIT_OUTPUT', 'Add the rules', 'journal/author.md'];
    expect(rowWith(text, short('first'))).toEqual(['●', DATE, short('first'), ...session, ...rest]);
    expect(rowWith(text, short('second')).at(-1)).toBe('"Add a second rule."');
    expect(text.split('Edits that no commit shows')[1]).toMatch(/dirty2.*\n.*dirty1/);
  });

  it('says when --limit leaves out commits or edits', async () => {
    const text = await blame('src/retry.ts', '--limit', 1);
    expect(text).not.toContain(short('hinted'));
    expect(text).toMatch(/earlier commits: raise --limit[\s\S]*dirty2.*\n.*earlier edits: raise --limit/);
  });

  it("takes a path from the current folder, or from a repository's root anywhere else", async () => {
    const expected = await blame('src/retry.ts');
    expect(await product.run(['blame', 'retry.ts'], { cwd: join(repository.path, 'src') })).toBe(expected);
    expect(await product.run(['blame', 'src/retry.ts'])).toBe(expected);
  });

  it('stops at --rev', async () => {
    const { commits } = await blameJson('src/retry.ts', '--rev', 'feature');
    expect(commits.nodes.map(({ sha }) => sha)).toEqual([shas.second, shas.rename, shas.first]);
  });
});

describe('blame of lines', () => {
  it('numbers --line as the dirty work tree does, and names the session, model, call and prompt', async () => {
    const text = await blame('src/retry.ts', '--line', 6);
    expect(text).toMatch(/^● src\/retry.ts:6 {2}export const firstSetting3/);
    expect(text).toMatch(/at HEAD +line 4/);
    expect(text).toMatch(/writer +author code claude-opus-4-6/);
    expect(text).toMatch(/tool call +Write #1/);
    expect(text).toMatch(/prompt +"Write the retry rules."/);
    const replay = /replay +receipts (.*)/.exec(text)[1].split(' ');
    expect(await product.run(replay)).toContain('call #1 Write');
  });

  it('numbers --line as the revision does with --rev', async () => {
    expect(await blame('src/retry.ts', '--line', 6, '--rev', 'HEAD')).toMatch(/secondSetting1[\s\S]*gpt-5.5/);
  });

  it("leaves a person's line unattributed in a session's commit, and names the committer as such", async () => {
    const text = await blame('src/retry.ts', '--line', 11);
    expect(text).toMatch(/^○ .*typedByHand/);
    expect(text).toMatch(/writer +unknown\n +committer +\S+ gpt-5.5/);
  });

  it('annotates the whole file with --lines', async () => {
    const rows = (await blame('src/retry.ts', '--lines')).split('\n').slice(0, 11);
    expect(rows.map((row) => row[0]).join('')).toBe('●●●●●●●●○○◐');
    expect(rows[0]).toMatch(/author +claude-opus-4-6 +Write #1 +1 │ export const firstSetting0/);
    expect(rows[8]).toContain('(committer)');
    expect(rows[9]).toMatch(/lone .*\(hint\)/);
  });

  it.each([
    ['a move to another file with new indentation', 'src/home.ts', 6],
    ['a commit in .git-blame-ignore-revs', 'src/styled.ts', 4],
  ])('looks through %s', async (_, path, endLine) => {
    expect((await blameJson(path, '--lines')).blame).toMatchObject([
      { startLine: 1, endLine, commit: { sha: shas.first }, session: { key: 'author' } },
    ]);
  });
});

describe('blame of a commit or a pull request', () => {
  it('gives the evidence for a commit, by SHA or by revision', async () => {
    expect(await blame(short('first'))).toMatch(
      /author: PROVEN, COMMITTED, WROTE, confidence [\d.]+, share 1.00\n +\S/,
    );
    expect((await blameJson('feature')).sha).toBe(shas.second);
  });

  it.each(['41', '#41', 'https://git.example.com/example/project/pull/41/files'])(
    'finds a pull request as %s',
    async (target) => {
      const { participants, commits } = await blameJson(target);
      expect(participants).toMatchObject([{ actions: ['open'], session: { key: visitor.transcript.id } }]);
      expect(commits.nodes.map(({ sha }) => sha)).toEqual([shas.merge, shas.second]);
    },
  );
});

describe('show', () => {
  it("gives a session's context, deliverables and whole conversation, without control characters", async () => {
    const text = await product.run(['show', 'auth']);
    expect(text).toMatch(/^session +author\n/);
    expect(text).toMatch(/model +claude-opus-4-6[\s\S]*outcome +PRODUCTIVE/);
    expect(rowWith(text, short('first')).slice(1)).toEqual([
      '●',
      short('first'),
      'COMMIT_OUTPUT',
      '+20/-0',
      'Add the rules',
    ]);
    expect(text).toMatch(/│ Write the retry rules[\s\S]*call #5 Bash \(failed\)[\s\S]*│ The rules are in/);
    expect(text).not.toContain('\u001b');
  });

  it('gives only the steps round one call', async () => {
    const { conversation } = await product.json(['show', 'author', '--call', 3, '--context', 1]);
    expect(conversation.map(({ number }) => number)).toEqual([2, 3, 4]);
  });

  it('keeps to the context where the conversation starts', async () => {
    const { conversation } = await product.json(['show', 'author', '--call', 1, '--context', 2]);
    expect(conversation.map(({ number, kind }) => number ?? kind)).toEqual(['PROMPT', 1, 2, 3]);
  });

  it('gives a session that has no trajectory, with its hints marked', async () => {
    expect(await product.run(['show', 'lone'])).toMatch(
      /reward +none \(NO_TRAJECTORY[\s\S]*Hints, which earn nothing\n +○/,
    );
  });
});

it('audits the records: the over-claim, the real owner, and what cannot be verified', async () => {
  expect(await product.json(['audit'])).toMatchObject({
    records: 8,
    commitClaims: 3,
    uniqueCommits: 2,
    overClaimRate: 0.5,
    confirmedClaims: 1,
    refutedClaims: 1,
    unverifiableClaims: 1,
    sessionsAffected: 1,
    creditedCommits: 1,
  });
  const text = await product.run(['audit']);
  expect(text).toContain(`boaster  ${short('first')}  belongs to author (COMMIT_OUTPUT)`);
  expect(text).toMatch(/cannot be verified\n +old +abcdef1/);
});

it('runs a query from standard input, with variables', async () => {
  const input = 'query ($key: String!) { session(key: $key) { model } }';
  const printed = await product.run(['query', '-', '--variables', '{"key":"author"}'], { input });
  expect(JSON.parse(printed)).toEqual({ data: { session: { model: 'claude-opus-4-6' } } });
});

it.each([
  ['blame src/retry.ts --line 1', /Line 1 of src\/retry.ts is not committed yet/],
  ['blame src/retry.ts --line 99', /has no line 99: it has 13/],
  ['blame src/retry.ts --line x', /Give a whole number/],
  ['blame src/retry.ts --rev nowhere', /revision nowhere/],
  ['blame src/retry.ts --repository nowhere', /No repository is known as nowhere/],
  ['blame logo.png --lines', /not text/],
  ['blame src', /src is a folder/],
  ['blame missing.ts', /no file, commit or pull request.*receipts ingest/],
  ['blame https://git.example.com/example/other/pull/41', /no file, commit or pull request/],
  ['show nobody', /no session nobody.*receipts ingest/],
  ['show dirty', /several sessions/],
  ['show author --call 99', /no call 99: it made 5/],
  ['audit --since 2026-02-30', /Give a date/],
  ['rewards --by colour', /Choose from harness/],
  ['rewards --after nonsense', /not a cursor/],
  ['rewards --after x --by model', /cannot be used with/],
  ['rewards --basis evidence --dimension alignment', /--dimension is for the grade basis/],
  ['finish {', /not JSON/],
  ['finish', /Give the record/],
])('refuses `%s` with the cause, and no stack trace', async (command, cause) => {
  const { status, stdout, stderr } = await product.attempt(command.split(' '), { cwd: repository.path });
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr).toMatch(cause);
  expect(stderr).not.toMatch(/^\s+at /m);
});
