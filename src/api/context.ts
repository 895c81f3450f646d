import { GraphQLError } from 'graphql';
import { allows, type Principal, type Scope } from '../model/access.ts';
import type { Service } from '../service/service.ts';
import type { Reads } from './reads.ts';

export interface Context {
  service: Service;
  principal: Principal;
  reads: Reads;
  /** For transcripts and what git says, which are too large to keep past the request. */
  passing: Reads;
  /** Items of connections that have been served so far. */
  served: number;
  /** Lets the rest of a mutation see what it changed. */
  refresh(): Promise<void>;
}

export type ErrorCode = 'BAD_USER_INPUT' | 'FORBIDDEN' | 'LIMIT_EXCEEDED' | 'UNAVAILABLE' | 'INTERNAL_SERVER_ERROR';

export const refusal = (code: ErrorCode, message: string): GraphQLError =>
  new GraphQLError(message, { extensions: { code } });

/** Refuses a token that has none of the scopes. */
export function demand({ principal }: Pick<Context, 'principal'>, ...scopes: Scope[]): void {
  if (!scopes.some((scope) => allows(principal.scopes, scope)))
    throw refusal('FORBIDDEN', `This needs a token with the ${scopes.join(' or ')} scope.`);
}

type Resolver<Parent, Args, Result> = (parent: Parent, args: Args, context: Context) => Result;

const guarded =
  (...scopes: Scope[]) =>
  <Parent, Args, Result>(resolve: Resolver<Parent, Args, Result>): Resolver<Parent, Args, Result> =>
  (parent, args, context) => {
    demand(context, ...scopes);
    return resolve(parent, args, context);
  };

/** For a field that holds a transcript's text. */
export const transcriptText = guarded('TRANSCRIPTS');

/** For a field that holds source code, or what a person wrote of it. Transcripts hold the same, and graders need it. */
export const sourceText = guarded('GRADE', 'TRANSCRIPTS');
