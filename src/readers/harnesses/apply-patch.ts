import type { RawEdit } from '../trajectories/harness.ts';

const FILE_HEADER = /^\*\*\* (Add|Update|Delete) File: (.*\S)[^\n]*\n?/m;
const MOVE = /^\*\*\* Move to: (.*\S)/m;

const linesMarked = (lines: string[], mark: '+' | '-'): string =>
  lines.reduce((text, line) => (line[0] === mark ? `${text}${line.slice(1)}\n` : text), '');

/** What a hunk of a unified diff changes, without its context. Nothing if it has only context. */
export function hunkEdits(path: string, lines: string[]): RawEdit[] {
  const [before, after] = [linesMarked(lines, '-'), linesMarked(lines, '+')];
  return before || after ? [{ kind: 'replace', path, before, after }] : [];
}

function updateEdits(from: string, body: string): RawEdit[] {
  const path = MOVE.exec(body)?.[1] ?? from;
  const hunks = body.split(/^@@.*/m).flatMap((hunk) => hunkEdits(path, hunk.split('\n')));
  if (path !== from) return [{ kind: 'move', path, from }, ...hunks];
  return hunks.length ? hunks : [{ kind: 'opaque', path }];
}

/** The edits of a patch in OpenAI's `*** Begin Patch` format, which several harnesses use. */
export function parseApplyPatch(patch: string): RawEdit[] {
  const [, ...sections] = (patch.split(/^\*\*\* End Patch/m, 1)[0] ?? '').split(FILE_HEADER);
  const edits: RawEdit[][] = [];
  for (let start = 0; start < sections.length; start += 3) {
    const [action, path = '', body = ''] = sections.slice(start, start + 3);
    if (action === 'Update') edits.push(updateEdits(path, body));
    else if (action === 'Delete') edits.push([{ kind: 'delete', path }]);
    // `Add File` also replaces one that is there.
    else edits.push([{ kind: 'write', path, text: linesMarked(body.split('\n'), '+') }]);
  }
  return edits.flat();
}

/** The edits of a unified diff, as `git apply` and `patch -p1` take it. */
export function parseUnifiedDiff(diff: string): RawEdit[] {
  const [, ...sections] = diff.split(/^--- .*\n\+\+\+ (?:b\/)?([^\t\n]*).*\n/m);
  return sections.flatMap((path, index) => (index % 2 ? [] : hunkEdits(path, sections[index + 1]?.split('\n') ?? [])));
}
