import type { Figure } from './report.ts';
import { aggregates } from './rows/aggregates.ts';
import type { Bench } from './rows/bench.ts';
import { commands } from './rows/commands.ts';
import { firstIngest, idleIngest } from './rows/ingest.ts';
import { lookups } from './rows/lookups.ts';
import { throughput } from './rows/throughput.ts';
import { update } from './rows/update.ts';
import { pickSubjects } from './subjects.ts';

const ALONE = { idle: idleIngest, cold: commands };
/** `update` is last, as it changes the data. */
const SERVED = { lookups, aggregates, commands, throughput, update };

export const ROWS = { ingest: firstIngest, ...ALONE, ...SERVED };
export type RowName = keyof typeof ROWS;

export async function* runRows(names: RowName[], bench: Bench): AsyncGenerator<Figure> {
  const chosen = <Row>(rows: Record<string, Row>): Row[] =>
    Object.entries(rows).flatMap(([name, row]) => (names.includes(name as RowName) ? [row] : []));
  const [alone, served] = [chosen(ALONE), chosen(SERVED)];
  const { receipts } = bench;
  if (names.includes('ingest')) yield* firstIngest(bench);
  else if (!receipts.ingested) await receipts.empty().then(() => receipts.ingest());
  if (!alone.length && !served.length) return;

  const subjects = await pickSubjects(receipts);
  for (const row of alone) yield* row({ ...bench, subjects });
  if (!served.length) return;

  const api = await receipts.serve();
  try {
    // Waits for the server's first look at the sources, which one command may get ahead of.
    await receipts.run(['ingest']);
    await receipts.run(['ingest']);
    for (const row of served) yield* row({ ...bench, subjects, api });
  } finally {
    await api.stop();
  }
}
