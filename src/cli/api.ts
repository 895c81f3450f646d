import type { Client, GraphQLResponse } from '../client/client.ts';
import { connect } from '../client/connect.ts';
import { readBeacon } from '../config/beacon.ts';
import { readSettings, type Settings } from '../config/settings.ts';
import { UserError } from '../model/errors.ts';
import { LastReadsDocument, type TypedDocumentString } from './operations.generated.ts';
import { warn } from './output.ts';
import { pruningWarnings } from './pruning.ts';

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

async function warnOfPruning(api: Api): Promise<void> {
  for (const warning of pruningWarnings((await api.ask(LastReadsDocument, {})).ingestion)) warn(warning);
}

export async function withApi<T>(work: (api: Api) => Promise<T>, settings: Settings = readSettings()): Promise<T> {
  const client = await connect(settings);
  let asked = false;
  const graphql: Client['graphql'] = (request) => {
    asked = true;
    return client.graphql(request);
  };
  try {
    return await work(apiOn({ ...client, graphql }));
  } finally {
    // A server has a worker to keep up. A command that asked nothing should not start the API for this.
    if (asked && !client.remote && !readBeacon(settings)) await warnOfPruning(apiOn(client)).catch(() => {});
    await client.close();
  }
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
