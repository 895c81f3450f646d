import { parseArgs } from 'node:util';

export interface Options {
  operands: string[];
  has(...names: string[]): boolean;
  values(...names: string[]): string[];
}

/** Reads another program's arguments. `valued` names its options that take a value, long or of one letter. */
export function optionsOf(args: string[], valued: string[] = []): Options {
  const options = Object.fromEntries(valued.map((name) => [name, { type: 'string' as const }]));
  const { tokens, positionals } = parseArgs({ args, options, strict: false, tokens: true });
  const named = (names: string[]) =>
    tokens.flatMap((token) => (token.kind === 'option' && names.includes(token.name) ? [token] : []));
  return {
    operands: positionals,
    has: (...names) => named(names).length > 0,
    values: (...names) => named(names).flatMap((token) => token.value ?? []),
  };
}
