import type { RawEdit } from '../trajectories/harness.ts';
import { optionsOf } from './options.ts';
import { type Invocation, UNKNOWN } from './script.ts';

export const WRITES_A_FILE = /\.write(?:_text|lines)?\(|writeFileSync\(/;
const STRING = /"""([\s\S]*?)"""|'''([\s\S]*?)'''|"((?:\\.|[^"\\\n])*)"|'((?:\\.|[^'\\\n])*)'/g;
const FILE_PATH = /^[\w@~./-]*[\w-]\.[a-zA-Z]\w{0,7}$/;
const NAMES_A_FILE = /(?:\b(?:open|Path|\w+FileSync)\(|\b(?:p|f|fn|path|file\w*|\w+_(?:path|file))\s*=)\s*$/i;
const NAMES_OLD_TEXT = /(?:\b(?:old|before|needle|anchor|marker|search)\w*\s*=|\.(?:replace|index|find)\()\s*r?$/i;
const LEAD_LENGTH = 40;

const ESCAPES: Record<string, string> = { n: '\n', t: '\t' };
const unescaped = (text: string): string => text.replace(/\\(.)/g, (_, letter: string) => ESCAPES[letter] ?? letter);

const textOf = (literal: RegExpMatchArray): string =>
  unescaped(literal[1] ?? literal[2] ?? literal[3] ?? literal[4] ?? '');

const sourceOf = ({ program, args, stdin }: Invocation): string | undefined =>
  /^(?:python[\d.]*|node)$/.test(program) ? (optionsOf(args, ['c', 'e']).values('c', 'e')[0] ?? stdin) : undefined;

const OPENS_ARGUMENTS = /\b(?:run|call|check_call|check_output|Popen)\(\s*\[\s*$/;

/** The commands that a throw-away script runs through `subprocess`, as far as their words are literals. */
export function inlineScriptCommands(invocation: Invocation): string[][] {
  const source = sourceOf(invocation);
  if (!source?.includes('subprocess')) return [];
  const commands: string[][] = [];
  let [words, end] = [[] as string[], 0];
  for (const match of source.matchAll(STRING)) {
    const between = source.slice(end, match.index);
    if (between.trim() !== ',') words = [];
    if (OPENS_ARGUMENTS.test(between.slice(-LEAD_LENGTH))) commands.push(words);
    end = match.index + match[0].length;
    words.push(/^\s*[,\]]/.test(source.slice(end, end + LEAD_LENGTH)) ? textOf(match) : UNKNOWN);
  }
  return commands;
}

/**
 * Agents often edit through a throw-away Python or Node script that replaces one string literal with another.
 * The literals are taken as the text of an edit to the file named last before them. A wrong guess costs nothing:
 * it earns credit only if a commit adds those very lines to that file.
 */
export function inlineScriptEdits(invocation: Invocation): RawEdit[] {
  const source = sourceOf(invocation);
  if (!source || !WRITES_A_FILE.test(source)) return [];
  const files = new Map<string, { before: string[]; after: string[] }>();
  let current = { before: [] as string[], after: [] as string[] };
  for (const match of source.matchAll(STRING)) {
    const text = textOf(match);
    const lead = source.slice(Math.max(match.index - LEAD_LENGTH, 0), match.index);
    if (FILE_PATH.test(text) && NAMES_A_FILE.test(lead)) {
      current = files.get(text) ?? (files.size ? { before: [], after: [] } : current);
      files.set(text, current);
    } else current[NAMES_OLD_TEXT.test(lead) ? 'before' : 'after'].push(text);
  }
  return [...files].map(([path, { before, after }]) => ({
    kind: 'replace',
    path,
    inferred: true,
    before: before.join('\n'),
    after: after.join('\n'),
  }));
}
