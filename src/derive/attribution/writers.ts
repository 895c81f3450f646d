import { entryOf, sumOf } from '../../model/collections.ts';
import type { CommitFile } from '../../model/facts.ts';
import { countEach, Distinction, distinctionOf, type Fingerprint } from '../../privacy/fingerprint.ts';
import { type Case, isInTime, type Landing, type RootedEdit } from './case.ts';
import { discardsOf } from './discards.ts';
import type { FileEdits, Occurrence, Side } from './file-edits.ts';
import { CLOCK_SLACK } from './limits.ts';

/** A whole-file write after the author date must be at least this new to the commit, or it only repeated the file. */
const NEW_ENOUGH = 0.9;

const landingsIn = (ids: string[], landings: Landing[]): Landing[] =>
  landings.filter(({ repositoryIds }) => repositoryIds.some((id) => ids.includes(id)));

/** Finds the edits that could have put a line into one file of a commit. */
export class Writers {
  private readonly edits: FileEdits;
  private readonly landings: { all: Landing[]; here: Landing[] };
  private readonly landingsByEdit = new Map<RootedEdit, Landing[]>();
  private readonly removed: Map<Fingerprint, number>;
  private readonly discards: RootedEdit[];
  private readonly verdicts = new Map<RootedEdit, boolean>();
  private readonly putBack = new Map<RootedEdit, Map<Fingerprint, number>>();
  private readonly over = new Map<RootedEdit, boolean>();
  private readonly found: Record<Side, Map<Fingerprint, Occurrence[]>> = {
    added: new Map(),
    removed: new Map(),
    swaps: new Map(),
  };

  /** `eligible` says whether an edit was made in this commit's repository. */
  constructor(
    private readonly subject: Case,
    private readonly file: CommitFile,
    private readonly eligible: (edit: RootedEdit) => boolean,
  ) {
    this.edits = subject.editsTo(file.path);
    const all = subject.landings(file.path);
    this.landings = { all, here: landingsIn(subject.commit.repositoryIds, all) };
    this.removed = countEach(file.removed);
    this.discards = discardsOf(subject, file, this.edits);
  }

  /** Oldest first. Edits from before the author date rule out those that only an amend could have taken in. */
  of(side: Side, line: Fingerprint): Occurrence[] {
    const having = this.edits.having(side, line);
    if (!having.length) return having;
    const known = this.found[side].get(line);
    if (known) return known;
    const unspent = having.filter((one) => this.inTime(one.edit) && !this.isSpent(side, line, one));
    const timely = unspent.length > 1 ? unspent.filter(({ edit }) => !this.isLate(edit)) : unspent;
    const candidates = timely.length ? timely : unspent;
    const found =
      side === 'added'
        ? candidates.filter((one) => !this.repeats(line, one, candidates) && !this.isTakenBack(line, one, candidates))
        : candidates;
    this.found[side].set(line, found);
    return found;
  }

  /** For a line that the commit only reformats or moves: the edit that wrote it for an earlier commit. */
  earlier(line: Fingerprint): RootedEdit | undefined {
    if (!this.removed.has(line)) return undefined;
    return this.edits
      .having('added', line)
      .findLast((one) => this.inTime(one.edit) && this.hasLanded('added', line, one))?.edit;
  }

  /** Edits of these kinds that no earlier commit to the file has taken in. */
  pending(...kinds: RootedEdit['kind'][]): RootedEdit[] {
    return this.edits.wholesale.filter(
      (edit) => kinds.includes(edit.kind) && this.inTime(edit) && !this.isLate(edit) && !this.isOver(edit),
    );
  }

  wrote(edit: RootedEdit, line: Fingerprint): Occurrence | undefined {
    return this.edits.having('added', line).find((one) => one.edit === edit);
  }

  private isLate(edit: RootedEdit): boolean {
    return edit.at > this.subject.commit.authoredAt + CLOCK_SLACK;
  }

  private inTime(edit: RootedEdit): boolean {
    return entryOf(this.verdicts, edit, () => {
      if (!isInTime(edit, this.subject.lookback) || !this.eligible(edit) || this.isDiscarded(edit)) return false;
      return edit.kind !== 'rewrite' || !this.isLate(edit) || this.isNew(edit);
    });
  }

  private isDiscarded(edit: RootedEdit): boolean {
    return this.discards.some(({ root, at }) => root === edit.root && at > (edit.via ?? edit.at));
  }

