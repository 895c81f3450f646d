import type { Batch, KnownSource, Position } from '../model/batch.ts';
import { indexBy, sumOf } from '../model/collections.ts';
import { UserError } from '../model/errors.ts';
import { redact } from '../privacy/redact.ts';
import { nextPosition, type ReadRequest } from '../readers/position.ts';
import { sourcesIn } from './discover.ts';
import { type Round, settleAll } from './round.ts';
import { isWithheld, type PendingFile, scanSource, type Unreadable } from './scan.ts';

/** Small files travel together, as a task and a transaction each cost more than reading one. */
const GROUP = { bytes: 6 * 1024 * 1024, files: 400 };
/** Below this, starting threads costs more than it saves. */
const HEAVY_BYTES = 4 * 1024 * 1024;

function groupsOf(files: PendingFile[]): PendingFile[][] {
  const groups: PendingFile[][] = [];
  let bytes = Number.POSITIVE_INFINITY;
  for (const file of files) {
    const last = groups.at(-1);
    const fits = last && last.length < GROUP.files && bytes + file.bytes <= GROUP.bytes;
    if (fits) last.push(file);
    else groups.push([file]);
    bytes = (fits ? bytes : 0) + file.bytes;
  }
  return groups;
}

/** Keeps the position, notes the cause, and leaves the file to be tried again. */
function failure(request: ReadRequest, cause: string): Batch[] {
  const { offset = 0, state = null, problems = [] } = request.previous ?? {};
  if (problems.at(-1)?.cause === cause) return [];
  return [
    {
      position: nextPosition(request, {
        stamp: '',
        offset,
        state,
        problems: [...problems.filter(({ line }) => line), { cause }],
      }),
    },
  ];
}

async function withCheckouts(round: Round, source: KnownSource, batch: Batch): Promise<Batch> {
  const found = await round.checkouts.checkoutsOf(batch);
  if (source.origin === 'discovered') await round.discover(found.flatMap(({ main }) => sourcesIn(main)));
  return found.length ? { ...batch, checkouts: found.map(({ main: _main, ...checkout }) => checkout) } : batch;
}

function noteFinished({ report }: Round, { path, state, problems }: Position): void {
  report.files[state === null ? 'ignored' : 'read'] += 1;
  report.problems.push(...problems.map((problem) => ({ ...problem, path })));
}

/** Returns the files that could not be read. */
async function readGroup(
  round: Round,
  source: KnownSource,
  group: PendingFile[],
  heavy: boolean,
): Promise<Unreadable[]> {
  const { sink, seed, report, options } = round;
  const unreadable: Unreadable[] = [];
  const known = group.filter((file) => file.known).map(({ path }) => path);
  const previous = indexBy(known.length ? await sink.positions(source.kind, known) : [], ({ path }) => path);
  let requests = group.map(
    ({ path }): ReadRequest => ({ kind: source.kind, path, seed, previous: previous.get(path) }),
  );
  let unread = sumOf(group, ({ bytes }) => bytes);
  while (requests.length && !options.signal?.aborted) {
    const results = await round.threads.run('files', requests, heavy);
    const batches: Batch[] = [];
    const unfinished: ReadRequest[] = [];
    for (const [index, result] of results.entries()) {
      const request = requests[index] as ReadRequest;
      if ('batch' in result) {
        const position = result.batch.position as Position;
        batches.push(await withCheckouts(round, source, result.batch));
        if (position.stamp) noteFinished(round, position);
        else unfinished.push({ ...request, previous: position });
      } else if (!result.gone) {
        const cause = redact(result.error);
        unreadable.push({ path: request.path, cause });
        batches.push(...failure(request, cause));
      }
    }
    const advance = sumOf(
      unfinished,
      (next) => (next.previous?.offset ?? 0) - (requests.find(({ path }) => path === next.path)?.previous?.offset ?? 0),
    );
    const read = unfinished.length ? Math.min(Math.max(advance, 0), unread) : unread;
    unread -= read;
    report.bytes += read;
    await round.deliver(batches);
    requests = unfinished;
  }
  return unreadable;
}

/** Reads what is new in a source of records or trajectories, or in just some of its paths. Fails, after the rest is read, if a part is withheld. */
export async function readFiles(round: Round, source: KnownSource, only: string[] = [source.path]): Promise<void> {
  const { report } = round;
  const pending = new Map<string, PendingFile>();
  const unreadable: Unreadable[] = [];
  for (const under of only) {
    const scan = await scanSource(round.sink, source, under);
    report.files.unchanged += scan.unchanged;
    unreadable.push(...scan.unreadable);
    for (const file of scan.pending) pending.set(file.path, file);
  }
  const bytes = sumOf(pending.values(), (file) => file.bytes);
  report.totalBytes += bytes;
  await settleAll(
    groupsOf([...pending.values()]).map((group) =>
      round.inLane(async () => {
        unreadable.push(...(await readGroup(round, source, group, bytes > HEAVY_BYTES)));
      }),
    ),
  );
  for (const problem of unreadable) report.problems.push(problem);
  const [first, ...others] = unreadable.filter(isWithheld);
  if (first)
    throw new UserError(
      `${first.cause}${others.length ? `, and ${others.length} more` : ''}. Check that the user who runs Receipts can read it.`,
    );
}
