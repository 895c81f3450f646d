import { sql } from 'drizzle-orm';
import { indexBy } from '../../model/collections.ts';
import type { SessionRecord } from '../../model/facts.ts';
import { shaPrefix } from '../../model/keys.ts';
import { recordLinks } from '../../model/links.ts';
import type { Database } from '../database.ts';
import { markDirty } from '../derived/dirty.ts';
import { insertRows } from '../sql.ts';
import { claims, links, records } from '../tables/facts.ts';

/** Of two lines for one run, the higher rank wins, and then the later. */
export async function storeRecords(tx: Database, given: SessionRecord[]): Promise<void> {
  const winners = indexBy(
    given.toSorted((a, b) => a.rank - b.rank),
    ({ id }) => id,
  );
  const written = await insertRows(tx, records, [...winners.values()], {
    conflict: 'replace',
    where: sql`excluded.rank > records.rank or (excluded.rank = records.rank and excluded.raw <> records.raw)`,
    returning: records.id,
  });
  const changed = written.flatMap((id) => winners.get(id) ?? []);
  const linked = changed.flatMap((record) => recordLinks(record).map((name) => ({ name, member: record.id })));
  const claimed = changed.flatMap(({ id, claims }) => claims.map((sha) => ({ prefix: shaPrefix(sha), recordId: id })));
  await insertRows(tx, links, linked, { conflict: 'keep' });
  await insertRows(tx, claims, claimed, { conflict: 'keep' });
  await markDirty(
    tx,
    'bind',
    changed.map(({ id, startedAt }) => ({ key: id, at: startedAt })),
  );
}
