import { REDACTED, type Span } from './rule.ts';

const VARIABLE =
  /^(?:\$[{(]|\$(?:[A-Z_][A-Z\d_]*|[a-z_]+|\d)(?:$|\/)|\$env:|\{\{|#\{|%\(|%\w+%$|%s$|\{[\w.[\]'"()]*\}$)/;
const STAND_IN = /^(?:<[\w .'-]*>?|[*.…•]*|true|false|null|nil|none|undefined)$/i;

/** Whether a value only stands for a secret: a variable, a template, a mask or nothing at all. */
export function isPlaceholder(value: string): boolean {
  return value === REDACTED || STAND_IN.test(value) || VARIABLE.test(value.replace(/^\\+/, ''));
}

export const isLiteral = (value: string): boolean => !isPlaceholder(value);

/** Whether a value is unlike a word or an identifier, and so is suspect even where its name proves little. */
export function looksGenerated(value: string): boolean {
  if (value.length < 8 || /\s/.test(value) || !/[A-Za-z]/.test(value)) return false;
  return /\d/.test(value) || /^[A-Za-z]{24,}$/.test(value);
}

const OPENING_QUOTE = /(?:[bru](?=["']))?(\\{0,3}(?:"""|["'`]))/y;

/** The inside of the quotes that open at `at`, which may be JSON-escaped. Unclosed, they run to the line's end. */
export function quotedAt(text: string, at: number): Span | undefined {
  OPENING_QUOTE.lastIndex = at;
  const quote = OPENING_QUOTE.exec(text)?.[1];
  if (!quote) return undefined;
  const start = OPENING_QUOTE.lastIndex;
  let end = start;
  while (end < text.length && text[end] !== '\n' && text[end] !== '\r' && !text.startsWith(quote, end))
    end += text[end] === '\\' && /[\\"'`]/.test(text.charAt(end + 1)) ? 2 : 1;
  return [start, end];
}

/** Ends at white space, or where the JSON string that holds it does. */
const WORD = /\S*?(?=\s|$|"[}\]]{0,8},\\?["{]|"[}\]]{1,8}(?:\s|$))/y;
const QUERY_VALUE = /[^\s&#"'<>]*/y;
const CLOSING_PUNCTUATION = '"\'`\\,;)}';

/** The unquoted value at `at`, without the punctuation that closes whatever holds it. */
export function wordAt(text: string, at: number, inQuery = false): Span {
  const pattern = inQuery ? QUERY_VALUE : WORD;
  pattern.lastIndex = at;
  const word = pattern.exec(text)?.[0] ?? '';
  let length = word.length;
  while (length > 0 && CLOSING_PUNCTUATION.includes(word.charAt(length - 1))) length--;
  return [at, at + length];
}

export const valueAt = (text: string, at: number): Span => quotedAt(text, at) ?? wordAt(text, at);
