import { git, gitLines, orNothing, streamGit, unquotePath } from './run.ts';

export interface BlamedLine {
  /** The commit that gave the line its present form, and where the line was in that commit. */
  sha: string;
  path: string;
  line: number;
  /** Raw: not yet redacted. */
  text: string;
}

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

/** Every line of a file at a commit, looking through changes of white space, and moves within and between files. */
export async function blameFile(folder: string, sha: string, path: string): Promise<BlamedLine[]> {
  const options = [
    '--porcelain',
    '-w',
    '-M',
    '-C',
    '--no-textconv',
    '--ignore-revs-file=',
    ...(await ignoredRevisions(folder, sha)),
  ];
  const lines: BlamedLine[] = [];
  const paths = new Map<string, string>();
  let current = { sha, line: 0 };
  for (const row of (await git(folder, ['blame', ...options, sha, '--', path])).split('\n')) {
    if (row.startsWith('\t')) lines.push({ ...current, path: paths.get(current.sha) ?? path, text: row.slice(1) });
    else if (row.startsWith('filename ')) paths.set(current.sha, unquotePath(row.slice('filename '.length)));
    else if (SHA.test(row)) {
      const [origin = '', line] = row.split(' ');
      current = { sha: origin, line: Number(line) };
    }
  }
  return lines;
}

/** A commit's patch, raw, read no further than `limit` bytes. */
export async function patchOf(folder: string, sha: string, limit: number): Promise<{ text: string; cut: boolean }> {
  const parts: Buffer[] = [];
  let size = 0;
  const options = ['-p', '-M', '--root', '--no-commit-id', '--no-ext-diff', '--no-textconv'];
  for await (const part of streamGit(folder, ['diff-tree', ...options, sha])) {
    parts.push(part);
    size += part.length;
    if (size > limit) break;
  }
  return { text: Buffer.concat(parts).toString(), cut: size > limit };
}
