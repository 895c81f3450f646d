import DataLoader from 'dataloader';
import { entryOf, groupBy, indexBy } from '../model/collections.ts';
import type { Database } from '../store/database.ts';
import { readInfo, type StoreInfo } from '../store/info.ts';

/** Fetches for many keys with one statement, and says what each key got. */
export type Lookup<K, V> = (db: Database, keys: K[]) => Promise<Map<K, V>>;

export const oneEach =
  <K, Row>(fetch: (db: Database, keys: K[]) => Promise<Row[]>, keyOf: (row: Row) => K): Lookup<K, Row> =>
  async (db, keys) =>
    indexBy(await fetch(db, keys), keyOf);

export const manyEach =
  <K, Row>(fetch: (db: Database, keys: K[]) => Promise<Row[]>, keyOf: (row: Row) => K): Lookup<K, Row[]> =>
  async (db, keys) =>
    groupBy(await fetch(db, keys), keyOf);

/** Batches what the API reads, and remembers it. */
export class Reads {
  /** About how many rows it holds. */
  size = 0;
  private readonly loaders = new Map<unknown, DataLoader<unknown, unknown>>();
  private readonly answers = new Map<string, Promise<unknown>>();

  constructor(
    readonly db: Database,
    readonly info: StoreInfo,
  ) {}

  /** Lookups that are made anew for each call are batched if they have the same `name`. */
  load<K, V>(lookup: Lookup<K, V>, key: K, name: unknown = lookup): Promise<V | undefined> {
    return entryOf(this.loaders, name, () => this.loaderOf(lookup)).load(key) as Promise<V | undefined>;
  }

  async list<K, V>(lookup: Lookup<K, V[]>, key: K, name: unknown = lookup): Promise<V[]> {
    return (await this.load(lookup, key, name)) ?? [];
  }

  once<T>(question: unknown[], answer: (db: Database) => Promise<T>): Promise<T> {
    const key = JSON.stringify(question);
    return entryOf(this.answers, key, () =>
      answer(this.db).then(
        (value) => this.counted(value),
        (error) => {
          this.answers.delete(key);
          throw error;
        },
      ),
    ) as Promise<T>;
  }

  /** Keys that come while its statement runs go into the next together, whichever requests they are from. */
  private loaderOf<K, V>(lookup: Lookup<K, V>): DataLoader<unknown, unknown> {
    let running: Promise<unknown> = Promise.resolve();
    return new DataLoader(
      async (keys) => {
        const fetching = lookup(this.db, keys as K[]);
        running = fetching.catch(() => {});
        const found = await fetching;
        return keys.map((key) => this.counted(found.get(key as K)));
      },
      { batchScheduleFn: (dispatch) => running.then(() => setImmediate(dispatch)) },
    );
  }

  private counted<T>(value: T): T {
    this.size += 1 + (Array.isArray(value) ? value.length : 0);
    return value;
  }
}

const MAX_CACHED_ROWS = 30_000;

/** Shares `Reads` between requests for as long as the store is unchanged, whichever process might change it. */
export class ReadCache {
  private reads: Reads | undefined;
  private asking: Promise<unknown> = Promise.resolve();
  private next: Promise<Reads> | undefined;

  constructor(private readonly db: Database) {}

  /** Requests that wait together share one question, which is asked after they came: none misses an earlier write. */
  current(): Promise<Reads> {
    if (this.next) return this.next;
    const next = this.asking.then(async () => {
      this.next = undefined;
      const info = await readInfo(this.db);
      const known = this.reads;
      const valid =
        known?.info.generation === info.generation && known.info.id === info.id && known.size < MAX_CACHED_ROWS;
      this.reads = valid ? known : new Reads(this.db, info);
      return this.reads;
    });
    this.asking = next.catch(() => {});
    this.next = next;
    return next;
  }
}
