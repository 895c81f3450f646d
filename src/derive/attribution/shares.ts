import { type Edge, type EdgeFile, type LineOwner, workByPath } from '../../model/attribution.ts';
import { entryOf, sumOf } from '../../model/collections.ts';
import { countEach, distinctionOf, takeOne } from '../../privacy/fingerprint.ts';
import { type Case, callOf, idsOf, type Lead } from './case.ts';
import { type FileMatch, type LineMatch, lineNumbersOf } from './lines.ts';

export type Portion = Pick<Edge, 'share' | 'insertions' | 'deletions' | 'files' | 'work'>;

export const emptyPortion = (): Portion => ({ share: 0, insertions: 0, deletions: 0, files: [], work: [] });

const writerOf = (match: LineMatch | undefined, credited: Set<string>): string | undefined =>
  match && !match.edit.actor.contested && (match.carried || credited.has(match.edit.actor.id))
    ? match.edit.actor.id
    : undefined;

/** For a rewrite: by path, the lines that each session had in the originals. Some came from commands, not edits. */
function inheritedWork({ sources }: Case, credited: Set<string>): Map<string, [string, Map<number, number>][]> {
  const inherited = new Map<string, [string, Map<number, number>][]>();
  for (const edge of sources.flatMap(({ edges }) => edges).filter(({ sessionId }) => credited.has(sessionId))) {
    for (const [path, work] of workByPath(edge))
      entryOf(inherited, path, () => []).push([edge.sessionId, countEach(work)]);
  }
  return inherited;
}

/** The makers that did more than carry a commit. None if it takes in one that no session wrote. */
export function authorsOf({ sources }: Case, makers: Lead[]): string[] {
  const carriesAnothers = sources.some(({ edges }) => !edges.some(({ share }) => share));
  return carriesAnothers ? [] : idsOf(makers.filter(({ carried }) => !carried));
}

/**
 * Divides a commit's lines among the credited sessions. A line has one owner at most, so shares sum to at most 1.
 * The session that made the commit also gets the files that its commands wrote: those that it is seen to touch, or,
 * unless it only carried another's commit, all of them when nobody's edits explain any.
 */
export function portionsOf(
  subject: Case,
  matches: FileMatch[],
  credited: Set<string>,
  makers: Lead[],
): Map<string, Portion> {
  const inherited = inheritedWork(subject, credited);
  const owned = matches.map(({ file, added, removed, whole, unseen }) => {
    const ownerOf = (match: LineMatch | undefined, unit: number): string | undefined =>
      (match?.carried ? undefined : writerOf(match, credited)) ??
      inherited.get(file.path)?.find(([, units]) => takeOne(units, unit))?.[0];
    const units = [...file.added, ...file.removed.map((line) => -line)];
    const owners = units.map((unit, index) =>
      ownerOf(index < file.added.length ? added[index] : removed[index - file.added.length], unit),
    );
    // An edge's work leaves out blanks and braces, so a file that is inherited whole takes them along.
    const [heir, ...others] = new Set(owners.filter((_, index) => distinctionOf(Math.abs(units[index] ?? 0))));
    if (heir && !others.length && !added.some(Boolean) && !removed.some(Boolean)) owners.fill(heir);
    return { file, units, owners, whole, unseen };
  });
  const unexplained = !owned.some(({ owners }) => owners.some(Boolean));
  const [makerIds, authors] = [idsOf(makers), authorsOf(subject, makers)];
  const total = sumOf(owned, ({ units }) => units.length);
  const portions = new Map<string, Portion>();
  for (const { file, units, owners, whole, unseen } of owned) {
    const touchers = makerIds.filter((id) => unseen.some(({ actor }) => actor.id === id));
    const [writer, rival] = touchers.length || !unexplained ? touchers : authors;
    if (writer && !rival && !owners.some(Boolean)) owners.fill(writer);
    const shares = new Map<string, EdgeFile>();
    const shareOf = (id: string): EdgeFile =>
      entryOf(shares, id, () => ({ path: file.path, insertions: 0, deletions: 0, units: 0 }));
    if (whole && credited.has(whole.actor.id)) shareOf(whole.actor.id);
    for (const [index, owner] of owners.entries()) {
      if (!owner) continue;
      const unit = units[index] ?? 0;
      const share = shareOf(owner);
      share[index < file.added.length ? 'insertions' : 'deletions'] += 1;
      if (!distinctionOf(Math.abs(unit))) continue;
      share.units += 1;
      entryOf(portions, owner, emptyPortion).work.push(unit);
    }
    for (const [id, share] of shares) {
      const portion = entryOf(portions, id, emptyPortion);
      portion.files.push(share);
      portion.insertions += share.insertions;
      portion.deletions += share.deletions;
      portion.share = total && (portion.insertions + portion.deletions) / total;
    }
  }
  if (![...portions.values()].some(({ share }) => share))
    for (const id of authors) entryOf(portions, id, emptyPortion).share = 1 / authors.length;
  return portions;
}

/** For blame: the runs of added lines whose writer is known. */
export function lineOwnersOf(matches: FileMatch[], credited: Set<string>): [path: string, owners: LineOwner[]][] {
  return matches.flatMap(({ file, added }): [string, LineOwner[]][] => {
    const numbers = added.length ? lineNumbersOf(file) : [];
    const owners: LineOwner[] = [];
    for (const [index, match] of added.entries()) {
      const [sessionId, line = 0, last] = [writerOf(match, credited), numbers[index], owners.at(-1)];
      if (!match || !sessionId) continue;
      if (last?.end === line - 1 && last.call === match.edit.call && last.trajectoryId === match.edit.trajectoryId)
        last.end = line;
      else owners.push({ start: line, end: line, sessionId, ...callOf(match.edit) });
    }
    return owners.length ? [[file.path, owners]] : [];
  });
}
