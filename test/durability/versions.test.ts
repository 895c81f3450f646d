import { readdirSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { FIXTURE_QUERY } from '../fixtures/query.ts';
import { Product } from '../support/product.ts';
import { dump, inStore } from '../support/store.ts';

const FIXTURES = resolve('test/fixtures');

describe.each(readdirSync(FIXTURES).filter((name) => /^\d/.test(name)))('what version %s wrote', (version) => {
  const read = (name) => JSON.parse(gunzipSync(readFileSync(join(FIXTURES, version, `${name}.json.gz`))));

  /** Matching lines shows that stored fingerprints still mean the same. */
  async function expectWhole(product) {
    expect(await product.query(FIXTURE_QUERY)).toEqual(read('answers'));
    const { commits } = await product.query('{ commits { nodes { sessions { edges { evidence { method } } } } } }');
    expect(JSON.stringify(commits)).toContain('EDIT_CONTENT');
  }

  it('opens as a store, and can be derived again', async () => {
    const product = await Product.create();
    await inStore(product, async (sql) => {
      for (const statement of ['drop schema if exists receipts cascade', ...read('statements')]) await sql(statement);
      // The files that it was made from are gone.
      await sql("update receipts.sources set origin = 'removed'");
    });
    await product.run(['ingest', '--rebuild']);
    await expectWhole(product);
    expect(await product.json(['token', 'list'])).toMatchObject([{ name: 'selector' }]);
  });

  it('imports as an export', async () => {
    const product = await Product.create();
    await product.run(['import', join(FIXTURES, version, 'export.jsonl.gz')]);
    await expectWhole(product);
  });
});

it('refuses a store from a newer version, and leaves it as it is', async () => {
  const product = await Product.create();
  await product.run(['token', 'create', 'kept']);
  await inStore(product, (sql) =>
    sql("insert into receipts.migrations select count(*), 'later' from receipts.migrations"),
  );
  const before = await dump(product);
  for (const command of [
    ['ingest', '--rebuild'],
    ['serve', '--port', 0],
  ])
    expect(await product.attempt(command)).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('newer version of Receipts'),
    });
  expect(await dump(product)).toEqual(before);
});
