import type { Source } from '../model/batch.ts';
import { slices } from '../model/collections.ts';
import { Reach } from '../model/facts.ts';
import { readHistory } from '../readers/git/history.ts';
import { type Round, settleAll } from './round.ts';

const COMMITS_PER_TASK = 500;
/** With fewer, starting threads costs more than it saves. */
const HEAVY_COMMITS = 1000;
/** What a commit counts for in the progress bar, which is in bytes. */
const BYTES_PER_COMMIT = 50_000;

/** Reads what is new in a clone. Its position is stored last, so an interrupted read is taken up again. */
export async function readRepository(round: Round, { kind, path }: Source): Promise<void> {
  const { sink, seed, report } = round;
  const [previous] = await sink.positions(kind, [path]);
  const update = await readHistory({ kind, path, seed, previous });
  if (!update) return;
  const { checkouts, change, shallow, position } = update;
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
  if (round.options.signal?.aborted) return;
  await round.deliver([{ position, checkouts, histories: [change.complete ? change : { ...change, reaches: [] }] }]);
}
