import postgres from 'postgres';
import { type Driver, JSON_TYPES, type Run, SESSION_SETTINGS } from './driver.ts';

export const STATEMENT_TIMEOUT_SECONDS = 30;

const CONNECT_TIMEOUT_SECONDS = 10;

function runner(sql: Pick<postgres.Sql, 'unsafe'>, prepare: boolean): Run {
  return (statement, parameters, rows) => {
    const query = sql.unsafe(statement, parameters as postgres.ParameterOrJSON<never>[], { prepare });
    return rows === 'arrays' ? query.values() : query;
  };
}

export function connectToServer(url: string): Driver {
  const pool = (max: number, settings: object = {}): postgres.Sql =>
    postgres(url, {
      max,
      connect_timeout: CONNECT_TIMEOUT_SECONDS,
      onnotice: () => {},
      connection: { application_name: 'receipts', ...SESSION_SETTINGS, ...settings },
      types: Object.fromEntries(
        JSON_TYPES.map((oid) => [`json${oid}`, { to: oid, from: [oid], serialize: String, parse: JSON.parse }]),
      ),
    });
  // A plan that was cached while a table was small would be ruinous by the end of a first ingest.
  const writers = pool(4, { plan_cache_mode: 'force_custom_plan' });
  const readers = pool(4, { statement_timeout: STATEMENT_TIMEOUT_SECONDS * 1000 });
  // Apart from the writers, so that waiting for a lock never starves the work that holds it.
  const lockers = pool(4);
  return {
    run: runner(writers, true),
    runLimited: runner(readers, true),
    transaction: <T>(work: (run: Run) => Promise<T>) => writers.begin((sql) => work(runner(sql, true))) as Promise<T>,
    exclusively: <T>(name: string, work: () => Promise<T>) =>
      lockers.begin(async (sql) => {
        await sql`select pg_advisory_xact_lock(hashtextextended(${`receipts ${name}`}, 0))`;
        // The statement's snapshot lives until the next one, and would keep vacuum from the rows that the work leaves dead.
        await sql`reset statement_timeout`;
        return work();
      }) as Promise<T>,
    async close() {
      await Promise.all([writers, readers, lockers].map((sql) => sql.end({ timeout: 5 })));
    },
  };
}