  private isNew(edit: RootedEdit): boolean {
    const added = new Set(this.file.added);
    const lines = edit.added.filter(distinctionOf);
    return lines.filter((line) => added.has(line)).length >= NEW_ENOUGH * lines.length;
  }

  /** An edit in a folder that only evidence ties to several repositories may have landed in any of them. */
  private landingsOf(edit: RootedEdit): Landing[] {
    const [{ all, here }, { places, commit }, { root, actor }] = [this.landings, this.subject, edit];
    if (all.length === here.length || places.isCheckout(root)) return here;
    return entryOf(this.landingsByEdit, edit, () =>
      landingsIn([...commit.repositoryIds, ...places.repositoriesFor(root, actor.id, actor.origin)], all),
    );
  }

  private landingsAfter(edit: RootedEdit): Landing[] {
    return this.landingsOf(edit).filter(({ authoredAt }) => edit.at <= authoredAt + CLOCK_SLACK / 2);
  }

  private hasLanded(side: Side, line: Fingerprint, { edit, copies }: Occurrence): boolean {
    return this.landingsOf(edit).some(
      (landing) =>
        edit.at <= landing.authoredAt + CLOCK_SLACK / 2 &&
        landing.copies(side, line) >= (side === 'swaps' ? 1 : copies),
    );
  }

  /** Whether an earlier commit took in a change to the whole file. */
  private isOver(edit: RootedEdit): boolean {
    const holdsIt = (landing: Landing): boolean =>
      edit.added.some((line) => distinctionOf(line) > Distinction.COMMON && landing.copies('added', line));
    return entryOf(this.over, edit, () =>
      this.landingsAfter(edit).some((landing) => edit.kind !== 'rewrite' || holdsIt(landing)),
    );
  }

  /** An edit's line lands once. If a later commit has it again, someone else put it there. */
  private isSpent(side: Side, line: Fingerprint, occurrence: Occurrence): boolean {
    // A line that a whole-file write held, and that its commit did not add, was in the file already.
    return (
      this.hasLanded(side, line, occurrence) || (occurrence.edit.kind === 'rewrite' && this.isOver(occurrence.edit))
    );
  }

  /** Whether later edits removed every copy that edits had written, and not one that the commit removes. */
  private isTakenBack(line: Fingerprint, { edit }: Occurrence, candidates: Occurrence[]): boolean {
    const removals = this.edits.having('removed', line);
    if (!removals.length) return false;
    const copiesIn = (occurrences: Occurrence[], counts: (other: RootedEdit) => boolean): number =>
      sumOf(occurrences, (one) => (one.edit.root === edit.root && counts(one.edit) ? one.copies : 0));
    const gone = copiesIn(removals, (other) => other.at > edit.at && other.status === 'ok' && !this.isLate(other));
    return gone - (this.removed.get(line) ?? 0) >= copiesIn(candidates, () => true);
  }

  private copiesPutBack(line: Fingerprint, edit: RootedEdit): number {
    if (edit.kind !== 'rewrite' || !edit.removed.length) return 0;
    return entryOf(this.putBack, edit, () => countEach(edit.removed)).get(line) ?? 0;
  }

  /** Whether a session had read the line in the file, without having written it there. */
  private putsBackAnothers(line: Fingerprint, edit: RootedEdit, copies: number): boolean {
    const wroteIt = ({ edit: other }: Occurrence): boolean =>
      other.actor.id === edit.actor.id &&
      other.at < edit.at &&
      isInTime(other, this.subject.lookback) &&
      !this.copiesPutBack(line, other);
    return this.copiesPutBack(line, edit) >= copies && !this.edits.having('added', line).some(wroteIt);
  }

  /** Whether a whole-file write only kept a line that was there. */
  private repeats(line: Fingerprint, { edit, copies }: Occurrence, candidates: Occurrence[]): boolean {
    if (edit.kind !== 'rewrite') return false;
    if ((this.removed.get(line) ?? 0) >= copies || this.putsBackAnothers(line, edit, copies)) return true;
    const before = candidates
      .slice(
        0,
        candidates.findIndex((one) => one.edit === edit),
      )
      .findLast((one) => one.edit.root === edit.root);
    if (!before || before.copies < copies) return false;
    const between = (other: RootedEdit): boolean =>
      other.root === edit.root && other.at > before.edit.at && other.at < edit.at;
    const erased = this.edits.wholesale.some(
      (other) => between(other) && (other.kind === 'rewrite' || other.kind === 'delete'),
    );
    return !erased && !this.edits.having('removed', line).some((one) => between(one.edit));
  }
}
