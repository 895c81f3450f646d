import { appendFileSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import type { Batch } from '../../src/model/batch.ts';
import { readRecords } from '../../src/readers/records/read.ts';
import { readTrajectories } from '../../src/readers/trajectories/read.ts';
import { jsonLines, scratchFolder, writeIn } from './scratch.ts';
import { claudeExchange, TRANSCRIPTS } from './transcripts.ts';

const request = (name: string, content: string | Buffer) => ({
  path: writeIn(scratchFolder(), name, content),
  seed: 1,
});
const read = (name: string, content: string | Buffer): Promise<Batch> =>
  readTrajectories({ kind: 'trajectories', ...request(name, content) });
const causesOf = ({ position }: Batch): string[] | undefined => position?.problems.map(({ cause }) => cause);

it.each(['gemini/chats/session.json', 'opencode/export.json'])('reports a corrupt %s', async (name) => {
  const batch = await read(name, JSON.stringify(TRANSCRIPTS[name]?.[0]).slice(0, -20));
  expect(causesOf(batch)).toEqual([expect.stringContaining('not a whole JSON object')]);
});

describe.each([
  ['with a byte order mark', (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
  ['without one', (text: string) => Buffer.from(text, 'utf16le')],
  ['big-endian', (text: string) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16()],
])('UTF-16 %s', (_, encode) => {
  const named = [expect.stringContaining('UTF-16')];

  it.each(Object.entries(TRANSCRIPTS))('is named as the trouble with %s', async (name, entries) => {
    expect(causesOf(await read(name, encode(jsonLines(entries))))).toEqual(named);
  });

  it('is named as the trouble with records', () => {
    const file = request('records.jsonl', encode(jsonLines([{ session_id: 'a' }])));
    expect(causesOf(readRecords({ kind: 'records', ...file }))).toEqual(named);
  });
});

it('finds a commit that a script printed, whether or not its call came in an earlier read', async () => {
  const [call, result] = claudeExchange('Bash', { command: './release.sh' }, '[main 1a2b3c4] Release');
  const file = { kind: 'trajectories' as const, ...request('s.jsonl', jsonLines([call])) };
  const { position } = await readTrajectories(file);
  appendFileSync(file.path, jsonLines([result]));
  const resumed = await readTrajectories({ ...file, previous: JSON.parse(JSON.stringify(position)) });
  for (const { fragments } of [resumed, await readTrajectories(file)])
    expect(fragments?.[0]?.commands).toMatchObject([{ verb: 'script', sha: '1a2b3c4' }]);
});

describe("a report's copy of the edited file", () => {
  const originalFile = 'a\\","structuredPatch":[],"'.repeat(500);
  const report = { filePath: '/shop/a', originalFile, structuredPatch: [{ lines: ['+one', '+two'] }] };
  const [call, result] = claudeExchange('Edit', { file_path: 'a', old_string: '', new_string: 'x' }, 'ok', report);

  it('hides nothing round it', async () => {
    const { fragments } = await read('s.jsonl', jsonLines([call, result]));
    expect(fragments?.[0]?.edits[0]?.added).toHaveLength(2);
  });

  it('hides no tear inside it', async () => {
    const batch = await read('s.jsonl', jsonLines([call]) + jsonLines([result]).slice(0, 6000) + jsonLines([result]));
    expect(causesOf(batch)).toEqual(['the line starts with a torn entry']);
  });
});
