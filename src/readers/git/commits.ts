import { StringDecoder } from 'node:string_decoder';
import type { Commit, CommitFile } from '../../model/facts.ts';
import { isStorablePath } from '../../model/paths.ts';
import { SECOND } from '../../model/time.ts';
import { redactAndCut } from '../../privacy/excerpt.ts';
import { redact } from '../../privacy/redact.ts';
import { DiffParser, fileOf } from './diff-parser.ts';
import { missingObjects } from './objects.ts';
import { git, gitLines, orNothing, streamGit } from './run.ts';

export interface CommitsRequest {
  path: string;
  shas: string[];
  /** Commits whose parents the clone lacks, and so their diffs. */
  shallow: string[];
  seed: number;
}

type Diffs = Map<string, CommitFile[]>;

const MAX_MESSAGE_LENGTH = 256_000;
const MAX_SUBJECT_LENGTH = 1000;
const HEADER_FIELDS = ['%H', '%P', '%an', '%ae', '%at', '%ct', '%s', '%B'];
const DIFF_TREE = ['diff-tree', '--stdin', '-r', '--root', '--no-ext-diff', '--no-textconv'];

async function readPatches(
  folder: string,
  shas: string[],
  parser: DiffParser,
  pathspecs: string[] = [],
): Promise<Diffs> {
  const decoder = new StringDecoder();
  let rest = '';
  for await (const part of streamGit(
    folder,
    [...DIFF_TREE, '-M', '-l1000', '--raw', '-p', '-U0', '--', ...pathspecs],
    shas,
  )) {
    const lines = `${rest}${decoder.write(part)}`.split('\n');
    rest = lines.pop() ?? '';
    for (const line of lines) parser.take(line);
  }
  return parser.commits;
}

/** By commit, the files that it changes, and which of them the clone has no blob for. */
async function surveyBlobs(folder: string, shas: string[]): Promise<Diffs> {
  const revisions = shas.flatMap((sha) => [sha, `${sha}^@`]);
  const missing = await missingObjects(folder, revisions);
  const survey: Diffs = new Map();
  let files: CommitFile[] = [];
  for (const line of await gitLines(folder, [...DIFF_TREE, '--raw'], shas)) {
    if (line.startsWith(':')) {
      const lacking = line.split(' ', 4).some((oid) => missing.has(oid));
      files.push({ ...fileOf(line), ...(lacking && { cut: 'missing' }) });
    } else {
      files = [];
      survey.set(line, files);
    }
  }
  return survey;
}

const isMissing = (file: CommitFile): boolean => file.cut === 'missing';

/** git gives up at a missing blob, so the commits that need one are read one by one, without those files. */
async function readAroundMissingBlobs(folder: string, shas: string[], seed: number): Promise<Diffs> {
  const survey = await surveyBlobs(folder, shas);
  const diffs = await readPatches(
    folder,
    shas.filter((sha) => !survey.get(sha)?.some(isMissing)),
    new DiffParser(seed),
  );
  for (const [sha, files] of survey) {
    const missing = files.filter(isMissing);
    if (!missing.length) continue;
    const without = missing.map(({ path }) => `:(top,exclude,literal)${path}`);
    const rest =
      missing.length < files.length ? await readPatches(folder, [sha], new DiffParser(seed), without) : undefined;
    diffs.set(sha, [...(rest?.get(sha) ?? []), ...missing]);
  }
  return diffs;
}

async function readDiffs(folder: string, shas: string[], seed: number): Promise<Diffs> {
  const parser = new DiffParser(seed);
  if (await orNothing(readPatches(folder, shas, parser))) return parser.commits;
  // git may have stopped in the middle of the last.
  const whole: Diffs = new Map([...parser.commits].slice(0, -1));
  const unread = shas.filter((sha) => !whole.has(sha));
  return new Map([...whole, ...(await readAroundMissingBlobs(folder, unread, seed))]);
}

export async function readCommits({ path, shas, shallow, seed }: CommitsRequest): Promise<Commit[]> {
  const diffable = shas.filter((sha) => !shallow.includes(sha));
  const [headers, diffs] = await Promise.all([
    git(
      path,
      ['log', '--no-walk=unsorted', '--stdin', '--no-notes', '-z', `--format=${HEADER_FIELDS.join('%x00')}`],
      shas,
    ),
    readDiffs(path, diffable, seed),
  ]);
  const fields = headers.split('\0');
  return shas.map((_, index) => {
    const start = index * HEADER_FIELDS.length;
    const [sha = '', parents = '', name = '', email = '', authored, committed, subject = '', message = ''] =
      fields.slice(start, start + HEADER_FIELDS.length);
    const files =
      diffs.get(sha)?.filter(({ path, oldPath }) => isStorablePath(path) && isStorablePath(oldPath ?? '')) ?? [];
    return {
      sha,
      parents: parents.split(' ').filter(Boolean),
      authorName: redact(name),
      authorEmail: redact(email),
      authoredAt: Number(authored) * SECOND,
      committedAt: Number(committed) * SECOND,
      subject: redactAndCut(subject, MAX_SUBJECT_LENGTH),
      message: redactAndCut(message.trimEnd(), MAX_MESSAGE_LENGTH),
      whole: !shallow.includes(sha) && !files.some(isMissing),
      files,
    };
  });
}
