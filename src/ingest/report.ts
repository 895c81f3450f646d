import type { Batch, KnownSource, Problem, Source } from '../model/batch.ts';

/** What one round of reading did. */
export class Report {
  readonly files = { read: 0, unchanged: 0, ignored: 0 };
  readonly trajectories = new Set<string>();
  readonly discovered: KnownSource[] = [];
  readonly problems: (Problem & { path: string })[] = [];
  /** `gone`: it is not there, which is no fault: transcripts are pruned and folders deleted. */
  readonly failures: { source: Source; cause: string; gone: boolean }[] = [];
  records = 0;
  commits = 0;
  bytes = 0;
  totalBytes = 0;
  /** Whether anything was sent to the store. */
  changed = false;

  count({ records, fragments, commits }: Batch): void {
    this.changed = true;
    this.records += records?.length ?? 0;
    this.commits += commits?.length ?? 0;
    for (const { id } of fragments ?? []) this.trajectories.add(id);
  }
}

/** A report as it is shown or sent. */
export type IngestSummary = Pick<
  Report,
  'files' | 'discovered' | 'problems' | 'failures' | 'records' | 'commits' | 'bytes'
> & {
  trajectories: number;
  sources: number;
};
