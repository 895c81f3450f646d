import { isEnvironmentName, isSecretLiteral, SECRET_STEMS, type Secrecy, secrecyOf } from './names.ts';
import type { Rule, Span } from './rule.ts';
import { isPlaceholder, looksGenerated, quotedAt, wordAt } from './values.ts';

interface Assignment {
  name: string;
  nameIsQuoted: boolean;
  secrecy: Secrecy;
  /** The line up to the name, or its last `CONTEXT_LENGTH` characters. */
  before: string;
  operator: string;
}

const CONTEXT_LENGTH = 100;

const NAME_END = String.raw`(?:${SECRET_STEMS.join('|')})[\w-]{0,24}`;
const NAME_CLOSE = String.raw`(?:\\{0,3}["']\]?)?`;
const TYPE_ANNOTATION = String.raw`(?:: ?(?:&?str|string|Optional\[str\])(?= ?=))?`;
const OPERATOR = String.raw`[ \t]{0,24}(?::=|=>|:-|\?=|=(?![=~])|:(?!:))[ \t\f]{0,24}`;
/** Formatters move a long literal to the next line. */
const WRAP = String.raw`(?:\r?\n {1,24}(?=["'][^\s"']{16}))?`;
const ASSIGNMENT = new RegExp(`(${NAME_END})${NAME_CLOSE}${TYPE_ANNOTATION}(${OPERATOR}${WRAP}| (?=[^\\s-]))`, 'gi');

const EXPRESSION = /^(?:[A-Za-z_][\w.?:]*[([<]|[A-Za-z_]\w*\??\.[A-Za-z_][A-Za-z_.?!]*$|[[{(|>]|[&*!][A-Za-z_.(]+$)/;
const CALL = /^[A-Za-z_][\w.]*[([](?:$|["'])|^[a-z]\w*\.(?:env|environ|getenv)\b/;
const TYPE_OR_KEYWORD = /^(?:str|string|bytes|bool|boolean|int|number|any|unknown|text|await|new|required|optional)$/i;
const IDENTIFIER = /^(?:[a-z]+(?:[A-Z][a-z]+)+|(?:[A-Z][a-z]+){2,}|[A-Za-z]+(?:_[A-Za-z]+)+)$/;
const PATH = /^(?:~|\.{1,2})\/|^\/[a-z]+\/[\w./-]+$/;
/** Only indentation, line numbers, diff and list marks or grep's file name since the line, or a JSON string, began. */
const LINE_PREFIX = /(?:^|^\S+:\d+:|\v|": ?")[^A-Za-z]*$/;
const LINE_END = /^(?:"[,}\]]|["']?[ \t]*(?:[\r\n\v]|$)|[ \t]+#)/;

function assignmentAt(text: string, match: RegExpExecArray): Assignment | undefined {
  const [, nameEnd = '', operator = ''] = match;
  let start = match.index;
  while (match.index - start < CONTEXT_LENGTH && /[\w.-]/.test(text.charAt(start - 1))) start--;
  const written = text.slice(start, match.index) + nameEnd;
  if (operator === ' ' && !written.startsWith('--')) return undefined;
  // A single dash is a diff's mark, or belongs to `-e`.
  const name = written.replace(/^[\d.-]*-(?<!--)(?!-)/, '');
  const secrecy = secrecyOf(name);
  if (!secrecy || name.startsWith('--no-')) return undefined;
  const context = text.slice(Math.max(0, start - CONTEXT_LENGTH), start);
  const nameIsQuoted = /["']/.test(match[0].slice(nameEnd.length));
  return { name, nameIsQuoted, secrecy, operator, before: context.slice(context.lastIndexOf('\n') + 1) };
}

/** In `input("Password: ") + "!"`, what follows the colon ends a string rather than starting one. */
function closesString(text: string, [start]: Span, { before, nameIsQuoted }: Assignment): boolean {
  if (nameIsQuoted) return false;
  const quote = text.slice(text[start - 2] === '\\' ? start - 2 : start - 1, start);
  const isOpen = before.endsWith(quote) || before.split(quote).length % 2 === 0;
  return isOpen && /^(?:[\s,;)\]}+]|$)/.test(text.charAt(start));
}

/** An unquoted value may be code or prose, so the less its setting looks like configuration, the more it must show. */
function isSecretWord(value: string, after: string, { name, secrecy, before, operator }: Assignment): boolean {
  if (isPlaceholder(value) || isPlaceholder(`${value}}`) || CALL.test(value) || PATH.test(value)) return false;
  if (operator === '=' && isEnvironmentName(name)) return isSecretLiteral(value, secrecy);
  // A test runner's verdict.
  if (name === 'PASS') return false;
  if (EXPRESSION.test(value) || TYPE_OR_KEYWORD.test(value)) return false;
  if (looksGenerated(value) && !IDENTIFIER.test(value)) return true;
  if (name.startsWith('--')) return operator === '=' || isSecretLiteral(value, secrecy);
  if (secrecy !== 'certain' || /^[,)]/.test(after)) return false;
  if (operator === '=') return !secrecyOf(value) || /^[a-z]+\d*$/.test(value);
  if (operator.includes('=') && name.endsWith(`.${value}`)) return false;
  const fillsLine = LINE_PREFIX.test(before) && LINE_END.test(after);
  if (isEnvironmentName(name)) return fillsLine || /\d/.test(value);
  return (fillsLine && !IDENTIFIER.test(value)) || (/\d/.test(value) && /[a-z]/i.test(value));
}

function secretAt(text: string, at: number, assignment: Assignment): Span | undefined {
  const quoted = quotedAt(text, at);
  if (quoted) {
    const isSecret =
      !closesString(text, quoted, assignment) && isSecretLiteral(text.slice(...quoted), assignment.secrecy);
    return isSecret ? quoted : undefined;
  }
  const inQuery = /[?&]$/.test(assignment.before);
  // A word is judged by its start: reading all of it for each assignment inside it would take quadratic time.
  const sample = text.slice(at, at + 2 * CONTEXT_LENGTH);
  const [, length] = wordAt(sample, 0, inQuery);
  return isSecretWord(sample.slice(0, length), sample.slice(length), assignment)
    ? wordAt(text, at, inQuery)
    : undefined;
}

/** Values given to secret names in .env files, shell commands and flags, YAML, JSON, TOML, query strings and code. */
export const assignmentRule: Rule = {
  trigger: { keywords: SECRET_STEMS, followedBy: /[\w-]{0,24}[\\"'\] \t]{0,24}[:=?]|(?<=--[\w-]{1,60})/ },
  *find(text: string): Iterable<Span> {
    const pattern = new RegExp(ASSIGNMENT);
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      const assignment = assignmentAt(text, match);
      const secret = assignment && secretAt(text, pattern.lastIndex, assignment);
      if (!secret) continue;
      pattern.lastIndex = secret[1];
      yield secret;
    }
  },
};
