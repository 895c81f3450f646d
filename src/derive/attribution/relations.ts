import type { Relation } from '../../model/attribution.ts';
import { ascending, groupBy } from '../../model/collections.ts';
import { Reach } from '../../model/facts.ts';
import { inversePatchKey } from '../../model/keys.ts';
import { listedSubjects, pickedShas, plainSubject, revertedShas } from '../../model/messages.ts';
import { holds } from '../../model/time.ts';
import { distinctionOf } from '../../privacy/fingerprint.ts';
import type { PlacedCommit } from './case.ts';
import { lookbackOf } from './limits.ts';
import { LinePool, namesOf, poolsOf, weightOf } from './line-pool.ts';

/** The same patch is the same change if it weighs this much. A smaller one needs the same subject too. */
const DISTINCT_PATCH = 3;
/** A squash holds at least this part of each commit in it. Review changes the rest. */
const SQUASHED_PART = 0.7;

/** Edges pass only from earlier commits to later ones, so they never pass in a circle. */
export const inOrderOfMaking = ascending<PlacedCommit>(
  ({ committedAt }) => committedAt,
  ({ reach }) => reach,
  ({ sha }) => sha,
);

const sameWording = (a: PlacedCommit, b: PlacedCommit): boolean => plainSubject(a.subject) === plainSubject(b.subject);
const adjacent = (a: PlacedCommit, b: PlacedCommit): boolean => a.parents.includes(b.sha) || b.parents.includes(a.sha);
const sharePath = (a: PlacedCommit, b: PlacedCommit): boolean =>
  a.files.some(({ path }) => b.files.some((file) => file.path === path));

/** Whether the commit makes every move of one that only moves files. */
const repeatsMoves = (commit: PlacedCommit, old: PlacedCommit): boolean =>
  old.files.every(
    ({ path, oldPath }) =>
      oldPath !== null && commit.files.some((file) => file.path === path && file.oldPath === oldPath),
  );

function shareLine(a: PlacedCommit, b: PlacedCommit): boolean {
  const lines = new Set(a.files.flatMap(({ added, removed }) => [...added, ...removed]));
  return b.files.some(({ added, removed }) =>
    [...added, ...removed].some((line) => distinctionOf(line) > 1 && lines.has(line)),
  );
}

function isForm(commit: PlacedCommit, old: PlacedCommit): boolean {
  if (pickedShas(commit.message).some((sha) => old.sha.startsWith(sha))) return true;
  if (adjacent(commit, old)) return false;
  const samePatch = commit.patchKey !== null && commit.patchKey === old.patchKey;
  if (commit.authoredAt !== old.authoredAt || commit.authorEmail !== old.authorEmail) {
    const reapplied = /^(?:Revert|Reapply) /.test(commit.subject);
    return (
      samePatch &&
      (weightOf(commit) >= DISTINCT_PATCH || reapplied || (sameWording(commit, old) && commit.reach !== old.reach))
    );
  }
  if (samePatch) return true;
  // Agents share one identity, and two of them can commit in the same second. Neither commit is then a rewrite.
  if (commit.committedAt === commit.authoredAt && old.reach > 0) return false;
  const bare = !commit.files.length && !old.files.length;
  return bare
    ? sameWording(commit, old)
    : sharePath(commit, old) && (sameWording(commit, old) || shareLine(commit, old));
}

function squashedInto(commit: PlacedCommit, earlier: PlacedCommit[]): PlacedCommit[] {
  const listed = new Set(listedSubjects(commit.message).map(plainSubject));
  const isListed = (old: PlacedCommit): boolean => listed.has(plainSubject(old.subject));
  const strangers = earlier.filter((old) => old.parents.length < 2 && !commit.parents.includes(old.sha));
  if (!strangers.length) return [];
  const [pool, undoing] = poolsOf(commit);
  const isRepeated = (old: PlacedCommit): boolean => pool.holding(old) >= DISTINCT_PATCH && undoing.holding(old) < 1;
  // A commit that is as firmly in the history may be an ancestor, unless it is listed or its change is made again.
  const candidates = strangers.filter(
    (old) => old.reach < commit.reach || (old.reach < Reach.DEFAULT && (isListed(old) || isRepeated(old))),
  );
  const squashed = new Set(
    candidates.filter((old) => {
      const [held, weight] = [pool.holding(old), weightOf(old)];
      return isListed(old)
        ? held > 0 || (!weight && sharePath(commit, old))
        : (held >= 1 && held >= SQUASHED_PART * weight) || (!weight && repeatsMoves(commit, old));
    }),
  );
  // One step of a branch may be undone by another, and so be in the squash without leaving a line there.
  const waiting = new Set(candidates.filter((old) => !squashed.has(old)));
  // A step with too few lines to tell it by, such as a move, an image or a lock file, goes with its branch.
  const paths = new Set(commit.files.map(({ path }) => path));
  const goesAlong = (old: PlacedCommit, weight: number): boolean =>
    weight < 1 && old.files.every(({ path }) => paths.has(path));
  for (const member of squashed) {
    pool.add(member, -1);
    for (const old of waiting) {
      if (![...squashed].some((other) => adjacent(other, old))) continue;
      const weight = weightOf(old);
      if (isListed(old) || goesAlong(old, weight) || (weight > 0 && pool.holding(old) >= SQUASHED_PART * weight)) {
        squashed.add(old);
        waiting.delete(old);
      }
    }
  }
  return [...squashed];
}

