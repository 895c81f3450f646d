import type { CommitFile } from '../../model/facts.ts';
import { isGenerated } from '../../model/paths.ts';
import { fingerprintLine, fingerprintSwap } from '../../privacy/fingerprint.ts';
import { unquotePath } from './run.ts';

/** Past these, lines are counted but not fingerprinted. */
export const MAX_DIFF_LINES = { file: 20_000, commit: 100_000 };

/** A longer run of replaced lines is a rewrite, not a change to part of each. */
const MAX_SWAPPED_RUN = 20;
const STATUSES: Record<string, CommitFile['status']> = { A: 'added', D: 'deleted', R: 'renamed' };
const HUNK = /^@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))? @@/;

/** A file from a line of `--raw` output, before its patch is read. */
export function fileOf(rawLine: string): CommitFile {
  const [meta = '', first = '', second] = rawLine.split('\t');
  const path = unquotePath(second ?? first);
  return {
    path,
    oldPath: second === undefined ? null : unquotePath(first),
    status: STATUSES[meta.charAt(meta.lastIndexOf(' ') + 1)] ?? 'modified',
    insertions: 0,
    deletions: 0,
    cut: isGenerated(path) ? 'generated' : null,
    added: [],
    removed: [],
    swaps: [],
    runs: [],
  };
}

/** Reads `git diff-tree --stdin --raw -p -U0` a line at a time. Patches come in the order of the raw lines. */
export class DiffParser {
  readonly commits = new Map<string, CommitFile[]>();
  private files: CommitFile[] = [];
  private file: CommitFile | undefined;
  private patches = 0;
  private header = '';
  private kept = 0;
  private linesLeft = 0;
  /** The hunk's removed lines, while they pair one to one with its added lines. */
  private replaced: string[] | undefined;

  constructor(private readonly seed: number) {}

  take(line: string): void {
    if (this.linesLeft > 0) {
      if (!line.startsWith('\\')) this.takeChange(line);
    } else if (line.startsWith('@@')) this.startHunk(line);
    else if (line.startsWith(':')) this.files.push(fileOf(line));
    else if (line.startsWith('diff --git ')) {
      // A file that becomes a link has two patches under one header.
      if (line !== this.header) this.file = this.files[this.patches++];
      this.header = line;
    } else if (line.startsWith('Binary files ') && this.file) this.file.cut = 'binary';
    else if (/^[0-9a-f]{40,64}$/.test(line)) this.startCommit(line);
  }

  private startCommit(sha: string): void {
    this.files = [];
    this.commits.set(sha, this.files);
    this.patches = 0;
    this.header = '';
    this.kept = 0;
  }

  private startHunk(line: string): void {
    const { file } = this;
    const [, removedText = '1', start, addedText = '1'] = HUNK.exec(line) ?? [];
    if (!file || !start) return;
    const [removed, added] = [Number(removedText), Number(addedText)];
    this.linesLeft = removed + added;
    file.insertions += added;
    file.deletions += removed;
    if (file.cut) return;
    if (file.insertions + file.deletions > MAX_DIFF_LINES.file || this.kept + this.linesLeft > MAX_DIFF_LINES.commit) {
      Object.assign(file, { cut: 'huge', added: [], removed: [], swaps: [], runs: [] });
      return;
    }
    this.kept += this.linesLeft;
    if (added) file.runs.push(Number(start), added);
    this.replaced = removed === added && added <= MAX_SWAPPED_RUN ? [] : undefined;
  }

  private takeChange(line: string): void {
    this.linesLeft -= 1;
    const { file, seed } = this;
    if (!file || file.cut) return;
    const text = line.slice(1);
    if (line.startsWith('-')) {
      file.removed.push(fingerprintLine(text, seed));
      this.replaced?.push(text);
      return;
    }
    const before = this.replaced?.shift();
    const swap = before === undefined ? undefined : fingerprintSwap(before, text, seed);
    if (swap) {
      while (file.swaps.length < file.added.length) file.swaps.push(0);
      file.swaps.push(swap);
    }
    file.added.push(fingerprintLine(text, seed));
  }
}
