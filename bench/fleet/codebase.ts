import type { Random } from '../../src/sample/random.ts';
import { AREAS, functionText, NOUNS } from './code.ts';

/** With no `before`, the file is new. */
export interface FileChange {
  path: string;
  before?: string;
  after: string;
}

/** Files stop growing here, and have functions replaced instead, so that a long history stays small. */
const FUNCTIONS_PER_FILE = 12;
const SHARE_PRESENT_AT_START = 0.6;

function pathOf(index: number): string {
  const place = Math.floor(index / AREAS.length);
  const generation = Math.floor(place / NOUNS.length);
  const folder = `src/${AREAS[index % AREAS.length]}${generation ? `/v${generation + 1}` : ''}`;
  return `${folder}/${NOUNS[place % NOUNS.length]}.ts`;
}

/** The file that changes most often. */
export const HOT_FILE = pathOf(0);

/** The project's files as they are at the tip of the history, each a list of functions. */
export class Codebase {
  private readonly files = new Map<string, string[]>();

  constructor(
    private readonly size: number,
    private readonly random: Random,
  ) {
    for (let index = 0; index < size * SHARE_PRESENT_AT_START; index++)
      this.files.set(pathOf(index), [functionText(random), functionText(random)]);
  }

  paths(): string[] {
    return [...this.files.keys()];
  }

  textOf(path: string): string {
    return this.files.get(path)?.join('\n') ?? '';
  }

  /** A few files get most of the attention. */
  pickPath(): string {
    return pathOf(Math.floor(this.size * this.random.fraction() ** 2));
  }

  /** `additive` removes nothing, for a change that was written some time before it lands. */
  change(path: string, additive: boolean): FileChange {
    const { random } = this;
    const written = functionText(random);
    const functions = this.files.get(path);
    if (!functions) {
      this.files.set(path, [written]);
      return { path, after: written };
    }
    const place = random.between(0, functions.length - 1);
    const neighbour = functions[place] as string;
    if (additive || random.chance(1 - functions.length / FUNCTIONS_PER_FILE)) {
      functions.splice(place, 0, written);
      const anchor = neighbour.slice(0, neighbour.indexOf('\n') + 1);
      return { path, before: anchor, after: `${written}\n${anchor}` };
    }
    const replaced = functions.splice(place, functions.length > FUNCTIONS_PER_FILE ? 2 : 1, written);
    return { path, before: replaced.join('\n'), after: written };
  }
}
