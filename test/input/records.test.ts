import { beforeAll, expect, it } from 'vitest';
import { jsonLines, writeIn } from '../readers/scratch.ts';
import { Product } from '../support/product.ts';
import { scratchFolder } from '../support/scratch.ts';

const CLEAN = {
  timestamp: '2026-03-02T00:00:00Z',
  duration_seconds: 600,
  harness: 'claude-code',
  outcome: 'productive',
  exit_code: 1,
  grades: { productivity: 0.75 },
};
const READ_AS = {
  startedAt: '2026-03-01T23:50:00.000Z',
  endedAt: '2026-03-02T00:00:00.000Z',
  harness: 'claude-code',
  claimedOutcome: 'productive',
  outcome: 'FAILED',
  grade: { score: 0.75 },
};
const record = (session_id, fields = {}) => ({ session_id, ...CLEAN, ...fields });

const SPELLINGS = {
  clean: {},
  'numbers-as-strings': { duration_seconds: '600', exit_code: '1', grades: { productivity: '0.75' } },
  'padding-and-capitals': { harness: ' Claude-Code ', outcome: 'Productive', duration_seconds: ' 6e2 ' },
  'no-offset': { timestamp: '2026-03-02T00:00:00' },
  'space-and-microseconds': { timestamp: '2026-03-02 00:00:00.000000+00:00' },
  'another-zone': { timestamp: '2026-03-02T05:30:00+0530' },
  'hour-24': { timestamp: '2026-03-01T24:00:00' },
  'basic-format': { timestamp: '20260302T000000Z' },
  'epoch-seconds': { timestamp: 1772409600 },
  'epoch-milliseconds': { timestamp: '1772409600000' },
  'nulls-and-extras': { start_time: null, model: 'unknown', deliverables: null, added_later: { a: 1 } },
};
const LAYOUTS = {
  bom: (text) => `\uFEFF${text}`,
  crlf: (text) => text.replaceAll('\n', '\r\n'),
  'blank-lines': (text) => `\n  \n${text}\n\t\n`,
  'nan-and-infinity': (text) =>
    text.replace('{', '{"llm_judge_score": NaN, "end_time": Infinity, "cost": [-Infinity], '),
  'no-last-newline': (text) => text.trimEnd(),
};
/** A record's key, its faulty fields, what is said of them, and whether the rest of it is taken. */
const DOUBTS = [
  ['day-or-month', { timestamp: '01/02/2026 10:00' }, /^timestamp "01\/02\/2026 10:00" is not an ISO 8601/, false],
  ['no-such-day', { timestamp: '2026-02-30T10:00:00Z' }, /^timestamp "2026-02-30.* skipped$/, false],
  ['comma', { duration_seconds: '1,234' }, /^duration_seconds "1,234" is not a plain number/, true],
  ['percent', { grades: { productivity: 75 } }, /^grades.productivity 75 is not between 0 and 1/, true],
  ['bare-grade', { grades: 0.75 }, /^grades 0.75 is not an object/, true],
  ['odd-outcome', { outcome: 'great' }, /^outcome "great" is none of productive/, true],
  [
    'backwards',
    { start_time: '2026-03-02T10:00Z', end_time: '2026-03-02T09:00Z' },
    /^end_time .* before start_time/,
    true,
  ],
];

const folder = scratchFolder();
const spelt = Object.entries(SPELLINGS).map(([key, fields]) => record(key, fields));
const doubtful = writeIn(
  folder,
  'doubtful.jsonl',
  `\n${jsonLines(DOUBTS.map(([key, fields]) => record(key, fields)))}{"session_id": "torn\n${jsonLines([record('after')])}`,
);
const array = writeIn(folder, 'array.json', JSON.stringify([record('listed')], null, 2));
writeIn(folder, 'session-records-archive-2026-01.jsonl', jsonLines([record('archived')]));
writeIn(
  folder,
  'session-records.jsonl.bak-1',
  jsonLines([record('backed-up'), record('clean', { grades: {}, outcome: 'noop' })]),
);
const files = [
  writeIn(folder, 'session-records.jsonl', jsonLines(spelt)),
  ...Object.entries(LAYOUTS).map(([key, save]) => writeIn(folder, `${key}.jsonl`, save(jsonLines([record(key)])))),
  doubtful,
  array,
];

let product: Product;
let problems: { path: string; line: number; cause: string }[];
let sessions: { key: string }[];
const named = (key) => sessions.filter((session) => session.key === key);

beforeAll(async () => {
  product = await Product.create();
  ({ problems } = await product.json(['ingest', ...files.flatMap((file) => ['--records', file])]));
  const query = '{ sessions { nodes { key startedAt endedAt harness claimedOutcome outcome grade { score } } } }';
  sessions = (await product.query(query)).sessions.nodes;
});

it.each([...Object.keys(SPELLINGS), ...Object.keys(LAYOUTS)])(
  'reads a record the same when it is saved as: %s',
  (key) => {
    expect(named(key)).toEqual([{ key, ...READ_AS }]);
  },
);

it('reads the rotated copies, and lets the live file win', () => {
  for (const key of ['archived', 'backed-up', 'clean']) expect(named(key)).toEqual([{ key, ...READ_AS }]);
});

it.each(DOUBTS)('gives the file, the line and the cause for a doubtful value: %s', (key, _, cause, taken) => {
  const line = DOUBTS.findIndex(([other]) => other === key) + 2;
  expect(problems.filter((problem) => problem.path === doubtful && problem.line === line)).toEqual([
    { path: doubtful, line, cause: expect.stringMatching(cause) },
  ]);
  expect(named(key)).toHaveLength(Number(taken));
});

it('reports a torn line, and reads on', () => {
  expect(problems).toContainEqual({ path: doubtful, line: DOUBTS.length + 2, cause: 'the line is not a JSON object' });
  expect(named('after')).toHaveLength(1);
});

it('says once that a JSON array is not JSON Lines', () => {
  expect(problems.filter(({ path }) => path === array)).toEqual([
    { path: array, cause: expect.stringContaining('JSON array') },
  ]);
});

it('reports nothing of the other files', () => {
  expect(problems.filter(({ path }) => path !== doubtful && path !== array)).toEqual([]);
});

it('still shows what was skipped in status', async () => {
  expect(await product.run(['status'])).toContain(`${doubtful}:2: timestamp "01/02/2026 10:00"`);
});

it('takes NaN for absent in finish too, and leaves it alone in a string', async () => {
  await product.run(['finish', String.raw`{"session_id": "python", "notes": "\": NaN, \\", "exit_code": NaN}`]);
  const { session } = await product.query('{ session(key: "python") { record } }');
  expect(session.record.notes).toBe('": NaN, \\');
  expect(session.record.exit_code ?? null).toBeNull();
});
