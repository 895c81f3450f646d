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

const LONG_RUN = 6 * SECOND;

async function tuneEngine(): Promise<void> {
  const { setFlagsFromString } = await import('node:v8');
  // Each thread compiles the readers for itself, and inlining costs more than it saves: 12% of a first ingest.
  setFlagsFromString('--no-turbo-inlining');
  // Where memory is plenty, the heap grows to four times what is live. Holding it back would cost a short run 7%.
  setTimeout(() => setFlagsFromString('--heap-growing-percent=50'), LONG_RUN).unref();
}

/** With a progress bar on a terminal. */
export async function ingestWithProgress(api: Api, request: IngestRequest): Promise<IngestSummary> {
  if (!process.stderr.isTTY) return api.ingest(request, () => {});
  const { SingleBar, Presets } = (await import('cli-progress')).default;
  const bar = new SingleBar(
    { format: '{bar} {percentage}% {doing}', clearOnComplete: true, gracefulExit: false },
    Presets.shades_classic,
  );
  bar.start(1, 0, { doing: 'looking for what is new' });
  const show = ({ stage, bytes, totalBytes }: Progress): void =>
    bar.update(bytes / (totalBytes || 1), {
      doing: stage === 'reading' ? `reading ${megabytes(totalBytes)}` : 'attributing',
    });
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
      await tuneEngine();
      const request = { ...(await namedSources(options, readSettings())), rebuild: Boolean(options.rebuild) };
      const summary = await withApi((api) => ingestWithProgress(api, request));
      await present(options, { ...summary, seconds: process.uptime() }, summaryView);
      if (reportFailures(summary)) process.exitCode = 1;
    });
}
