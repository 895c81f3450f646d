import { ANY_FILE, fileName, resolvePath } from '../../model/paths.ts';
import { parseApplyPatch, parseUnifiedDiff } from '../harnesses/apply-patch.ts';
import type { RawEdit } from '../trajectories/harness.ts';
import { inlineScriptEdits, WRITES_A_FILE } from './inline-scripts.ts';
import { optionsOf } from './options.ts';
import { CHANGES_PACKAGES, packageEdits } from './packages.ts';
import { type Invocation, isKnown, UNKNOWN } from './script.ts';
import { CHANGES_UNSEEN, DISCARDS, discards, unseenEdits } from './unseen.ts';

/** `s/old/new/`, with any delimiter. */
const SUBSTITUTION = /(?:^|[;\n{\d$/ ])s([/|#@,!:])((?:\\.|(?!\1)[^\\\n])*)\1((?:\\.|(?!\1)[^\\\n])*)\1/g;

/** Over all of a command's files. Past it, they are only known to have changed. */
const MAX_SUBSTITUTIONS = 2000;

const IN_PLACE = /-[0-9a-zE]*i|--in-place/;
const IN_PLACE_FLAG = new RegExp(`^(?:${IN_PLACE.source})`);
const HAS_IN_PLACE_FLAG = new RegExp(String.raw`(?<![\w-])(?:${IN_PLACE.source})`);
const WRITER = /\b(?:apply_patch|mv|cp|rm|tee)\b|>(?!&\d| ?\/dev\/)/;

/** False only for a script in which `editsOf` would find nothing. */
export const mayEdit = (script: string): boolean =>
  WRITER.test(script) ||
  WRITES_A_FILE.test(script) ||
  CHANGES_PACKAGES.test(script) ||
  CHANGES_UNSEEN.test(script) ||
  DISCARDS.test(script) ||
  (/\b(?:g?sed|perl)\b/.test(script) && HAS_IN_PLACE_FLAG.test(script));

const literal = (pattern: string): string =>
  pattern
    .replace(/\\[bsdwW<>1-9]|\$\d/g, ' ')
    .replace(/\\n/g, '\n')
    .replace(/\\t/g, '\t')
    .replace(/\\(.)/g, '$1');

function inPlaceEdits({ program, args }: Invocation): RawEdit[] {
  if (!args.some((arg) => IN_PLACE_FLAG.test(arg))) return [];
  // `-i` takes its suffix attached, or on BSD as an empty argument.
  const rest = args.filter((arg) => arg !== '' && !/^(?:-i\.|--in-place)/.test(arg));
  const options = optionsOf(rest, ['e', 'expression']);
  const given = options.values('e', 'expression');
  const [scripts, operands] = given.length
    ? [given, options.operands]
    : [options.operands.slice(0, 1), options.operands.slice(1)];
  const named = operands.filter((path) => isKnown(path) && !/[*?]|^\{\}$/.test(path));
  const files = named.length && named.length === operands.length ? named : [...named, ANY_FILE];
  const found = scripts.flatMap((script) => [...script.matchAll(SUBSTITUTION)]);
  const swaps = found.length * files.length > MAX_SUBSTITUTIONS ? [] : found;
  if (program === 'perl' && !given.length) return [];
  return files.flatMap((path): RawEdit[] => [
    { kind: 'opaque', path },
    ...swaps.map(
      ([, , before = '', after = '']): RawEdit => ({
        kind: 'replace',
        path,
        inferred: true,
        before: literal(before),
        after: literal(after),
      }),
    ),
  ]);
}

function moves(args: string[]): RawEdit[] {
  const { operands } = optionsOf(args);
  const target = operands.at(-1) ?? '';
  const sources = operands.slice(0, -1);
  return sources.map((from) => {
    const intoFolder =
      sources.length > 1 ||
      /(?:^\.\.?|\/)$/.test(target) ||
      (fileName(from).includes('.') && !fileName(target).includes('.'));
    return { kind: 'move', from, path: intoFolder ? `${target}/${fileName(from)}` : target };
  });
}

const isStreamEditor = (program: string): boolean => program === 'sed' || program === 'gsed' || program === 'perl';

/** `xargs sed -i` and `find -exec sed -i`, whose files only running them would name. */
function sweepingEdits(invocation: Invocation): RawEdit[] {
  const [program, ...args] = invocation.args.slice(invocation.args.findIndex(isStreamEditor));
  const own = args.filter((arg) => arg !== '+' && arg !== ';');
  return program && isStreamEditor(program) ? inPlaceEdits({ ...invocation, program, args: own }) : [];
}

function programEdits(invocation: Invocation): RawEdit[] {
  const { program, args, stdin } = invocation;
  if (isStreamEditor(program)) return inPlaceEdits(invocation);
  if (program === 'xargs' || program === 'find') return sweepingEdits(invocation);
  if (program === 'apply_patch') return parseApplyPatch(stdin ?? args[0] ?? '');
  if (program === 'mv' || program === 'cp') return moves(args);
  if (program === 'rm')
    return args.includes('--cached') ? [] : optionsOf(args).operands.map((path) => ({ kind: 'delete', path }));
  if (program === 'patch' && stdin) return parseUnifiedDiff(stdin);
  return [...packageEdits(invocation), ...inlineScriptEdits(invocation), ...unseenEdits(invocation)];
}

function gitEdits(git: Invocation): RawEdit[] {
  if (git.program === 'mv' || git.program === 'rm') return programEdits(git);
  if (git.program !== 'apply') return discards(git);
  const inert = optionsOf(git.args).has('check', 'stat', 'R', 'reverse');
  return inert ? [] : programEdits({ ...git, program: 'patch' });
}

function redirectEdits({ program, args, stdout, writes }: Invocation): RawEdit[] {
  const tee = program === 'tee' ? optionsOf(args) : undefined;
  const targets = [...writes, ...(tee?.operands.map((path) => ({ path, append: tee.has('a', 'append') })) ?? [])];
  return targets.map(({ path, append }): RawEdit => {
    if (path === UNKNOWN) return { kind: 'opaque', path: ANY_FILE };
    if (stdout === undefined) return { kind: 'opaque', path };
    return append ? { kind: 'replace', path, before: '', after: stdout } : { kind: 'write', path, text: stdout };
  });
}

/** The files that a command changes, with absolute paths. `git` is its subcommand, if it is git. */
export function editsOf(invocation: Invocation, git: Invocation | undefined): RawEdit[] {
  const { cwd } = git ?? invocation;
  return [...(git ? gitEdits(git) : programEdits(invocation)), ...redirectEdits(invocation)].flatMap((edit) => {
    if (!edit.path || !isKnown(edit.path) || edit.path.startsWith('/dev/')) return [];
    const from = edit.kind === 'move' ? { from: resolvePath(cwd, edit.from) } : {};
    return [{ ...edit, ...from, path: resolvePath(cwd, edit.path) }];
  });
}