/** Commits that are less firmly in the history, and hold nearly all that this one does. */
function splitFrom(commit: PlacedCommit, earlier: PlacedCommit[]): PlacedCommit[] {
  const wholes = earlier.filter(({ reach }) => reach < commit.reach);
  if (!wholes.length) return [];
  const least = Math.max(DISTINCT_PATCH, SQUASHED_PART * weightOf(commit));
  const [doing, undoing] = poolsOf(commit);
  return wholes.filter((old) => doing.holding(old) - undoing.holding(old) >= least);
}

/** A commit is as good as squashed once its pieces hold it between them. Until then it stands by itself. */
export function settlePieces(relations: Relation[], commits: Map<string, PlacedCommit>): Relation[] {
  const pieces = relations.filter(({ kind }) => kind === 'piece');
  const landed = [...groupBy(pieces, ({ source }) => source)].flatMap(([source, own]) => {
    const [whole, pool] = [commits.get(source), new LinePool()];
    for (const piece of own.flatMap(({ target }) => commits.get(target) ?? [])) pool.add(piece, 1);
    return whole && pool.holding(whole) >= SQUASHED_PART * weightOf(whole) ? own : [];
  });
  return [
    ...relations.filter(({ kind }) => kind !== 'piece'),
    ...landed.map((relation): Relation => ({ ...relation, kind: 'squash' })),
  ];
}

export const saysRevert = ({ subject }: PlacedCommit): boolean => /^revert\b/i.test(subject);

/** The revert of a merge undoes commits that it does not name. */
function undoneBy(commit: PlacedCommit, earlier: PlacedCommit[]): PlacedCommit[] {
  const [doing, undoing] = poolsOf(commit);
  return earlier.filter(
    (old) => undoing.holding(old) - doing.holding(old) >= Math.max(1, SQUASHED_PART * weightOf(old)),
  );
}

/** How a commit relates to earlier ones. `others` must hold those that share a key or a recent path with it. */
export function relationsOf(commit: PlacedCommit, others: PlacedCommit[]): Relation[] {
  const earlier = others
    .filter(
      (old) => inOrderOfMaking(old, commit) < 0 && old.repositoryIds.some((id) => commit.repositoryIds.includes(id)),
    )
    .sort(inOrderOfMaking);
  const lookback = lookbackOf(commit);
  const isRecent = (old: PlacedCommit): boolean =>
    lookback.some((period) => holds(period, Math.max(old.authoredAt, old.committedAt)));
  const named = revertedShas(commit.message);
  const undone = inversePatchKey(commit.files);
  const reverted = new Set(
    others.filter((old) => old.sha !== commit.sha && named.some((sha) => old.sha.startsWith(sha))),
  );
  const inverse = earlier.findLast((old) => undone !== null && old.patchKey === undone && isRecent(old));
  if (inverse && !reverted.size && (saysRevert(commit) || weightOf(commit) >= DISTINCT_PATCH)) reverted.add(inverse);
  if (saysRevert(commit) && [...reverted].every(({ parents }) => parents.length > 1))
    for (const old of undoneBy(commit, earlier.filter(isRecent))) reverted.add(old);

  const forms = earlier.filter((old) => !reverted.has(old) && isForm(commit, old));
  const names = new Set(commit.files.flatMap(namesOf));
  const overlaps = (old: PlacedCommit): boolean => old.files.some(({ path }) => names.has(path));
  const parts =
    commit.parents.length > 1
      ? []
      : earlier.filter((old) => isRecent(old) && !reverted.has(old) && !forms.includes(old) && overlaps(old));
  const squashed = squashedInto(commit, parts);
  const split = squashed.length || forms.length ? [] : splitFrom(commit, parts);
  const relate =
    (kind: Relation['kind']) =>
    (old: PlacedCommit): Relation => ({ target: commit.sha, source: old.sha, kind });
  return [
    ...[...reverted].map(relate('revert')),
    ...forms.map(relate('form')),
    ...squashed.map(relate('squash')),
    ...split.map(relate('piece')),
  ];
}
