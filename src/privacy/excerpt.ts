import { redactJson } from './json.ts';
import { redact } from './redact.ts';
import { PRIVATE_KEY_MARK } from './rules/private-keys.ts';
import { REDACTED } from './rules/rule.ts';

export { redactJson };

/** How far before a line's start a rule may look for the name or the command that makes it a secret. */
const LOOK_BEHIND = 1000;

/** Moves a cut back out of a surrogate pair or a `[REDACTED]`. */
function cleanCut(text: string, at: number): number {
  const from = Math.max(0, at - REDACTED.length + 1);
  const mark = text.slice(from, at + REDACTED.length - 1).indexOf(REDACTED);
  if (mark >= 0) return from + mark;
  return (text.codePointAt(at - 1) ?? 0) > 0xffff ? at - 1 : at;
}

/** Joins the start of `head` to the end of `tail`. `length` is that of the whole text, of which they are the ends. */
function joinEnds(head: string, tail: string, length: number, half: number): string {
  const start = head.slice(0, cleanCut(head, half));
  const end = tail.slice(cleanCut(tail, Math.max(0, tail.length - half)));
  return `${start}\n[… ${length - start.length - end.length} characters cut …]\n${end}`;
}

function cut(text: string, limit: number): string {
  return text.length <= limit ? text : joinEnds(text, text, text.length, Math.floor(limit / 2));
}

/**
 * Redacts, and keeps about `limit` characters: the head and the tail. Only private keys span lines, so a text
 * without one is scanned only in the whole lines at its ends, and no secret is cut before it is found.
 */
export function redactAndCut(text: string, limit: number): string {
  if (text.length <= limit) return redact(text);
  const half = Math.floor(limit / 2);
  const headEnd = text.indexOf('\n', half);
  const tailStart = text.lastIndexOf('\n', text.length - half - 1);
  const contextStart = text.lastIndexOf('\n', tailStart - LOOK_BEHIND);
  if (headEnd < 0 || contextStart <= headEnd || text.includes(PRIVATE_KEY_MARK)) return cut(redact(text), limit);

  const head = redact(text.slice(0, headEnd));
  const tailLines = text.slice(tailStart).split('\n').length - 1;
  const tail = redact(text.slice(contextStart)).split('\n').slice(-tailLines).join('\n');
  return joinEnds(head, tail, head.length + (tailStart + 1 - headEnd) + tail.length, half);
}

/** A tool call's input as text: a string as it is, anything else as JSON. */
export function redactValue(value: unknown, limit: number): string {
  if (typeof value === 'string') return redactAndCut(value, limit);
  return cut(JSON.stringify(redactJson(value)) ?? '', limit);
}
