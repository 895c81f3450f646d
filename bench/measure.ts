import { execFile } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { sumOf } from '../src/model/collections.ts';

/** Runs a program to its end. Fails if the program does. */
export const run = (program: string, args: string[], options: { cwd?: string; env?: NodeJS.ProcessEnv } = {}) =>
  promisify(execFile)(program, args, { ...options, maxBuffer: Number.POSITIVE_INFINITY });

/** In milliseconds, like every duration here. */
export async function timed(work: () => Promise<unknown>): Promise<number> {
  const start = performance.now();
  await work();
  return performance.now() - start;
}

export const percentile = (durations: number[], share: number): number =>
  durations.toSorted((a, b) => a - b)[Math.ceil(durations.length * share) - 1] ?? Number.NaN;

/** Repeating stops after this long, so that slow work does not hold up the run. */
const PATIENCE = 5000;

/** What `measure` gives, up to `most` times, or until it gives nothing. */
export async function sample(most: number, measure: (turn: number) => Promise<number | undefined>): Promise<number[]> {
  const durations: number[] = [];
  for (const start = performance.now(); durations.length < most && performance.now() - start < PATIENCE; ) {
    const duration = await measure(durations.length);
    if (duration === undefined) break;
    durations.push(duration);
  }
  return durations;
}

export const medianTime = async (work: () => Promise<unknown>): Promise<number> =>
  percentile(await sample(5, () => timed(work)), 0.5);

export const bytesUnder = (folder: string, ending = ''): number =>
  sumOf(readdirSync(folder, { recursive: true, withFileTypes: true }), (entry) =>
    entry.isFile() && entry.name.endsWith(ending) ? statSync(join(entry.parentPath, entry.name)).size : 0,
  );
