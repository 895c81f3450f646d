import { type Command, forEachChild, parse, type Redirection, type SyntaxNode, type Word, type WordPart } from 'unbash';
import { fileName, resolvePath } from '../../model/paths.ts';

/** Stands for text that only running the script would give. */
export const UNKNOWN = '\u{E000}';

export const isKnown = (text: string | undefined): text is string => text !== undefined && !text.includes(UNKNOWN);

/** A simple command, with wrappers such as `sudo` and `timeout` taken off. */
export interface Invocation {
  program: string;
  args: string[];
  cwd: string | undefined;
  stdin: string | undefined;
  /** What it prints, where that can be told: `echo`, `printf`, `cat` of a here-document. */
  stdout: string | undefined;
  writes: { path: string; append: boolean }[];
  /** Started with `&`. */
  detached: boolean;
}

/** A folder that a script has left, for `cd -` and `popd`. */
interface Departure {
  cwd: string | undefined;
  earlier?: Departure;
}

/** In characters. Loops and variables can make a short script expand without bound. */
export interface Budget {
  left: number;
}

interface Scope {
  cwd: string | undefined;
  left?: Departure;
  detached: boolean;
  /** Where an enclosing `{ …; } > file` sends what is printed. */
  writes: Invocation['writes'];
  variables: Map<string, string>;
  invocations: Invocation[];
  depth: number;
  budget: Budget;
}

const MAX_DEPTH = 4;
const MAX_INVOCATIONS = 2000;
const MAX_ARGUMENTS = 2000;
const BUDGET = { base: 2_000_000, perCharacter: 8, costOfNode: 20 };
const SHELLS = new Set(['bash', 'sh', 'zsh', 'dash']);
/** Programs that run the rest of their line, with those of their options that take a value. */
const WRAPPERS = new Map(
  Object.entries({
    builtin: [],
    command: [],
    env: ['-u'],
    exec: [],
    nice: ['-n'],
    nohup: [],
    rtk: [],
    sudo: ['-u', '-g'],
    time: [],
    timeout: ['-s', '-k'],
  }) as [string, string[]][],
);

/** One for a script and all that are nested in it. */
export const budgetFor = (script: string): Budget => ({ left: BUDGET.base + BUDGET.perCharacter * script.length });

/** Says whether the budget covered it. */
function spend({ budget }: Scope, characters: number): boolean {
  budget.left -= characters;
  return budget.left > 0;
}

const afford = (scope: Scope, text: string): string => (spend(scope, text.length) ? text : UNKNOWN);

function expandPart(part: WordPart, scope: Scope): string {
  switch (part.type) {
    case 'DoubleQuoted':
    case 'LocaleString':
      return expandParts(part.parts, scope);
    case 'SimpleExpansion':
      return scope.variables.get(part.text.slice(1)) ?? UNKNOWN;
    case 'ParameterExpansion':
      return (!part.operation && !part.prefix ? scope.variables.get(part.parameter) : undefined) ?? UNKNOWN;
    case 'CommandExpansion': {
      const before = scope.invocations.length;
      if (part.script) visit(part.script, { ...scope, writes: [] });
      const printed = scope.invocations.length === before + 1 ? scope.invocations.at(-1)?.stdout : undefined;
      return printed?.trimEnd() ?? UNKNOWN;
    }
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return part.value;
    default:
      return UNKNOWN;
  }
}

const expandParts = (parts: readonly WordPart[], scope: Scope): string =>
  parts.map((part) => afford(scope, expandPart(part, scope))).join('');

const expand = (word: Word, scope: Scope): string =>
  word.parts ? expandParts(word.parts, scope) : afford(scope, word.value);

function inputOf(redirect: Redirection, scope: Scope): string | undefined {
  if (redirect.type === 'HereString') return redirect.target && `${expand(redirect.target, scope)}\n`;
  if (redirect.type !== 'HereDoc') return undefined;
  return redirect.body.parts ? expandParts(redirect.body.parts, scope) : afford(scope, redirect.body.text);
}

function writesOf(redirects: readonly Redirection[], scope: Scope): Invocation['writes'] {
  return redirects.flatMap((redirect) => {
    if (redirect.type !== 'Redirect' || !redirect.target || !/^&?>[>|]?$/.test(redirect.operator)) return [];
    if (redirect.descriptor && !('value' in redirect.descriptor && redirect.descriptor.value === 1)) return [];
    return [{ path: expand(redirect.target, scope), append: redirect.operator.endsWith('>>') }];
  });
}

function unwrap(words: string[]): string[] {
  let rest = words;
  for (let valued = WRAPPERS.get(rest[0] ?? ''); valued; valued = WRAPPERS.get(rest[0] ?? '')) {
    let start = 1;
    while (/^(?:-|\w+=|\d+[smh]?$|proxy$)/.test(rest[start] ?? '')) start += valued.includes(rest[start] ?? '') ? 2 : 1;
    rest = rest.slice(start);
  }
  return rest;
}

