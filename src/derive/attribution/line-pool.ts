import { distinct, entryOf, sumOf } from '../../model/collections.ts';
import type { Commit, CommitFile } from '../../model/facts.ts';
import { addedWeight } from './lines.ts';

type Change = Pick<Commit, 'files'>;

/** A renamed file goes by both names, as a branch may have changed it before it moved it. */
export const namesOf = ({ path, oldPath }: CommitFile): string[] => distinct([path, oldPath]);

export const weightOf = ({ files }: Change): number =>
  sumOf(files, ({ added, removed }) => sumOf(added, addedWeight) + sumOf(removed, addedWeight));

/** Lines by path, negative where removed. */
export class LinePool {
  private readonly byPath = new Map<string, Set<number>>();

  add({ files }: Change, sign: 1 | -1): this {
    for (const file of files) {
      for (const name of namesOf(file)) {
        const lines = entryOf(this.byPath, name, () => new Set<number>());
        for (const line of file.added) lines.add(sign * line);
        for (const line of file.removed) lines.add(-sign * line);
      }
    }
    return this;
  }

  /** The weight of a commit's lines that are in the pool. */
  holding({ files }: Change): number {
    return sumOf(files, ({ path, added, removed }) => {
      const lines = this.byPath.get(path);
      const held = (sign: number) => (line: number) => (lines?.has(sign * line) ? addedWeight(line) : 0);
      return lines ? sumOf(added, held(1)) + sumOf(removed, held(-1)) : 0;
    });
  }
}

/** What a commit does, and what would undo it. */
export const poolsOf = (change: Change): [doing: LinePool, undoing: LinePool] => [
  new LinePool().add(change, 1),
  new LinePool().add(change, -1),
];
