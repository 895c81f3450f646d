import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, rmSync, statfsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { eventually, Product, sourcesOf } from '../support/product.ts';
import { cleanUp, onPostgres, scratchFolder } from '../support/scratch.ts';
import { contents } from '../support/store.ts';
import { oldFleet } from '../support/stories.ts';

const succeeds = (command, ...args) => spawnSync(command, args).status === 0;

describe.skipIf(onPostgres)('an embedded store that cannot write', () => {
  const fleet = oldFleet({ sessions: 30 });

  let expected = {};
  beforeAll(async () => {
    const clean = await Product.create();
    await clean.ingest(fleet);
    expected = await contents(clean);
  });

  it('says that its disk is full, and goes on once there is room', async ({ skip }) => {
    const disk = scratchFolder();
    skip(!succeeds('mount', '-t', 'tmpfs', '-o', 'size=64m', 'tmpfs', disk), 'this user may not mount a small disk');
    cleanUp(() => execFileSync('umount', [disk]));
    const product = await Product.create();
    cpSync(product.env.RECEIPTS_DATA_DIR, join(disk, 'store'), { recursive: true });
    product.env.RECEIPTS_DATA_DIR = join(disk, 'store');
    const leaveFree = (bytes) => {
      rmSync(join(disk, 'filler'), { force: true });
      const { bavail, bsize } = statfsSync(disk);
      writeFileSync(join(disk, 'filler'), Buffer.alloc(bavail * bsize - bytes));
    };

    for (const bytes of [0, 400_000]) {
      leaveFree(bytes);
      const failed = await product.attempt(['ingest', ...sourcesOf(fleet)]);
      expect(failed).toMatchObject({ status: 1, stderr: expect.stringMatching(/^error: .*disk.*free .*space.*\n$/i) });
    }
    rmSync(join(disk, 'filler'));
    await product.ingest(fleet);
    expect(await contents(product)).toEqual(expected);
  });

  // The limit stops writes to the log itself, which Postgres survives only by crash recovery.
  it.runIf(succeeds('prlimit', '--version'))('recovers under a running server', async () => {
    const product = await Product.create();
    const server = await product.serve();
    const limitFiles = (size) => execFileSync('prlimit', [`--pid=${server.process.child.pid}`, `--fsize=${size}:`]);
    limitFiles(500_000);
    const failed = await product.attempt(['ingest', ...sourcesOf(fleet)]);
    expect(failed).toMatchObject({ status: 1, stderr: expect.stringContaining('The store cannot write to its disk') });
    limitFiles('unlimited');
    await eventually(async () => expect((await fetch(`${server.url}/readyz`)).status).toBe(200));
    await product.ingest(fleet);
    await server.stop('SIGKILL');
    // The worker may have derived between two batches, and the feed then has the earlier rewards too.
    expect({ ...(await contents(product)), reward_feed: [] }).toEqual({ ...expected, reward_feed: [] });
  });
});
