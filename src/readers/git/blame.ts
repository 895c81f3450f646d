import { UserError } from '../../model/errors.ts';
import { type Instant, SECOND } from '../../model/time.ts';
import { git, gitLines, orNothing, streamGit, unquotePath } from './run.ts';

export interface BlamedLine {
  /** The commit that gave the line its present form, and where the line was in that commit. */
  sha: string;
  path: string;
  line: number;
}

export interface Blame {
  lines: BlamedLine[];
  /** The whole file, not yet redacted. */
  source: string[];
}

const BINARY_SAMPLE = 8000;
const NEARBY = 100;
const SHA = /^[0-9a-f]{40,64}/;

/** The commit that a revision names in a clone. Undefined if there is none. */
export async function resolveRevision(folder: string, revision: string): Promise<string | undefined> {
  if (/[\0\n]/.test(revision)) return undefined;
  const [answer] = (await orNothing(gitLines(folder, ['cat-file', '--batch-check'], [`${revision}^{commit}`]))) ?? [];
  return /^(\w+) commit \d+$/.exec(answer ?? '')?.[1];
}

/** Read from the commit rather than the work tree, which a bare clone lacks. Unknown commits would make git fail. */
async function ignoredRevisions(folder: string, sha: string): Promise<string[]> {
  const lines = (await orNothing(gitLines(folder, ['cat-file', 'blob', `${sha}:.git-blame-ignore-revs`]))) ?? [];
  const listed = lines.flatMap((line) => SHA.exec(line.trim()) ?? []);
  const found = listed.length ? await gitLines(folder, ['cat-file', '--batch-check'], listed) : [];
  return found
    .filter((line) => line.includes(' commit '))
    .flatMap((line) => ['--ignore-rev', line.split(' ')[0] ?? '']);
}

/** Lines of a file at a commit, looking through changes of white space, and moves within and between files. */
export async function blameFile(folder: string, sha: string, path: string, only?: number): Promise<Blame> {
  const [text, ignored] = await Promise.all([
    path.includes('\0') ? undefined : orNothing(git(folder, ['cat-file', 'blob', `${sha}:${path}`])),
    ignoredRevisions(folder, sha),
  ]);
  if (text === undefined)
    throw new UserError(`${path} is not a file at ${sha.slice(0, 9)}, or the clone lacks its content.`);
  if (text.slice(0, BINARY_SAMPLE).includes('\0'))
    throw new UserError(`${path} is not text, so it has no lines to blame.`);
  const source = text ? text.replace(/\r?\n$/, '').split(/\r?\n/) : [];
  if (only !== undefined && (only < 1 || only > source.length))
    throw new UserError(`${path} has no line ${only} at ${sha.slice(0, 9)}: it has ${source.length}.`);
  // git finds a move only if enough lines moved together, so one line is blamed with those round it.
  const [first, last] =
    only === undefined ? [1, source.length] : [Math.max(only - NEARBY, 1), Math.min(only + NEARBY, source.length)];
  const options = [
    '--porcelain',
    '-w',
    '-M',
    '-C',
    '--no-textconv',
    '--ignore-revs-file=',
    ...ignored,
    `-L${first},${last}`,
  ];
  if (!source.length) return { lines: [], source };
  const lines: BlamedLine[] = [];
  const paths = new Map<string, string>();
  let current = { sha, line: 0 };
  for (const row of (await git(folder, ['blame', ...options, sha, '--', path])).split('\n')) {
    if (row.startsWith('\t')) lines.push({ ...current, path: paths.get(current.sha) ?? path });
    else if (row.startsWith('filename ')) paths.set(current.sha, unquotePath(row.slice('filename '.length)));
    else if (SHA.test(row)) {
      const [origin = '', line] = row.split(' ');
      current = { sha: origin, line: Number(line) };
    }
  }
  return { lines: only === undefined ? lines : lines.slice(only - first, only - first + 1), source };
}

/** The commits up to `sha` that changed a file, following renames. */
export async function historyOf(
  folder: string,
  sha: string,
  path: string,
): Promise<{ sha: string; authoredAt: Instant }[]> {
  const lines = await gitLines(folder, [
    'log',
    '--follow',
    '--no-notes',
    '--format=%H %at',
    sha,
    '--',
    `:(top,literal)${path}`,
  ]);
  return lines
    .map((line) => line.split(' '))
    .map(([found = '', at]) => ({ sha: found, authoredAt: Number(at) * SECOND }));
}

export async function commitsBetween(folder: string, base: string, tip: string): Promise<string[]> {
  return (await orNothing(gitLines(folder, ['rev-list', '--stdin'], [tip, `^${base}`]))) ?? [];
}

/** A commit's patch, raw, in whole lines up to `limit` bytes: half a secret might not be known for one. */
export async function patchOf(folder: string, sha: string, limit: number): Promise<{ text: string; cut: boolean }> {
  const parts: Buffer[] = [];
  let size = 0;
  const options = ['-p', '-M', '--root', '--no-commit-id', '--no-ext-diff', '--no-textconv'];
  for await (const part of streamGit(folder, ['diff-tree', ...options, sha])) {
    parts.push(part);
    size += part.length;
    if (size > limit) break;
  }
  const patch = Buffer.concat(parts);
  const end = size > limit ? patch.lastIndexOf('\n', limit - 1) + 1 : size;
  return { text: patch.toString('utf8', 0, end), cut: size > limit };
}
