import { beforeAll, expect, it } from 'vitest';
import { MAX_LINE_BYTES } from '../../src/readers/lines.ts';
import { jsonLines, writeIn } from '../readers/scratch.ts';
import { claudeEntry, geminiDocument } from '../readers/transcripts.ts';
import { Product } from '../support/product.ts';
import { scratchFolder } from '../support/scratch.ts';

const folder = scratchFolder();
const prompts = (key, ...texts) =>
  jsonLines(texts.map((text, index) => claudeEntry(key, `${key}${index}`, 'user', text)));
const save = (key, text) => writeIn(folder, `${key}.jsonl`, text);

save('windows', `\uFEFF${prompts('windows', 'one', 'two').replaceAll('\n', '\r\n\r\n')}`);
save('binary', prompts('binary', 'a\0b', 'half \ud83d'));
save('growing', prompts('growing', 'one', 'two').slice(0, -20));
save('empty', '');
writeIn(folder, 'package.json', '{"name": "shop"}');
writeIn(folder, 'chats/session.json', `\uFEFF${JSON.stringify({ ...geminiDocument, sessionId: 'document' }, null, 2)}`);
const long = save('long', prompts('long', 'before', 'x'.repeat(MAX_LINE_BYTES), 'after'));
const cursor = save('cursor', jsonLines([{ role: 'user', message: { content: [{ type: 'text', text: 'Hello' }] } }]));
const atif = writeIn(folder, 'atif.json', JSON.stringify({ schema_version: 'ATIF-v1.6', steps: [] }));

let problems: { path: string }[];
let sessions: { key: string; conversation: { nodes: { text: string }[] } }[];
const textsOf = (key) => sessions.find((session) => session.key === key).conversation.nodes.map(({ text }) => text);
const problemsOf = (path) => problems.filter((problem) => problem.path === path);

beforeAll(async () => {
  const product = await Product.create();
  ({ problems } = await product.json(['ingest', '--trajectories', folder]));
  const query = '{ sessions { nodes { key conversation { nodes { ... on Message { text } } } } } }';
  sessions = (await product.query(query)).sessions.nodes;
});

it('reads through a byte order mark, CRLF and blank lines', () => {
  expect(textsOf('windows')).toEqual(['one', 'two']);
  expect(textsOf('document')).toContain('Add a');
});

it('keeps text that holds a NUL or half a character, which Postgres would refuse', () => {
  expect(textsOf('binary')).toEqual([expect.stringMatching(/^a.?b$/), expect.stringMatching(/^half/)]);
});

it('leaves a half-written last line for later', () => {
  expect(textsOf('growing')).toEqual(['one']);
});

it('reports a line past the limit, and reads the rest', () => {
  expect(problemsOf(long)).toEqual([{ path: long, line: 2, cause: 'the line is longer than 32 MiB' }]);
  expect(textsOf('long')).toEqual(['before', 'after']);
});

it('names a format that it does not support', () => {
  expect([...problemsOf(cursor), ...problemsOf(atif)]).toEqual([
    { path: cursor, cause: 'Cursor is not a supported format' },
    { path: atif, cause: 'ATIF is not a supported format' },
  ]);
});

it('passes over files that are no transcripts', () => {
  expect([problems.length, sessions.length]).toEqual([3, 5]);
});
