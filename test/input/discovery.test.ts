import { join } from 'node:path';
import { expect, it } from 'vitest';
import { Workspace } from '../../src/sample/workspace.ts';
import { jsonLines, writeIn } from '../readers/scratch.ts';
import { TRANSCRIPTS } from '../readers/transcripts.ts';
import { Product } from '../support/product.ts';
import { scratchFolder } from '../support/scratch.ts';

const startsAt = Date.parse('2026-03-01T10:00:00Z');
const record = (session_id) => jsonLines([{ session_id, timestamp: '2026-01-05T10:00:00Z' }]);
const found = ({ discovered }) => discovered.map(({ kind, path }) => `${kind} ${path}`).sort();

/** For each harness: its transcript, the usual folder, and the file's place in that. */
const HARNESSES = {
  'claude-code': ['claude/s.jsonl', '.claude/projects', '-shop/s.jsonl'],
  codex: ['codex/rollout.jsonl', '.codex/sessions', '2026/03/01/rollout-s.jsonl'],
  gptme: ['gptme/conversation.jsonl', '.local/share/gptme/logs', 'add-a/conversation.jsonl'],
  'copilot-cli': ['copilot/events.jsonl', '.copilot/session-state', 's/events.jsonl'],
  'gemini-cli': ['gemini/chats/session.json', '.gemini/tmp', 'shop/chats/session-s.json'],
  opencode: ['opencode/export.json', '.local/share/opencode', 'ses_1.json'],
};

it('finds all six harnesses, the repository that they worked in and its records, and credits each its commit', async () => {
  const product = await Product.create();
  const { repository } = new Workspace(scratchFolder(), { startsAt });
  const expected = Object.entries(HARNESSES).map(([harness, [sample, folder, file]]) => {
    const prompt = `Add a file with ${harness}`;
    const sha = repository.commit(prompt, { files: { [harness]: 'x\n' }, committedAt: startsAt });
    const text = jsonLines(TRANSCRIPTS[sample])
      .replaceAll('"/shop', `"${repository.path}`)
      .replaceAll('1a2b3c4', sha.slice(0, 7))
      .replaceAll('Add a', prompt);
    writeIn(join(product.home, folder), file, text);
    return { harness, prompt, commits: { edges: [{ method: 'COMMIT_OUTPUT', node: { sha } }] } };
  });
  const records = [
    writeIn(product.home, '.local/share/gptme-sessions/session-records.jsonl', record('in-home')),
    writeIn(repository.path, 'state/sessions/session-records.jsonl', record('in-workspace')),
  ];

  const summary = await product.json(['ingest']);
  expect(summary).toMatchObject({ records: 2, commits: 6, problems: [] });
  expect(found(summary)).toEqual(
    [
      ...Object.values(HARNESSES).map(([, folder]) => `trajectories ${join(product.home, folder)}`),
      ...records.map((path) => `records ${path}`),
      `repository ${repository.path}`,
    ].sort(),
  );
  const { sessions } = await product.query(
    '{ sessions(filter: { recorded: false }) { nodes { harness prompt commits { edges { method node { sha } } } } } }',
  );
  expect(sessions.nodes).toHaveLength(6);
  for (const one of expected) expect(sessions.nodes.find(({ harness }) => harness === one.harness)).toEqual(one);
});

it("says what to name when it finds nothing, and later finds a folder that a harness's variable moved", async () => {
  const product = await Product.create();
  const { repository } = new Workspace(scratchFolder(), { startsAt });
  expect(await product.run(['ingest'], { cwd: repository.path })).toContain('--trajectories');
  const moved = scratchFolder();
  writeIn(moved, 'projects/-shop/s.jsonl', jsonLines(TRANSCRIPTS['claude/s.jsonl']));
  const summary = await product.json(['ingest'], { env: { CLAUDE_CONFIG_DIR: moved } });
  expect(found(summary)).toEqual([`trajectories ${moved}/projects`]);
});

it('looks nowhere else once a source has been named', async () => {
  const product = await Product.create();
  writeIn(product.home, '.claude/projects/-shop/s.jsonl', jsonLines(TRANSCRIPTS['claude/s.jsonl']));
  await product.run(['ingest', '--trajectories', scratchFolder()]);
  expect(await product.json(['ingest'])).toMatchObject({ discovered: [], trajectories: 0 });
});
