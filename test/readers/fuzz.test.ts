import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import type { Batch } from '../../src/model/batch.ts';
import { unpackEvents } from '../../src/model/chunks.ts';
import { sumOf } from '../../src/model/collections.ts';
import { DiffParser } from '../../src/readers/git/diff-parser.ts';
import { readRecords } from '../../src/readers/records/read.ts';
import { mayAct, planScript } from '../../src/readers/shell/plan.ts';
import { readTrajectories } from '../../src/readers/trajectories/read.ts';
import { jsonLines, scratchFolder, writeIn } from './scratch.ts';
import { claudeExchange, TRANSCRIPTS } from './transcripts.ts';

const RUNS = { seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: Number(process.env.FUZZ_RUNS ?? 200) };
/** Far more than linear work takes on the long inputs here, and far less than quadratic work does. */
const HANG_MILLISECONDS = 2000;
const LONG = 100_000;

const SHELL_PIECES = [
  ...'git commit -m -F -C gh pr merge api sed -i s/a/b/ perl -e mv rm tee cat echo printf %s cd bash -c sudo'.split(
    ' ',
  ),
  ...'python3 open("a.py").write("b") apply_patch for x in do done if then fi case esac a.txt x=1 $x 2>&1'.split(' '),
  ...[
    '>',
    '>>',
    '2>',
    '&>',
    '>/dev/null',
    '<<<',
    '<<E\n',
    '\nE\n',
    '|',
    '&&',
    ';',
    '\n',
    '(',
    ')',
    '{',
    '}',
    '$(',
    '`',
  ],
  ...['"', "'", '\\', '${', '$((', '[[', ']]', '#', '-', '--', ''],
];
const scripts = fc.array(fc.constantFrom(...SHELL_PIECES), { maxLength: 25, size: 'max' }).map((all) => all.join(' '));

/** Stands for nesting that `JSON.parse` accepts and `JSON.stringify` cannot write. */
const DEEP = 'deeply nested';
const oddValues = fc.oneof(
  fc.jsonValue({ maxDepth: 2 }),
  fc.string({ unit: 'binary' }),
  scripts,
  fc.constantFrom<unknown>(undefined, DEEP, '__proto__', 'constructor', 'REDACTED', '\0', '\ud800', -1, 1e308, 2 ** 53),
  fc.constantFrom<unknown>({ toString: 1 }, [{ toString: 1 }], { value: { toString: 1 } }),
);

const countValues = (value: unknown): number =>
  1 + sumOf(typeof value === 'object' && value ? Object.values(value) : [], countValues);

/** JSON Lines in which the values at some places, counted depth first, are replaced. */
function mutate(entries: object[], changes: [place: number, value: unknown][]): string {
  const replacements = new Map(changes.map(([place, value]) => [place % countValues(entries), value]));
  let place = 0;
  const replace = (_: string, value: unknown): unknown =>
    replacements.has(++place) ? structuredClone(replacements.get(place)) : value;
  const lines = entries.map((entry) => JSON.stringify(entry, replace));
  return `${lines.join('\n')}\n`.replaceAll(`"${DEEP}"`, '['.repeat(20_000) + ']'.repeat(20_000));
}

/** A file with odd values in it, and perhaps a stretch torn out. */
const damaged = (entries: object[]): fc.Arbitrary<string> =>
  fc
    .tuple(fc.array(fc.tuple(fc.nat(), oddValues), { maxLength: 8 }), fc.nat(), fc.constantFrom(0, 0, 0, 1, 50))
    .map(([changes, place, torn]) => {
      const text = mutate(entries, changes);
      return text.slice(0, place % text.length) + text.slice((place % text.length) + torn);
    });

function expectStorable(batch: Batch): void {
  expect(batch.position?.stamp).toBeTruthy();
  JSON.stringify(batch);
  const events = batch.fragments?.flatMap(({ chunks }) => chunks.flatMap(unpackEvents)) ?? [];
  expect(events.filter(({ key, at }) => !Number.isSafeInteger(key) || !Number.isSafeInteger(at))).toEqual([]);
}

async function expectQuick(work: () => unknown): Promise<void> {
  const start = process.cpuUsage();
  await work();
  expect(process.cpuUsage(start).user / 1000).toBeLessThan(HANG_MILLISECONDS);
}

const readFile = (folder: string, name: string, text: string): Promise<Batch> =>
  readTrajectories({ kind: 'trajectories', path: writeIn(folder, name, text), seed: 1 });

