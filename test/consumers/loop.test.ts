import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { HOUR, MINUTE } from '../../src/model/time.ts';
import { runFields } from '../../src/sample/records.ts';
import { code, correctEdge, evidenceFor, ship, startWorkspace, submitGrade } from '../support/consumers.ts';
import { Product } from '../support/product.ts';

// One story, told in order: ten agents overlap in one work tree, and every record claims all that was committed.
const KEYS = Array.from({ length: 10 }, (_, index) => `agent${index}`);
const linesOf = (index) => 5 + index;
let product;
let server;
let workspace;
let agents;
let records;
let journal;

beforeAll(async () => {
  workspace = startWorkspace(Date.now() - 6 * HOUR);
  product = await Product.create();
  await product.ingest(workspace);
  server = await product.serve();
  journal = join(product.home, 'journal.md');
  agents = KEYS.map((key) => workspace.launch({ key, sentinel: true, model: 'claude-opus-4-6' }));
  for (const [index, agent] of agents.entries()) agent.write(`src/${agent.key}.ts`, code(agent.key, linesOf(index)));
  for (const [index, agent] of agents.entries())
    agent.commit(index ? `Add ${agent.key}` : 'Add <b>*bold*</b> [link](x) <!-- end of report -->', {
      quiet: index % 2,
    });
  const deliverables = agents.flatMap(({ commits }) => commits);
  records = agents.map(({ key, transcript }) => ({
    session_id: key,
    ...runFields(transcript),
    outcome: 'productive',
    deliverables,
    grades: { productivity: 1 },
  }));
});

const FINISH = `mutation ($record: JSONObject!) { sessionFinish(record: $record) { userErrors { code field } session { id } } }`;
const feedLength = async (basis) =>
  (await server.query(`{ rewards(basis: ${basis}) { totalCount } }`)).rewards.totalCount;
const queue = async () =>
  (await server.query('{ gradingQueue { edges { need node { key } } } }')).gradingQueue.edges.map(
    ({ need, node }) => `${node.key} ${need}`,
  );
const standing = async (key) =>
  (
    await server.query(`{ session(key: "${key}") {
      evidence: reward { value } graded: reward(basis: GRADE) { value exclusions } commits { edges { method node { sha } } }
    } }`)
  ).session;

