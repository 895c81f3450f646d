import { isSecretLiteral, SECRET_STEMS, secrecyOf } from './names.ts';
import type { Rule, Span } from './rule.ts';
import { quotedAt, wordAt } from './values.ts';

/** `pattern` ends where the value starts, and its first group is the value's name. */
function namedValueRule(
  followedBy: RegExp,
  pattern: RegExp,
  spanAt: (text: string, at: number) => Span | undefined,
): Rule {
  return {
    trigger: { keywords: SECRET_STEMS, followedBy },
    *find(text: string): Iterable<Span> {
      for (const { 0: lead, 1: name = '', index } of text.matchAll(pattern)) {
        const secrecy = secrecyOf(name);
        if (!secrecy) continue;
        const value = spanAt(text, index + lead.length);
        if (value && isSecretLiteral(text.slice(...value), secrecy)) yield value;
      }
    },
  };
}

/** Reading a word to its end for each name inside it would take quadratic time. */
const MAX_WORD_LENGTH = 1000;

/** Without quotes, a value that does not end its line is code. */
function literalAt(text: string, at: number): Span | undefined {
  const word: Span = [at, at + wordAt(text.slice(at, at + MAX_WORD_LENGTH), 0)[1]];
  return quotedAt(text, at) ?? (/^[\r\n\v"]?$/.test(text.charAt(word[1])) ? word : undefined);
}

export const markupRules: Rule[] = [
  // An XML element.
  namedValueRule(/[\w-]{0,24}>/, /<([\w.:-]{1,100})>(?=[^<\r\n]{1,8000}<\\?\/\1>)/g, (text, at) => [
    at,
    text.indexOf('<', at),
  ]),
  // A name and a value side by side: a Kubernetes `env` entry, or `<add key="…" value="…"/>`.
  namedValueRule(
    /[\w-]{0,24}[^\w-](?:[^A-Za-z]|(?<=\\)[nrt]){0,60}value/,
    /\b(?:name|key)[\\"']{0,4}[:=] ?[\\"']{0,4}([\w.-]{1,100})[^\w.-][^A-Za-z]{0,60}value[\\"']{0,4}[:=] ?(?=\S)/gi,
    literalAt,
  ),
];
