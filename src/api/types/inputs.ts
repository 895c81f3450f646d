import type { InputFieldBuilder } from '@pothos/core';
import { Level } from '../../model/attribution.ts';
import { DEFAULT_DIMENSION } from '../../model/sessions.ts';
import type { CommitOrder } from '../../store/reads/commits.ts';
import type { SessionOrder } from '../../store/reads/sessions.ts';
import { builder, enumOf, type SchemaTypes } from '../builder.ts';
import type { Context } from '../context.ts';
import { requireRepository } from '../find.ts';
import { BasisEnum, BindingEnum, DirectionEnum, LevelEnum, OutcomeEnum } from './enums.ts';

type Fields = InputFieldBuilder<SchemaTypes, 'InputObject'>;
type Args = InputFieldBuilder<SchemaTypes, 'Arg'>['field'];

export const REPOSITORY_NAME = "A repository's name, path, remote or id.";

const scopeFields = (t: Fields, what: string) => ({
  repository: t.string({ description: REPOSITORY_NAME }),
  pathPrefix: t.string({ description: `Only ${what} whose path starts with this, such as "src/api/".` }),
});

const spanFields = (t: Fields, what: string) => ({
  since: t.field({ type: 'DateTime', description: `${what} at or after this.` }),
  until: t.field({ type: 'DateTime', description: `${what} before this.` }),
});

const traitFields = (t: Fields) => ({
  harness: t.string({ description: "The session's harness, such as claude-code." }),
  model: t.string({ description: "The session's model, as it is named or in its normal form (opus)." }),
  category: t.string({ description: "The category in the session's record." }),
  outcome: t.field({ type: OutcomeEnum, description: "The session's outcome." }),
  binding: t.field({ type: BindingEnum, description: "The session's binding." }),
  runType: t.string({ description: "The run_type in the session's record." }),
  recorded: t.boolean({ description: 'True leaves out sessions without a record, such as interactive ones.' }),
});

export const SessionFilter = builder.inputType('SessionFilter', {
  description: 'Sessions that meet every condition given.',
  fields: (t) => ({
    key: t.string({ description: "The session's key, or its harness's id." }),
    ...spanFields(t, 'Started'),
    ...scopeFields(t, 'sessions with credit for a file'),
    ...traitFields(t),
  }),
});

export const VitalsFilter = builder.inputType('VitalsFilter', {
  description: 'Work that meets every condition given.',
  fields: (t) => ({ ...scopeFields(t, 'work on files'), ...traitFields(t) }),
});

export const CommitFilter = builder.inputType('CommitFilter', {
  description: 'Commits that meet every condition given. Those on a session are asked of the sessions with credit.',
  fields: (t) => ({
    ...spanFields(t, 'Authored'),
    ...scopeFields(t, 'commits that change a file'),
    ...traitFields(t),
    credited: t.boolean({ description: 'Whether some session has credit for it.' }),
  }),
});

export const FileFilter = builder.inputType('FileFilter', {
  description: 'Files that meet every condition given.',
  fields: (t) => scopeFields(t, 'files'),
});

function orderInput<Field extends string>(name: string, fields: Record<Field, string>, first: Field) {
  const type = enumOf(`${name}Field`, 'What the list is sorted by.', fields);
  return builder.inputRef<{ field: Field; direction: 'ASC' | 'DESC' }>(name).implement({
    description: 'How to sort the list.',
    fields: (t) =>
      ({
        field: t.field({ type, required: true, defaultValue: first as never, description: 'What to sort by.' }),
        direction: t.field({ type: DirectionEnum, required: true, defaultValue: 'DESC', description: 'Which way.' }),
      }) as never,
  });
}

export const SessionOrderInput = orderInput<SessionOrder>(
  'SessionOrder',
  {
    STARTED_AT: 'Its start.',
    ENDED_AT: 'Its end.',
    COMMITS: 'How many commits it has credit for.',
    LINES: 'How many lines it added and removed in them.',
    OUTPUT_TOKENS: 'Its output tokens, with those of its subagents.',
  },
  'STARTED_AT',
);

export const CommitOrderInput = orderInput<CommitOrder>(
  'CommitOrder',
  { AUTHORED_AT: 'Its author date.', COMMITTED_AT: 'Its committer date.' },
  'AUTHORED_AT',
);

/** A filter as the store takes it, with the repository's id for its name. */
export async function resolveFilter<Filter extends { repository?: string | null }>(
  context: Context,
  filter: Filter | null | undefined,
): Promise<Partial<Filter> & { repositoryId?: string }> {
  if (!filter?.repository) return filter ?? {};
  return { ...filter, repositoryId: (await requireRepository(context, filter.repository)).id };
}

export const minLevelArg = (arg: Args) =>
  arg({ type: LevelEnum, required: true, defaultValue: Level.LIKELY, description: 'The weakest level to include.' });

export const directionArg = (arg: Args, defaultValue: 'ASC' | 'DESC') =>
  arg({ type: DirectionEnum, required: true, defaultValue, description: 'Which way the list runs.' });

export const dimensionArg = (arg: Args) =>
  arg({ type: 'String', required: true, defaultValue: DEFAULT_DIMENSION, description: 'Which of the grades to use.' });

export const basisArgs = (arg: Args) => ({
  basis: arg({ type: BasisEnum, required: true, defaultValue: 'EVIDENCE', description: 'What rewards are made from.' }),
  dimension: dimensionArg(arg),
});

/** Null for the evidence basis. */
export const dimensionOf = ({ basis, dimension }: { basis: string; dimension: string }): string | null =>
  basis === 'GRADE' ? dimension : null;
