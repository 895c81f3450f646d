import type { IngestSummary } from '../../ingest/report.ts';
import { plural } from '../../model/text.ts';
import type { StatusQuery } from '../operations.generated.ts';
import { megabytes, minute, oneLine, section, table } from './text.ts';

type Problem = { path: string; line?: number | null; cause: string };

const MAX_PROBLEMS_SHOWN = 20;

export const NO_SOURCES =
  "No source is known, and no harness's usual folder was found. Name them with --repo, --records and --trajectories.";

function problemsView(problems: Problem[]): string[] {
  const shown = problems
    .slice(0, MAX_PROBLEMS_SHOWN)
    .map(({ path, line, cause }) => oneLine(`${path}${line ? `:${line}` : ''}: ${cause}`));
  const more = problems.length - shown.length;
  return section('Skipped', [...shown, ...(more ? [`… and ${more} more, which --json lists.`] : [])]);
}

export function summaryView(summary: IngestSummary & { seconds: number }): string[] {
  const { sources, files, trajectories, records, commits, discovered, problems, seconds } = summary;
  if (!sources) return [NO_SOURCES];
  const read = `${trajectories} ${trajectories === 1 ? 'trajectory' : 'trajectories'}, ${plural(records, 'record')} and ${plural(commits, 'commit')}`;
  const others = [
    files.unchanged && `${files.unchanged} unchanged`,
    files.ignored && `${files.ignored} not transcripts`,
  ].filter(Boolean);
  return [
    `Read ${read} in ${seconds.toFixed(1)} s. Files: ${[`${files.read} read`, ...others].join(', ')}.`,
    ...section('Found', table(discovered.map(({ kind, path }) => [kind, path]))),
    ...problemsView(problems),
  ];
}

function lagOf({ lag }: StatusQuery['ingestion']['sources'][number]): string {
  if (!lag) return 'unknown';
  return lag.commits
    ? plural(lag.commits, 'commit')
    : lag.files
      ? `${plural(lag.files, 'file')}, ${megabytes(lag.bytes)}`
      : 'none';
}

export function statusView({ sources, pending, host }: StatusQuery['ingestion']): string[] {
  if (!sources.length) return ['No source is known yet. Run `receipts ingest`.'];
  const rows = sources.map((source) => [
    source.host !== host && source.host,
    source.kind.toLowerCase(),
    source.path,
    source.kind === 'REPOSITORY'
      ? `refs of ${minute(source.advancedAt) || 'never'}`
      : `${plural(source.files, 'file')}, ${megabytes(source.bytes)}`,
    lagOf(source),
    minute(source.syncedAt) || 'never',
    source.error,
  ]);
  return [
    ...table(rows, ['HOST', 'KIND', 'PATH', 'POSITION', 'LAG', 'LAST READ (UTC)', 'LAST ERROR']),
    ...(pending ? ['', `${plural(pending, 'key')} await derivation.`] : []),
    ...problemsView(sources.flatMap(({ problems }) => problems)),
  ];
}
