import { readFileSync, writeFileSync } from 'node:fs';
import { codegen } from '@graphql-codegen/core';
import * as documents from '@graphql-codegen/typed-document-node';
import * as operations from '@graphql-codegen/typescript-operations';
import { parse } from 'graphql';

const read = (file) => parse(readFileSync(file, 'utf8'));

/** Checks a client's `operations.graphql` against `schema.graphql`, and writes its typed documents beside it. */
export async function typeOperations(folder) {
  const filename = `${folder}/operations.generated.ts`;
  const source = await codegen({
    filename,
    schema: read('schema.graphql'),
    documents: [{ document: read(`${folder}/operations.graphql`) }],
    pluginMap: { operations, documents },
    plugins: [{ operations: {} }, { documents: {} }],
    config: {
      documentMode: 'string',
      useTypeImports: true,
      scalars: { DateTime: 'string', JSONObject: 'Record<string, unknown>' },
    },
  });
  writeFileSync(filename, source);
}
