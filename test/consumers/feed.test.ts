import { beforeAll, expect, it } from 'vitest';
import { correctEdge, evidenceFor, idle, ship, startWorkspace, submitGrade } from '../support/consumers.ts';
import { Product } from '../support/product.ts';

const ENTRY = 'sessionId value withdrawn arm { harness model }';

/** Keeps only a cursor and totals, so that an entry that is missed or comes twice shows. */
class Follower {
  cursor = null;
  totals = {};
  corrections = 0;
  withdrawals = 0;

  constructor(readonly basis) {}

  count({ arm, value, withdrawn }, sign) {
    if (withdrawn) return;
    const name = `${arm.harness}/${arm.model}`;
    const { pulls, rewarded, rewardSum } = this.totals[name] ?? { pulls: 0, rewarded: 0, rewardSum: 0 };
    this.totals[name] = {
      pulls: pulls + sign,
      rewarded: rewarded + (value === null ? 0 : sign),
      rewardSum: rewardSum + sign * (value ?? 0),
    };
  }

  async catchUp(server) {
    for (let more = true; more; ) {
      const { rewards } = await server.query(
        `query ($basis: RewardBasis!, $after: String) { rewards(basis: $basis, after: $after, first: 3) {
          pageInfo { hasNextPage endCursor } nodes { ${ENTRY} replaces { ${ENTRY} } }
        } }`,
        { basis: this.basis, after: this.cursor },
      );
      for (const entry of rewards.nodes) {
        if (entry.replaces) this.count(entry.replaces, -1);
        this.count(entry, 1);
        this.corrections += Number(Boolean(entry.replaces));
        this.withdrawals += Number(entry.withdrawn);
      }
      [this.cursor, more] = [rewards.pageInfo.endCursor, rewards.pageInfo.hasNextPage];
    }
  }
}

const followers = [new Follower('EVIDENCE'), new Follower('GRADE')];
let product;
let server;

async function followDuring(...jobs) {
  let busy = true;
  const done = Promise.all(jobs).finally(() => (busy = false));
  const follow = async (follower) => {
    while (busy) await follower.catchUp(server);
    await follower.catchUp(server);
  };
  await Promise.all([done, ...followers.map(follow)]);
}

beforeAll(async () => {
  const workspace = startWorkspace();
  const wave = (name) =>
    [0, 1, 2, 3].map((index) => {
      const arm = index % 2 ? { format: 'codex', model: 'gpt-5.5' } : { model: 'claude-opus-4-6' };
      return (index === 3 ? idle : ship)(workspace, `${name}${index}`, arm);
    });
  const record = (agents) => {
    for (const agent of agents) workspace.record(agent, { grades: { productivity: 0.25 } });
  };
  const ingest = (...flags) => product.ingest(workspace, ...flags);
  product = await Product.create();

  const [early, unrecorded] = [wave('early'), wave('late')];
  record(early);
  await ingest();
  server = await product.serve();
  await followDuring();

  // Late records take over four sessions, and a revert takes back a reward.
  record([...unrecorded, ...wave('second')]);
  workspace.repository.revert(early[0].commits[0]);
  await followDuring(ingest(), ingest(), submitGrade(server, 'early1', 0.75));

  await server.stop('SIGKILL');
  record(wave('offline'));
  await ingest();
  server = await product.serve();
  record(wave('last'));
  await followDuring(
    ingest(),
    ingest('--rebuild'),
    correctEdge(server, 'early2', early[2].commits[0], 'REJECT'),
    server.query('mutation { sessionForget(session: "second1") { forgottenIds } }'),
  );
});

it.each(followers)('a client of the $basis feed ends with the totals of arms', async ({ basis, ...follower }) => {
  const { arms } = await server.query(`{ arms(basis: ${basis}) { name pulls rewarded rewardSum } }`);
  expect(arms.map(({ pulls }) => pulls).sort((a, b) => a - b)).toEqual([9, 10]);
  expect(follower.totals).toEqual(
    Object.fromEntries(arms.map(({ name, ...arm }) => [name, { ...arm, rewardSum: expect.closeTo(arm.rewardSum, 9) }])),
  );
  expect(follower.withdrawals).toBeGreaterThanOrEqual(5);
  expect(follower.corrections).toBeGreaterThan(follower.withdrawals);
});

it('exports the feed as JSON Lines, with a revert as a correction, and goes on from a cursor', async () => {
  const exported = async (...flags) =>
    (await product.run(['rewards', ...flags])).split('\n').filter(Boolean).map(JSON.parse);
  const all = await exported('--jsonl');
  expect(all.filter(({ key }) => key === 'early0').map(({ value }) => value)).toEqual([evidenceFor(4), 0]);
  expect(await exported('--after', all.at(-3).cursor)).toEqual(all.slice(-2));
});

it("refuses one feed's cursor on another, where it would skip entries", async () => {
  const { errors } = await server.respond(`{ rewards(basis: GRADE, after: "${followers[0].cursor}") { totalCount } }`);
  expect(errors[0].message).toMatch(/one cursor for each basis/);
});
