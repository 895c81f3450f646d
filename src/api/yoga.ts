import { useGraphQlJit } from '@envelop/graphql-jit';
import {
  type DocumentNode,
  GraphQLError,
  getNamedType,
  getOperationAST,
  isInputObjectType,
  Kind,
  parse,
  typeFromAST,
} from 'graphql';
import { createYoga, type Plugin, type YogaServerInstance } from 'graphql-yoga';
import type { Principal } from '../model/access.ts';
import type { Service } from '../service/service.ts';
import { explainFault } from '../store/faults.ts';
import { type Context, demand, type ErrorCode } from './context.ts';
import { checkLimits, LIMITS } from './limits.ts';
import { type ReadCache, Reads } from './reads.ts';
import { schema } from './schema.ts';

/** Who sent a request, and the store as it was then. */
export type Caller = { principal: Principal; current(): Promise<Reads> };

/** Compiling a query costs more than running it a few times. */
const RUNS_BEFORE_COMPILING = 3;

/**
 * The plugin keeps one compiled operation for a document, whichever is asked for, and does not fill in the defaults of
 * an input object that comes as a variable.
 */
function compilesFaithfully({ definitions }: DocumentNode): boolean {
  const operations = definitions.filter((definition) => definition.kind === Kind.OPERATION_DEFINITION);
  const variables = operations.flatMap(({ variableDefinitions = [] }) => variableDefinitions);
  return (
    operations.length === 1 && !variables.some(({ type }) => isInputObjectType(getNamedType(typeFromAST(schema, type))))
  );
}

function compileWhenRepeated(): ReturnType<typeof useGraphQlJit> {
  const runs = new WeakMap<DocumentNode, number>();
  return useGraphQlJit(undefined, {
    enableIf({ document }) {
      runs.set(document, (runs.get(document) ?? 0) + 1);
      return (runs.get(document) ?? 0) > RUNS_BEFORE_COMPILING && compilesFaithfully(document);
    },
  });
}

const guard: Plugin<Context> = {
  onParse({ setParseFn }) {
    setParseFn((source) => parse(source, { maxTokens: LIMITS.tokens }));
  },
  onExecute({ args: { document, operationName, variableValues, contextValue } }) {
    const operation = getOperationAST(document, operationName);
    if (!operation) return;
    if (operation.operation === 'query') demand(contextValue, 'READ');
    checkLimits(schema, document, operation, variableValues ?? {});
  },
};

/** Only an error that was written for the user reaches them. */
function masked(error: unknown, onFault: (error: unknown) => void): Error {
  const cause = error instanceof GraphQLError ? (error.originalError ?? error) : error;
  // A variable that a scalar refuses has the scalar's error as its cause.
  if (error instanceof GraphQLError && (cause instanceof GraphQLError || !error.path)) return error;
  const located = (code: ErrorCode, message: string): GraphQLError =>
    new GraphQLError(message, {
      ...(error instanceof GraphQLError && { nodes: error.nodes, path: error.path }),
      extensions: { code },
    });
  if (cause instanceof Error && cause.name === 'UserError') return located('BAD_USER_INPUT', cause.message);
  onFault(cause);
  const explained = explainFault(cause);
  return explained
    ? located('UNAVAILABLE', explained)
    : located('INTERNAL_SERVER_ERROR', "Unexpected error. The server's log has the cause.");
}

export function createApi(
  service: Service,
  cache: ReadCache,
  onFault: (error: unknown) => void,
): YogaServerInstance<Caller, Context> {
  return createYoga<Caller, Context>({
    schema,
    cors: false,
    graphiql: false,
    landingPage: false,
    logging: false,
    multipart: false,
    maxRequestBodySize: LIMITS.bodyBytes,
    maskedErrors: { maskError: (error) => masked(error, onFault) },
    plugins: [guard, compileWhenRepeated()],
    async context({ principal, current }) {
      const reading = (reads: Reads) => ({ reads, passing: new Reads(reads.db, reads.info) });
      return {
        service,
        principal,
        ...reading(await current()),
        served: 0,
        async refresh(this: Context) {
          Object.assign(this, reading(await cache.current()));
        },
      };
    },
  });
}
