// How often does a Thompson sampler pick the best arm, when the weakest one runs long and overlaps the others?
//   npm run simulate -- [--sessions 600] [--fleets 3]
import { execFileSync, spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { parseArgs } from 'node:util';
import type { Arm } from '../bench/fleet/options.ts';
import { generateFleet } from '../bench/fleet.ts';
import { percent } from '../src/insights/rates.ts';
import { groupBy, isPresent, sumOf } from '../src/model/collections.ts';
import { Random } from '../src/sample/random.ts';
import { ask } from './client.mjs';
import { choose } from './thompson.mjs';

/** The best first. */
const ARMS: Arm[] = [
  { format: 'claude-code', model: 'strong', weight: 1, meanCommits: 2, meanMinutes: 15 },
  { format: 'claude-code', model: 'middling', weight: 1, meanCommits: 1.3, meanMinutes: 15 },
  { format: 'claude-code', model: 'weak', weight: 1, meanCommits: 0.6, meanMinutes: 15 },
];
const FLEET = { arms: ARMS, weakArmStretch: 6, overClaimRate: 1, sessionsPerDay: 60, lastStartAt: Date.UTC(2026, 5) };
const [RUNS_PER_FLEET, PICKS_PER_RUN] = [200, 500];

const SIGNALS = {
  claimed: "Claimed deliverables: the record's own grade",
  filtered: 'GRADE, contaminated grades left out',
  regraded: 'GRADE, after the grader empties the queue',
  evidence: 'EVIDENCE',
};
type Signal = keyof typeof SIGNALS;

/** A session's reward under each signal. Null where it is excluded. */
type Pull = { model: string } & Record<Signal, number | null>;

const REWARDS = `query ($after: String) {
  sessions(first: 1000, after: $after, filter: { recorded: true }) {
    pageInfo { hasNextPage endCursor }
    nodes { model grade { score } evidence: reward { value } graded: reward(basis: GRADE) { value } }
  }
}`;

async function allSessions(env: NodeJS.ProcessEnv) {
  const all = [];
  for (let page = { hasNextPage: true, endCursor: null }; page.hasNextPage; ) {
    const { sessions } = await ask(REWARDS, { after: page.endCursor }, env);
    all.push(...sessions.nodes);
    page = sessions.pageInfo;
  }
  return all;
}

async function urlOf(serverOutput: NodeJS.ReadableStream): Promise<string> {
  for await (const line of createInterface(serverOutput)) {
    const url = /(http:\S+)\/login/.exec(line)?.[1];
    if (url) return url;
  }
  throw new Error('The server did not start.');
}

/** Writes a fleet, ingests it into a throw-away store, and reads each session's rewards before and after grading. */
async function pullsOf(folder: string, sessions: number, seed: number): Promise<Pull[]> {
  const { repository, records, trajectories } = generateFleet(join(folder, 'fleet'), { ...FLEET, sessions, seed });
  const own = { PATH: process.env.PATH, HOME: folder, RECEIPTS_DATA_DIR: join(folder, 'store') };
  const env: NodeJS.ProcessEnv = { ...own, RECEIPTS_TOKEN: randomUUID(), RECEIPTS_LOG_LEVEL: 'warn' };
  const sources = ['--repo', repository, '--records', records, '--trajectories', trajectories];
  execFileSync(process.execPath, ['dist/receipts.js', 'ingest', ...sources], { env });
  const server = spawn(process.execPath, ['dist/receipts.js', 'serve', '--port', '0'], {
    env,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  const stopped = once(server, 'exit');
  try {
    env.RECEIPTS_URL = await urlOf(server.stdout);
    const before = await allSessions(env);
    execFileSync(process.execPath, ['examples/grader.mjs'], { env });
    const after = await allSessions(env);
    return before.map(({ model, grade, graded, evidence }, index) => ({
      model,
      claimed: grade.score,
      filtered: graded.value,
      regraded: after[index].graded.value,
      evidence: evidence.value,
    }));
  } finally {
    server.kill();
    await stopped;
  }
}

/** The arms that one run picks. A pick replays a random session of that arm, and an excluded one teaches nothing. */
function picksOf(pulls: Map<string, Pull[]>, signal: Signal, random: Random): string[] {
  const arms = ARMS.map(({ model }) => ({ model, posterior: { alpha: 1, beta: 1 } }));
  return Array.from({ length: PICKS_PER_RUN }, () => {
    const { model, posterior } = choose(arms, () => random.fraction());
    const reward = random.pick(pulls.get(model) ?? [])[signal];
    if (reward !== null)
      Object.assign(posterior, { alpha: posterior.alpha + reward, beta: posterior.beta + 1 - reward });
    return model;
  });
}

function rowOf(fleets: Pull[][], signal: Signal): string[] {
  const random = new Random(signal);
  const picks = fleets.map((pulls) => {
    const byArm = groupBy(pulls, ({ model }) => model);
    return Array.from({ length: RUNS_PER_FLEET }, () => picksOf(byArm, signal, random)).flat();
  });
  const share = (some: string[], arm?: Arm): string =>
    percent(some.filter((model) => model === arm?.model).length / some.length);
  const means = ARMS.map(({ model }) => {
    const own = fleets.flat().filter((pull) => pull.model === model);
    const values = own.map((pull) => pull[signal]).filter(isPresent);
    const mean = values.length ? (sumOf(values, Number) / values.length).toFixed(2) : 'unknown';
    return `${mean} (${percent(values.length / own.length)})`;
  });
  const byFleet = picks.map((some) => share(some, ARMS[0])).join(', ');
  return [SIGNALS[signal], `${share(picks.flat(), ARMS[0])} (${byFleet})`, share(picks.flat(), ARMS.at(-1)), ...means];
}

const { values } = parseArgs({
  options: { sessions: { type: 'string', default: '600' }, fleets: { type: 'string', default: '3' } },
});
const fleets: Pull[][] = [];
for (let seed = 1; seed <= Number(values.fleets); seed++) {
  console.error(`Fleet ${seed} of ${values.fleets}`);
  const folder = mkdtempSync(join(tmpdir(), 'receipts-simulation-'));
  fleets.push(await pullsOf(folder, Number(values.sessions), seed).finally(() => rmSync(folder, { recursive: true })));
}

const header = [
  'Reward',
  'Picks of strong (each fleet)',
  'Picks of weak',
  ...ARMS.map(({ model }) => `Mean of ${model}`),
];
const rows = (Object.keys(SIGNALS) as Signal[]).map((signal) => rowOf(fleets, signal));
for (const row of [header, header.map(() => '---'), ...rows]) console.log(`| ${row.join(' | ')} |`);
console.log('\nBeside each mean is its coverage.');
