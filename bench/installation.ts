import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import postgres from 'postgres';
import { stableId } from '../src/model/ids.ts';
import { packagePath } from '../src/package-root.ts';
import type { Dataset } from './datasets.ts';
import { bytesUnder, run } from './measure.ts';

export const STORES = ['server', 'embedded'] as const;
export type StoreKind = (typeof STORES)[number];

const EXECUTABLE = packagePath('dist', 'receipts.js');

export interface Api {
  url: string;
  headers: Record<string, string>;
  /** Fails if the response has errors. */
  ask<Data>(query: string, variables?: object): Promise<Data>;
  stop(): Promise<unknown>;
}

/** The built executable, with a home and a store of its own for one dataset. */
export class Installation {
  readonly store: StoreKind;
  private readonly home: string;
  private readonly database: string;
  private readonly env: NodeJS.ProcessEnv;
  /** Exists once an ingest has run to its end. */
  private readonly marker: string;

  constructor(
    private readonly dataset: Dataset,
    private readonly serverUrl?: string,
  ) {
    this.store = serverUrl ? 'server' : 'embedded';
    this.home = join(dataset.folder, this.store);
    this.marker = join(this.home, 'ingested');
    this.database = `receipts_bench_${stableId(dataset.folder).slice(0, 8)}`;
    this.env = {
      PATH: process.env.PATH,
      HOME: this.home,
      RECEIPTS_DATA_DIR: this.home,
      RECEIPTS_DATABASE_URL: serverUrl && Object.assign(new URL(serverUrl), { pathname: `/${this.database}` }).href,
      RECEIPTS_TOKEN: randomUUID(),
      RECEIPTS_LOG_LEVEL: 'warn',
    };
  }

  get ingested(): boolean {
    return existsSync(this.marker);
  }

  run(args: string[], nodeFlags: string[] = []) {
    const cwd = this.dataset.repositories[0] ?? this.home;
    return run(process.execPath, [...nodeFlags, EXECUTABLE, ...args], { cwd, env: this.env });
  }

  async remove(): Promise<void> {
    rmSync(this.home, { recursive: true, force: true });
    if (this.serverUrl) await this.administer(`drop database if exists ${this.database} with (force)`);
  }

  /** Leaves a store that has its tables and nothing else. */
  async empty(): Promise<void> {
    await this.remove();
    mkdirSync(this.home, { mode: 0o700 });
    if (this.serverUrl) await this.administer(`create database ${this.database}`);
    await this.run(['status']);
  }

  /** Returns its peak memory, in bytes. */
  async ingest(): Promise<number> {
    const { trajectories, repositories, records } = this.dataset;
    const sources = [
      ...['--trajectories', trajectories],
      ...repositories.flatMap((path) => ['--repo', path]),
      ...records.flatMap((path) => ['--records', path]),
    ];
    const { stderr } = await this.run(['ingest', ...sources], ['--require', packagePath('bench', 'peak-memory.cjs')]);
    writeFileSync(this.marker, '');
    return Number(/^peak memory (\d+)$/m.exec(stderr)?.[1]);
  }

  /** Without the write-ahead log. */
  async storeBytes(): Promise<number> {
    if (!this.serverUrl) return bytesUnder(join(this.home, 'postgres', 'base'));
    return Number((await this.administer(`select pg_database_size('${this.database}') as bytes`))[0]?.bytes);
  }

  async serve(): Promise<Api> {
    const child = spawn(process.execPath, [EXECUTABLE, 'serve', '--port', '0'], {
      env: this.env,
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    const exited = once(child, 'exit');
    const [printed] = await Promise.race([once(child.stdout, 'data'), exited]);
    const url = /http:\S+\/graphql/.exec(String(printed))?.[0];
    if (!url) throw new Error('receipts serve did not start.');
    const headers = { 'content-type': 'application/json', authorization: `Bearer ${this.env.RECEIPTS_TOKEN}` };
    return {
      url,
      headers,
      async ask(query, variables) {
        const response = await fetch(url, { method: 'POST', headers, body: JSON.stringify({ query, variables }) });
        const { data, errors } = await response.json();
        if (errors) throw new Error(errors[0].message);
        return data;
      },
      stop() {
        child.kill();
        return exited;
      },
    };
  }

  private administer(statement: string) {
    const sql = postgres(this.serverUrl as string, { max: 1, onnotice() {} });
    return sql.unsafe(statement).finally(() => sql.end());
  }
}
