import { ascending, entryOf, indexBy, sumOf } from '../../model/collections.ts';
import type { CommitFile } from '../../model/facts.ts';
import { isWithin } from '../../model/paths.ts';
import { distinctionOf } from '../../privacy/fingerprint.ts';
import type { RootedEdit } from './case.ts';
import type { Writers } from './writers.ts';

/** What a commit's commands and message say of its making. */
export interface Making {
  /** Where its commit command ran. */
  committedIn: string[];
  /** The sessions that have credit without their lines. */
  linked: Set<string>;
}

/** Parallel attempts at one task share lines. This says which folder's a commit took. */
export class Attempts {
  private readonly byFile = new Map<CommitFile, Map<string, number>>();
  private readonly totals = new Map<string, number>();

  constructor(
    private readonly writers: Map<CommitFile, Writers>,
    private readonly making: Making,
  ) {}

  /** Of edits in order, the last in the likeliest folder. Where folders are equally likely, one for each session. */
  likeliest(file: CommitFile, edits: RootedEdit[]): RootedEdit[] {
    if (edits.length < 2) return edits;
    const lastByFolder = new Set(indexBy(edits, ({ root }) => root).values());
    if (lastByFolder.size < 2) return [...lastByFolder];
    const { committedIn, linked } = this.making;
    const compare = ascending<RootedEdit>(
      ({ root }) => (committedIn.some((cwd) => isWithin(root, cwd)) ? root.length : -1),
      ({ root }) => this.explainedIn(file).get(root) ?? 0,
      ({ actor }) => Number(linked.has(actor.id)),
      ({ root }) => this.explainedInAll(root),
    );
    const best = [...lastByFolder].reduce((one, other) => (compare(one, other) < 0 ? other : one));
    const equals = edits.filter((edit) => lastByFolder.has(edit) && !compare(edit, best));
    return [...indexBy(equals, ({ actor }) => actor.id).values()];
  }

  /** By folder: how many of the lines that a commit changes in a file its edits explain. */
  private explainedIn(file: CommitFile): Map<string, number> {
    return entryOf(this.byFile, file, () => {
      const counts = new Map<string, number>();
      for (const side of ['added', 'removed', 'swaps'] as const) {
        for (const line of file[side].filter(distinctionOf)) {
          const occurrences = this.writers.get(file)?.of(side, line) ?? [];
          for (const root of new Set(occurrences.map(({ edit }) => edit.root)))
            counts.set(root, (counts.get(root) ?? 0) + 1);
        }
      }
      return counts;
    });
  }

  private explainedInAll(root: string): number {
    return entryOf(this.totals, root, () =>
      sumOf(this.writers.keys(), (file) => this.explainedIn(file).get(root) ?? 0),
    );
  }
}
