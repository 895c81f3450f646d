import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { DAY, HOUR, MINUTE } from '../../src/model/time.ts';
import { code, evidenceFor, idle, ship, startWorkspace } from '../support/consumers.ts';
import { Product } from '../support/product.ts';

const END = Date.UTC(2026, 5, 1);
const UNTIL = new Date(END).toISOString();
const [OPUS, GPT] = [{ model: 'claude-opus-4-6' }, { format: 'codex', model: 'gpt-5.5' }];
const near = (value) => expect.closeTo(value, 6);
let product;
let server;

beforeAll(async () => {
  const workspace = startWorkspace(END - 400 * DAY);
  const { clock, repository } = workspace;
  const goTo = (daysAgo) => clock.advanceTo(END - daysAgo * DAY + HOUR);
  const record = (agent, productivity, alignment, fields = {}) =>
    workspace.record(agent, { grades: { productivity, alignment }, ...fields });

  // 330 days of records whose trajectories are gone. Two in three say productive, and pairs claim the same commit.
  for (let day = 0; day < 330; day++) {
    const from = END - (365 - day) * DAY + HOUR;
    const deliverables = [`abc${String(day >> 1).padStart(4, '0')}def`];
    const outcome = day % 3 ? 'productive' : 'noop';
    workspace.recordWindow({ from, to: from + MINUTE }, { outcome, deliverables, grades: { productivity: 0.5 } });
  }

  goTo(20);
  record(ship(workspace, 'essay', { ...GPT, path: 'docs/essay.md', lines: 30 }), 1, 0.2, { category: 'content' });
  for (let day = 19; day > 13; day--) {
    goTo(day);
    record(idle(workspace, `quiet${day}`, OPUS), 0, 0.3 + (19 - day) / 10, { ab_group: day % 2 ? 'a' : 'b' });
  }

  // The last week.
  goTo(5);
  record(ship(workspace, 'api', { ...OPUS, path: 'src/api/a.ts', lines: 10 }), 0.8, 0.9);
  const editor = workspace.launch({ key: 'editor', ...OPUS });
  editor.edit('src/api/a.ts', code('api', 3), code('editor', 5));
  editor.write('docs/notes.md', code('notes', 2));
  editor.commit('Rework the API');
  editor.commit('Rework the API, and note why', { amend: true });
  record(editor, 0.6, 0.7, { category: 'infrastructure', recommended_category: 'code', context_tier: 'extended' });
  goTo(4);
  const undone = ship(workspace, 'undone', { ...OPUS, path: 'src/store/b.ts', lines: 6 });
  record(undone, 0.2, 0.6);
  clock.advance(HOUR);
  repository.revert(undone.commits[0]);
  goTo(3);
  record(idle(workspace, 'noop', OPUS), 0, 0.4, { category: 'triage' });
  record(idle(workspace, 'boaster', OPUS), 1, 1, { deliverables: editor.commits.slice(1), outcome: 'productive' });
  const draft = workspace.launch({ key: 'draft', ...OPUS });
  draft.write('src/api/draft.ts', code('draft'));
  workspace.record(draft);
  record(idle(workspace, 'limited', OPUS), 0, 0, { exit_code: 1, failure_reason: 'rate_limit' });
  goTo(2);
  workspace.recordWindow({ from: clock.now, to: clock.now + MINUTE }, { grades: { productivity: 1, alignment: 1 } });

  product = await Product.create();
  product.env.RECEIPTS_CONFIG = join(product.home, 'config.toml');
  const goals = 'build = ["code", "infrastructure"]\nwrite = ["content"]\ntidy = ["triage"]\nrun = ["infrastructure"]';
  writeFileSync(product.env.RECEIPTS_CONFIG, `[goals]\n${goals}\n[thresholds]\nconverged_variance = 0.03\n`);
  await product.ingest(workspace);
  server = await product.serve();
});

const vitals = (...flags) => product.json(['vitals', '--until', UNTIL, ...flags]);

