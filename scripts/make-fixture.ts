import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { gzipSync } from 'node:zlib';
import { buildDemoFleet } from '../src/sample/demo-fleet.ts';
import { FIXTURE_QUERY } from '../test/fixtures/query.ts';
import { inStore } from '../test/support/store.ts';

const destination = resolve(process.argv[2] as string);
const home = mkdtempSync(join(tmpdir(), 'receipts-fixture-'));
const env = { PATH: process.env.PATH, HOME: home, RECEIPTS_DATA_DIR: join(home, 'store') };

const receipts = (...args: string[]): string =>
  execFileSync(process.execPath, ['dist/receipts.js', ...args], { env, encoding: 'utf8' });
const query = (document: string) => JSON.parse(receipts('query', document)).data;

/** Puts something in each table of the ledger. */
function fillLedger(): void {
  const { sessions } = query(`{ sessions(first: 3, filter: { outcome: PRODUCTIVE, binding: SENTINEL }) {
    nodes { id deliverables { digest commits { nodes { sha } } } } } }`);
  const [graded, corrected, forgotten] = sessions.nodes;
  const grade = `{ digest: "${graded.deliverables.digest}", grader: "judge", score: 0.75, reason: "Sound work" }`;
  query(`mutation {
    gradeSubmit(session: "${graded.id}", grade: ${grade}) { userErrors { message } }
    edgeCorrect(session: "${corrected.id}", commit: "${graded.deliverables.commits.nodes[0].sha}", verdict: CONFIRM, reason: "It helped") { userErrors { message } }
  }`);
  receipts('forget', forgotten.id, '--shared-trajectory');
  receipts('token', 'create', 'selector');
}

/** The statements that make this store in an empty database of either kind. */
const statements = (): Promise<string[]> =>
  inStore({ env }, async (sql) => {
    const migrations = readdirSync('migrations')
      .filter((name) => name.endsWith('.sql'))
      .sort();
    const tables = await sql(`
      select table_name as name, string_agg(quote_ident(column_name), ', ' order by ordinal_position) as columns
      from information_schema.columns where table_schema = 'receipts' and is_generated = 'NEVER' group by 1 order by 1`);
    const all = [
      'create schema receipts',
      'create table receipts.migrations (number integer primary key, hash text not null)',
      ...migrations.flatMap((name) => readFileSync(join('migrations', name), 'utf8').split('--> statement-breakpoint')),
    ];
    for (const { name, columns } of tables) {
      const [{ rows }] = await sql(`select quote_literal(json_agg(t)) as rows from receipts.${name} t`);
      if (rows)
        all.push(
          `insert into receipts.${name} (${columns}) select ${columns} from json_populate_recordset(null::receipts.${name}, ${rows})`,
        );
    }
    const sequences = await sql('select sequencename, last_value from pg_sequences where last_value is not null');
    return [...all, ...sequences.map((row) => `select setval('receipts.${row.sequencename}', ${row.last_value})`)];
  });

try {
  const fleet = buildDemoFleet(join(home, 'fleet'), Date.UTC(2026, 5, 1));
  receipts('ingest', '--repo', fleet.repository, '--records', fleet.records, '--trajectories', fleet.trajectories);
  fillLedger();
  mkdirSync(destination, { recursive: true });
  receipts('export', join(destination, 'export.jsonl.gz'));
  writeFileSync(join(destination, 'answers.json.gz'), gzipSync(JSON.stringify(query(FIXTURE_QUERY))));
  writeFileSync(join(destination, 'statements.json.gz'), gzipSync(JSON.stringify(await statements())));
} finally {
  rmSync(home, { recursive: true, force: true });
}
