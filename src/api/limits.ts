import {
  type DocumentNode,
  type FieldNode,
  type FragmentDefinitionNode,
  type GraphQLNamedType,
  type GraphQLSchema,
  getNamedType,
  isInterfaceType,
  isObjectType,
  Kind,
  type OperationDefinitionNode,
  type SelectionNode,
  type SelectionSetNode,
  valueFromASTUntyped,
} from 'graphql';
import { entryOf, indexBy } from '../model/collections.ts';
import { refusal } from './context.ts';

export const LIMITS = {
  bodyBytes: 1024 * 1024,
  tokens: 10_000,
  depth: 20,
  /** Fields of an operation, with its fragments written out. */
  fields: 3000,
  cost: 1_000_000,
  defaultPage: 100,
  page: 1000,
  /** Items of all connections in one response, which the cost only estimates. */
  items: 200_000,
};

/** What a field says of its cost. `typical` is how many items a list has, where that is fewer than a page. */
export interface Costing {
  cost?: number;
  typical?: number;
}

export const RUNS_GIT = { cost: 1000 } satisfies Costing;
export const SUMS_A_TABLE = { cost: 20_000 } satisfies Costing;

interface Measure {
  depth: number;
  fields: number;
  cost: number;
}

/** Measures each fragment once, so that a query that nests them to be exponential is refused as fast as any other. */
class Meter {
  private readonly fragments: Map<string, FragmentDefinitionNode>;
  private readonly measured = new Map<string, Measure>();

  constructor(
    private readonly schema: GraphQLSchema,
    document: DocumentNode,
    private readonly variables: Record<string, unknown>,
  ) {
    const definitions = document.definitions.filter((definition) => definition.kind === Kind.FRAGMENT_DEFINITION);
    this.fragments = indexBy(definitions, ({ name }) => name.value);
  }

  all(set: SelectionSetNode | undefined, type: GraphQLNamedType | null | undefined): Measure {
    const total = { depth: 0, fields: 0, cost: 0 };
    for (const selection of set?.selections ?? []) {
      const { depth, fields, cost } = this.one(selection, type);
      total.depth = Math.max(total.depth, depth);
      total.fields += fields;
      total.cost += cost;
    }
    return total;
  }

  private one(selection: SelectionNode, type: GraphQLNamedType | null | undefined): Measure {
    if (selection.kind === Kind.FIELD) return this.field(selection, type);
    const fragment = selection.kind === Kind.INLINE_FRAGMENT ? selection : this.fragments.get(selection.name.value);
    const measure = (): Measure =>
      this.all(
        fragment?.selectionSet,
        fragment?.typeCondition ? this.schema.getType(fragment.typeCondition.name.value) : type,
      );
    return selection.kind === Kind.INLINE_FRAGMENT ? measure() : entryOf(this.measured, selection.name.value, measure);
  }

  private field(node: FieldNode, parent: GraphQLNamedType | null | undefined): Measure {
    const field = isObjectType(parent) || isInterfaceType(parent) ? parent.getFields()[node.name.value] : undefined;
    const { cost = 1, typical }: Costing = field?.extensions ?? {};
    const inner = this.all(node.selectionSet, field && getNamedType(field.type));
    const sizes = node.arguments?.filter(({ name }) => name.value === 'first' || name.value === 'last') ?? [];
    const asked = sizes
      .map(({ value }) => valueFromASTUntyped(value, this.variables))
      .find((size) => typeof size === 'number');
    const paged = field?.args.some(({ name }) => name === 'first');
    const items = paged ? Math.min(asked ?? LIMITS.defaultPage, typical ?? LIMITS.page) : (typical ?? 1);
    return { depth: inner.depth + 1, fields: inner.fields + 1, cost: cost + Math.max(items, 1) * inner.cost };
  }
}

/** Throws for an operation that is past a limit, before any of it runs. */
export function checkLimits(
  schema: GraphQLSchema,
  document: DocumentNode,
  operation: OperationDefinitionNode,
  given: Record<string, unknown>,
): void {
  const defaults = operation.variableDefinitions?.flatMap(({ variable, defaultValue }) =>
    defaultValue ? [[variable.name.value, valueFromASTUntyped(defaultValue)]] : [],
  );
  const meter = new Meter(schema, document, { ...Object.fromEntries(defaults ?? []), ...given });
  const measure = meter.all(operation.selectionSet, schema.getRootType(operation.operation));
  const names = { depth: 'depth', fields: 'number of fields', cost: 'estimated cost' };
  for (const limit of ['depth', 'fields', 'cost'] as const) {
    if (measure[limit] <= LIMITS[limit]) continue;
    const remedy = limit === 'cost' ? 'Ask for smaller pages' : 'Split it into several';
    throw refusal(
      'LIMIT_EXCEEDED',
      `The query's ${names[limit]} is ${measure[limit]}, and the limit is ${LIMITS[limit]}. ${remedy}.`,
    );
  }
}
