import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { jsonLines, writeIn } from '../readers/scratch.ts';
import { Product } from '../support/product.ts';
import { scratchFolder } from '../support/scratch.ts';

let product: Product;
beforeAll(async () => {
  product = await Product.create();
});

const ingestWith = (file) => product.attempt(['ingest', '--json'], { env: { RECEIPTS_CONFIG: file } });

it("takes a source's path from the file's folder or from ~, with a byte order mark and CRLF too", async () => {
  const folder = scratchFolder();
  const record = (session_id) => jsonLines([{ session_id, timestamp: '2026-01-05T10:00:00Z' }]);
  writeIn(folder, 'near.jsonl', record('near'));
  writeIn(product.home, 'home.jsonl', record('home'));
  const file = writeIn(folder, 'config.toml', '\uFEFF[sources]\r\nrecords = ["near.jsonl", "~/home.jsonl"]\r\n');
  expect(JSON.parse((await ingestWith(file)).stdout)).toMatchObject({ records: 2, sources: 2 });
});

it.each([
  ['broken TOML', '[sources]\nrepos = [oops]\n', /2: +repos = \[oops\]/],
  ['a misspelt table', '[source]\nrepos = []\n', /Unrecognized key: "source"/],
  ['a misspelt key', '[thresholds]\nhigh_valu = 0.5\n', /Unrecognized key: "high_valu"\s+→ at thresholds/],
  ['a path in place of a list', '[sources]\nrepos = "."\n', /expected array.*\s+→ at sources\.repos/],
  ['a percentage', '[thresholds]\nhigh_value = 70\n', /<=1\s+→ at thresholds\.high_value/],
  ['a goal with no category', '[goals]\nship = []\n', />=1 items\s+→ at goals\.ship/],
])('names the file and the place of %s', async (_, text, cause) => {
  const file = writeIn(scratchFolder(), 'config.toml', text);
  const { status, stdout, stderr } = await ingestWith(file);
  expect([status, stdout]).toEqual([1, '']);
  expect(stderr).toContain(file);
  expect(stderr).toMatch(cause);
});

it('refuses to go on without a file that was named', async () => {
  const file = join(scratchFolder(), 'absent.toml');
  expect(await ingestWith(file)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining(`Cannot read the configuration in ${file}`),
  });
});

describe('a configured source that cannot be read', () => {
  const folder = scratchFolder();
  const [gone, records] = [join(folder, 'gone'), join(folder, 'session-records.jsonl')];
  writeIn(folder, 'session-records.jsonl', jsonLines([{ session_id: 'read', timestamp: '2026-01-05T10:00:00Z' }]));
  const file = writeIn(folder, 'config.toml', '[sources]\nrepos = ["gone"]\nrecords = [".", "later"]\n');
  let own: Product;

  it('is its own failure, and stops no other source, no finish and no server', async () => {
    own = await Product.create({ env: { RECEIPTS_CONFIG: file } });
    expect(await own.json(['finish', '--session-id', 'finished'])).toMatchObject({ key: 'finished' });
    const { status, stderr } = await own.attempt(['ingest']);
    expect([status, stderr]).toEqual([0, expect.stringContaining(`${gone} is not there`)]);
    const server = await own.serve();
    const { sessions, ingestion } = await server.query(
      '{ sessions { totalCount } ingestion { sources { path error } } }',
    );
    expect(sessions.totalCount).toBe(2);
    expect(ingestion.sources).toContainEqual({ path: gone, error: expect.stringContaining('configuration file') });
  });

  it('stays removed, and is read once it is there', async () => {
    await own.run(['sources', 'remove', gone]);
    writeIn(folder, 'later/session-records.jsonl', '');
    expect(await own.json(['ingest'])).toMatchObject({ sources: 2, failures: [] });
  });

  it.each([
    ['--repo', gone, 'Check the path given for --repo'],
    ['--trajectories', records, 'Name it with --records'],
    ['--trajectories', file, 'is no transcript'],
  ])('is an error on the command line, and is not remembered: %s %#', async (flag, path, remedy) => {
    expect(await own.attempt(['ingest', flag, path])).toMatchObject({
      status: 1,
      stderr: expect.stringContaining(remedy),
    });
    expect(await own.json(['sources'])).toHaveLength(2);
  });
});

it.each([
  ['RECEIPTS_URL', '127.0.0.1:1'],
  ['RECEIPTS_URL', 'ftp://127.0.0.1:1'],
  ['RECEIPTS_URL', 'http://me:hunter2@127.0.0.1:1'],
  ['RECEIPTS_DATABASE_URL', 'mysql://me:hunter2@127.0.0.1:1/receipts'],
  ['RECEIPTS_DATABASE_URL', 'host=127.0.0.1 password=hunter2'],
  ['RECEIPTS_DATABASE_URL', 'postgres://127.0.0.1:1/hunter2@127.0.0.1:1/receipts'],
  ['RECEIPTS_TOKEN', 'hunter2\nmore'],
  ['RECEIPTS_TOKEN', 'hunter2…'],
])('refuses a %s of %j by name, without quoting it', async (name, value) => {
  const { status, stderr } = await product.attempt(['status'], { env: { [name]: value } });
  expect([status, stderr]).toEqual([1, expect.stringMatching(`^error: ${name} `)]);
  expect(stderr).not.toContain('hunter2');
});

it.each(['', '/below'])('names RECEIPTS_DATA_DIR when that is a file%s', async (below) => {
  const env = { RECEIPTS_DATA_DIR: writeIn(scratchFolder(), 'file', '') + below, RECEIPTS_DATABASE_URL: '' };
  expect(await product.attempt(['status'], { env })).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/not a (folder|directory).*RECEIPTS_DATA_DIR/),
  });
});
