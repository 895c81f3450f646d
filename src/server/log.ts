import { type Logger, pino } from 'pino';
import type { WorkerEvents } from '../ingest/worker.ts';
import { causeOf, UserError } from '../model/errors.ts';
import { redactJson } from '../privacy/json.ts';
import { explainFault } from '../store/faults.ts';

export type Log = Logger;

const LEVELS = [...Object.keys(pino.levels.values), 'silent'];

/** JSON Lines on standard error, with every field redacted. */
export function createLog(level: string): Log {
  if (!LEVELS.includes(level))
    throw new UserError(`RECEIPTS_LOG_LEVEL is ${level}. Set it to one of ${LEVELS.join(', ')}.`);
  return pino(
    {
      level,
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (label) => ({ level: label }), log: (fields) => redactJson(fields) as typeof fields },
    },
    process.stderr,
  );
}

/** Never the error itself, whose message may quote a statement and its data. */
export function logFault(log: Log, error: unknown, message: string): void {
  const frames = error instanceof Error ? error.stack?.match(/^ {4}at .*/gm)?.slice(0, 5) : undefined;
  log.error({ cause: causeOf(error), remedy: explainFault(error), at: frames?.map((frame) => frame.trim()) }, message);
}

const MAX_PROBLEMS_LOGGED = 20;

export function workerLog(log: Log): WorkerEvents {
  const failing = new Map<string, string>();
  return {
    onRound({ changed, files, trajectories, records, commits, problems, failures, discovered }, milliseconds) {
      for (const { kind, path } of discovered) log.info({ kind, path }, 'found a source');
      for (const problem of changed ? problems.slice(0, MAX_PROBLEMS_LOGGED) : []) log.warn(problem, 'skipped');
      for (const { source, cause } of failures) {
        if (failing.get(source.path) !== cause)
          log.warn({ kind: source.kind, path: source.path, cause }, 'cannot read a source');
        failing.set(source.path, cause);
      }
      if (changed)
        log.info(
          { files: files.read, trajectories: trajectories.size, records, commits, ms: Math.round(milliseconds) },
          'read',
        );
    },
    onFailure: (error) => logFault(log, error, 'cannot reach the store, and will try again'),
  };
}
