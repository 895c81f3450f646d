import { statSync } from 'node:fs';
import { Semaphore } from 'async-mutex';
import type { KnownSource, Source } from '../model/batch.ts';
import { causeOf, UserError } from '../model/errors.ts';
import { redact } from '../privacy/redact.ts';
import { checkpointedClone } from '../readers/entire/discover.ts';
import { namedSource, notAmong, refuseOtherFile, uncheckedSource, usualSources } from './discover.ts';
import { readFiles } from './read-files.ts';
import { readRepository } from './read-repository.ts';
import type { Report } from './report.ts';
import { Round, type RoundOptions, settleAll } from './round.ts';
import type { Sink } from './sink.ts';
import { Threads } from './threads.ts';

export interface SyncOptions extends RoundOptions {
  /** Which of a source's paths to read: all (`true`), some, or none. Default: all. */
  select?: (source: KnownSource) => boolean | string[];
}

const SOURCES_AT_ONCE = 4;

/**
 * Remembers the sources that a command and the configuration file name. Only a wrong one of the command's is an error.
 * With none, and none named before, looks in the usual places. Returns what it found there.
 */
export async function registerSources(sink: Sink, named: Source[], configured: Source[] = []): Promise<KnownSource[]> {
  const checked = await Promise.all(named.map(namedSource));
  const known = await sink.sources();
  if (named.length || configured.length) {
    const lenient = configured.map((source) =>
      namedSource(source).catch(() => notAmong(known, [uncheckedSource(source)])),
    );
    await sink.addSources([...checked, ...(await Promise.all(lenient)).flat()]);
    return [];
  }
  if (known.length && !known.some(({ origin }) => origin === 'discovered')) return [];
  const found = notAmong(known, [...usualSources(), ...(await checkpointedClone(process.cwd()))]);
  await sink.addSources(found);
  return found;
}

/** Errors that came from a sink, and not from what was being read. */
const sinkFaults = new WeakSet<object>();

function notingFaults(sink: Sink): Sink {
  const noting =
    (method: (...args: unknown[]) => Promise<unknown>) =>
    (...args: unknown[]): Promise<unknown> =>
      method(...args).catch((error) => {
        sinkFaults.add(error);
        throw error;
      });
  return { ...sink, ...Object.fromEntries(Object.entries(sink).map(([name, method]) => [name, noting(method)])) };
}

/** A fault of the store stops the round. Any other is noted as the source's, and stops no other source. */
async function readSource(round: Round, source: KnownSource, only: string[] | undefined): Promise<string | null> {
  let gone = false;
  try {
    const stat = statSync(source.path, { throwIfNoEntry: false });
    gone = !stat;
    if (source.kind === 'trajectories' && stat?.isFile()) refuseOtherFile(source.path);
    if (source.kind !== 'repository') await readFiles(round, source, only);
    else if (!gone) await readRepository(round, source);
    if (gone)
      throw new UserError(
        `${source.path} is not there. If it has moved, add the new path and remove this source, from the configuration file too if that names it.`,
      );
    return null;
  } catch (error) {
    if (sinkFaults.has(error as object)) throw error;
    const cause = redact(causeOf(error));
    round.report.failures.push({ source, cause, gone });
    return cause;
  }
}

/** Reads a host's sources into a sink. */
export class Syncer {
  private readonly threads = new Threads();

  constructor(readonly sink: Sink) {}

  /** Reads what is new, and what that leads to. It does not derive. */
  sync(options: SyncOptions = {}): Promise<Report> {
    const work = (): Promise<Report> => this.runRound(options);
    return this.sink.exclusively?.(work) ?? work();
  }

  close(): Promise<void> {
    return this.threads.close();
  }

  private async runRound({ select = () => true, ...options }: SyncOptions): Promise<Report> {
    const { sink } = this;
    const round = new Round(notingFaults(sink), this.threads, await sink.seed(), await sink.sources(), options);
    const outcomes = new Map<KnownSource, string | null>();
    const turns = new Semaphore(SOURCES_AT_ONCE);
    const read = (source: KnownSource, selection: boolean | string[]): Promise<unknown> =>
      turns.runExclusive(async () => {
        if (!selection) return;
        const error = await readSource(round, source, selection === true ? undefined : selection);
        // That some of its paths could be read says nothing of the others.
        if (error !== null || selection === true) outcomes.set(source, error);
      });
    try {
      await settleAll(
        round.known.filter(({ origin }) => origin !== 'removed').map((source) => read(source, select(source))),
      );
      await settleAll(round.report.discovered.map((source) => read(source, true)));
    } finally {
      await round.writer.flush();
    }
    if (!options.signal?.aborted) for (const [source, error] of outcomes) await sink.noteSync(source, error);
    return round.report;
  }
}
