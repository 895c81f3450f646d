import type { Source } from '../model/batch.ts';
import type { IngestSummary } from './report.ts';
import { registerSources, type Syncer } from './sync.ts';

export interface IngestRequest {
  /** From the command line. */
  sources: Source[];
  /** From the configuration file. */
  configured?: Source[];
  rebuild: boolean;
}

export interface Progress {
  stage: 'reading' | 'deriving';
  bytes: number;
  totalBytes: number;
}

/** Reads what is new in the named and the remembered sources, and waits until it is derived. */
export async function ingestOnce(
  syncer: Syncer,
  { sources, configured, rebuild }: IngestRequest,
  onProgress: (progress: Progress) => void,
): Promise<IngestSummary> {
  const { sink } = syncer;
  const usual = await registerSources(sink, sources, configured);
  const report = await syncer.sync({
    onProgress: ({ bytes, totalBytes }) => onProgress({ stage: 'reading', bytes, totalBytes }),
  });
  const { files, problems, failures, records, commits, bytes } = report;
  onProgress({ stage: 'deriving', bytes, totalBytes: bytes });
  await sink.settle(rebuild);
  return {
    ...{ files, problems, failures, records, commits, bytes },
    discovered: [...usual, ...report.discovered],
    trajectories: report.trajectories.size,
    sources: (await sink.sources()).filter(({ origin }) => origin !== 'removed').length,
  };
}