describe('vitals', () => {
  // Of 8 sessions, 7 are soundly bound and 4 of those productive. 4 have clean grades: the boaster's is contaminated.
  it("give the week's figures in one line", async () => {
    const figures = [
      'quality=0.65, high-value=50%, productive=57%, goals=50%, mean_grade=0.40',
      'shipped=3sess/3commits/+23/-3lines',
      'plateau=category_monotony(content)+ts_convergence(codex/gpt-5.5)+score_plateau',
      'unattributed=1, unlanded=draft, claimed=1sess/100%productive',
    ];
    expect(await product.run(['vitals', '--until', UNTIL])).toBe(`Vitals (7d): ${figures.join(', ')}\n`);
  });

  it('give coverage, goals, the details of each plateau and a daily series', async () => {
    const week = await vitals();
    expect(week).toMatchObject({ sessions: 8, coverage: 7 / 8, quality: { sessions: 4, coverage: 0.5 } });
    expect(week.goals.map(Object.values).join(' ')).toBe('build,4 write,0 tidy,0 run,1');
    expect(week.plateau.map(({ summary }) => summary)).toEqual([
      expect.stringContaining('content (0%)'),
      expect.stringMatching(/^claude-code\/opus has a posterior variance of 0.0\d+.*codex\/gpt-5.5 \(0%\)/),
      'Quality fell by 0.40 over 3 graded days.',
    ]);
    expect(week.daily.map(({ sessions }) => sessions)).toEqual([0, 0, 2, 1, 4, 1, 0]);
    expect(week.daily[2]).toMatchObject({ date: '2026-05-27', quality: { value: near(0.8) }, shipped: { commits: 2 } });
    expect(week.daily[0]).toMatchObject({ quality: null, productive: null, shipped: null });
  });

  it('see no score plateau while quality rises', async () => {
    const { plateau } = await product.json(['vitals', '--until', new Date(END - 13 * DAY).toISOString()]);
    expect(plateau.map(({ kind }) => kind)).toEqual([]);
  });

  it('follow a filter', async () => {
    expect(await vitals('--days', 30, '--harness', 'codex')).toMatchObject({
      sessions: 1,
      meanGrade: { value: 1 },
      shipped: { sessions: 1, commits: 1, insertions: 30, deletions: 0 },
    });
  });

  it('count only the lines under the path of a filter', async () => {
    expect((await vitals('--path', 'docs/')).shipped).toEqual({ sessions: 1, commits: 1, insertions: 2, deletions: 0 });
  });

  it('take rates from the 30 days of trajectories in a year of records, and show the rest as claimed', async () => {
    const year = await vitals('--days', 365);
    expect(year).toMatchObject({
      sessions: 345,
      productive: { value: near(5 / 14), sessions: 14 },
      claimed: { sessions: 331, productive: near(221 / 331), meanGrade: near(166 / 331), commits: 165 },
    });
    expect(year.line).toContain('coverage=14/345sess, claimed=331sess/67%productive/165commits');
  });

  it('leave out a figure that has no data', async () => {
    const line = async (until) => (await server.query(`{ vitals(until: "${until}T00:00:00Z") { line } }`)).vitals.line;
    expect(await line('2020-01-01')).toBe('Vitals (7d): no data');
    expect(await line('2026-01-01')).toMatch(
      /^Vitals \(7d\): coverage=0\/7sess, claimed=7sess\/\d+%productive\/4commits$/,
    );
  });

  it.each([
    ['an unknown repository', ['--repository', 'typo'], () => ({}), /No repository is known as typo/],
    ['a wrong token', [], () => ({ RECEIPTS_URL: server.url, RECEIPTS_TOKEN: 'wrong' }), /refused the token/],
    ['a window that is too long', ['--days', 9999], () => ({}), /days is from 1 to/],
  ])('print nothing to standard output on %s', async (_, flags, env, cause) => {
    const result = await product.attempt(['vitals', ...flags], { env: env() });
    expect(result).toEqual({ status: 1, stdout: '', stderr: expect.stringMatching(cause) });
  });
});

