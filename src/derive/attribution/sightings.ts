import { entryOf, sumOf } from '../../model/collections.ts';
import { isWithin } from '../../model/paths.ts';
import { HOUR, holds } from '../../model/time.ts';
import { Distinction, distinctionOf } from '../../privacy/fingerprint.ts';
import { Strength, type Tie, visitOf } from '../places.ts';
import { type Case, idsOf, isInTime, type Lead, type RootedEdit } from './case.ts';
import type { Side } from './file-edits.ts';
import { CLOCK_SLACK } from './limits.ts';
import { addedWeight } from './lines.ts';

export type Sighting = Tie & { sha: string };

/** About ten ordinary lines. */
const SUBSTANTIAL = 6;

/** Less will do where it is nearly all of a commit. */
const WHOLE_COMMIT = { weight: 3, part: 0.9 };

/** A smaller change must be the folder's to the letter, and this fresh. */
const JUST_BEFORE = HOUR;

/** Whether edits in a folder had just made every replacement of the commit, which makes no other change. */
function madeExactly({ commit, editsTo }: Case, folder: string): boolean {
  const fresh = { from: commit.authoredAt - JUST_BEFORE, to: commit.authoredAt + CLOCK_SLACK };
  const shown = (path: string, side: Side) => (line: number) =>
    !distinctionOf(line) ||
    editsTo(path)
      .having(side, line)
      .some(({ edit }) => edit.root === folder && holds(fresh, edit.at));
  return (
    commit.files.some(({ swaps }) => swaps.some((swap) => distinctionOf(swap) > Distinction.COMMON)) &&
    commit.files.every(
      ({ path, added, removed }) => added.every(shown(path, 'added')) && removed.every(shown(path, 'removed')),
    )
  );
}

const SWEPT_LINES = 10;

/** Whether substitutions over a folder's files account for nearly all of a commit's lines, and for many. */
function sweptAll({ commit, sweeps }: Case, folder: string): boolean {
  const made = new Set(sweeps.filter(({ root }) => root === folder).flatMap(({ swaps }) => swaps));
  const swept = made.size && sumOf(commit.files, ({ swaps }) => swaps.filter((swap) => made.has(swap)).length);
  return swept >= SWEPT_LINES && swept >= WHOLE_COMMIT.part * sumOf(commit.files, ({ added }) => added.length);
}

/**
 * What a commit shows of the folders whose edits touch its lines. It depends on no tie, so ties come out the same
 * in any order. `makers` are the leads from commands.
 */
export function sightingsOf(subject: Case, makers: Lead[]): Sighting[] {
  const { commit, editsTo, lookback, places } = subject;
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
  see(subject.sweeps, 0);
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
    const committers = makers.filter(({ actor, cwd }) => actors.has(actor.id) && cwd && isWithin(folder, cwd));
    const renamed = committers.some(
      ({ actor: { origin } }) => origin?.home === folder && !places.mayHaveRemote(commit.repositoryIds, origin.remote),
    );
    const substantial = weight >= SUBSTANTIAL || (weight >= WHOLE_COMMIT.weight && weight >= WHOLE_COMMIT.part * total);
    const strength = committers.length
      ? Strength[renamed ? 'RENAMED' : 'COMMAND']
      : substantial || madeExactly(subject, folder) || sweptAll(subject, folder)
        ? Strength.CONTENT
        : Strength.NONE;
    const known = places.isCheckout(folder) ? places.repositoriesAt(folder) : [];
    return commit.repositoryIds.flatMap((repositoryId) => {
      const visits =
        known.length && known.every((id) => id === repositoryId)
          ? []
          : idsOf(committers).map((id) => visitOf(folder, id));
      const names = known.includes(repositoryId) ? visits : [folder, ...visits];
      return names.map((name) => ({ sha: commit.sha, folder: name, repositoryId, strength }));
    });
  });
}
