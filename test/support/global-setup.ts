import { execFileSync } from 'node:child_process';
import { mkdtempSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

async function postgresServer() {
  const named = process.env.RECEIPTS_TEST_DATABASE_URL;
  if (named) return { url: named, stop() {} };
  const { PostgreSqlContainer } = await import('@testcontainers/postgresql');
  const container = await new PostgreSqlContainer('postgres:17-alpine').start();
  return { url: container.getConnectionUri(), stop: () => container.stop() };
}

/** `--mode postgres` runs the suite against a server. Each test's store is then a database of its own. */
export default async function setup(project) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'receipts-test-')));
  const server = project.vite.config.mode === 'postgres' ? await postgresServer() : undefined;
  // Making an embedded store takes seconds, and copying one does not.
  const template = join(root, 'template');
  execFileSync(process.execPath, ['dist/receipts.js', 'sources'], { env: { HOME: root, RECEIPTS_DATA_DIR: template } });
  project.provide('scratch', { root, template, serverUrl: server?.url });
  return async () => {
    rmSync(root, { recursive: true, force: true });
    await server?.stop();
  };
}
