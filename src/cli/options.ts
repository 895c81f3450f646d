import { resolve } from 'node:path';
import { type Command, InvalidArgumentError } from 'commander';
import { loadConfig } from '../config/config.ts';
import type { Settings } from '../config/settings.ts';
import type { Source, SourceKind } from '../model/batch.ts';

export const JSON_OPTION = ['--json', 'print JSON'] as const;

export const wholeNumber =
  (min: number, max = 2 ** 31 - 1) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };

export function positiveNumber(text: string): number {
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('Give a number above 0.');
}

/** A date, or a date and a time. Without an offset it is UTC, as everywhere else. */
export function instant(text: string): string {
  const [, date, time = '00:00', zone = 'Z'] =
    /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d(?::[\d.]+)?)(Z|[+-]\d\d:\d\d)?)?$/.exec(text) ?? [];
  const at = new Date(`${date}T${time}${zone}`);
  if (!Number.isNaN(at.getTime()) && new Date(`${date}`).toISOString().startsWith(`${date}`)) return at.toISOString();
  throw new InvalidArgumentError('Give a date, such as 2026-01-31, or a time, such as 2026-01-31T09:30:00Z.');
}

export const each = (value: string, earlier: string[] = []): string[] => [...earlier, value];

/** Takes a list such as `model,context-tier` for an enum's values. */
export const listOf =
  <Value extends string>(values: readonly Value[]) =>
  (text: string): Value[] =>
    text.split(',').map((name) => {
      const value = values.find((known) => known === name.trim().toUpperCase().replace('-', '_'));
      if (value) return value;
      throw new InvalidArgumentError(`Choose from ${values.join(', ').toLowerCase().replaceAll('_', '-')}.`);
    });

export interface SourceOptions {
  repo?: string[];
  records?: string[];
  trajectories?: string[];
}

export const withSources = (command: Command): Command =>
  command
    .option('--repo <dir>', 'a git repository (repeatable)', each)
    .option('--records <file>', 'a session-records.jsonl, with the rotated copies beside it (repeatable)', each)
    .option('--trajectories <dir>', 'a folder of transcripts, searched at any depth (repeatable)', each);

export interface NamedSources {
  sources: Source[];
  configured: Source[];
}

/** Those on the command line and those in the configuration file. */
export async function namedSources(
  { repo, records, trajectories }: SourceOptions,
  settings: Settings,
): Promise<NamedSources> {
  const of = (kind: SourceKind, paths: string[] = []): Source[] => paths.map((path) => ({ kind, path: resolve(path) }));
  return {
    sources: [...of('repository', repo), ...of('records', records), ...of('trajectories', trajectories)],
    configured: (await loadConfig(settings)).sources,
  };
}

export interface FilterOptions {
  repository?: string;
  path?: string;
  harness?: string;
  model?: string;
  category?: string;
  runType?: string;
  recorded?: boolean;
}

export const withFilter = (command: Command): Command =>
  command
    .option('--repository <name>', 'only work in this repository: its name, path or remote')
    .option('--path <prefix>', 'only work on files under this path')
    .option('--harness <name>', 'only sessions of this harness')
    .option('--model <name>', 'only sessions of this model')
    .option('--category <name>', 'only sessions of this category')
    .option('--run-type <name>', 'only sessions with this run_type')
    .option('--recorded', 'only sessions with a record, which leaves out interactive ones');

export const repositoryName = (name: string | undefined): string | undefined =>
  name?.startsWith('.') ? resolve(name) : name;

export function filterOf({ repository, path, harness, model, category, runType, recorded }: FilterOptions) {
  return { repository: repositoryName(repository), pathPrefix: path, harness, model, category, runType, recorded };
}
