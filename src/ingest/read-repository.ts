import type { Problem, Source } from '../model/batch.ts';
import { groupBy, slices, sumOf } from '../model/collections.ts';
import { UserError } from '../model/errors.ts';
import { Reach } from '../model/facts.ts';
import { redact } from '../privacy/redact.ts';
import { findSnapshots } from '../readers/entire/checkpoints.ts';
import { readSnapshots, sizeOf, type TranscriptReader } from '../readers/entire/transcripts.ts';
import { type HistoryState, type HistoryUpdate, readHistory } from '../readers/git/history.ts';
import type { Ref } from '../readers/git/refs.ts';
import { nextPosition } from '../readers/position.ts';
import { type Round, settleAll } from './round.ts';
import type { FileResult } from './tasks.ts';

const COMMITS_PER_TASK = 500;
/** With fewer, starting threads costs more than it saves. */
const HEAVY_COMMITS = 1000;
const HEAVY_TRANSCRIPT_BYTES = 4 * 1024 * 1024;
/** What a commit counts for in the progress bar, which is in bytes. */
const BYTES_PER_COMMIT = 50_000;

async function readCommits(round: Round, path: string, { checkouts, change, shallow }: HistoryUpdate): Promise<void> {
  const { sink, seed, report } = round;
  report.totalBytes += change.reaches.length * BYTES_PER_COMMIT;
  const readSlice = async (reaches: typeof change.reaches): Promise<void> => {
    const shas = await sink.commitsToRead(reaches.filter(([, reach]) => reach > Reach.DROPPED).map(([sha]) => sha));
    const commits = shas.length
      ? await round.threads.run('commits', { path, shas, shallow, seed }, change.reaches.length > HEAVY_COMMITS)
      : [];
    report.bytes += reaches.length * BYTES_PER_COMMIT;
    await round.deliver([{ commits, checkouts, histories: [{ ...change, reaches, complete: false }] }]);
  };
  await settleAll(
    [...slices(change.reaches, COMMITS_PER_TASK)].map((reaches) => round.inLane(() => readSlice(reaches))),
  );
}

/** Reads Entire's new checkpoints and advances the state past them. The links travel in batches of their own. */
async function readCheckpoints(round: Round, path: string, refs: Ref[], state: HistoryState): Promise<Problem[]> {
  const { seed, report } = round;
  const { snapshots, problems, progress } = await findSnapshots(path, refs, state.checkpoints);
  const bytes = sumOf(snapshots, sizeOf);
  report.totalBytes += bytes;
  const reader: TranscriptReader = {
    async read(file, previous) {
      const request = { kind: 'trajectories' as const, path: file, seed, previous };
      const [result] = await round.threads.run('files', [request], bytes > HEAVY_TRANSCRIPT_BYTES);
      return result as FileResult;
    },
    deliver: (fragments) => round.deliver([{ fragments }]),
  };
  await settleAll(
    [...groupBy(snapshots, ({ sessionKey }) => sessionKey).values()].map((session) =>
      round.inLane(async () => {
        const read = await readSnapshots(path, session, reader);
        problems.push(...read.problems);
        await round.deliver([{ checkpoints: read.links }]);
        report.bytes += sumOf(session, sizeOf);
      }),
    ),
  );
  state.checkpoints = progress;
  return problems;
}

/** Checkpoints that cannot be read hold up no commit. They are tried again when the clone next changes. */
async function tryCheckpoints(round: Round, path: string, refs: Ref[], state: HistoryState): Promise<Problem[]> {
  const problems = await readCheckpoints(round, path, refs, state).catch((error): Problem[] => {
    if (!(error instanceof UserError)) throw error;
    state.checkpointStamp = '';
    return [{ cause: `Entire's checkpoints were not read: ${redact(error.message)}` }];
  });
  round.report.problems.push(...problems.map((problem) => ({ ...problem, path })));
  return problems;
}

/** Reads what is new in a clone. Its position is stored last, so an interrupted read is taken up again. */
export async function readRepository(round: Round, { kind, path }: Source): Promise<void> {
  const [previous] = await round.sink.positions(kind, [path]);
  const request = { kind, path, seed: round.seed, previous };
  const update = await readHistory(request);
  if (!update) return;
  const { checkouts, change, checkpointRefs, stamp, state } = update;
  await readCommits(round, path, update);
  const problems = checkpointRefs
    ? await tryCheckpoints(round, path, checkpointRefs, state)
    : (previous?.problems ?? []);
  if (round.options.signal?.aborted) return;
  const position = nextPosition(request, { stamp, offset: 0, state, problems });
  await round.deliver([{ position, checkouts, histories: [change.complete ? change : { ...change, reaches: [] }] }]);
}
