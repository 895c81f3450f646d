import SchemaBuilder from '@pothos/core';
import RelayPlugin from '@pothos/plugin-relay';
import { isObjectType } from 'graphql';
import { GraphQLDateTimeISO, GraphQLJSONObject } from 'graphql-scalars';
import type { Instant } from '../model/time.ts';
import type { Context } from './context.ts';

interface Types {
  Context: Context;
  DefaultFieldNullability: false;
  Scalars: {
    ID: { Input: string; Output: string };
    DateTime: { Input: Instant; Output: Instant };
    JSONObject: { Input: Record<string, unknown>; Output: unknown };
  };
}

export type SchemaTypes = PothosSchemaTypes.ExtendDefaultTypes<Types>;

export const globalId = (typename: string, id: string | number | bigint): string => `${typename}:${id}`;

export const builder = new SchemaBuilder<Types>({
  plugins: [RelayPlugin],
  defaultFieldNullability: false,
  relay: {
    // Readable, so that an id can be pasted into a command.
    encodeGlobalID: globalId,
    decodeGlobalID: (id) => ({ typename: id.slice(0, id.indexOf(':')), id: id.slice(id.indexOf(':') + 1) }),
    nodeTypeOptions: { description: 'An object that `node` finds again by its id.' },
    idFieldOptions: { description: 'Unique among all objects, and the same in every store.' },
    nodeQueryOptions: {
      description: 'Any object by its id. Null if there is none.',
      args: { id: { description: 'Its type, a colon and its identity, as its `id` field gives them.' } },
      resolve(_, { id }, _context, { schema }, resolveNode) {
        const type = schema.getType(id.typename);
        return isObjectType(type) && type.getInterfaces().some(({ name }) => name === 'Node') ? resolveNode(id) : null;
      },
    },
    nodesQueryOptions: false,
    pageInfoTypeOptions: { description: 'Where a page is in its list.' },
    hasNextPageFieldOptions: { description: 'Whether items follow this page.' },
    hasPreviousPageFieldOptions: { description: 'Whether items precede this page.' },
    startCursorFieldOptions: { description: 'Pass it as `before` for the previous page.' },
    endCursorFieldOptions: { description: 'Pass it as `after` for the next page. An empty page repeats `after`.' },
    firstArgOptions: { description: 'How many items, from the start. 100 by default, and at most 1000.' },
    lastArgOptions: { description: 'How many items, from the end. At most 1000.' },
    afterArgOptions: { description: 'Only items after this cursor.' },
    beforeArgOptions: { description: 'Only items before this cursor.' },
  },
});

builder.queryType({ description: 'Queries need a token with the READ scope.' });
builder.mutationType({ description: 'Each mutation returns once its effects can be queried.' });

builder.scalarType('DateTime', {
  description: 'An instant in ISO 8601, such as 2026-01-31T09:30:00Z.',
  serialize: (at) => new Date(at).toISOString(),
  parseValue: (text) => GraphQLDateTimeISO.parseValue(text).getTime(),
});
builder.addScalarType('JSONObject', GraphQLJSONObject);

/** An enum whose values are their names, from a description of each. */
export function enumOf<Name extends string>(name: string, description: string, descriptions: Record<Name, string>) {
  const values = Object.entries<string>(descriptions).map(([value, text]) => [value, { value, description: text }]);
  return builder.enumType(name, {
    description,
    values: Object.fromEntries(values) as Record<string, { value: Name; description: string }>,
  });
}

/** The same, for values that the program spells in another way. */
export function mappedEnumOf<Value extends string | number>(
  name: string,
  description: string,
  entries: Record<string, [value: Value, description: string]>,
) {
  const values = Object.entries(entries).map(([key, [value, text]]) => [key, { value, description: text }]);
  return builder.enumType(name, {
    description,
    values: Object.fromEntries(values) as Record<string, { value: Value; description: string }>,
  });
}
