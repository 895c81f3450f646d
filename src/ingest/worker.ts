import { setTimeout as sleep } from 'node:timers/promises';
import type { Source } from '../model/batch.ts';
import { entryOf } from '../model/collections.ts';
import { UserError } from '../model/errors.ts';
import { SECOND } from '../model/time.ts';
import type { Report } from './report.ts';
import type { Syncer } from './sync.ts';
import { Watch } from './watch.ts';

export interface WorkerEvents {
  onRound(report: Report, milliseconds: number): void;
  /** The store, or the server, could not be reached. The worker tries again, unless this throws. */
  onFailure(error: unknown): void;
}

const TICK = 400;
const RETRY = { first: SECOND / 2, longest: 10 * SECOND };

const slotOf = ({ kind, path }: Source): string => `${kind} ${path}`;

/** Keeps a sink up to date with its host's sources until `signal` says to stop. `prepare` waits out an outage too. */
export async function runWorker(
  syncer: Syncer,
  signal: AbortSignal,
  events: WorkerEvents,
  prepare?: () => Promise<void>,
): Promise<void> {
  let prepared = false;
  const watches = new Map<string, Watch>();
  let alarm = new AbortController();
  const wake = (): void => alarm.abort();
  signal.addEventListener('abort', wake);

  async function step(): Promise<void> {
    const sources = (await syncer.sink.sources()).filter(({ origin }) => origin !== 'removed');
    const due = new Map<string, boolean | string[]>();
    for (const source of sources)
      due.set(slotOf(source), await entryOf(watches, slotOf(source), () => new Watch(source, wake)).take());
    for (const [slot, watch] of watches) if (!due.has(slot) && watches.delete(slot)) await watch.close();
    const started = performance.now();
    const report =
      [...due.values()].some(Boolean) &&
      (await syncer.sync({ signal, select: (source) => due.get(slotOf(source)) ?? false }));
    // Even with nothing read: sessions finish with time, and other hosts push.
    await syncer.sink.settle(false);
    if (report) events.onRound(report, performance.now() - started);
  }

  try {
    for (let retry = RETRY.first; !signal.aborted; ) {
      alarm = new AbortController();
      try {
        if (!prepared) await prepare?.();
        prepared = true;
        await step();
        retry = RETRY.first;
        await sleep(TICK, undefined, { signal: alarm.signal }).catch(() => {});
      } catch (error) {
        if (!prepared && error instanceof UserError) throw error;
        if (!signal.aborted) events.onFailure(error);
        for (const watch of watches.values()) watch.forgetProgress();
        await sleep(retry, undefined, { signal }).catch(() => {});
        retry = Math.min(2 * retry, RETRY.longest);
      }
    }
  } finally {
    for (const watch of watches.values()) await watch.close();
  }
}
