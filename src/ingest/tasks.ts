import type { Batch } from '../model/batch.ts';
import { causeOf } from '../model/errors.ts';
import { type CommitsRequest, readCommits } from '../readers/git/commits.ts';
import type { ReadRequest } from '../readers/position.ts';
import { readRecords } from '../readers/records/read.ts';
import { readTrajectories } from '../readers/trajectories/read.ts';

// The reading that takes processor time. This module is also the entry of each worker thread.

export type FileResult = { batch: Batch } | { error: string; gone: boolean };

export async function files(requests: ReadRequest[]): Promise<FileResult[]> {
  const results: FileResult[] = [];
  for (const request of requests) {
    try {
      results.push({ batch: request.kind === 'records' ? readRecords(request) : await readTrajectories(request) });
    } catch (error) {
      results.push({ error: causeOf(error), gone: (error as NodeJS.ErrnoException).code === 'ENOENT' });
    }
  }
  return results;
}

export const commits = (request: CommitsRequest): ReturnType<typeof readCommits> => readCommits(request);
