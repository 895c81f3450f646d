import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, mkdirSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { vi } from 'vitest';
import { cleanUp, onPostgres, scratchDatabase, scratchFolder, template } from './scratch.ts';

export const EXECUTABLE = resolve('dist/receipts.js');
export const TOKEN = 'token-with-full-access';

/** Waits for something that the worker will bring about. */
export const eventually = (check, timeout = 30_000) => vi.waitFor(check, { timeout, interval: 50 });

/** The flags that name a workspace's or a fleet's sources. */
export const sourcesOf = ({ repository, records, trajectories }) => [
  ...['--repo', repository.path ?? repository],
  ...['--records', records.path ?? records],
  ...['--trajectories', trajectories],
];

function dataOf({ data, errors }) {
  if (errors) throw new Error(errors[0].message);
  return data;
}

class Server {
  constructor(
    readonly process,
    readonly url,
    readonly loginUrl,
  ) {}

  post(query, variables = {}, token = TOKEN) {
    const headers = { 'content-type': 'application/json', authorization: `Bearer ${token}` };
    return fetch(`${this.url}/graphql`, { method: 'POST', headers, body: JSON.stringify({ query, variables }) });
  }

  /** The whole response, errors and all. */
  async respond(query, variables = {}, token = TOKEN) {
    return (await this.post(query, variables, token)).json();
  }

  /** Fails if the response has errors. */
  async query(query, variables = {}, token = TOKEN) {
    return dataOf(await this.respond(query, variables, token));
  }

  stop(signal = 'SIGTERM') {
    this.process.child.kill(signal);
    return this.process.done;
  }
}

/** The built executable with a home and a store of its own, driven as a user drives it. */
export class Product {
  /** `embedded` is for a test that is about that store. `fresh` gives it an id and a seed of its own. */
  static async create({ embedded = !onPostgres, fresh = false, env = {} } = {}) {
    const home = scratchFolder();
    const dataDir = join(home, 'store');
    if (embedded && !fresh) cpSync(template, dataDir, { recursive: true });
    else mkdirSync(dataDir);
    const database = embedded ? {} : { RECEIPTS_DATABASE_URL: await scratchDatabase() };
    // Far from UTC, so that a time that is read in the wrong zone shows.
    const basics = { PATH: process.env.PATH, TZ: 'America/New_York', HOME: home };
    return new Product(home, { ...basics, RECEIPTS_DATA_DIR: dataDir, RECEIPTS_TOKEN: TOKEN, ...database, ...env });
  }

  constructor(
    readonly home,
    readonly env,
  ) {}

  /** `output` grows as it runs. `done` gives it with the exit status. */
  start(args, { cwd = this.home, input = '', env = {} } = {}) {
    const child = spawn(process.execPath, [EXECUTABLE, ...args.map(String)], { cwd, env: { ...this.env, ...env } });
    const output = { stdout: '', stderr: '' };
    for (const name of Object.keys(output))
      child[name].setEncoding('utf8').on('data', (text) => (output[name] += text));
    child.stdin.on('error', () => {}).end(input);
    const done = once(child, 'close').then(([status]) => ({ status, ...output }));
    cleanUp(() => child.kill('SIGKILL') && done);
    return { child, output, done };
  }

  attempt(args, options = {}) {
    return this.start(args, options).done;
  }

  /** What it prints. Fails if it does. */
  async run(args, options = {}) {
    const { status, stdout, stderr } = await this.attempt(args, options);
    if (status !== 0) throw new Error(`receipts ${args[0]} exited with ${status}: ${stderr}`);
    return stdout;
  }

  async json(args, options = {}) {
    return JSON.parse(await this.run([...args, '--json'], options));
  }

  ingest(workspace, ...flags) {
    return this.json(['ingest', ...sourcesOf(workspace), ...flags]);
  }

  async query(query, variables = {}) {
    return dataOf(JSON.parse((await this.attempt(['query', query, '--variables', JSON.stringify(variables)])).stdout));
  }

  async serve(args = [], options = {}) {
    const started = this.start(['serve', ...(args.includes('--port') ? [] : ['--port', 0]), ...args], options);
    const link = () => /(http:\S+)\/login\S+/.exec(started.output.stdout);
    await vi.waitUntil(() => link() || started.child.exitCode !== null, { timeout: 60_000, interval: 20 });
    if (!link()) throw new Error(`receipts serve did not start: ${started.output.stderr}`);
    return new Server(started, link()[1], link()[0]);
  }
}
