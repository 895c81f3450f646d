import { existsSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, extname, isAbsolute, join, resolve } from 'node:path';
import type { Batch, KnownSource, Source } from '../model/batch.ts';
import { distinct, entryOf } from '../model/collections.ts';
import { UserError } from '../model/errors.ts';
import type { Checkout } from '../model/facts.ts';
import { checkoutAt, type KnownRoots, locate, topOf } from '../readers/git/clone.ts';
import type { HistoryState } from '../readers/git/history.ts';
import { usualFolders } from '../readers/harnesses/index.ts';
import { RECORDS_FILE, recordsPrefix } from '../readers/records/files.ts';
import { mayHoldTrajectories } from '../readers/trajectories/files.ts';
import type { Sink } from './sink.ts';

const discovered = (sources: Source[]): KnownSource[] =>
  sources.filter(({ path }) => existsSync(path)).map((source) => ({ ...source, origin: 'discovered' }));

/** The harnesses' usual folders and the usual records file, where they exist. */
export function usualSources(env = process.env, home = homedir()): KnownSource[] {
  const records = env.GPTME_SESSIONS_DIR || join(env.XDG_DATA_HOME || join(home, '.local', 'share'), 'gptme-sessions');
  return discovered([
    ...usualFolders(env, home).map((path): Source => ({ kind: 'trajectories', path })),
    { kind: 'records', path: join(records, RECORDS_FILE) },
  ]);
}

/** A repository that a session worked in, and the records that it keeps. */
export const sourcesIn = (main: string): KnownSource[] =>
  discovered([
    { kind: 'repository', path: main },
    { kind: 'records', path: join(main, 'state', 'sessions', RECORDS_FILE) },
  ]);

export const notAmong = (known: Source[], found: KnownSource[]): KnownSource[] =>
  found.filter(({ kind, path }) => !known.some((source) => source.kind === kind && source.path === path));

const FLAGS = { repository: '--repo', records: '--records', trajectories: '--trajectories' };

/** One transcript will do as a source of them. Any other file would be remembered, and never give anything. */
export function refuseOtherFile(path: string): void {
  if (basename(path).startsWith(recordsPrefix(RECORDS_FILE)))
    throw new UserError(
      `${path} holds session records, not transcripts. Name it with --records, or under \`records\` in the configuration file.`,
    );
  if (!mayHoldTrajectories(path))
    throw new UserError(`${path} is no transcript. Name a folder of them, or a .jsonl, .json or .db file.`);
}

/** Checks a source that a user named, and gives it the path that it is remembered by. */
export async function namedSource({ kind, path: given }: Source): Promise<KnownSource> {
  const path = resolve(given);
  const stat = statSync(path, { throwIfNoEntry: false });
  if (!stat) throw new UserError(`${path} does not exist. Check the path given for ${FLAGS[kind]}.`);
  if (kind === 'records' && stat.isDirectory()) return namedSource({ kind, path: join(path, RECORDS_FILE) });
  if (kind === 'trajectories' && !stat.isDirectory()) refuseOtherFile(path);
  if (kind !== 'repository') return { kind, path, origin: 'named' };
  const location = stat.isDirectory() ? await locate(path).catch(explainNoRepository(path)) : undefined;
  if (!location) throw new UserError(`${path} is not a folder. Give --repo the folder of a git repository.`);
  return { kind, path: location.main, origin: 'named' };
}

/** A configured source that fails the check is remembered all the same, so that reading it shows the cause. */
export function uncheckedSource({ kind, path }: Source): KnownSource {
  const folder = kind === 'records' && !extname(path);
  return { kind, path: folder ? join(path, RECORDS_FILE) : path, origin: 'named' };
}

const explainNoRepository = (path: string) => (error: Error) => {
  throw /not a git repository/.test(error.message)
    ? new UserError(`${path} is not in a git repository. Give --repo the folder of one.`)
    : error;
};

/** Finds the repositories that sessions worked in, asking git once for each. */
export class CheckoutFinder {
  private readonly byTop = new Map<string, Promise<(Checkout & { main: string }) | undefined>>();
  private readonly tops = new Map<string, string | undefined>();

  constructor(private readonly sink: Pick<Sink, 'positions'>) {}

  private readonly knownRoots: KnownRoots = async (main) => {
    const [position] = await this.sink.positions('repository', [main]);
    return (position?.state as HistoryState | null | undefined)?.rootCommits ?? [];
  };

  async checkoutsOf({ fragments = [] }: Batch): Promise<(Checkout & { main: string })[]> {
    const folders = distinct(
      fragments.flatMap(({ summary, commands }) => [summary.home, summary.cwd, ...commands.map(({ cwd }) => cwd)]),
    );
    const tops = distinct(
      folders
        .filter(isAbsolute)
        .map((folder) =>
          this.tops.has(folder) ? this.tops.get(folder) : this.tops.set(folder, topOf(folder)).get(folder),
        ),
    );
    return distinct(
      await Promise.all(tops.map((top) => entryOf(this.byTop, top, () => checkoutAt(top, this.knownRoots)))),
    );
  }
}
