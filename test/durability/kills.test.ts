import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, vi } from 'vitest';
import { Product, sourcesOf } from '../support/product.ts';
import { contents, dump, inStore, seeded } from '../support/store.ts';
import { oldFleet } from '../support/stories.ts';

const KILLS = Number(process.env.RECEIPTS_TEST_KILLS ?? 3);

// Large enough for reader threads and for more than one batch of files.
const fleet = oldFleet({ sessions: 50, transcriptBytes: 140_000 });

/** Resolves once the store is open and the work has begun, which git's trace of its first call shows. */
async function startIngest(product) {
  const trace = join(product.home, 'git-trace');
  rmSync(trace, { force: true });
  writeFileSync(join(product.home, '.gitconfig'), `[trace2]\nnormalTarget = ${trace}\n`);
  const ingest = product.start(['ingest', ...sourcesOf(fleet)]);
  await vi.waitUntil(() => existsSync(trace) || ingest.child.exitCode !== null, { timeout: 120_000, interval: 5 });
  return ingest;
}

const stageOf = (product) =>
  inStore(product, async (sql) => {
    const [{ files, dirty }] =
      await sql(`select (select count(*)::int from receipts.positions where stamp <> '') as files,
      (select count(*)::int from receipts.dirty) as dirty`);
    return files < expected.positions.length ? 'reading' : dirty ? 'deriving' : 'done';
  });

const clean = await seeded(await Product.create());
const cleanRun = await startIngest(clean);
const started = performance.now();
await cleanRun.done;
const workTime = performance.now() - started;
const expected = await contents(clean);

it(`ends with the data of one clean run after ${KILLS} kills in the middle of an ingest`, {
  timeout: 180_000 + KILLS * 60_000,
}, async () => {
  expect(expected.records).toHaveLength(50);
  const kills = { reading: 0, deriving: 0 };
  const wanted = () => kills.reading + kills.deriving < KILLS;
  while (wanted()) {
    const product = await seeded(await Product.create());
    for (let stage = 'reading'; stage !== 'done' && wanted(); ) {
      const { child, done } = await startIngest(product);
      await Promise.race([done, sleep(Math.random() * workTime * 0.5)]);
      child.kill('SIGKILL');
      expect((await done).stderr).toBe('');
      stage = await stageOf(product);
      // A kill that came too late does not count.
      if (stage !== 'done') kills[stage] += 1;
    }
    await product.ingest(fleet);
    for (const [table, rows] of Object.entries(await contents(product))) expect(rows, table).toEqual(expected[table]);
    rmSync(product.home, { recursive: true });
  }
  if (process.env.RECEIPTS_TEST_KILLS) process.stdout.write(`Kills that left work undone: ${JSON.stringify(kills)}\n`);
});

it('changes nothing in a second ingest', async () => {
  const { sources: _, ...before } = await dump(clean);
  expect(await clean.ingest(fleet)).toMatchObject({ trajectories: 0, records: 0, commits: 0, files: { read: 0 } });
  expect(await dump(clean)).toMatchObject(before);
});
