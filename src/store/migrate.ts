import { randomInt, randomUUID } from 'node:crypto';
import { sql } from 'drizzle-orm';
import { readMigrationFiles } from 'drizzle-orm/migrator';
import { UserError } from '../model/errors.ts';
import { packagePath } from '../package-root.ts';
import type { Database } from './database.ts';
import { lock } from './sql.ts';
import { SCHEMA_NAME } from './tables/columns.ts';
import { storeInfo } from './tables/ledger.ts';

const APPLIED = sql.raw(`${SCHEMA_NAME}.migrations`);
const MIN_SERVER_VERSION = 150_000;

/**
 * Brings the store up to date, inside the caller's transaction. drizzle's own migrator takes no lock, so two
 * processes that start together would collide, and it would open a newer version's store.
 */
export async function migrate(tx: Database): Promise<void> {
  const known = readMigrationFiles({ migrationsFolder: packagePath('migrations') });
  await lock(tx, 'migrate');
  const [server] = await tx.execute<{ version: number; started: boolean; named: boolean }>(sql`
    select current_setting('server_version_num')::int as version,
      exists (select from pg_namespace where nspname = ${SCHEMA_NAME}) as named,
      exists (select from pg_tables where schemaname = ${SCHEMA_NAME} and tablename = 'migrations') as started`);
  if (!server || server.version < MIN_SERVER_VERSION) throw new UserError('Receipts needs Postgres 15 or later.');
  // A role that was given the schema may lack the right to create one.
  if (!server.named) await tx.execute(sql`create schema ${sql.raw(SCHEMA_NAME)}`);
  if (!server.started) await tx.execute(sql`create table ${APPLIED} (number integer primary key, hash text not null)`);
  const { length: applied } = await tx.execute(sql`select number from ${APPLIED}`);
  if (applied > known.length) {
    throw new UserError('This store was made by a newer version of Receipts, and was left as it is. Upgrade Receipts.');
  }
  for (const [index, migration] of known.slice(applied).entries()) {
    for (const statement of migration.sql) await tx.execute(sql.raw(statement));
    await tx.execute(sql`insert into ${APPLIED} values (${applied + index}, ${migration.hash})`);
  }
  if (!applied)
    await tx
      .insert(storeInfo)
      .values({ one: true, id: randomUUID(), seed: randomInt(2 ** 29), rules: 0, generation: 0, churn: 0 });
}
