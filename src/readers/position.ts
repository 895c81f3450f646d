import { hash } from 'node:crypto';
import { readSync, statSync } from 'node:fs';
import type { Position, Problem, Source } from '../model/batch.ts';

/** What every reader is asked: to go on from a position. */
export interface ReadRequest extends Source {
  previous?: Position;
  seed: number;
}

const MAX_PROBLEMS = 20;
const SAMPLE_BYTES = 2048;

/** Changes whenever one of the files does. */
export function stampOf(...paths: string[]): string {
  const stats = paths.map((path) => statSync(path, { throwIfNoEntry: false }));
  return stats.map((stat) => (stat ? `${stat.size}:${stat.mtimeMs}:${stat.ino}` : '-')).join(' ');
}

/** Tells a file that grew from one that was rewritten or truncated, by the first and the last bytes that were read. */
export function sampleOf(file: number, offset: number): string {
  const length = Math.min(SAMPLE_BYTES, offset);
  const sample = Buffer.alloc(2 * length);
  readSync(file, sample, 0, length, 0);
  readSync(file, sample, length, length, offset - length);
  return hash('sha256', sample).slice(0, 16);
}

export function nextPosition(request: ReadRequest, reached: Omit<Position, keyof Source | 'version'>): Position {
  const { problems } = reached;
  const more: Problem[] = problems.length > MAX_PROBLEMS ? [{ cause: 'and more problems, which are not listed' }] : [];
  return {
    ...reached,
    kind: request.kind,
    path: request.path,
    version: (request.previous?.version ?? 0) + 1,
    problems: [...problems.slice(0, MAX_PROBLEMS), ...more],
  };
}
