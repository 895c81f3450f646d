import { openEmbedded } from '../../src/store/drivers/embedded.ts';
import { connectToServer } from '../../src/store/drivers/server.ts';

/** Opens a product's database behind its back. Nothing else may have an embedded one open. */
export async function inStore({ env }, work) {
  const url = env.RECEIPTS_DATABASE_URL;
  const driver = url ? connectToServer(url) : await openEmbedded(env.RECEIPTS_DATA_DIR);
  const sql = (statement, ...parameters) => driver.run(statement, parameters, 'objects');
  return work(sql, driver).finally(() => driver.close());
}

/** Every row of every table, as JSON. */
export const dump = (product) =>
  inStore(product, async (sql) => {
    const tables = {};
    for (const { tablename } of await sql("select tablename from pg_tables where schemaname = 'receipts' order by 1"))
      tables[tablename] = (await sql(`select to_jsonb(t) as row from receipts.${tablename} t`)).map(({ row }) => row);
    return tables;
  });

/** What tells of when and in what order the work was done, and not of its result. */
const INCIDENTAL = {
  store_info: ['id', 'generation', 'churn'],
  sources: ['synced_at'],
  positions: ['version', 'read_at', 'state'],
  trajectories: ['pass'],
  chunks: ['id'],
  reward_feed: ['seq'],
};

/** The same for any two stores that have one seed and have read the same sources. */
export async function contents(product, ...ignoredTables) {
  const lineOf = (table, row) =>
    JSON.stringify(Object.entries(row).filter(([name]) => !INCIDENTAL[table]?.includes(name)));
  const tables = Object.entries(await dump(product)).filter(([table]) => !ignoredTables.includes(table));
  return Object.fromEntries(tables.map(([table, rows]) => [table, rows.map((row) => lineOf(table, row)).sort()]));
}

/** Gives an empty database the seed that every other has. Embedded stores are copies of one, and share its seed. */
export async function seeded(product) {
  if (!product.env.RECEIPTS_DATABASE_URL) return product;
  await product.run(['sources']);
  await inStore(product, (sql) => sql('update receipts.store_info set seed = 12345'));
  return product;
}
