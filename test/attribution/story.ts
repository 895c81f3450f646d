import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { beforeAll, expect, it } from 'vitest';
import { DAY, MINUTE } from '../../src/model/time.ts';
import { Repository } from '../../src/sample/repository.ts';
import { FORMATS } from '../../src/sample/transcripts/formats.ts';
import { Workspace } from '../../src/sample/workspace.ts';
import { Product } from '../support/product.ts';
import { scratchFolder } from '../support/scratch.ts';
import { lines } from './code.ts';

const EDGES = `query ($sha: String!, $level: ConfidenceLevel!) { commit(sha: $sha) {
  sessions(minLevel: $level) { edges { method level roles share evidence { summary } node { key } } } } }`;
const BLAME = `query ($sha: String!, $path: String!) { commit(sha: $sha) {
  blame(path: $path) { startLine endLine session { key } } } }`;
const STANDING = 'query ($sha: String!) { commit(sha: $sha) { supersededBy { sha } revertedBy { sha } } }';
const SESSION = `query ($key: String!) { session(key: $key) {
  key binding outcome harness model category parent { key } usage { outputTokens } findings { kind }
  files { edges { method level node { path } } }
  deliverables { commits { nodes { sha } } pullRequests { action number } issues { action number } }
  reward { value exclusions } graded: reward(basis: GRADE) { value exclusions } } }`;

/** One per harness, and one for each way in which gptme spells a call. */
export const EVERY_FORMAT = Object.fromEntries(FORMATS.map((format) => [format, format]));
export const EVERY_HARNESS = { 'Claude Code': 'claude-code', Codex: 'codex', gptme: 'gptme-markdown' };

let server;

/** What happened in one repository, and what the API must then say. "Who" is an agent, or a record's key. */
class Story extends Workspace {
  checks = [];
  repositories = [this.repository];
  recorded = new Set();

  constructor(folder, number) {
    // Further apart than anything looks back, so that stories can share a store.
    const startsAt = Date.UTC(2002, 0, 1, 9) + number * 70 * DAY;
    super(folder, { startsAt, seed: number, name: `project${number}` });
    this.number = number;
    this.repository.commit('Start', { files: { 'README.md': `# Project ${number}\n`, 'base.ts': lines('base') } });
  }

  get now() {
    return this.clock.now;
  }

  wait(time) {
    this.clock.advance(time);
  }

  /** A folder on another machine. */
  get abroad() {
    return `/srv/runner/job${this.number}`;
  }

  anotherRepository() {
    const other = Repository.create(`${this.repository.path}-other`, this.clock);
    other.commit('Start another', { files: { 'base.ts': lines('other') } });
    this.repositories.push(other);
    return other;
  }

  /** Runs a script outside every session, and returns HEAD. */
  person(script, { repository = this.repository, ...signature } = {}) {
    this.wait(MINUTE);
    const { exitCode, output } = repository.run(['sh', '-ec', script], signature);
    if (exitCode) throw new Error(output);
    return repository.head();
  }

  /** The agent runs a script. Returns HEAD. */
  run(agent, script, options = {}) {
    agent.shell(script, options);
    return agent.repository.head();
  }

  ship(agent, topic, { count = 8, ...options } = {}) {
    agent.write(`src/${topic}.ts`, lines(topic, count));
    return agent.commit(`Add the ${topic} rules`, options);
  }

  record(agent, fields = {}) {
    this.recorded.add(agent);
    return super.record(agent, fields);
  }

  /** Removes an agent's transcript, and returns how to put it back. */
  hide({ transcript: { path } }) {
    const text = readFileSync(path);
    rmSync(path);
    return () => writeFileSync(path, text);
  }

  keyOf(who) {
    return who?.transcript ? (this.recorded.has(who) ? who.key : who.transcript.id) : who;
  }

  check(assertion) {
    this.checks.push(assertion);
  }

  async edges(sha, level = 'AMBIGUOUS') {
    return (await server.query(EDGES, { sha, level })).commit.sessions.edges;
  }

