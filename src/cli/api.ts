import type { Client, GraphQLResponse } from '../client/client.ts';
import { connect } from '../client/connect.ts';
import { readSettings, type Settings } from '../config/settings.ts';
import { UserError } from '../model/errors.ts';
import type { TypedDocumentString } from './operations.generated.ts';

/** What a command asks with. */
export interface Api extends Client {
  ask<Data, Variables extends object>(
    document: TypedDocumentString<Data, Variables>,
    variables: Variables,
  ): Promise<Data>;
}

export function apiOn(client: Client): Api {
  return {
    ...client,
    async ask<Data>(document: object, variables: object) {
      const { data, errors = [] } = (await client.graphql({
        query: String(document),
        variables,
      })) as GraphQLResponse<Data>;
      // A view does without the text that its token may not read.
      const fault = errors.find(({ extensions }) => !data || extensions?.code !== 'FORBIDDEN');
      if (fault || !data) throw new UserError(fault?.message ?? 'The server gave no answer.');
      return data;
    },
  };
}

export async function withApi<T>(work: (api: Api) => Promise<T>, settings: Settings = readSettings()): Promise<T> {
  const client = await connect(settings);
  return work(apiOn(client)).finally(() => client.close());
}

/** A mutation's payload, unless it holds an error. */
export function accepted<Payload extends { userErrors: { message: string }[] }>(payload: Payload): Payload {
  const [error] = payload.userErrors;
  if (error) throw new UserError(error.message);
  return payload;
}

export function requireSession<T>(session: T | null, key: string): T {
  if (session) return session;
  throw new UserError(`There is no session ${key}. Check its key, or run \`receipts ingest\`.`);
}
