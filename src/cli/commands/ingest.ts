import type { Command } from 'commander';
import { readSettings } from '../../config/settings.ts';
import type { IngestRequest, Progress } from '../../ingest/once.ts';
import type { IngestSummary } from '../../ingest/report.ts';
import { SECOND } from '../../model/time.ts';
import { type Api, withApi } from '../api.ts';
import { JSON_OPTION, namedSources, type SourceOptions, withSources } from '../options.ts';
import { present, warn } from '../output.ts';
import { summaryView } from '../views/ingestion.ts';
import { megabytes } from '../views/text.ts';

const LARGE_INGEST = { bytes: 500e6, time: 6 * SECOND };

/** Returns a listener for the progress, which shows a large ingest sooner than the clock does. */
async function tuneEngine(): Promise<(progress: Progress) => void> {
  const { setFlagsFromString } = await import('node:v8');
  // Each thread compiles the readers for itself, and inlining costs more than it saves: 12% of a first ingest.
  setFlagsFromString('--no-turbo-inlining');
  // Where memory is plenty, the heap grows to four times what is live. Holding it back would cost a small ingest 7%.
  const holdHeap = (): void => setFlagsFromString('--heap-growing-percent=50');
  setTimeout(holdHeap, LARGE_INGEST.time).unref();
  return ({ totalBytes }) => totalBytes > LARGE_INGEST.bytes && holdHeap();
}

/** With a progress bar on a terminal. */
async function ingestWithProgress(api: Api, request: IngestRequest): Promise<IngestSummary> {
  const tune = await tuneEngine();
  if (!process.stderr.isTTY) return api.ingest(request, tune);
  const { SingleBar, Presets } = (await import('cli-progress')).default;
  const bar = new SingleBar(
    { format: '{bar} {percentage}% {doing}', clearOnComplete: true, gracefulExit: false },
    Presets.shades_classic,
  );
  bar.start(1, 0, { doing: 'looking for what is new' });
  const show = (progress: Progress): void => {
    const { stage, bytes, totalBytes } = progress;
    tune(progress);
    bar.update(bytes / (totalBytes || 1), {
      doing: stage === 'reading' ? `reading ${megabytes(totalBytes)}` : 'attributing',
    });
  };
  return api.ingest(request, show).finally(() => bar.stop());
}

/** A source that is gone is no failure: transcripts are pruned, and folders deleted. */
export function reportFailures({ failures }: IngestSummary): boolean {
  for (const { source, cause, gone } of failures)
    warn(gone ? `warning: ${cause}` : `error: cannot read ${source.path}: ${cause}`);
  return failures.some(({ gone }) => !gone);
}

export function addIngest(program: Command): void {
  withSources(program.command('ingest'))
    .summary('read what is new, and attribute it')
    .description(
      "Read what is new, and attribute it. Sources are remembered. With none named or remembered, it looks in the harnesses' usual folders, and finds the repositories and records from there.",
    )
    .option('--rebuild', 'derive everything again from the stored facts')
    .option(...JSON_OPTION)
    .action(async (options: SourceOptions & { rebuild?: boolean; json?: boolean }) => {
      const request = { ...(await namedSources(options, readSettings())), rebuild: Boolean(options.rebuild) };
      const summary = await withApi((api) => ingestWithProgress(api, request));
      await present(options, { ...summary, seconds: process.uptime() }, summaryView);
      if (reportFailures(summary)) process.exitCode = 1;
    });
}
