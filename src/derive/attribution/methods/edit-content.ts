import { Level } from '../../../model/attribution.ts';
import { entryOf, leastBy, sumOf } from '../../../model/collections.ts';
import { plural } from '../../../model/text.ts';
import { DAY, isoSeconds } from '../../../model/time.ts';
import { countEach, takeOne } from '../../../privacy/fingerprint.ts';
import { type Case, callOf, type Lead, type RootedEdit } from '../case.ts';
import { CONFIDENCE } from '../confidence.ts';
import { EDIT_PATH_MARGIN } from '../limits.ts';
import { addedWeight, type FileMatch, type LineMatch, removedWeight } from '../lines.ts';

interface Tally {
  /** How many sessions made these very changes, each in a folder of its own. */
  claimants: number;
  weight: number;
  added: number;
  removed: number;
  files: Set<string>;
  edits: Map<RootedEdit, number>;
}

/** Moving or deleting a file weighs as much as one rare line. */
const WHOLE_FILE_WEIGHT = 1;
/** Work that lay uncommitted for longer was more often dropped, and its lines written again by someone else. */
const FRESH = 2 * DAY;
const STALE_FACTOR = 0.5;

/** Credit needs this much weight, and this part of the commit's weight, on any one row. */
const SUBSTANTIAL = [
  { weight: 6, part: 0 },
  { weight: 1.5, part: 0.2 },
  { weight: 0.5, part: 0.8 },
];
const OVERWHELMING = { weight: 5, part: 0.5 };
const SLIGHT = 0.5;

function tallies({ commit }: Case, matches: FileMatch[]): Tally[] {
  const byActor = new Map<string, Tally>();
  const count = (match: LineMatch, path: string, side?: 'added' | 'removed'): void => {
    const { weight, tied } = match;
    for (const edit of tied ?? [match.edit]) {
      const tally = entryOf(byActor, tied ? `${edit.actor.id} tied` : edit.actor.id, () => ({
        claimants: 1,
        weight: 0,
        added: 0,
        removed: 0,
        files: new Set<string>(),
        edits: new Map(),
      }));
      tally.claimants = Math.max(tally.claimants, tied?.length ?? 1);
      tally.weight += commit.authoredAt - edit.at > FRESH ? weight * STALE_FACTOR : weight;
      tally.edits.set(edit, (tally.edits.get(edit) ?? 0) + weight);
      tally.files.add(path);
      if (side) tally[side] += 1;
    }
  };
  for (const { file, added, removed, whole } of matches) {
    for (const match of added) if (match && !match.carried) count(match, file.path, 'added');
    for (const match of removed) if (match) count(match, file.path, 'removed');
    if (whole && !file.cut) count({ edit: whole, weight: WHOLE_FILE_WEIGHT }, file.path);
  }
  return [...byActor.values()];
}

/** What there is to explain in a file. A line that it only moves or reformats is nobody's writing. */
function weightOf({ file, added, removed, whole }: FileMatch): { matched: number; unmatched: number } {
  const weight = {
    matched: whole ? WHOLE_FILE_WEIGHT : 0,
    unmatched: !whole && file.status === 'renamed' ? WHOLE_FILE_WEIGHT : 0,
  };
  const weigh = (lines: number[], found: FileMatch['added'], others: number[], own: (line: number) => number): void => {
    const opposite = countEach(others);
    for (const [index, line] of lines.entries()) {
      const [match, moved] = [found[index], takeOne(opposite, line)];
      if (match && !match.carried) weight.matched += match.swapped ? match.weight : Math.max(match.weight, own(line));
      else if (!moved) weight.unmatched += own(line);
    }
  };
  weigh(file.added, added, file.removed, addedWeight);
  weigh(file.removed, removed, file.added, removedWeight);
  return weight;
}

/** Lines that the commit adds or removes are lines that the session's edits added or removed. */
export function editContent(subject: Case, matches: FileMatch[], makerIds: Set<string>): Lead[] {
  const found = tallies(subject, matches);
  if (!found.length) return [];
  const weights = matches.map((match) => ({ match, weight: weightOf(match) }));
  return found.flatMap(({ claimants, weight, added, removed, files, edits }): Lead[] => {
    const [edit] =
      leastBy(
        edits,
        ([, weight]) => -weight,
        ([{ at }]) => at,
      ) ?? [];
    if (!edit) return [];
    // Of a file that its command changed too, the lines that no edit shows may be its own as well.
    const commanded = ({ file, unseen }: FileMatch): boolean =>
      files.has(file.path) &&
      unseen.some(({ actor, at }) => actor.id === edit.actor.id && subject.commit.authoredAt - at <= EDIT_PATH_MARGIN);
    const total = sumOf(weights, ({ match, weight }) => weight.matched + (commanded(match) ? 0 : weight.unmatched));
    const meets = (bar: { weight: number; part: number }): boolean =>
      weight >= bar.weight && weight >= bar.part * total;
    // The session that made the commit needs no more proof that its own edits are in it.
    const substantial = makerIds.has(edit.actor.id) || SUBSTANTIAL.some(meets);
    if (!substantial && weight < SLIGHT) return [];
    const [level, confidence] = meets(OVERWHELMING)
      ? [Level.PROVEN, CONFIDENCE.overwhelmingContent]
      : substantial
        ? [Level.LIKELY, CONFIDENCE.substantialContent]
        : [Level.WEAK, CONFIDENCE.slightContent];
    const lines = `${plural(added, 'added line')} and ${plural(removed, 'removed line')} in ${plural(files.size, 'file')}`;
    const rivalry = claimants > 1 ? ' So do those of a session in another folder.' : '';
    const summary = `Its edits account for ${lines}, most of all the one at ${isoSeconds(edit.at)}.${rivalry}`;
    return [
      {
        actor: edit.actor,
        method: 'EDIT_CONTENT',
        level: claimants > 1 ? Level.AMBIGUOUS : level,
        confidence: confidence / claimants,
        roles: ['WROTE'],
        summary,
        call: callOf(edit),
      },
    ];
  });
}
