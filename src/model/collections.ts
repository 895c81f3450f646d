/** The value under a key, made on first use. */
export function entryOf<K, V>(map: Map<K, V>, key: K, create: () => V): V {
  let value = map.get(key);
  if (value === undefined) {
    value = create();
    map.set(key, value);
  }
  return value;
}

export function groupBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T[]> {
  const groups = new Map<K, T[]>();
  for (const item of items) entryOf(groups, keyOf(item), (): T[] => []).push(item);
  return groups;
}

export function indexBy<T, K>(items: Iterable<T>, keyOf: (item: T) => K): Map<K, T> {
  const index = new Map<K, T>();
  for (const item of items) index.set(keyOf(item), item);
  return index;
}

export const isPresent = <T>(value: T | null | undefined): value is T => value !== null && value !== undefined;

/** The distinct values that are present, in order of first appearance. */
export const distinct = <T>(values: Iterable<T | null | undefined>): T[] => [...new Set(values)].filter(isPresent);

export function sumOf<T>(items: Iterable<T>, amount: (item: T) => number): number {
  let sum = 0;
  for (const item of items) sum += amount(item);
  return sum;
}

type SortKey<T> = (item: T) => number | string;

/** Compares by each key in turn, ascending. Strings compare by code unit, so that no locale changes a tie. */
export function ascending<T>(...keys: SortKey<T>[]): (a: T, b: T) => number {
  return (a, b) => {
    for (const key of keys) {
      const [left, right] = [key(a), key(b)];
      if (left !== right) return left < right ? -1 : 1;
    }
    return 0;
  };
}

export function leastBy<T>(items: Iterable<T>, ...keys: SortKey<T>[]): T | undefined {
  const compare = ascending(...keys);
  let least: T | undefined;
  for (const item of items) if (least === undefined || compare(item, least) < 0) least = item;
  return least;
}

export function* slices<T>(items: readonly T[], size: number): Generator<T[]> {
  for (let start = 0; start < items.length; start += size) yield items.slice(start, start + size);
}
