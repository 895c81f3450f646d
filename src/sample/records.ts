import { readFileSync } from 'node:fs';
import { type Period, SECOND, widen } from '../model/time.ts';
import { appendText, jsonLine, linesOf, writeText } from './files.ts';
import type { Transcript } from './transcripts/transcript.ts';

/** A line of `session-records.jsonl`, under the format's own names. A field set to `undefined` is left out. */
export interface RecordFields {
  session_id?: string;
  harness?: string | null;
  model?: string | null;
  category?: string | null;
  outcome?: 'productive' | 'noop' | 'failed' | 'violated_policy' | 'unknown' | null;
  deliverables?: string[];
  trajectory_path?: string | null;
  grades?: Record<string, number>;
  [field: string]: unknown;
}

/** A launcher notes its times a little before the harness starts and after it ends. */
const LAUNCHER_OVERHEAD = 5 * SECOND;

export const launcherWindow = ({ startedAt, lastEventAt }: Transcript): Period =>
  widen({ from: startedAt, to: lastEventAt }, LAUNCHER_OVERHEAD);

export const windowFields = ({ from, to }: Period): RecordFields => ({
  start_time: new Date(from).toISOString(),
  end_time: new Date(to).toISOString(),
  timestamp: new Date(to).toISOString(),
  duration_seconds: Math.round((to - from) / SECOND),
});

/** What a launcher knows of the run that wrote a transcript. */
export const runFields = (transcript: Transcript): RecordFields => ({
  ...windowFields(launcherWindow(transcript)),
  harness: transcript.harness,
  model: transcript.model,
  trajectory_path: transcript.path,
});

export const withSentinel = (key: string, prompt: string): string => `${prompt}\n\nSESSION_SENTINEL=${key}`;

export class RecordsFile {
  /** Creates the file if it is absent. */
  constructor(readonly path: string) {
    appendText(path, '');
  }

  append(records: RecordFields[]): void {
    appendText(this.path, records.map(jsonLine).join(''));
  }

  /** Rewrites the whole file, as a launcher does when it adds a grade. */
  update(key: string, fields: RecordFields): void {
    const records = linesOf(readFileSync(this.path, 'utf8')).map((line): RecordFields => JSON.parse(line));
    const updated = records.map((record) => (record.session_id === key ? { ...record, ...fields } : record));
    writeText(this.path, updated.map(jsonLine).join(''));
  }
}
