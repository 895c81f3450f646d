import { text } from 'node:stream/consumers';
import { type Command, InvalidArgumentError } from 'commander';
import { causeOf } from '../../model/errors.ts';
import { withApi } from '../api.ts';
import { printJson, warn } from '../output.ts';

export function jsonObject(json: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = JSON.parse(json);
  } catch (error) {
    throw new InvalidArgumentError(`It is not JSON: ${causeOf(error).replace(/,? .?"[\s\S]*/, '')}.`);
  }
  if (value && typeof value === 'object' && !Array.isArray(value)) return value as Record<string, unknown>;
  throw new InvalidArgumentError('It is not a JSON object.');
}

export function addQuery(program: Command): void {
  program
    .command('query')
    .summary('run a GraphQL query')
    .description(
      'Run a GraphQL query or mutation, and print the response as JSON. It exits with 1 if the response has errors.',
    )
    .argument('<document>', 'the query, or - to read it from standard input')
    .option('--variables <json>', 'its variables, as a JSON object', jsonObject)
    .option('--operation <name>', 'which of several operations to run')
    .addHelpText(
      'after',
      "\nExample:\n  receipts query '{ commits(first: 3) { nodes { sha sessions { edges { method node { key } } } } } }'",
    )
    .action(async (document: string, { variables, operation }: { variables?: object; operation?: string }) => {
      const query = document === '-' ? await text(process.stdin) : document;
      const response = await withApi((api) => api.graphql({ query, variables, operationName: operation }));
      await printJson(response);
      if (!response.errors?.length) return;
      warn(`error: ${response.errors[0]?.message}`);
      process.exitCode = 1;
    });
}
