import { ascending, distinct } from '../../model/collections.ts';
import type { CommitFile } from '../../model/facts.ts';
import { Distinction, distinctionOf, type Fingerprint } from '../../privacy/fingerprint.ts';
import { Attempts, type Making } from './attempts.ts';
import type { Case, RootedEdit } from './case.ts';
import type { Occurrence, Side } from './file-edits.ts';
import { type Gap, gapsIn } from './gaps.ts';
import { Writers } from './writers.ts';

export interface LineMatch {
  edit: RootedEdit;
  /** How much the line says about who wrote the commit. */
  weight: number;
  /** The commit only reformats or moves this line: blame names the edit, and it earns nothing. */
  carried?: boolean;
  swapped?: boolean;
  /** Sessions in several folders made this change, and nothing shows whose was committed. `edit` is then contested. */
  tied?: RootedEdit[];
}

/** The edit behind each line that a commit adds to a file or removes from it. */
export interface FileMatch {
  file: CommitFile;
  added: (LineMatch | undefined)[];
  removed: (LineMatch | undefined)[];
  /** The edit that moved or deleted the file. */
  whole?: RootedEdit;
  /** Edits that changed it in a way that the transcript does not show. */
  unseen: RootedEdit[];
}

/** By distinction. */
const LINE_WEIGHTS = [0, 0.15, 0.6, 1];
const REMOVAL_FACTOR = 0.6;

export const addedWeight = (line: Fingerprint): number => LINE_WEIGHTS[distinctionOf(line)] ?? 0;
export const removedWeight = (line: Fingerprint): number => addedWeight(line) * REMOVAL_FACTOR;

/** The line number of each added line. */
export function lineNumbersOf({ runs }: CommitFile): number[] {
  const numbers: number[] = [];
  for (let index = 0; index < runs.length; index += 2) {
    const [start = 0, length = 0] = [runs[index], runs[index + 1]];
    for (let offset = 0; offset < length; offset++) numbers.push(start + offset);
  }
  return numbers;
}

function matchOf(edits: RootedEdit[], weight: number): LineMatch | undefined {
  const [edit, rival] = edits;
  if (!edit || !rival) return edit && { edit, weight };
  return { edit: { ...edit, actor: { ...edit.actor, contested: true } }, weight, tied: edits };
}

class LineMatcher {
  private readonly taken = new Map<Occurrence, number>();
  private readonly numbers: number[];

  constructor(
    private readonly file: CommitFile,
    private readonly writers: Writers,
    private readonly sweeps: RootedEdit[],
    private readonly attempts: Attempts,
  ) {
    this.numbers = lineNumbersOf(file);
  }

  match(): FileMatch {
    const { file, writers } = this;
    const added = file.added.map((line) =>
      distinctionOf(line) > Distinction.COMMON ? this.take('added', line) : undefined,
    );
    const removed = file.removed.map((line) => (distinctionOf(line) ? this.take('removed', line) : undefined));
    this.followNeighbours(added);
    for (const [index, line] of file.added.entries()) {
      if (added[index] || !distinctionOf(line)) continue;
      added[index] = this.take('added', line) ?? this.takeSwap(index) ?? this.carry(line);
    }
    this.followNeighbours(added);
    this.weighReplacements(added);
    const kind = file.status === 'deleted' ? 'delete' : file.status === 'renamed' ? 'move' : undefined;
    const [mover, rival] = kind ? this.attempts.likeliest(file, writers.pending(kind)) : [];
    const whole = rival ? undefined : mover;
    const rewrite = writers
      .pending('rewrite')
      .findLast((edit) => added.some((match) => match?.edit === edit && match.weight > 0));
    const remover = kind === 'delete' ? whole : rewrite;
    for (const [index, line] of file.removed.entries()) {
      // A write of the whole file removed whatever it lacks, and a swap removed the line that it changed.
      const edit = remover && !writers.wrote(remover, line) ? remover : undefined;
      if (edit) removed[index] ??= { edit, weight: kind === 'delete' ? removedWeight(line) : 0 };
    }
    this.completeRemovals(added, removed);
    return { file, added, removed, whole, unseen: writers.pending('opaque', 'move', 'delete') };
  }

  /** The last edit that has a copy of the line to spare. A line that several sessions wrote says less of each. */
  private take(side: Side, line: Fingerprint): LineMatch | undefined {
    const candidates = this.writers.of(side, line);
    if (!candidates.length) return undefined;
    const spare = candidates.filter((one) => side === 'swaps' || (this.taken.get(one) ?? 0) < one.copies);
    const chosen = this.attempts.likeliest(
      this.file,
      spare.map(({ edit }) => edit),
    );
    for (const one of spare) if (chosen.includes(one.edit)) this.takeCopy(one);
    const rivals = candidates.length > 1 ? new Set(candidates.map(({ edit }) => edit.actor.id)).size : 1;
    return matchOf(chosen, (side === 'removed' ? removedWeight(line) : addedWeight(line)) / rivals);
  }

