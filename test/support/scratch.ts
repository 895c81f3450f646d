import { randomBytes } from 'node:crypto';
import { mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import postgres from 'postgres';
import { afterAll, inject } from 'vitest';

export const { root, template, serverUrl } = inject('scratch');
export const onPostgres = Boolean(serverUrl);

const cleanUps = [];
afterAll(async () => {
  for (const cleanUp of cleanUps.splice(0).reverse()) await cleanUp();
});

/** Runs once the test file is done. */
export const cleanUp = (job) => cleanUps.push(job);

export function scratchFolder() {
  const folder = mkdtempSync(join(root, 'case-'));
  cleanUp(() => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

async function administer(statement) {
  const sql = postgres(serverUrl, { max: 1, onnotice() {} });
  await sql.unsafe(statement).finally(() => sql.end());
}

/** The URL of a new, empty database. */
export async function scratchDatabase() {
  const name = `receipts_test_${randomBytes(6).toString('hex')}`;
  await administer(`create database ${name}`);
  cleanUp(() => administer(`drop database if exists ${name} with (force)`));
  return Object.assign(new URL(serverUrl), { pathname: `/${name}` }).href;
}