const unescaped = (text: string): string => text.replaceAll('\\n', '\n').replaceAll('\\t', '\t');

function printedBy(program: string, args: string[], stdin: string | undefined, scope: Scope): string | undefined {
  if (program === 'tee' || (program === 'cat' && !args.length)) return stdin;
  if (program === 'echo') {
    const flags = /^-[neE]+$/.test(args[0] ?? '') ? args[0] : undefined;
    const text = `${args.slice(flags ? 1 : 0).join(' ')}\n`;
    return flags?.includes('e') ? unescaped(text) : text;
  }
  if (program !== 'printf') return undefined;
  const [format = '', ...values] = args;
  const fill = (): string => unescaped(format).replace(/%[sd]/g, () => values.shift() ?? '');
  let text = fill();
  while (values.length && /%[sd]/.test(format) && spend(scope, format.length)) text += fill();
  return text;
}

function changeFolder(scope: Scope, program: string, args: string[]): undefined {
  const { cwd, left } = scope;
  const target = args.find((arg) => !arg.startsWith('-'));
  const back = left && (program === 'popd' || args[0] === '-');
  // `cd "$(git rev-parse --show-toplevel)"` is the usual unknown target, and it stays in the repository.
  scope.cwd = back ? left.cwd : isKnown(target) ? resolvePath(cwd, target) : cwd;
  scope.left = back ? left.earlier : { cwd, earlier: left };
  if (target === undefined) return;
  const silent = { stdin: undefined, stdout: undefined, writes: [] };
  scope.invocations.push({ program: 'cd', args: [target], cwd, detached: scope.detached, ...silent });
}

function run(command: Command, scope: Scope, piped: string | undefined): string | undefined {
  for (const node of [...command.prefix, ...command.suffix]) {
    if (node.type === 'Assignment' && node.value.type === 'Word')
      scope.variables.set(node.name, expand(node.value, scope));
  }
  const words = command.args
    .slice(0, MAX_ARGUMENTS)
    .map((arg) => (arg.type === 'Word' ? expand(arg, scope) : arg.text));
  const [name = '', ...args] = unwrap(command.name ? [expand(command.name, scope), ...words] : []);
  const program = fileName(name).replace(/\.exe$/, '');
  const stdin = command.redirects.map((redirect) => inputOf(redirect, scope)).findLast(Boolean) ?? piped;
  if (program === 'cd' || program === 'pushd' || program === 'popd') return changeFolder(scope, program, args);
  const inline = SHELLS.has(program) ? args.findIndex((arg) => /^-[a-z]*c$/.test(arg)) : -1;
  const nested = inline >= 0 ? args[inline + 1] : SHELLS.has(program) && !args.length ? stdin : undefined;
  if (nested !== undefined && scope.depth < MAX_DEPTH) {
    visit(parse(nested), { ...scope, depth: scope.depth + 1 });
    return undefined;
  }
  const stdout = printedBy(program, args, stdin, scope);
  const own = writesOf(command.redirects, scope);
  const { cwd, detached } = scope;
  if (program)
    scope.invocations.push({ program, args, cwd, stdin, stdout, writes: own.length ? own : scope.writes, detached });
  return stdout;
}

function visit(node: SyntaxNode, scope: Scope, piped?: string): string | undefined {
  if (scope.invocations.length > MAX_INVOCATIONS || !spend(scope, BUDGET.costOfNode + (scope.cwd?.length ?? 0)))
    return undefined;
  switch (node.type) {
    case 'Command':
      return run(node, scope, piped);
    case 'Pipeline':
      return node.commands.reduce((input: string | undefined, command) => visit(command, scope, input), undefined);
    case 'Subshell':
      return visit(node.body, { ...scope });
    case 'Statement':
      return visit(node.command, node.background ? { ...scope, detached: true } : scope);
    case 'Redirected': {
      const { writes } = scope;
      scope.writes = writesOf(node.redirects, scope).map(({ path }) => ({ path, append: true }));
      visit(node.command, scope);
      scope.writes = writes;
      return undefined;
    }
    case 'For':
      for (const word of node.wordlist ?? []) {
        scope.variables.set(node.name.value, expand(word, scope));
        visit(node.body, scope);
      }
      return undefined;
    default:
      forEachChild(node, (child) => visit(child, scope));
      return undefined;
  }
}

/** The commands of a script in order, as far as they can be told without running it. Every branch is taken. */
export function invocationsOf(script: string, cwd: string | undefined, budget: Budget): Invocation[] {
  const scope: Scope = {
    cwd,
    detached: false,
    writes: [],
    variables: new Map(),
    invocations: [],
    depth: 0,
    budget,
  };
  visit(parse(script), scope);
  return scope.invocations;
}
