import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { entryOf } from '../../src/model/collections.ts';
import { AGENT, gitDate, MAINTAINER } from '../../src/sample/commands.ts';
import { linesOf } from '../../src/sample/files.ts';
import type { Random } from '../../src/sample/random.ts';
import type { Repository } from '../../src/sample/repository.ts';
import { sentence } from './code.ts';
import type { Codebase } from './codebase.ts';
import type { PlannedCommit } from './plan.ts';

const FILES_PER_COMMIT = [1, 1, 1, 1, 1, 2, 2, 3];

const data = (text: string): string => `data ${Buffer.byteLength(text)}\n${text}\n`;

function commitHeader({ kind, at, subject }: PlannedCommit, mark: number): string {
  const { name, email } = kind === 'loud' || kind === 'quiet' ? AGENT : MAINTAINER;
  return `commit refs/heads/main\nmark :${mark}\ncommitter ${name} <${email}> ${gitDate(at)}\n${data(`${subject}\n`)}`;
}

/** Adds commits to `main` with one `git fast-import`, and fills in their content and SHAs. */
export function importCommits(
  repository: Repository,
  commits: PlannedCommit[],
  codebase: Codebase,
  random: Random,
): void {
  if (!commits.length) return;
  // fast-import stores a blob as a delta against the one before it, so each file's versions go together.
  const blobsByPath = new Map<string, string[]>();
  let lastMark = commits.length;
  const commands = commits.map((commit, index) => {
    const paths = new Set(Array.from({ length: random.pick(FILES_PER_COMMIT) }, () => codebase.pickPath()));
    commit.subject = sentence(random);
    commit.changes = [...paths].map((path) => codebase.change(path, commit.kind === 'handover'));
    let command = commitHeader(commit, index + 1) + (index === 0 ? 'from refs/heads/main^0\n' : '');
    for (const path of paths) {
      lastMark += 1;
      entryOf(blobsByPath, path, (): string[] => []).push(`blob\nmark :${lastMark}\n${data(codebase.textOf(path))}`);
      command += `M 100644 :${lastMark} ${path}\n`;
    }
    return command;
  });

  const marksFile = join(repository.path, '.git', 'marks');
  const input = [...blobsByPath.values(), commands].flat().join('');
  repository.git(['-c', 'pack.compression=1', 'fast-import', '--quiet', `--export-marks=${marksFile}`], { input });
  for (const line of linesOf(readFileSync(marksFile, 'utf8'))) {
    const [mark, sha = ''] = line.slice(1).split(' ');
    const commit = commits[Number(mark) - 1];
    if (commit) commit.sha = sha;
  }
  rmSync(marksFile);
}
