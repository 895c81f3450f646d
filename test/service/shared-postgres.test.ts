import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, it } from 'vitest';
import { eventually, Product, sourcesOf } from '../support/product.ts';
import { onPostgres } from '../support/scratch.ts';
import { contents, inStore } from '../support/store.ts';
import { createToken, creditFor, logOf, newWorkspace, ship } from '../support/stories.ts';

it.runIf(process.env.npm_lifecycle_event === 'test:postgres')('runs the server suite on a server', () => {
  expect(onPostgres).toBe(true);
});

describe.runIf(onPostgres).concurrent('processes that share a Postgres server', () => {
  it('start together on an empty database, and lose and repeat no work', async () => {
    const workspace = newWorkspace();
    const record = ({ agent, sha }) => ({ sha, key: workspace.record(agent) });
    const shipped = ['a1', 'a2', 'a3'].map((key) => record(ship(workspace, key)));
    const product = await Product.create();
    const workers = [1, 2].map(() => product.start(['worker', ...sourcesOf(workspace)]));
    const servers = await Promise.all([1, 2].map(() => product.serve(sourcesOf(workspace))));
    for (const key of ['b1', 'b2', 'b3', 'b4']) {
      shipped.push(record(ship(workspace, key)));
      await sleep(100);
      if (key === 'b2') workers[0].child.kill('SIGKILL');
    }
    for (const server of servers)
      for (const { sha, key } of shipped)
        await eventually(async () => expect(await creditFor(server, sha)).toEqual([key]));
    // An edge shows a moment before its session's totals do.
    await eventually(async () =>
      expect((await servers[0].query('{ ingestion { pending } }')).ingestion.pending).toBe(0),
    );

    const token = await createToken(servers[0], 'shared', 'READ');
    expect((await servers[1].post('{ sessions { totalCount } }', {}, token)).status).toBe(200);
    await servers[0].query('mutation { tokenRevoke(name: "shared") { userErrors { message } } }');
    expect((await servers[1].post('{ sessions { totalCount } }', {}, token)).status).toBe(401);

    for (const running of [workers[1], ...servers.map(({ process }) => process)]) {
      await eventually(() => expect(logOf(running)).not.toEqual([]));
      running.child.kill();
      expect(await running.done).toMatchObject({ status: 0 });
      expect(logOf(running).filter(({ level }) => level !== 'info')).toEqual([]);
    }

    const alone = await Product.create();
    await alone.ingest(workspace);
    const [shared, expected] = [await contents(product), await contents(alone)];
    for (const table of [
      'migrations',
      'records',
      'commands',
      'commit_states',
      'bindings',
      'sessions',
      'session_details',
    ])
      expect(shared[table], table).toEqual(expected[table]);
  });

  it('refuse a query whose statement runs past the time limit', async () => {
    const product = await Product.create();
    const server = await product.serve();
    const { errors } = await inStore(product, (_, driver) =>
      driver.transaction(async (run) => {
        await run('lock table receipts.repositories', [], 'arrays');
        return server.respond('{ repositories { nodes { name } } }');
      }),
    );
    expect(errors).toMatchObject([
      { message: expect.stringContaining('time limit'), extensions: { code: 'UNAVAILABLE' } },
    ]);
  });
});