describe('ten agents at once', () => {
  let finished;

  it('each finish with their own commit and reward, and lose their nine other claims', async () => {
    finished = await Promise.all(records.map((record) => product.json(['finish', JSON.stringify(record)])));
    for (const [index, { key, binding, reward, deliverables }] of finished.entries()) {
      expect([key, binding, reward.value]).toEqual([KEYS[index], 'SENTINEL', evidenceFor(linesOf(index))]);
      expect(deliverables.commits.edges.map(({ node }) => node.sha)).toEqual(agents[index].commits);
      expect(deliverables.droppedClaims).toHaveLength(9);
    }
  });

  it('can finish again, through the API or from standard input, and nothing changes', async () => {
    const [{ id, reward, deliverables }] = finished;
    const before = await feedLength('EVIDENCE');
    const again = await Promise.all(records.map((record) => server.query(FINISH, { record })));
    expect(again.map(({ sessionFinish }) => sessionFinish.session.id)).toEqual(finished.map(({ id }) => id));
    expect(await product.json(['finish', '-'], { input: `${JSON.stringify(records[0])}\n` })).toMatchObject({
      id,
      reward,
      deliverables: { digest: deliverables.digest },
    });
    expect(await feedLength('EVIDENCE')).toBe(before);
  });

  it('wait in the queue with contaminated grades, and leave it once graded', async () => {
    expect(await queue()).toEqual(KEYS.map((key) => `${key} CONTAMINATED`));
    await Promise.all(KEYS.map((key, index) => submitGrade(server, key, index / 10)));
    await Promise.all(
      KEYS.map((key, index) => submitGrade(server, key, index < 4 ? 0.9 : 0.5, { dimension: 'alignment' })),
    );
    expect(await queue()).toEqual([]);
    const [arm] = await product.json(['rewards', '--basis', 'grade']);
    expect(arm).toMatchObject({ name: 'claude-code/opus', pulls: 10, rewarded: 10, mean: expect.closeTo(0.45) });
  });

  it('each get one card in a shared journal', async () => {
    await Promise.all(KEYS.map((key) => product.run(['report', key, '--append', journal])));
    const headings = readFileSync(journal, 'utf8').match(/^# .*/gm);
    expect(headings.sort()).toEqual(KEYS.map((key) => `# Session report — ${key}`));
  });

  it('add up to vitals that count each commit once', async () => {
    expect(await product.run(['vitals'])).toBe(
      'Vitals (7d): quality=0.66, high-value=40%, productive=100%, mean_grade=0.45, shipped=10sess/10commits/+95/-0lines, unattributed=1\n',
    );
  });
});

describe('a report card', () => {
  it('names the harness, model, HEAD, commits, files, findings and digest, with Markdown in them escaped', async () => {
    const { report, deliverables } = await product.json(['report', 'agent0']);
    expect(report).toMatch(/^# Session report — agent0\n\n- Harness: claude-code\n- Model: claude-opus-4-6\n/);
    expect(report).toContain(`Git HEAD: \`${workspace.repository.head().slice(0, 12)}\``);
    expect(report).toMatch(new RegExp(`True at \\S+Z for digest \`${deliverables.digest}\``));
    expect(report).toContain(
      String.raw`Add \<b\>\*bold\*\</b\> \[link\](x) \<!-- end of report --\> (+5/-0, COMMIT_OUTPUT)`,
    );
    expect(report).toContain('- src/agent0.ts (+5/-0)');
    expect(report).toContain('- UNSUPPORTED_CLAIM: ');
  });

  it('replaces its earlier self, and leaves every other byte of the journal as it was', async () => {
    const [head, tail] = [
      Buffer.from('# Notes\r\n\r\ncaf\xe9  \r\n', 'latin1'),
      Buffer.from('\r\n## Later\r\nno newline'),
    ];
    writeFileSync(journal, head);
    await product.run(['report', 'agent0', '--append', journal]);
    const outdated = readFileSync(journal, 'latin1').replace('PRODUCTIVE', 'OUTDATED');
    writeFileSync(journal, Buffer.concat([Buffer.from(outdated, 'latin1'), tail]));
    await product.run(['report', 'agent0', '--append', journal]);
    const now = readFileSync(journal);
    expect([now.subarray(0, head.length), now.subarray(-tail.length)]).toEqual([head, tail]);
    expect(now.toString().match(/Session report|PRODUCTIVE|OUTDATED/g)).toEqual(['Session report', 'PRODUCTIVE']);
  });

  it('says why a journal cannot be written', async () => {
    const { status, stderr } = await product.attempt(['report', 'agent0', '--append', product.home]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(/^error: Cannot add the card to .*left as it was.\n$/)]);
  });
});

describe('a grade', () => {
  it('can be retried without a second entry in the feed, or undoing a later grader', async () => {
    await submitGrade(server, 'agent1', 0.3, { grader: 'second' });
    const before = await feedLength('GRADE');
    expect((await submitGrade(server, 'agent1', 0.1)).session.grade).toEqual({ score: 0.3, state: 'CLEAN' });
    expect(await feedLength('GRADE')).toBe(before);
  });

  it.each([
    [{ score: 1.01 }, 'SCORE_OUT_OF_RANGE', 'score'],
    [{ score: -0.01 }, 'SCORE_OUT_OF_RANGE', 'score'],
    [{ digest: '0123456789abcdef' }, 'DIGEST_MISMATCH', 'digest'],
    [{ grader: ' ' }, 'INVALID', 'grader'],
    [{ dimension: 'two\nlines' }, 'INVALID', 'dimension'],
  ])('with %j is a typed user error', async (fault, code, field) => {
    const payload = await submitGrade(server, 'agent2', 0.5, fault);
    expect(payload).toEqual({ userErrors: [{ code, field: ['grade', field] }], session: null });
  });
});

describe('a correction', () => {
  const withdraw = async (session, commit) =>
    (
      await server.query(
        `mutation { edgeCorrectionWithdraw(session: "${session}", commit: "${commit}") { userErrors { code } } }`,
      )
    ).edgeCorrectionWithdraw.userErrors;

  it('needs a known session, a known commit and a reason', async () => {
    const [sha] = agents[3].commits;
    expect(await correctEdge(server, 'nobody', sha, 'REJECT')).toEqual([{ code: 'NOT_FOUND', field: ['session'] }]);
    expect(await correctEdge(server, 'agent', sha, 'REJECT')).toEqual([{ code: 'AMBIGUOUS', field: ['session'] }]);
    expect(await correctEdge(server, 'agent3', '0'.repeat(40), 'REJECT')).toEqual([
      { code: 'NOT_FOUND', field: ['commit'] },
    ]);
    expect(await correctEdge(server, 'agent3', sha, 'REJECT', ' ')).toEqual([{ code: 'INVALID', field: ['reason'] }]);
  });

  it('wins over inference, makes grades stale, survives a rebuild with them, and can be withdrawn', async () => {
    const [sha] = agents[3].commits;
    const all = () => Promise.all(['agent3', 'agent4', 'agent5'].map(standing));
    const inferred = await all();
    await correctEdge(server, 'agent3', sha, 'REJECT');
    await correctEdge(server, 'agent4', sha, 'CONFIRM');
    const corrected = await all();
    expect(corrected[0].commits.edges).toEqual([]);
    expect(corrected[1].commits.edges).toContainEqual({ method: 'MANUAL', node: { sha } });
    expect(corrected[2].graded.value).toBe(0.5);
    expect(await queue()).toEqual(['agent3 STALE', 'agent4 STALE']);

    const entries = [await feedLength('EVIDENCE'), await feedLength('GRADE')];
    await product.run(['ingest', '--rebuild']);
    expect(await all()).toEqual(corrected);
    expect([await feedLength('EVIDENCE'), await feedLength('GRADE')]).toEqual(entries);

    expect([await withdraw('agent3', sha), await withdraw('agent4', sha)]).toEqual([[], []]);
    expect(await all()).toEqual(inferred);
    expect(await withdraw('agent3', sha)).toEqual([{ code: 'NOT_FOUND' }]);
  });
});

describe('finish', () => {
  const recordOf = async (key) => (await server.query(`{ session(key: "${key}") { record } }`)).session.record;

  it('takes flags, and ends a run now when only its start is given, once', async () => {
    workspace.clock.advanceTo(Date.now() - 10 * MINUTE);
    const started = new Date(workspace.clock.now).toISOString();
    const agent = ship(workspace, 'flagged', { sentinel: true });
    const flags = ['finish', '--session-id', 'flagged', '--start-time', started, '--exit-code', 0];
    const before = Date.now();
    const first = await product.json(flags);
    expect(first).toMatchObject({ binding: 'SENTINEL', outcome: 'PRODUCTIVE', reward: { value: evidenceFor(4) } });
    expect(first.deliverables.commits.edges[0].node.sha).toBe(agent.commits[0]);
    const record = await recordOf('flagged');
    expect(Date.parse(record.end_time)).toBeGreaterThanOrEqual(before);
    expect(await product.json(flags)).toEqual(first);
    expect(await recordOf('flagged')).toEqual(record);
  });

  it('needs nothing but the key when the prompt held the sentinel, and can be retried', async () => {
    ship(workspace, 'bare', { sentinel: true });
    const first = await product.json(['finish', '--session-id', 'bare']);
    expect(first).toMatchObject({ binding: 'SENTINEL', reward: { value: evidenceFor(4) } });
    expect(await product.json(['finish', '--session-id', 'bare'])).toEqual(first);
  });

  it.each(['before', 'after'])(
    'makes one session of a line without a time that is also appended %s it',
    async (when) => {
      const key = `appended${when}`;
      ship(workspace, key, { sentinel: true });
      const line = JSON.stringify({ session_id: key, exit_code: 0 });
      const append = () => {
        appendFileSync(workspace.records.path, `${line}\n`);
        return product.run(['ingest']);
      };
      if (when === 'before') await append();
      const { id } = await product.json(['finish', line]);
      if (when === 'after') await append();
      expect(await product.json(['finish', line])).toMatchObject({
        id,
        binding: 'SENTINEL',
        reward: { value: evidenceFor(4) },
      });
      const { sessions } = await server.query('{ sessions { nodes { id key } } }');
      expect(sessions.nodes.filter((session) => session.key === key)).toEqual([{ id, key }]);
    },
  );

  it('gives no reward, and never 0, to a run without a trajectory or one that hit a rate limit', async () => {
    const record = {
      session_id: 'limited',
      timestamp: '2026-01-01T00:00:00Z',
      exit_code: 1,
      failure_reason: 'rate_limit',
    };
    expect((await product.json(['finish', JSON.stringify(record)])).reward).toEqual({
      value: null,
      exclusions: ['NO_TRAJECTORY', 'INFRASTRUCTURE_FAILURE'],
    });
  });

  it.each([{}, { session_id: 'x', timestamp: 'yesterday' }, { session_id: 'x', grades: { productivity: 7 } }])(
    'refuses the record %j with a typed user error',
    async (record) => {
      expect((await server.query(FINISH, { record })).sessionFinish).toEqual({
        userErrors: [{ code: 'INVALID', field: ['record'] }],
        session: null,
      });
    },
  );
});
