/** What commit messages say about sessions, pull requests and other commits. */

const SESSION_TRAILER =
  /^[\s>*-]*(?:Git-Session-Id|Session-Id|AI-Session|Claude-Session|Amp-Thread-ID|Agent-Logs-Url)[ \t]*:[ \t]*(\S+)/gim;
const CHECKPOINT_TRAILER = /^[\s>*-]*Entire-Checkpoint[ \t]*:[ \t]*(\w+)/gim;
const PULL_REQUEST = /^Merge pull request #(\d{1,9})\b|\(#(\d{1,9})\)$/;
const REVERTED = /This reverts commit ([0-9a-f]{7,64})/g;
const PICKED = /\(cherry picked from commit ([0-9a-f]{7,64})\)/g;
/** GitHub lists what it squashed as `* Subject`; `git merge --squash` indents each message. */
const LISTED = /^(?:[*-] | {4})(\S.{7,})$/gm;
const MIN_PARTIAL_SUBJECT = 12;

const captures = (text: string, pattern: RegExp): string[] => [
  ...new Set([...text.matchAll(pattern)].map(([, value = '']) => value)),
];

/** Anywhere in the message, as a squash buries trailers. Of a URL, the last segment. */
export const sessionTrailers = (message: string): string[] =>
  captures(message, SESSION_TRAILER).map((value) => value.replace(/[?#].*|\/+$/, '').replace(/.*\//, ''));

export const checkpointTrailers = (message: string): string[] => captures(message, CHECKPOINT_TRAILER);
export const revertedShas = (message: string): string[] => captures(message, REVERTED);
export const pickedShas = (message: string): string[] => captures(message, PICKED);
export const listedSubjects = (message: string): string[] => captures(message, LISTED);

export function pullRequestOf(subject: string): number | null {
  const match = PULL_REQUEST.exec(subject);
  return match ? Number(match[1] ?? match[2]) : null;
}

/** A subject without what quoting, letter case and a forge's ` (#12)` change. */
export const plainSubject = (subject: string): string =>
  subject
    .replace(/ \(#\d+\)$/, '')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim() || subject.trim();

/** A hook may put a ticket before or after the subject that was typed. */
export function sameSubject(typed: string, made: string): boolean {
  const [short, long] = [plainSubject(typed), plainSubject(made)];
  return short === long || (short.length >= MIN_PARTIAL_SUBJECT && ` ${long} `.includes(` ${short} `));
}
