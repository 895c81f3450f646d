import fc from 'fast-check';
import { beforeAll, expect, it } from 'vitest';
import { derive } from '../../src/ingest/derive.ts';
import { isCredit } from '../../src/model/attribution.ts';
import { groupBy, sumOf } from '../../src/model/collections.ts';
import { MINUTE } from '../../src/model/time.ts';
import { Random } from '../../src/sample/random.ts';
import { FORMATS } from '../../src/sample/transcripts/formats.ts';
import { commits } from '../../src/store/tables/facts.ts';
import { rewardFeed } from '../../src/store/tables/ledger.ts';
import { Bench } from './bench.ts';
import { act, addStranger, Fleet, steps } from './fleet.ts';

// For a longer search: RECEIPTS_TEST_FLEETS=200 RECEIPTS_TEST_SEED=7 npx vitest run test/properties
const { RECEIPTS_TEST_FLEETS: count = 5, RECEIPTS_TEST_SEED: seed = 1 } = process.env;

let bench;
beforeAll(async () => {
  bench = await Bench.open();
});

function expectConservedCredit({ edges }) {
  for (const own of groupBy(edges, ({ sha }) => sha).values()) {
    expect(sumOf(own, ({ share }) => share)).toBeLessThanOrEqual(1 + 1e-9);
    expect(own.filter((edge) => edge.share > 0 && !isCredit(edge))).toEqual([]);
  }
}

async function expectRebuildToChangeNothing(snapshot) {
  const entries = await bench.rows(rewardFeed);
  await derive(bench.store, { rebuild: true });
  expect(await bench.snapshot(), 'after a rebuild').toEqual(snapshot);
  expect(await bench.rows(rewardFeed)).toHaveLength(entries.length);
}

async function expectOrderNotToMatter(snapshot, random) {
  await bench.replay(random, random.between(2, 6), random.pick([1, 3, 1000]));
  expect(await bench.snapshot(), 'in another order').toEqual(snapshot);
}

async function expectStrangerToTakeNothing(fleet, random) {
  const credit = async () => (await bench.snapshot()).edges.filter(isCredit);
  const before = await credit();
  const dates = (await bench.rows(commits)).map(({ committedAt }) => committedAt).sort();
  addStranger(fleet, random.pick(dates) - random.between(1, 8) * MINUTE + 7000, random.pick(FORMATS));
  await bench.read(fleet);
  expect(await credit(), 'with an unrelated session').toEqual(before);
}

// Building a fleet costs the most, so each one is put to every property.
it.for(Array.from({ length: Number(count) }, (_, n) => Number(seed) + n))(
  'conserves credit, derives the same in any order or batching, and ignores an unrelated session (seed %i)',
  (seed) =>
    fc.assert(
      fc.asyncProperty(
        steps.filter(({ length }) => length >= 30),
        async (script) => {
          const [fleet, random] = [new Fleet(), new Random(seed)];
          await bench.empty();
          bench.facts = [];
          await act(fleet, script, () => bench.read(fleet));
          const snapshot = await bench.snapshot();
          expectConservedCredit(snapshot);
          await expectRebuildToChangeNothing(snapshot);
          await expectOrderNotToMatter(snapshot, random);
          await expectStrangerToTakeNothing(fleet, random);
        },
      ),
      { seed, numRuns: 1, endOnFailure: true },
    ),
);
