import { readFileSync } from 'node:fs';
import { buildSchema, getNamedType, isAbstractType, isLeafType, isRequiredArgument } from 'graphql';

const schema = buildSchema(readFileSync('schema.graphql', 'utf8'));

const isNode = (type) => type.getInterfaces().some(({ name }) => name === 'Node');

/** Each field of a type, as a selection that goes down to every leaf, and stops at objects that have an id. */
function selections(type, given, above = []) {
  return Object.values(type.getFields()).flatMap(({ name, args, type: result }) => {
    const needed = args.filter((arg) => isRequiredArgument(arg) || arg.name === 'minLevel');
    const inner = getNamedType(result);
    if (needed.some((arg) => !given[arg.name]) || above.includes(inner)) return [];
    const call = needed.length ? `${name}(${needed.map((arg) => `${arg.name}: ${given[arg.name]}`)})` : name;
    if (isLeafType(inner)) return [call];
    const within = (one) => (isNode(one) ? '... on Node { id }' : selections(one, given, [...above, inner]).join(' '));
    const kinds = isAbstractType(inner) ? schema.getPossibleTypes(inner) : [inner];
    return [`${call} { ${kinds.map((one) => `... on ${one.name} { ${within(one)} }`).join(' ')} }`];
  });
}

/** The responses to every field of the root, and of every object that can be reached from it. */
export async function askEverything(server, token, path) {
  const given = { path: JSON.stringify(path), by: '[MODEL, FILE]', minLevel: 'AMBIGUOUS' };
  const ask = (selection) => server.respond(`{ ${selection} }`, {}, token);
  const responses = await Promise.all(selections(schema.getQueryType(), given).map(ask));
  const asked = new Set();
  for (const response of responses) {
    for (const [, id, typename] of JSON.stringify(response).matchAll(/"id":("(\w+):[^"]+")/g)) {
      if (asked.size === asked.add(id).size) continue;
      const fields = selections(schema.getType(typename), given);
      responses.push(
        ...(await Promise.all(fields.map((field) => ask(`node(id: ${id}) { ... on ${typename} { ${field} } }`)))),
      );
    }
  }
  return responses;
}
