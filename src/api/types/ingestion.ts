import type { SourceKind } from '../../model/batch.ts';
import { recordsPrefix } from '../../readers/records/files.ts';
import { type Lag, lagOf } from '../../service/lag.ts';
import { countDirty } from '../../store/derived/dirty.ts';
import { listSources, progressOf, type SourceProgress, type SourceRow } from '../../store/facts/sources.ts';
import { builder, mappedEnumOf } from '../builder.ts';
import type { Context } from '../context.ts';
import { RUNS_GIT } from '../limits.ts';

const SourceKindEnum = mappedEnumOf<SourceKind>('SourceKind', 'What a source holds.', {
  REPOSITORY: ['repository', 'A git clone.'],
  RECORDS: ['records', 'A file of session records, with its rotated copies.'],
  TRAJECTORIES: ['trajectories', "A folder of harnesses' transcripts."],
});

const LagType = builder.objectRef<Lag>('SourceLag').implement({
  description: 'What is still unread in a source.',
  fields: (t) => ({
    files: t.exposeInt('files', { description: 'Files that are new or have changed.' }),
    bytes: t.exposeFloat('bytes', { description: 'About how much of them is unread.' }),
    commits: t.exposeInt('commits', { description: 'Commits that are new, or have moved between branches.' }),
  }),
});

const Problem = builder.objectRef<SourceProgress['problems'][number]>('SourceProblem').implement({
  description: 'A line or a file that was not read.',
  fields: (t) => ({
    path: t.exposeString('path', { description: 'The file.' }),
    line: t.exposeInt('line', { nullable: true, description: 'Null if it is the whole file.' }),
    cause: t.exposeString('cause', { description: 'Why.' }),
  }),
});

const progress = ({ host, kind, path }: SourceRow, { passing }: Context): Promise<SourceProgress> =>
  passing.once(['progress', host, kind, path], (db) =>
    progressOf(db, host, kind, kind === 'records' ? recordsPrefix(path) : path, kind === 'repository'),
  );

const SourceType = builder.objectRef<SourceRow>('Source').implement({
  description: 'Something that a host reads.',
  fields: (t) => ({
    host: t.exposeString('host', { description: 'The machine that reads it. One that pushes is token@machine.' }),
    kind: t.expose('kind', { type: SourceKindEnum, description: 'What it holds.' }),
    path: t.exposeString('path', { description: 'On that machine.' }),
    discovered: t.boolean({
      description: 'False if someone named it.',
      resolve: ({ origin }) => origin === 'discovered',
    }),
    syncedAt: t.expose('syncedAt', {
      type: 'DateTime',
      nullable: true,
      description: 'When it was last read to its end. Null if never.',
    }),
    error: t.exposeString('error', { nullable: true, description: 'Why the last try failed. Null if it did not.' }),
    files: t.int({
      description: 'How many of its files have a position.',
      resolve: async (source, _, context) => (await progress(source, context)).files,
    }),
    bytes: t.float({
      description: 'The sum of those positions.',
      resolve: async (source, _, context) => (await progress(source, context)).bytes,
    }),
    advancedAt: t.field({
      type: 'DateTime',
      nullable: true,
      description: 'When a position last moved. Null if none has.',
      resolve: async (source, _, context) => (await progress(source, context)).readAt,
    }),
    problems: t.field({
      type: [Problem],
      description: 'What was skipped, in up to 100 files.',
      resolve: async (source, _, context) => (await progress(source, context)).problems,
    }),
    lag: t.field({
      type: LagType,
      nullable: true,
      description: 'Null if the source is gone, or on another host: `syncedAt` then tells how far behind it may be.',
      extensions: RUNS_GIT,
      resolve: (source, _, { service }) => lagOf(service, source),
    }),
  }),
});

const Ingestion = builder.objectRef<object>('Ingestion').implement({
  description: 'How far reading and derivation have come.',
  fields: (t) => ({
    host: t.string({ description: "The server's own host.", resolve: (_, __, { service }) => service.host }),
    sources: t.field({
      type: [SourceType],
      description: "Every host's sources.",
      extensions: { typical: 10 },
      resolve: async (_, __, { reads }) => (await listSources(reads.db)).filter(({ origin }) => origin !== 'removed'),
    }),
    pending: t.int({
      description: 'Keys that await derivation. At 0, all that was read can be queried.',
      resolve: (_, __, { reads }) => countDirty(reads.db),
    }),
  }),
});

builder.queryField('ingestion', (t) =>
  t.field({ type: Ingestion, description: "Each source's position, lag and last error.", resolve: () => ({}) }),
);
