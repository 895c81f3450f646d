import type { Batch, KnownSource } from '../model/batch.ts';
import { CheckoutFinder, notAmong } from './discover.ts';
import { Report } from './report.ts';
import type { Sink } from './sink.ts';
import type { Threads } from './threads.ts';
import { Writer } from './writer.ts';

export interface RoundOptions {
  signal?: AbortSignal;
  onProgress?: (report: Report) => void;
}

/** What the sources that are read together share. */
export class Round {
  readonly report = new Report();
  readonly checkouts: CheckoutFinder;
  readonly writer: Writer;

  constructor(
    readonly sink: Sink,
    readonly threads: Threads,
    readonly seed: number,
    /** Every source of this host, removed ones too. */
    readonly known: KnownSource[],
    readonly options: RoundOptions,
  ) {
    this.checkouts = new CheckoutFinder(sink);
    this.writer = new Writer(sink, ({ position, checkouts }, cause) => {
      this.report.problems.push({
        path: position?.path ?? checkouts?.[0]?.path ?? '',
        cause: `the store refused it: ${cause}`,
      });
    });
  }

  async deliver(batches: Batch[]): Promise<void> {
    for (const batch of batches) this.report.count(batch);
    await this.writer.add(batches);
    this.options.onProgress?.(this.report);
  }

  /** Runs a job when a lane is free. A lane is held until the job's batches are taken, which bounds memory. */
  inLane(job: () => Promise<void>): Promise<void> {
    return this.threads.lanes.runExclusive(async () => {
      if (!this.options.signal?.aborted) await job();
    });
  }

  async discover(found: KnownSource[]): Promise<void> {
    const fresh = notAmong(this.known, found);
    this.known.push(...fresh);
    this.report.discovered.push(...fresh);
    if (fresh.length) await this.sink.addSources(fresh);
  }
}

/** Lets every job end before it fails, so that none is still writing when the caller moves on. */
export async function settleAll(jobs: Promise<unknown>[]): Promise<void> {
  const failed = (await Promise.allSettled(jobs)).find((result) => result.status === 'rejected');
  if (failed) throw failed.reason;
}
