import type { ObjectRef } from '@pothos/core';
import type { Scope } from '../../model/access.ts';
import { UserError } from '../../model/errors.ts';
import type { SessionRow } from '../../store/derived/sessions.ts';
import { builder, enumOf, type SchemaTypes } from '../builder.ts';
import { type Context, demand } from '../context.ts';
import { findSession } from '../find.ts';

const CODES = {
  NOT_FOUND: 'Nothing has that name.',
  AMBIGUOUS: 'Several things have that name.',
  INVALID: 'The value cannot be understood.',
  SCORE_OUT_OF_RANGE: 'A score is from 0 to 1.',
  DIGEST_MISMATCH: "What was judged is no longer the session's deliverables. Fetch them and judge again.",
  NAME_TAKEN: 'Something already has that name.',
};
type Code = keyof typeof CODES;

/** A fault in a mutation's input, which comes back in its payload. */
export class InputError extends Error {
  constructor(
    readonly code: Code,
    readonly field: string[],
    message: string,
  ) {
    super(message);
  }
}

/** GraphQL throws any `Error` that a field gives, so a payload holds plain copies. */
type Fault = Pick<InputError, 'code' | 'field' | 'message'>;

const UserErrorCode = enumOf('UserErrorCode', 'What is wrong with an input.', CODES);

const UserErrorType = builder.objectRef<Fault>('UserError').implement({
  description: 'Why a mutation changed nothing.',
  fields: (t) => ({
    code: t.expose('code', { type: UserErrorCode, description: 'For programs.' }),
    field: t.exposeStringList('field', { description: 'The path of the argument at fault.' }),
    message: t.exposeString('message', { description: 'For people.' }),
  }),
});

export type Payload<Result> = Partial<Result> & { userErrors: Fault[] };

export function payloadOf<Result>(name: string): ObjectRef<SchemaTypes, Payload<Result>> {
  const type = builder.objectRef<Payload<object>>(`${name}Payload`).implement({
    description: 'What the mutation did, or why it did nothing.',
    fields: (t) => ({
      userErrors: t.expose('userErrors', { type: [UserErrorType], description: 'Empty if it succeeded.' }),
    }),
  });
  return type as unknown as ObjectRef<SchemaTypes, Payload<Result>>;
}

/** Runs a mutation for a token that has all the scopes. */
export async function attempt<Result>(
  context: Context,
  scopes: Scope[],
  change: () => Promise<Result>,
): Promise<Payload<Result>> {
  for (const scope of scopes) demand(context, scope);
  try {
    const result = await change();
    await context.refresh();
    return { ...result, userErrors: [] };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const { code, field, message } = error;
    return { userErrors: [{ code, field, message }] } as Payload<Result>;
  }
}

export const blaming =
  (code: Code, ...field: string[]) =>
  (error: unknown): never => {
    throw error instanceof UserError ? new InputError(code, field, error.message) : error;
  };

export async function sessionArgument(context: Context, name: string): Promise<SessionRow> {
  const session = await findSession(context, name).catch(blaming('AMBIGUOUS', 'session'));
  if (!session) throw new InputError('NOT_FOUND', ['session'], `There is no session ${name}.`);
  return session;
}

export const SESSION_ARGUMENT = { required: true, description: "The session's id or key." } as const;

const MAX_NAME_LENGTH = 200;

export function nameArgument(name: string, ...field: string[]): string {
  if (name.trim() && name.length <= MAX_NAME_LENGTH && !/\p{Cc}/u.test(name)) return name.trim();
  throw new InputError('INVALID', field, `${field.at(-1)} is one line of 1 to ${MAX_NAME_LENGTH} characters.`);
}
