import { redact } from './redact.ts';
import { isSecretLiteral, SECRET_STEMS, type Secrecy, secrecyOf } from './rules/names.ts';
import { REDACTED } from './rules/rule.ts';

/** `JSON.parse` accepts nesting that would overflow the stack here and in `JSON.stringify`. */
const MAX_DEPTH = 200;
const HAS_SECRET_STEM = new RegExp(SECRET_STEMS.join('|'), 'i');

function secrecyOfKey(key: unknown): Secrecy | undefined {
  if (typeof key !== 'string' || !HAS_SECRET_STEM.test(key)) return undefined;
  return /authorization$/i.test(key) ? 'certain' : secrecyOf(key);
}

/** In an argument list, a flag names the item after it. */
function secrecyOfFlag(item: unknown): Secrecy | undefined {
  return typeof item === 'string' && /^--[\w-]+$/.test(item) ? secrecyOfKey(item) : undefined;
}

function redactNode(node: unknown, secrecy: Secrecy | undefined, depth: number): unknown {
  if (typeof node === 'string') return secrecy && isSecretLiteral(node, secrecy) ? REDACTED : redact(node);
  if (typeof node === 'number') return secrecy === 'certain' ? REDACTED : node;
  if (typeof node !== 'object' || node === null || node instanceof Date) return node;
  if (depth >= MAX_DEPTH) return REDACTED;
  if (Array.isArray(node)) {
    return node.map((item, index) => redactNode(item, secrecyOfFlag(node[index - 1]) ?? secrecy, depth + 1));
  }
  const inherited = secrecy === 'certain' ? secrecy : undefined;
  const entries = Object.entries(node).map(([key, value]) => {
    // Environments and headers are often lists of `{ name, value }`.
    const name = key === 'value' && 'name' in node ? node.name : key;
    return [redact(key), redactNode(value, inherited ?? secrecyOfKey(name), depth + 1)];
  });
  return Object.fromEntries(entries);
}

/** A copy of a JSON value, with each string redacted in its raw form and the values of secret-named keys removed. */
export function redactJson(value: unknown): unknown {
  return redactNode(value, undefined, 0);
}
