import { readFileSync } from 'node:fs';
import { buildSchema, isSpecifiedScalarType } from 'graphql';
import { expect, it } from 'vitest';

const schema = buildSchema(readFileSync('schema.graphql', 'utf8'));
const types = Object.values(schema.getTypeMap()).filter(
  (type) => !type.name.startsWith('__') && !isSpecifiedScalarType(type),
);
const membersOf = (type) => type.getValues?.() ?? Object.values(type.getFields?.() ?? {});

it('describes every type, field, argument and enum value', () => {
  const all = types.flatMap((type) => [
    [type.name, type],
    ...membersOf(type).flatMap((member) => [
      [`${type.name}.${member.name}`, member],
      ...(member.args ?? []).map((arg) => [`${type.name}.${member.name}(${arg.name})`, arg]),
    ]),
  ]);
  expect(all.length).toBeGreaterThan(500);
  expect(all.filter(([, { description }]) => !description?.trim()).map(([name]) => name)).toEqual([]);
});

it('gives a method, a level, a confidence and evidence on every link between a session and a commit or a file', () => {
  for (const name of ['SessionCommitEdge', 'CommitSessionEdge', 'SessionFileEdge', 'FileSessionEdge'])
    expect(Object.keys(schema.getType(name).getFields())).toEqual(
      expect.arrayContaining(['method', 'level', 'confidence', 'evidence']),
    );
});
