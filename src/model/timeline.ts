import type { Instant, Period } from './time.ts';

/** Items that can be found by time without a scan. */
export class Timeline<T> {
  private readonly entries: [Instant, T][];

  /** An item is found at each of its times. */
  constructor(items: Iterable<T>, timesOf: (item: T) => (Instant | null)[]) {
    this.entries = [];
    for (const item of items) for (const at of timesOf(item)) if (at !== null) this.entries.push([at, item]);
    this.entries.sort(([a], [b]) => a - b);
  }

  within(...periods: Period[]): T[] {
    const found = new Set<T>();
    for (const { from, to } of periods) {
      let [low, high] = [0, this.entries.length];
      while (low < high) {
        const middle = (low + high) >>> 1;
        if ((this.entries[middle]?.[0] ?? 0) < from) low = middle + 1;
        else high = middle;
      }
      for (let entry = this.entries[low]; entry && entry[0] <= to; entry = this.entries[++low]) found.add(entry[1]);
    }
    return [...found];
  }
}
