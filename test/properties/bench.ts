import { cpSync } from 'node:fs';
import { getTableName, sql } from 'drizzle-orm';
import { derive } from '../../src/ingest/derive.ts';
import { storeSink } from '../../src/ingest/store-sink.ts';
import { registerSources, Syncer } from '../../src/ingest/sync.ts';
import { openEmbeddedStore, openServerStore } from '../../src/store/store.ts';
import * as derived from '../../src/store/tables/derived.ts';
import * as facts from '../../src/store/tables/facts.ts';
import { rewardFeed } from '../../src/store/tables/ledger.ts';
import { cleanUp, onPostgres, scratchDatabase, scratchFolder, template } from '../support/scratch.ts';

const tablesIn = (module) => Object.values(module).filter((value) => getTableName(value));

async function openStore() {
  if (onPostgres) return openServerStore(await scratchDatabase());
  const folder = scratchFolder();
  cpSync(template, folder, { recursive: true });
  return openEmbeddedStore(folder, () => {});
}

/** Facts that must arrive in order share a strand: one file's, or one clone's. */
function strandsOf({ records = [], fragments = [], commits = [], checkouts, histories }) {
  return [
    ...records.map((record) => [record.id, { records: [record] }]),
    ...fragments.map((fragment) => [fragment.id, { fragments: [fragment] }]),
    ...commits.map((commit) => [commit.sha, { commits: [commit] }]),
    ...(checkouts?.length ? [[histories?.length ? 'clone' : checkouts[0].path, { checkouts, histories }]] : []),
  ];
}

/** A store in this process, which remembers the facts that it was given so that they can be given again. */
export class Bench {
  facts = [];

  static async open() {
    const store = await openStore();
    cleanUp(() => store.close());
    return new Bench(store);
  }

  constructor(readonly store) {
    this.sink = storeSink(store, 'host');
  }

  async empty() {
    const tables = [...tablesIn(facts), ...tablesIn(derived), rewardFeed];
    const deletions = tables.map((table, n) => sql`${sql.raw(`d${n}`)} as (delete from ${table})`);
    await this.store.db.execute(sql`with ${sql.join(deletions, sql`, `)} select 1`);
  }

  async read({ repository, other, records, trajectories }) {
    const apply = (batches) => {
      this.facts.push(...structuredClone(batches).flatMap(strandsOf));
      return this.sink.apply(batches);
    };
    await registerSources(this.sink, [
      ...[repository, other].filter(Boolean).map(({ path }) => ({ kind: 'repository', path })),
      { kind: 'records', path: records.path },
      { kind: 'trajectories', path: trajectories },
    ]);
    const syncer = new Syncer({ ...this.sink, apply });
    await syncer.sync().finally(() => syncer.close());
    await derive(this.store);
  }

  /** Gives an empty store the same facts, shuffled, in `rounds` parts that are each derived. */
  async replay(random, rounds, keysPerBatch) {
    await this.empty();
    const waiting = [...this.facts];
    for (let left = rounds; left > 0; left--) {
      const batches = Array.from({ length: Math.ceil(waiting.length / left) }, () => {
        const [strand] = random.pick(waiting);
        const next = waiting.findIndex(([other]) => other === strand);
        return waiting.splice(next, 1)[0][1];
      });
      await this.sink.apply(structuredClone(batches));
      await derive(this.store, { keysPerBatch });
    }
  }

  rows(table) {
    return this.store.db.select().from(table);
  }

  /** Every derived row, and what the feed last said of each session. */
  async snapshot() {
    const sorted = (rows) => rows.toSorted((a, b) => JSON.stringify(a).localeCompare(JSON.stringify(b)));
    const snapshot = {};
    for (const table of tablesIn(derived)) snapshot[getTableName(table)] = sorted(await this.rows(table));
    const feed = (await this.rows(rewardFeed)).sort((a, b) => a.seq - b.seq);
    const latest = new Map(feed.map(({ seq, replaces, ...entry }) => [entry.channel + entry.sessionId, entry]));
    return { ...snapshot, feed: sorted([...latest.values()].filter(({ withdrawn }) => !withdrawn)) };
  }
}
