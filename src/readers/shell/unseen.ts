import { ANY_FILE } from '../../model/paths.ts';
import type { RawEdit } from '../trajectories/harness.ts';
import { optionsOf } from './options.ts';
import { type Invocation, isKnown } from './script.ts';

/** Formatters, patches and forge requests, as they stand in a command line. */
const CHANGERS = [
  /\s--(?:write|fix)(?=\s|$)/,
  /\b(?:(?:prettier|gofmt|goimports) -w|(?:cargo|go|deno|terraform) fmt|ruff format|git apply)\b/,
  /\b(?:black|isort|rustfmt|patch) /,
  /\bgh api\b.*\s(?:(?:-X|--method) ?(?:POST|PUT|PATCH|DELETE)|-[fF] (?:title=|body=|query=.?\s*mutation))/s,
];
export const CHANGES_UNSEEN = new RegExp(CHANGERS.map(({ source }) => source).join('|'), 's');
const ONLY_CHECKS = /^--(?:check|diff|dry-run|stat|help)$/;
/** They may quote a command, and never run one. */
const QUOTERS = new Set(['echo', 'printf', 'grep', 'rg', 'man', 'which']);

/** A command that is known to change something which the transcript does not name. Its session is never a no-op. */
export function unseenEdits({ program, args }: Invocation): RawEdit[] {
  const changes = !QUOTERS.has(program) && CHANGES_UNSEEN.test(`${program} ${args.join(' ')}`);
  return changes && !args.some((arg) => ONLY_CHECKS.test(arg)) ? [{ kind: 'opaque', path: ANY_FILE }] : [];
}

/** The scan stops at the next `checkout`, or a line of many would take quadratic time. */
export const DISCARDS = /\b(?:restore|clean)\b|\bcheckout\b(?:(?!\bcheckout\b).)* (?:--|\.)(?:\s|$)|--hard\b/;

/** What a git subcommand throws away of the work that is not yet committed. */
export function discards({ program, args }: Invocation): RawEdit[] {
  if (program === 'reset') return args.includes('--hard') ? [{ kind: 'restore', path: ANY_FILE }] : [];
  if (program !== 'clean' && program !== 'restore' && program !== 'checkout') return [];
  const options = optionsOf(args, ['s', 'source', 'e', 'exclude']);
  if (options.has('n', 'dry-run', 'X', 'e', 'exclude', 'S', 'staged', 'p', 'patch', 'ours', 'theirs')) return [];
  if (program === 'clean') return options.operands.length ? [] : [{ kind: 'clean', path: ANY_FILE }];
  // Files that are taken from another commit may be the very edits, so only a plain restore counts.
  const isPlain = program === 'restore' ? !options.has('s', 'source') : args[0] === '--' || args[0] === '.';
  return isPlain
    ? options.operands.filter(isKnown).map((path) => ({ kind: 'restore', path: path === '.' ? ANY_FILE : path }))
    : [];
}
