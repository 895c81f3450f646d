import type { CommitFile } from '../../model/facts.ts';
import type { Case, RootedEdit } from './case.ts';
import type { FileEdits } from './file-edits.ts';
import { CLOCK_SLACK } from './limits.ts';
import { squashedSubjects } from './methods/rewrite.ts';

/** What threw away a file's uncommitted changes before the commit. */
export function discardsOf(
  { commit, sources, discards }: Case,
  file: CommitFile,
  { wholesale }: FileEdits,
): RootedEdit[] {
  // A rewrite or a squash may hold edits that had been committed by then.
  if (sources.length || squashedSubjects(commit).length || file.status === 'deleted') return [];
  const erasing = ['delete', file.status === 'added' ? 'clean' : 'restore'];
  const isOfFile = ({ via, path }: RootedEdit): boolean =>
    !via && (file.oldPath === null || !path.endsWith(file.oldPath));
  // Deleting a file and adding it again in one call is how a patch rewrites it.
  const rewriting = new Set(wholesale.filter(({ kind }) => kind === 'rewrite').map(({ call }) => call));
  return [...wholesale.filter(isOfFile), ...discards].filter(
    ({ kind, status, at, call }) =>
      erasing.includes(kind) && status === 'ok' && at < commit.authoredAt - CLOCK_SLACK && !rewriting.has(call),
  );
}
