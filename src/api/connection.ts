import type { InterfaceRef, ObjectRef } from '@pothos/core';
import { builder, type SchemaTypes } from './builder.ts';
import { cursorOf, type Link, type Page } from './paging.ts';

type NodeType<Node> = ObjectRef<SchemaTypes, Node, Node> | InterfaceRef<SchemaTypes, Node, Node>;

export interface Connection<Node, Data> {
  connection: ObjectRef<SchemaTypes, Page<Node, Data>>;
  edge: ObjectRef<SchemaTypes, Link<Node, Data>>;
}

/** Declares `<name>Connection` and `<name>Edge`. `what` completes "A page of". */
export function connectionOf<Node, Data = unknown>(
  name: string,
  type: NodeType<Node>,
  what: string,
  edgeInterface?: InterfaceRef<SchemaTypes, { data: Data }>,
): Connection<Node, Data> {
  // Pothos cannot check a field against a type that is still generic.
  const nodeType = type as ObjectRef<SchemaTypes, object>;
  const edge = builder.objectRef<Link<object>>(`${name}Edge`).implement({
    description: `One of a page of ${what}.`,
    interfaces: edgeInterface ? [edgeInterface as InterfaceRef<SchemaTypes, { data: unknown }>] : [],
    fields: (t) => ({
      node: t.expose('node', { type: nodeType, description: 'What the edge leads to.' }),
      cursor: t.string({
        description: 'Its place, for `after` and `before`.',
        resolve: ({ place }) => cursorOf(place),
      }),
    }),
  });
  const connection = builder.objectRef<Page<object>>(`${name}Connection`).implement({
    description: `A page of ${what}.`,
    fields: (t) => ({
      edges: t.expose('edges', { type: [edge], description: 'The items, with what is known of each link.' }),
      nodes: t.field({
        type: [nodeType],
        description: 'The items alone.',
        resolve: ({ edges }) => edges.map(({ node }) => node),
      }),
      pageInfo: t.field({
        type: builder.pageInfoRef(),
        description: 'Where the page is.',
        resolve: (page) => page.pageInfo(),
      }),
      totalCount: t.int({ description: 'How many items all the pages hold.', resolve: (page) => page.totalCount() }),
    }),
  });
  return { connection, edge } as unknown as Connection<Node, Data>;
}
