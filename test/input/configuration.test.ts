import { join } from 'node:path';
import { beforeAll, expect, it } from 'vitest';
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
