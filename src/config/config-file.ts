import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { parse } from 'smol-toml';
import * as z from 'zod';
import type { Source, SourceKind } from '../model/batch.ts';
import { causeOf, UserError } from '../model/errors.ts';

const paths = z.array(z.string().min(1)).default([]);
const fraction = z.number().min(0).max(1).optional();

const ConfigFile = z.strictObject({
  sources: z.strictObject({ repos: paths, records: paths, trajectories: paths }).prefault({}),
  goals: z.record(z.string(), z.array(z.string()).min(1)).default({}),
  thresholds: z
    .strictObject({
      high_value: fraction,
      low_coverage: fraction,
      neglected_share: fraction,
      converged_variance: fraction,
    })
    .default({}),
});

const camelCase = (name: string): string => name.replace(/_(.)/g, (_, letter: string) => letter.toUpperCase());

function readToml(file: string): unknown {
  try {
    return parse(new TextDecoder().decode(readFileSync(file)));
  } catch (error) {
    throw new UserError(`Cannot read the configuration in ${file}: ${causeOf(error)}`);
  }
}

/** A relative path in it is taken from the file's folder. */
export function readConfigFile(file: string): {
  sources: Source[];
  goals: Record<string, string[]>;
  thresholds: Record<string, number | undefined>;
} {
  const { data, error } = ConfigFile.safeParse(readToml(file));
  if (error) throw new UserError(`The configuration in ${file} is not valid:\n${z.prettifyError(error)}`);
  const of = (kind: SourceKind, given: string[]): Source[] =>
    given.map((path) => ({ kind, path: resolve(dirname(file), path.replace(/^~(?=$|\/)/, homedir())) }));
  const { repos, records, trajectories } = data.sources;
  return {
    sources: [...of('repository', repos), ...of('records', records), ...of('trajectories', trajectories)],
    goals: data.goals,
    thresholds: Object.fromEntries(Object.entries(data.thresholds).map(([name, value]) => [camelCase(name), value])),
  };
}
