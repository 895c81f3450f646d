import { redact } from './redact.ts';
import { REDACTED } from './rules/rule.ts';

/**
 * Redacts a file's lines and keeps their number. A private key spans lines and collapses into one, so each line of a
 * file that has one is kept only if the redacted file still has it.
 */
export function redactLines(lines: string[]): string[] {
  const redacted = redact(lines.join('\n')).split('\n');
  if (redacted.length === lines.length) return redacted;
  const surviving = new Set(redacted);
  return lines.map((line) => (surviving.has(line) ? line : REDACTED));
}

/** A patch is redacted without the mark that starts each line, behind which an assignment would not be seen. */
export function redactPatch(patch: string): string {
  const lines = patch.split('\n');
  const marks = lines.map((line) => /^[-+ ]?/.exec(line)?.[0] ?? '');
  return redactLines(lines.map((line, index) => line.slice(marks[index]?.length)))
    .map((line, index) => marks[index] + line)
    .join('\n');
}
