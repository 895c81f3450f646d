export const REDACTED = '[REDACTED]';

export type Span = readonly [start: number, end: number];

/** Present, ignoring case, in every text that holds one of a rule's secrets. */
export interface Trigger {
  /** Each of three characters or more. */
  keywords: readonly string[];
  followedBy?: RegExp;
}

export interface Rule {
  /** A rule without one runs on every text. */
  trigger?: Trigger;
  /** The text has been through `blankEscapes`. */
  find(text: string): Iterable<Span>;
}

/**
 * Turns the escapes `\n` and `\r` into vertical tabs, and `\t` into form feeds, without moving anything. Rules then
 * see a word boundary in JSON-escaped text, yet can tell it from a real line break, which would end a quoted value.
 */
export function blankEscapes(text: string): string {
  return text.replace(/\\{1,4}[nrt]/g, (escaped) => (escaped.endsWith('t') ? '\f' : '\v').repeat(escaped.length));
}

/** A rule whose pattern ends with the secret, in its first group. Without a group, the whole match is the secret. */
export function patternRule(trigger: Trigger, pattern: RegExp, isSecret: (value: string) => boolean): Rule {
  return {
    trigger,
    *find(text: string): Iterable<Span> {
      for (const match of text.matchAll(pattern)) {
        const value = match[1] ?? match[0];
        const end = match.index + match[0].length;
        if (isSecret(value)) yield [end - value.length, end];
      }
    },
  };
}

/** The source of a pattern that matches just this text. */
export const literal = (text: string): string => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
