import { entryOf } from '../../model/collections.ts';
import { isWithin } from '../../model/paths.ts';
import { Distinction, distinctionOf } from '../../privacy/fingerprint.ts';
import { Strength, type Tie } from '../places.ts';
import { type Case, isInTime, type Lead, type RootedEdit } from './case.ts';
import { addedWeight } from './lines.ts';

export type Sighting = Tie & { sha: string };

/** About ten ordinary lines. */
const SUBSTANTIAL = 6;

/** Less will do where it is nearly all of a commit. */
const WHOLE_COMMIT = { weight: 3, part: 0.9 };

/**
 * What a commit shows of the folders whose edits touch its lines. It depends on no tie, so ties come out the same
 * in any order. `makers` are the leads from commands.
 */
export function sightingsOf({ commit, editsTo, lookback, places }: Case, makers: Lead[]): Sighting[] {
  const seen = new Map<string, { weight: number; actors: Set<string> }>();
  const see = (edits: RootedEdit[], weight: number): void => {
    const counted = new Set<string>();
    for (const edit of edits) {
      if (!isInTime(edit, lookback)) continue;
      const folder = entryOf(seen, edit.root, () => ({ weight: 0, actors: new Set<string>() }));
      folder.actors.add(edit.actor.id);
      if (!counted.has(edit.root)) folder.weight += weight;
      counted.add(edit.root);
    }
  };
  let total = 0;
  for (const file of commit.files) {
    const edits = editsTo(file.path);
    see(
      edits.wholesale.filter(({ kind }) => kind !== 'rewrite'),
      0,
    );
    for (const side of ['added', 'removed', 'swaps'] as const) {
      for (const line of new Set(file[side])) {
        const weight = side === 'added' && distinctionOf(line) > Distinction.COMMON ? addedWeight(line) : 0;
        total += weight;
        if (edits.all.length && distinctionOf(line))
          see(
            edits.having(side, line).map(({ edit }) => edit),
            weight,
          );
      }
    }
  }
  return [...seen].flatMap(([folder, { weight, actors }]) => {
    const committedThere = makers.some(({ actor, cwd }) => actors.has(actor.id) && cwd && isWithin(folder, cwd));
    const substantial = weight >= SUBSTANTIAL || (weight >= WHOLE_COMMIT.weight && weight >= WHOLE_COMMIT.part * total);
    const strength = committedThere ? Strength.COMMAND : substantial ? Strength.CONTENT : Strength.NONE;
    const known = places.checkoutOver(folder);
    return commit.repositoryIds
      .filter((id) => known?.path !== folder || !known.ids.includes(id))
      .map((repositoryId) => ({ sha: commit.sha, folder, repositoryId, strength }));
  });
}
