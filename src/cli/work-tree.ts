import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join, relative, resolve } from 'node:path';
import { UserError } from '../model/errors.ts';
import { ancestry, portablePath } from '../model/paths.ts';
import { resolveRevision } from '../readers/git/blame.ts';
import { remotesOf, rootCommitsOf, topOf } from '../readers/git/clone.ts';
import { gitLines } from '../readers/git/run.ts';
import type { Api } from './api.ts';
import { FindRepositoryDocument } from './operations.generated.ts';

/** The git work tree that a path is in, if it is in one. The file itself may have been deleted. */
export class WorkTree {
  private constructor(
    readonly top: string,
    /** From the top. */
    readonly path: string,
  ) {}

  static around(given: string): WorkTree | undefined {
    const path = resolve(given);
    const folder = ancestry(portablePath(given === '.' ? path : dirname(path))).find(existsSync) ?? '/';
    const real = realpathSync(folder);
    const top = topOf(real);
    return top ? new WorkTree(top, portablePath(relative(top, join(real, relative(folder, path))))) : undefined;
  }

  /** Its repository's id. The server may know it by another clone alone, on another machine. */
  async repositoryId(api: Api): Promise<string | undefined> {
    for await (const name of this.names()) {
      const { repository } = await api.ask(FindRepositoryDocument, { name });
      if (repository) return repository.id;
    }
    return undefined;
  }

  /** The dearest last: finding the root walks the whole history. */
  private async *names(): AsyncGenerator<string> {
    yield this.top;
    yield* await remotesOf(this.top);
    yield* await rootCommitsOf(this.top, ['HEAD']);
  }

  resolve(revision: string): Promise<string | undefined> {
    return resolveRevision(this.top, revision);
  }

  /** Where a line of the file as it is now was at HEAD. Undefined if it has been changed or added since. */
  async lineAtHead(line: number): Promise<number | undefined> {
    const options = ['-p', '-U0', '-w', '--no-ext-diff', '--no-textconv'];
    const file = join(this.top, this.path);
    if (!existsSync(file)) return line;
    const { length } = readFileSync(file, 'latin1').split(/(?<=\n)/);
    if (line > length) throw new UserError(`${this.path} has no line ${line}: it has ${length}.`);
    let shift = 0;
    for (const row of await gitLines(this.top, [
      'diff-index',
      ...options,
      'HEAD',
      '--',
      `:(top,literal)${this.path}`,
    ])) {
      const [, removed = '1', start, added = '1'] = /^@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/.exec(row) ?? [];
      // An empty range names the line before it.
      const first = Number(start) + Number(added === '0');
      if (!start || line < first) continue;
      if (line < first + Number(added)) return undefined;
      shift += Number(removed) - Number(added);
    }
    return line + shift;
  }
}