  /** Says whether the edit had one left. */
  private takeCopy(occurrence: Occurrence): boolean {
    const taken = this.taken.get(occurrence) ?? 0;
    this.taken.set(occurrence, taken + 1);
    return taken < occurrence.copies;
  }

  private takeSwap(index: number): LineMatch | undefined {
    const swap = this.file.swaps[index];
    if (!swap) return undefined;
    const sweep = this.sweeps.findLast(({ swaps }) => swaps.includes(swap));
    const match = this.take('swaps', swap) ?? (sweep && { edit: sweep, weight: addedWeight(swap) });
    return match && { ...match, swapped: true };
  }

  /** A short line says more where its edit also replaced the very line that the commit replaces. */
  private weighReplacements(added: (LineMatch | undefined)[]): void {
    for (const [index, swap] of this.file.swaps.entries()) {
      const match = added[index];
      if (
        match?.weight &&
        swap &&
        this.writers.of('swaps', swap).every(({ edit }) => edit === match.edit) &&
        match.edit.swaps.includes(swap)
      )
        match.weight = Math.max(match.weight, addedWeight(swap));
    }
  }

  private carry(line: Fingerprint): LineMatch | undefined {
    const edit = distinctionOf(line) > Distinction.COMMON ? this.writers.earlier(line) : undefined;
    return edit && { edit, weight: 0, carried: true };
  }

  /** A blank, a brace or a common line proves nothing, and goes with the edit that wrote the line next to it. */
  private followNeighbours(added: (LineMatch | undefined)[]): void {
    if (!added.some(Boolean)) return;
    const gaps = gapsIn(this.file.added, this.numbers, added);
    const isContested = ({ sides }: Gap): boolean => distinct(sides.map((side) => added[side]?.edit)).length > 1;
    // Between two edits, each has only the copies that its other lines have left it.
    for (const { places, sides } of gaps.sort(ascending((gap) => Number(isContested(gap))))) {
      const enclosed = new Set(sides.map((side) => added[side]?.edit.actor.id)).size === 1;
      for (const lenient of [false, true])
        for (const side of sides)
          this.extend(added, added[side], side < (places[0] ?? 0) ? places : places.toReversed(), lenient, enclosed);
    }
  }

  /** Gives a neighbour's edit the lines at these places, up to the first that it did not write. */
  private extend(
    added: (LineMatch | undefined)[],
    neighbour: LineMatch | undefined,
    places: number[],
    lenient: boolean,
    enclosed: boolean,
  ): void {
    if (!neighbour || neighbour.tied) return;
    const { edit, carried } = neighbour;
    for (const index of places) {
      if (added[index]?.edit === edit) continue;
      if (added[index]) return;
      const line = this.file.added[index] ?? 0;
      const own = distinctionOf(line)
        ? this.writers.of('added', line).find((one) => one.edit === edit)
        : this.writers.wrote(edit, line);
      // A formatter may have added one blank or brace.
      const isStray = (): boolean =>
        enclosed && !distinctionOf(line) && places.every((at) => at === index || added[at]);
      const follows = lenient ? own || isStray() : own && this.takeCopy(own);
      if (!follows) return;
      added[index] = { edit, carried, weight: carried ? 0 : addedWeight(line) };
    }
  }

  /** Removed lines that prove nothing go with their neighbours too, and a swap replaces one line with one. */
  private completeRemovals(added: (LineMatch | undefined)[], removed: (LineMatch | undefined)[]): void {
    const swaps = added.filter((match) => match?.swapped);
    for (const [index, line] of this.file.removed.entries()) {
      const beside = distinctionOf(line) ? undefined : (removed[index - 1] ?? removed[index + 1]);
      if (removed[index]) continue;
      const cause = beside ?? swaps.shift();
      if (cause)
        removed[index] = {
          ...cause,
          weight: beside ? 0 : cause.weight * REMOVAL_FACTOR,
        };
    }
  }
}

/** Matches each file of a commit with the eligible edits. */
export function matchLines(subject: Case, eligible: (edit: RootedEdit) => boolean, making: Making): FileMatch[] {
  const { files } = subject.commit;
  const sweeps = subject.sweeps.filter(eligible);
  const edited = files.filter((file) => subject.editsTo(file.path).all.length || (sweeps.length && file.swaps.length));
  const writers = new Map(edited.map((file) => [file, new Writers(subject, file, eligible)]));
  const attempts = new Attempts(writers, making);
  return files.map((file) => {
    const own = writers.get(file);
    return own ? new LineMatcher(file, own, sweeps, attempts).match() : { file, added: [], removed: [], unseen: [] };
  });
}