describe.each(Object.entries(TRANSCRIPTS))('%s', { timeout: 120_000 }, (name, entries) => {
  it('shows its commit while whole', async () => {
    const { fragments } = await readFile(scratchFolder(), name, jsonLines(entries));
    expect(fragments?.[0]?.commands[0]).toMatchObject({ sha: '1a2b3c4', status: 'ok' });
  });

  it('is read whatever the damage', async () => {
    const folder = scratchFolder();
    const property = fc.asyncProperty(damaged(entries), async (text) =>
      expectStorable(await readFile(folder, name, text)),
    );
    await fc.assert(property, RUNS);
  });

  it.each([
    ' ',
    '\n',
    'a',
    '/',
    '"',
    '{"',
    '[',
    '<a>',
    '<think>',
    '```a\n',
    '@a(): {\n',
    'tools.a({',
    'token=',
    'cd /;',
    'checkout ',
    '\u001b[',
  ])('is read quickly with a long run of %j in each text', async (unit) => {
    const run = unit.repeat(LONG / unit.length);
    const lengthen = (_: string, value: unknown): unknown =>
      typeof value === 'string' && /[ /]/.test(value) ? `${value}\n${run}.` : value;
    const text = jsonLines(JSON.parse(JSON.stringify(entries, lengthen)));
    await expectQuick(async () => expectStorable(await readFile(scratchFolder(), name, text)));
  });
});

it.each([' ', '{"', ', {"', '\\'])('passes quickly over a damaged line of %j', async (unit) => {
  const text = `${jsonLines(claudeExchange('Bash', { command: 'ls' }, ''))}x${unit.repeat(LONG / unit.length)}x{"\n`;
  await expectQuick(() => readFile(scratchFolder(), 's.jsonl', text));
});

it('reads session records whatever the damage', { timeout: 120_000 }, () => {
  const folder = scratchFolder();
  const record = {
    session_id: 'f1d7',
    timestamp: '2026-03-01T24:00:00',
    start_time: '2026-03-01 10:00:00+01:00',
    duration_seconds: 60,
    harness: 'codex',
    project: '/shop',
    outcome: 'productive',
    exit_code: 0,
    trajectory_path: '/logs/a.jsonl',
    deliverables: ['Add a (1a2b3c4)'],
    deliverable_details: [{ value: '1a2b3c4', kind: 'commit' }],
    grades: { productivity: 0.5 },
  };
  const property = fc.property(damaged([record, record]), (text) =>
    expectStorable(readRecords({ kind: 'records', path: writeIn(folder, 'records.jsonl', text), seed: 1 })),
  );
  fc.assert(property, RUNS);
});

describe('shell scripts', { timeout: 120_000 }, () => {
  it('are planned whatever they hold, and passed over only if the plan is empty', () => {
    const property = fc.property(scripts, (script) => {
      const { edits, commands } = planScript(script, '/shop');
      if (!mayAct(script)) expect([...edits, ...commands]).toEqual([]);
    });
    fc.assert(property, { ...RUNS, numRuns: 20 * RUNS.numRuns });
  });

  it.each(['eval', 'ssh host', 'docker exec dev sh -c', 'sh -c'])('share one budget with those in %s', (runner) => {
    const costly = `${'for a in 1 2 3 4 5 6 7 8 9; do '.repeat(4)}b=1${'; done'.repeat(4)}; git commit -m Fix`;
    const { commands } = planScript(`${runner} '${costly}'\n`.repeat(100), '/shop');
    expect(commands.length).toBeGreaterThan(0);
    expect(commands.length).toBeLessThan(10);
  });

  it.each([
    ...[
      '(',
      '$(',
      '{ ',
      '"$(',
      '${a:-',
      '$((',
      'if ',
      'a|',
      'a&&',
      '! ',
      'sudo ',
      'a ',
      'cd a;',
      '[[ ( ',
      'a=$a$a.;',
    ].map((unit) => `${unit.repeat(LONG / 50)}rm a`),
    `rm a; ${'for a in 1 2 3 4 5 6 7 8 9; do '.repeat(12)}b=1${'; done'.repeat(12)}`,
    `rm ${'a '.repeat(LONG)}`,
    `printf '%s${'a'.repeat(LONG)}' ${'a '.repeat(LONG / 10)}> a`,
    `sed -i '${' s/a'.repeat(LONG / 100)}' ${'a '.repeat(LONG / 100)}`,
    `git commit -m "a${' '.repeat(LONG)}b"`,
  ])('are read quickly however they nest or repeat (%#)', async (command) => {
    const text = jsonLines(claudeExchange('Bash', { command }, ''));
    await expectQuick(async () => expectStorable(await readFile(scratchFolder(), 's.jsonl', text)));
  });
});

it('parses a diff whatever its lines', () => {
  const lines = fc.oneof(
    fc.string(),
    fc.constantFrom('a'.repeat(40), ':100644 100644 a b M\ta', ':0 0 a b R100\t"a\\t\\303"\tb', 'diff --git a/a b/a'),
    fc.constantFrom('@@ -1 +1 @@', '@@ -0,0 +1,2 @@', '@@ -1,99999 +1 @@', '-one', '+two', '\\ No', 'Binary files a'),
  );
  const property = fc.property(fc.array(lines, { maxLength: 40, size: 'max' }), (diff) => {
    const parser = new DiffParser(1);
    for (const line of diff) parser.take(line);
    for (const { added, removed, insertions, deletions } of [...parser.commits.values()].flat())
      expect(added.length + removed.length).toBeLessThanOrEqual(insertions + deletions);
  });
  fc.assert(property, { ...RUNS, numRuns: 5 * RUNS.numRuns });
});