describe('arms', () => {
  const since = (days) => `since: "${new Date(END - days * DAY).toISOString()}", until: "${UNTIL}"`;
  const arms = async (args, fields) => (await server.query(`{ arms(${args}) { ${fields} } }`)).arms;

  it('give pulls, exclusions, coverage, posterior, interval and bounds', async () => {
    const [arm] = await product.json(['rewards', '--since', '2026-05-25']);
    // The reverted commit and the two idle sessions earn 0, and the edit that was never committed 0.1.
    const sum = evidenceFor(10) + evidenceFor(10) + 0.1;
    expect(arm).toMatchObject({
      name: 'claude-code/opus',
      pulls: 8,
      rewarded: 6,
      coverage: 0.75,
      mean: near(sum / 6),
      posterior: { alpha: near(1 + sum), beta: near(7 - sum) },
      bounds: { low: near(sum / 8), high: near((sum + 2) / 8) },
    });
    expect(arm.exclusions.map(Object.values).join(' ')).toBe(
      'INFRASTRUCTURE_FAILURE,1 NO_TRAJECTORY,1 UNKNOWN_OUTCOME,1',
    );
  });

  it('give the central 95% of the posterior', async () => {
    // One grade of 1 makes Beta(2, 1), whose quantiles are square roots.
    expect(await arms('basis: GRADE, filter: { harness: "codex" }', 'interval { low high }')).toEqual([
      { interval: { low: near(Math.sqrt(0.025)), high: near(Math.sqrt(0.975)) } },
    ]);
  });

  it('group by what was chosen', async () => {
    const pulls = async (by, days) =>
      (await arms(`by: [${by}], filter: { ${since(days)} }`, 'name pulls')).map(Object.values).sort().join(' ');
    expect(await pulls('CATEGORY, CONTEXT_TIER', 7)).toBe('code/?,6 code/extended,1 triage/?,1');
    expect(await pulls('AB_GROUP', 30)).toBe('?,9 a,3 b,3');
  });

  it("decay by time alone, whatever other arms' pulls came since", async () => {
    const { startedAt } = (await server.query('{ session(key: "essay") { startedAt } }')).session;
    const weight = 0.5 ** ((END - Date.parse(startedAt)) / (10 * DAY));
    expect(weight).toBeCloseTo(0.25, 2);
    const all = await arms(
      `basis: GRADE, halfLifeDays: 10, filter: { ${since(30)} }`,
      'name pulls mean posterior { alpha beta }',
    );
    expect(all).toContainEqual({
      name: 'codex/gpt-5.5',
      pulls: 1,
      mean: near(1),
      posterior: { alpha: near(1 + weight), beta: near(1) },
    });
  });
});

describe('breakdown', () => {
  const breakdown = async (args, fields) =>
    (await server.query(`{ breakdown(${args}) { name ${fields} } }`)).breakdown.map(Object.values);

  it('says which models touch which parts of the code', async () => {
    expect(
      await breakdown(
        'by: [MODEL, DIRECTORY], depth: 2, orderBy: LINES',
        'sessions commits insertions deletions reverts',
      ),
    ).toEqual([
      ['gpt-5.5 docs', 1, 1, 30, 0, 0],
      ['opus src/api', 3, 2, 15, 3, 0],
      ['opus src/store', 1, 1, 6, 0, 1],
      ['opus docs', 1, 1, 2, 0, 0],
    ]);
  });

  it('says in which files low grades cluster', async () => {
    expect(await breakdown('by: [FILE], orderBy: LOWEST_GRADE, first: 3', 'meanGrade graded')).toEqual([
      ['src/store/b.ts', near(0.2), 1],
      ['docs/notes.md', near(0.6), 1],
      ['src/api/a.ts', near(0.7), 2],
    ]);
  });

  it("sums each group's tokens, and leaves out small groups on request", async () => {
    const { usage } = (await server.query('{ session(key: "essay") { usage { outputTokens } } }')).session;
    expect(await breakdown('by: [HARNESS], filter: { category: "content" }', 'outputTokens')).toEqual([
      ['codex', usage.outputTokens],
    ]);
    expect(await breakdown('by: [CATEGORY], minSessions: 2', 'sessions')).toEqual([['code', 342]]);
  });
});
