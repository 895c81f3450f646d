import type { JsonObject } from '../../trajectories/harness.ts';

/** A `tools.name(input)` in a script. What is computed rather than written out reads as null. */
export interface ScriptedCall {
  name: string;
  input: unknown;
}

const quoted = (mark: string): string => String.raw`${mark}[^${mark}\\]*(?:\\.[^${mark}\\]*)*${mark}`;
const COMMENT = String.raw`//[^\n]*|/\*.*?(?:\*/|$)`;
const TOKEN = new RegExp(
  [COMMENT, quoted('"'), quoted("'"), String.raw`(?:String\.raw)?${quoted('`')}`, String.raw`[\w$]+|\S`].join('|'),
  'gs',
);
const ESCAPE = /\\(?:u([\da-fA-F]{4})|x([\da-fA-F]{2})|(.))/gs;
const ESCAPED: Record<string, string> = { n: '\n', r: '\r', t: '\t', '\n': '' };
const NESTING = new Map([...'([{)]}'].map((bracket, index) => [bracket, index < 3 ? 1 : -1]));
/** Brackets that never close would have each call search to the script's end. */
const MAX_DEPTH = 32;
/** After a value, these show that it is only the start of an expression. */
const OPERATOR = /^[-+*/%.?[(|&=<>]$/;

function literalOf(token: string): string | number | undefined {
  if (/^\d+$/.test(token)) return Number(token);
  if (token.endsWith('`') && /(?<!\\)\$\{/.test(token)) return undefined;
  if (token.startsWith('String.raw`')) return token.slice('String.raw`'.length, -1);
  if (!/^["'`]./s.test(token)) return undefined;
  return token.slice(1, -1).replace(ESCAPE, (_, unit?: string, byte?: string, character: string = '') => {
    const code = unit ?? byte;
    return code ? String.fromCharCode(Number.parseInt(code, 16)) : (ESCAPED[character] ?? character);
  });
}

/** Finds the tool calls in the JavaScript of an `exec` call, without running it. */
export function scriptedCalls(script: string): ScriptedCall[] {
  const tokens = (script.match(TOKEN) ?? []).filter((token) => !/^\/[/*]/.test(token));
  const constants = new Map<string, unknown>();
  const token = (index: number): string => tokens[index] ?? '';

  const scalarAt = (index: number): unknown =>
    OPERATOR.test(token(index + 1)) ? null : (literalOf(token(index)) ?? constants.get(token(index)) ?? null);

  function valueAt(start: number): unknown {
    if (token(start) !== '{') return scalarAt(start);
    const fields: JsonObject = Object.create(null);
    for (let index = start + 1, depth = 1; depth > 0 && depth < MAX_DEPTH && index < tokens.length; index += 1) {
      if (depth === 1 && /^[{,]$/.test(token(index - 1))) {
        // `{ cmd }` is short for `{ cmd: cmd }`.
        fields[literalOf(token(index)) ?? token(index)] = scalarAt(token(index + 1) === ':' ? index + 2 : index);
      }
      depth += NESTING.get(token(index)) ?? 0;
    }
    return fields;
  }

  const calls: ScriptedCall[] = [];
  for (const [index, word] of tokens.entries()) {
    if (word === 'const' && token(index + 2) === '=') constants.set(token(index + 1), valueAt(index + 3));
    if (word !== 'tools') continue;
    const direct = token(index + 1) === '.' && token(index + 3) === '(';
    calls.push(direct ? { name: token(index + 2), input: valueAt(index + 4) } : { name: '', input: null });
  }
  return calls;
}