  async read(who) {
    const { session } = await server.query(SESSION, { key: this.keyOf(who) });
    return session && { ...session, findings: session.findings.map(({ kind }) => kind).sort() };
  }

  linked(level, sha, sessions) {
    this.check(async () => {
      const edges = await this.edges(sha, level);
      const keys = sessions.map((who) => this.keyOf(who));
      expect(edges.map(({ node }) => node.key).sort(), JSON.stringify(edges)).toEqual(keys.sort());
    });
  }

  /** Exactly these sessions have credit for the commit. */
  credited(sha, ...sessions) {
    this.linked('LIKELY', sha, sessions);
  }

  /** Exactly these have an edge to it, at any level. */
  mentioned(sha, ...sessions) {
    this.linked('AMBIGUOUS', sha, sessions);
  }

  edge(sha, who, fields) {
    this.check(async () =>
      expect((await this.edges(sha)).find(({ node }) => node.key === this.keyOf(who))).toMatchObject(fields),
    );
  }

  session(who, fields) {
    this.check(async () => expect(await this.read(who)).toMatchObject(fields));
  }

  delivered(who, ...shas) {
    this.check(async () =>
      expect((await this.read(who)).deliverables.commits.nodes.map(({ sha }) => sha).sort()).toEqual(shas.sort()),
    );
  }

  standing(sha, { supersededBy, revertedBy }: Record<string, string> = {}) {
    const commit = (sha) => (sha ? { sha } : null);
    this.check(async () =>
      expect((await server.query(STANDING, { sha })).commit).toEqual({
        supersededBy: commit(supersededBy),
        revertedBy: commit(revertedBy),
      }),
    );
  }

  /** `writers` says by line number who wrote the line, or null for nobody. */
  blamed(sha, path, writers) {
    this.check(async () => {
      const ranges = (await server.query(BLAME, { sha, path })).commit.blame;
      for (const [line, who] of Object.entries(writers)) {
        const { session } = ranges.find(({ startLine, endLine }) => startLine <= +line && +line <= endLine);
        expect(session?.key ?? null, `line ${line}`).toBe(this.keyOf(who));
      }
    });
  }

  sameReward(one, other) {
    this.check(async () => {
      const { value } = (await this.read(one)).reward;
      expect(value).toBeGreaterThan(0);
      expect((await this.read(other)).reward.value).toBe(value);
    });
  }
}

const told = [];

/** A test. If `tell` is a generator, the product reads the sources at its `yield`, and again at its end. */
export function story(title, tell) {
  const entry = { tell };
  told.push(entry);
  it(title, async () => {
    if (entry.failure) throw entry.failure;
    expect(entry.story.checks).not.toEqual([]);
    for (const check of entry.story.checks) await check();
  });
}

/** One story in several forms, by name. */
export function stories(title, forms, tell) {
  for (const [name, form] of Object.entries(forms)) story(`${title}: ${name}`, (s) => tell(s, form));
}

function proceed(entry, step) {
  try {
    step();
  } catch (error) {
    entry.failure = error;
  }
}

beforeAll(async () => {
  const folder = scratchFolder();
  // gptme writes local times.
  const product = await Product.create({ env: { TZ: Intl.DateTimeFormat().resolvedOptions().timeZone } });
  const ingest = () =>
    product.run([
      ...['ingest', '--trajectories', told[0].story.trajectories, '--records', told[0].story.records.path],
      ...told.flatMap(({ story }) => story.repositories.flatMap(({ path }) => ['--repo', path])),
    ]);
  for (const [number, entry] of told.entries()) {
    entry.story = new Story(folder, number);
    proceed(entry, () => {
      entry.rest = entry.tell(entry.story);
      entry.rest?.next?.();
    });
  }
  const unfinished = told.filter(({ rest }) => rest?.next);
  if (unfinished.length) await ingest();
  for (const entry of unfinished) proceed(entry, () => entry.rest.next());
  await ingest();
  server = await product.serve();
}, 600_000);
