import { createPrefilter } from './prefilter.ts';
import { assignmentRule } from './rules/assignments.ts';
import { loginRules } from './rules/logins.ts';
import { markupRules } from './rules/markup.ts';
import { presetRules } from './rules/preset.ts';
import { privateKeyRule } from './rules/private-keys.ts';
import { blankEscapes, REDACTED, type Span } from './rules/rule.ts';
import { tokenRules } from './rules/tokens.ts';

const rulesFor = createPrefilter([
  ...presetRules,
  ...tokenRules,
  privateKeyRule,
  ...loginRules,
  ...markupRules,
  assignmentRule,
]);

/** Removing one secret can show where another starts. The bound keeps hostile text from forcing a pass for each. */
const MAX_PASSES = 4;

function findSecrets(text: string): Span[] {
  const rules = rulesFor(text);
  if (!rules.length) return [];
  const blanked = blankEscapes(text);
  return rules.flatMap((rule) => [...rule.find(blanked)]).sort(([a], [b]) => a - b);
}

function replaceSpans(text: string, sorted: readonly Span[]): string {
  let result = '';
  let position = 0;
  for (const [start, end] of sorted) {
    if (start >= position) result += text.slice(position, start) + REDACTED;
    position = Math.max(position, end);
  }
  return result + text.slice(position);
}

/** Replaces each secret with `[REDACTED]`, and leaves the text round it. */
export function redact(text: string): string {
  let result = text;
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const secrets = findSecrets(result);
    if (!secrets.length) break;
    result = replaceSpans(result, secrets);
  }
  return result;
}
