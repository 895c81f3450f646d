import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { eventually, Product, sourcesOf } from '../support/product.ts';
import { cleanUp, onPostgres } from '../support/scratch.ts';
import { contents, inStore, seeded } from '../support/store.ts';
import { oldFleet } from '../support/stories.ts';

const DEBIAN = '/usr/lib/postgresql';
const bin = [
  ...(existsSync(DEBIAN) ? readdirSync(DEBIAN).map((version) => join(DEBIAN, version, 'bin')) : []),
  ...process.env.PATH.split(':'),
].find((folder) => existsSync(join(folder, 'initdb')));

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

/** A cluster that only this test uses, as it is going to crash. Postgres refuses to run as root. */
async function ownCluster() {
  const [folder, port, root] = [
    mkdtempSync(join(tmpdir(), 'receipts-cluster-')),
    await freePort(),
    process.getuid() === 0,
  ];
  if (root) execFileSync('chown', ['postgres', folder]);
  const control = (program, ...args) => {
    const [command, ...rest] = [
      ...(root ? ['runuser', '-u', 'postgres', '--'] : []),
      join(bin, program),
      '-D',
      folder,
      ...args,
    ];
    execFileSync(command, rest, { cwd: '/', stdio: 'ignore' });
  };
  const start = () => control('pg_ctl', 'start', '-w', '-o', `-p ${port} -k ${folder} -c listen_addresses=127.0.0.1`);
  const stop = (mode) => control('pg_ctl', 'stop', '-m', mode);
  control('initdb', '-U', 'receipts', '-A', 'trust', '-E', 'UTF8', '--locale', 'C', '--no-sync');
  start();
  cleanUp(() => rmSync(folder, { recursive: true }));
  cleanUp(() => existsSync(join(folder, 'postmaster.pid')) && stop('immediate'));
  return { url: `postgres://receipts@127.0.0.1:${port}/postgres`, start, stop };
}

it.runIf(onPostgres && bin)(
  'ends with the data of one clean run after Postgres stops under an ingest and a server',
  async () => {
    const fleet = oldFleet({ sessions: 30 });
    const cluster = await ownCluster();
    const clean = await seeded(await Product.create());
    await clean.ingest(fleet);
    const product = await seeded(await Product.create({ env: { RECEIPTS_DATABASE_URL: cluster.url } }));

    /** Holds the product up at its first write to a table, so that the stop comes in the middle of a transaction. */
    const stopAtWriteTo = (table, mode, begin) =>
      inStore(product, async (sql, driver) => {
        let begun;
        const held = driver.transaction(async (run) => {
          await run(`lock table receipts.${table} in share mode`, [], 'arrays');
          begun = await begin();
          await eventually(
            async () =>
              expect(await sql("select from pg_locks where not granted and locktype = 'relation'")).not.toHaveLength(0),
            90_000,
          );
          cluster.stop(mode);
        });
        await expect(held).rejects.toMatchObject({ code: expect.stringMatching(/^(?:57P01|CONNECTION|ECONN|EPIPE)/) });
        return begun;
      });

    const ingest = await stopAtWriteTo('commit_files', 'fast', () => product.start(['ingest', ...sourcesOf(fleet)]));
    expect(await ingest.done).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/^error: The connection to the database was lost.*\n$/),
    });
    cluster.start();

    const server = await stopAtWriteTo('session_files', 'immediate', () => product.serve());
    const statusOf = async (path) => (await fetch(server.url + path)).status;
    expect([await statusOf('/healthz'), await statusOf('/readyz')]).toEqual([200, 503]);
    cluster.start();
    await eventually(
      async () => expect(await server.query('{ ingestion { pending } }')).toEqual({ ingestion: { pending: 0 } }),
      90_000,
    );
    expect(await statusOf('/readyz')).toBe(200);
    expect(await server.stop()).toMatchObject({ status: 0 });
    expect(await contents(product)).toEqual(await contents(clean));
  },
);
