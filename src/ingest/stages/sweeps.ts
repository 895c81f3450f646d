import type { Case, PlacedCommit, RootedEdit } from '../../derive/attribution/case.ts';
import { CLOCK_SLACK, EDIT_PATH_MARGIN } from '../../derive/attribution/limits.ts';
import { type Edit, isDiscard } from '../../model/facts.ts';
import { ANY_FILE, fileName, impliedRoot } from '../../model/paths.ts';
import type { Period } from '../../model/time.ts';
import { Timeline } from '../../model/timeline.ts';
import type { Database } from '../../store/database.ts';
import { editsTo } from '../../store/derived/actions.ts';
import { loadOwnership } from './calls.ts';

// A substitution over unnamed files could be in any commit, so it is found by time alone, and only for a short while.

const shortlyBefore = ({ authoredAt }: PlacedCommit): Period => ({
  from: authoredAt - EDIT_PATH_MARGIN,
  to: authoredAt + CLOCK_SLACK,
});

/** When the commits are authored that the sweeps among some edits can be in. */
export const sweptPeriods = (edits: Pick<Edit, 'path' | 'at'>[]): Period[] =>
  edits
    .filter(({ path }) => fileName(path) === ANY_FILE)
    .map(({ at }) => ({ from: at - CLOCK_SLACK, to: at + EDIT_PATH_MARGIN }));

export interface Sweeps {
  all: RootedEdit[];
  before(commit: PlacedCommit): Pick<Case, 'sweeps' | 'discards'>;
}

export async function loadSweeps(tx: Database, batch: PlacedCommit[]): Promise<Sweeps> {
  const rows = await editsTo(
    tx,
    batch.map((commit) => ({ ...shortlyBefore(commit), key: ANY_FILE })),
  );
  const sweeps = (await loadOwnership(tx, rows))
    .own(rows)
    .map((edit) => ({ ...edit, root: impliedRoot(edit.path, ANY_FILE) ?? '.' }));
  const byTime = new Timeline(sweeps, ({ at }) => [at]);
  return {
    all: sweeps,
    before(commit) {
      const recent = byTime.within(shortlyBefore(commit));
      const shown = (swap: number): boolean => commit.files.some((file) => file.swaps.includes(swap));
      return { sweeps: recent.filter(({ swaps }) => swaps.some(shown)), discards: recent.filter(isDiscard) };
    },
  };
}
