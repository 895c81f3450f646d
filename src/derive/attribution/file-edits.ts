import { inOrderOfCall } from '../../model/facts.ts';
import type { Fingerprint } from '../../privacy/fingerprint.ts';
import type { RootedEdit } from './case.ts';

export type Side = 'added' | 'removed' | 'swaps';

/** An edit that has a line, and how many copies of it. */
export interface Occurrence {
  edit: RootedEdit;
  copies: number;
}

/** The edits to one path, oldest first, by the lines that they touch: a line costs one look-up, however many sessions ran. */
export class FileEdits {
  readonly all: RootedEdit[];
  /** Those that replace, move or remove the file, or change it in an unknown way. */
  readonly wholesale: RootedEdit[];
  private readonly indexes = new Map<Side, Map<Fingerprint, Occurrence[]>>();

  constructor(edits: RootedEdit[]) {
    this.all = edits.toSorted(inOrderOfCall);
    this.wholesale = this.all.filter(({ kind }) => kind !== 'lines');
  }

  having(side: Side, line: Fingerprint): Occurrence[] {
    return (this.indexes.get(side) ?? this.index(side)).get(line) ?? [];
  }

  private index(side: Side): Map<Fingerprint, Occurrence[]> {
    const index = new Map<Fingerprint, Occurrence[]>();
    for (const edit of this.all) {
      if (side === 'removed' && edit.kind === 'rewrite') continue;
      for (const line of edit[side]) {
        const occurrences = index.get(line);
        const last = occurrences?.at(-1);
        if (last?.edit === edit) last.copies += 1;
        else if (occurrences) occurrences.push({ edit, copies: 1 });
        else index.set(line, [{ edit, copies: 1 }]);
      }
    }
    this.indexes.set(side, index);
    return index;
  }
}
