import { chmodSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { Product, sourcesOf } from '../support/product.ts';
import { onPostgres } from '../support/scratch.ts';
import { inStore } from '../support/store.ts';
import { newWorkspace, ship } from '../support/stories.ts';

const modeOf = (...path) => (statSync(join(...path)).mode & 0o777).toString(8);

describe.skipIf(onPostgres)('the embedded store', () => {
  it('reaches the disk at each commit', async () => {
    await inStore(await Product.create(), async (sql, driver) => {
      for (const id of ['a', 'b', 'c']) {
        const before = await driver.syncs();
        await sql('insert into receipts.tombstones values ($1)', id);
        expect(await driver.syncs()).toBeGreaterThan(before);
      }
    });
  });

  it('takes ten commands at once, from its first use and then with a server, and keeps what each wrote', {
    timeout: 600_000,
  }, async () => {
    const workspace = newWorkspace();
    workspace.record(ship(workspace, 'beef').agent);
    const product = await Product.create({ fresh: true, env: { RECEIPTS_TOKEN: '' } });
    const tenAtOnce = (round) =>
      Promise.all(
        [
          ...[1, 2].map(() => ['ingest', ...sourcesOf(workspace)]),
          ...[1, 2, 3, 4].map((number) => ['token', 'create', `${round}-${number}`]),
          ['status'],
          ['vitals'],
          ['rewards'],
          ['export', `${round}.jsonl.gz`],
        ].map((command) => product.run(command)),
      );
    await tenAtOnce('alone');
    const server = await product.serve();
    await tenAtOnce('served');
    expect((await product.attempt(['serve', '--port', 0])).stderr).toContain('A server already has this store');

    const folder = product.env.RECEIPTS_DATA_DIR;
    expect([modeOf(folder), modeOf(folder, 'postgres'), modeOf(product.home, 'served.jsonl.gz')]).toEqual([
      '700',
      '700',
      '600',
    ]);
    const files = readdirSync(folder).filter((name) => name !== 'postgres');
    expect(files).toContain('token');
    expect(files.map((name) => modeOf(folder, name))).toEqual(files.map(() => '600'));

    await server.stop('SIGKILL');
    const { tokens, sessions } = await product.query('{ tokens { name } sessions { nodes { key outcome } } }');
    expect(tokens).toHaveLength(8);
    expect(sessions.nodes).toEqual([{ key: 'beef', outcome: 'PRODUCTIVE' }]);
  });

  it('leaves the mode of a folder that it shares with other files', async () => {
    const product = await Product.create();
    const folder = product.env.RECEIPTS_DATA_DIR;
    writeFileSync(join(folder, 'notes.txt'), '');
    chmodSync(folder, 0o755);
    await product.run(['sources']);
    expect([modeOf(folder), modeOf(folder, 'postgres')]).toEqual(['755', '700']);
  });
});
