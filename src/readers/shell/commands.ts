import type { CommandKind } from '../../model/facts.ts';
import { fileName, resolvePath } from '../../model/paths.ts';
import { redact } from '../../privacy/redact.ts';
import { inlineScriptCommands } from './inline-scripts.ts';
import { optionsOf } from './options.ts';
import { type PlannedCommand, plannedCommand, targetOf } from './output.ts';
import { type Budget, type Invocation, invocationsOf, isKnown } from './script.ts';

const COMMIT_MAKERS = ['commit', 'merge', 'pull', 'revert', 'cherry-pick', 'rebase', 'am'];

const GIT_VALUED = new Set(['-C', '-c', '--git-dir', '--work-tree', '--namespace']);
const COMMIT_VALUED = ['m', 'message', 'F', 'file', 'C', 'c', 'author', 'date', 'fixup', 'squash', 't', 'trailer'];
const GH_VALUED = ['R', 'repo', 'b', 'body', 'F', 'body-file', 't', 'title', 'subject', 'B', 'base', 'H', 'head'];
const GH_KINDS = new Map<string, CommandKind>([
  ['pr', 'pull_request'],
  ['mr', 'pull_request'],
  ['issue', 'issue'],
]);
const GH_VERBS = new Set(['create', 'merge', 'review', 'comment', 'close', 'reopen', 'edit']);
const GH_API_ACTION = /\/(pulls|issues)\/(\d+)\/(merge|reviews|comments)\b/;

const ACTING_WORD = new RegExp(String.raw`(?:\b|_)(?:gh|glab|git ci|${COMMIT_MAKERS.join('|')})\b`);

/** False only for a script in which `gitCommand` and `ghCommand` would find nothing. */
export const mayCommand = (script: string): boolean => ACTING_WORD.test(script);

/** `git -C dir commit -m x` as the program `commit` run in `dir`. Undefined for anything but git. */
export function gitInvocation(invocation: Invocation): Invocation | undefined {
  const { program, args } = invocation;
  if (program !== 'git') return undefined;
  let { cwd } = invocation;
  let index = 0;
  for (; args[index]?.startsWith('-'); index += GIT_VALUED.has(args[index] ?? '') ? 2 : 1) {
    const folder = args[index + 1];
    if (args[index] === '-C' && isKnown(folder)) cwd = resolvePath(cwd, folder);
  }
  return { ...invocation, program: args[index] ?? '', args: args.slice(index + 1), cwd };
}

/** `git-safe-commit`, `git safe-commit`, `commit.sh`, and the usual alias. */
const COMMIT_WRAPPER = /(?:^|[-_])commit(?:\.\w+)?$|^ci$/;

/** As git takes it: the first paragraph, on one line. */
function subjectOf(message: string | undefined): string | null {
  const subject = message
    ?.trim()
    .split(/\n\s*\n/, 1)[0]
    ?.replace(/(?<!\s)\s*\n/g, ' ');
  return subject && isKnown(subject) ? redact(subject) : null;
}

/** `written` holds the text of the files that the same script wrote, for `commit -F FILE`. */
export function gitCommand(git: Invocation, written: Map<string, string>): PlannedCommand | undefined {
  const { program, args, cwd, stdin } = git;
  if (!COMMIT_MAKERS.includes(program)) return undefined;
  const options = optionsOf(args, [...COMMIT_VALUED, 'X', 'strategy']);
  if (options.has('dry-run', 'abort', 'quit', 'no-commit', 'help', 'h', 'ff-only')) return undefined;
  const [file] = options.values('F', 'file');
  const fromFile = file === '-' || file === '/dev/stdin' ? stdin : file && written.get(resolvePath(cwd, file));
  const subject = subjectOf(options.values('m', 'message')[0] ?? fromFile);
  if (program === 'commit')
    return plannedCommand('commit', options.has('amend') ? 'amend' : 'commit', cwd, { subject });
  if (program !== 'merge' && program !== 'pull') return plannedCommand('commit', program, cwd);
  if (options.has('squash', 'rebase') || args.includes('--squash')) return undefined;
  const branch = options.operands.at(-1);
  return plannedCommand('merge', program, cwd, { subject, branch: isKnown(branch) ? redact(branch) : null });
}

/** They run a script that is their last argument. */
const RUNNERS = new Set(['docker', 'eval', 'flock', 'nix-shell', 'podman', 'screen', 'ssh', 'su', 'tmux']);

/** The `git commit` that an unknown program may stand for: `flock LOCK git commit`, `git-safe-commit`, `jj commit`. */
function commitBehind(invocation: Invocation, budget: Budget): Invocation | undefined {
  const { program, args, cwd } = invocation;
  if (COMMIT_WRAPPER.test(program)) return { ...invocation, program: 'commit' };
  const scripted = inlineScriptCommands(invocation)
    .map(([name = '', ...rest]) => gitInvocation({ ...invocation, program: name, args: rest, stdin: undefined }))
    .find((one) => one?.program === 'commit');
  if (scripted) return scripted;
  const git = args.findIndex((arg) => fileName(arg) === 'git');
  if (git >= 0) return gitInvocation({ ...invocation, program: 'git', args: args.slice(git + 1) });
  if (!RUNNERS.has(program))
    return args[0] === 'commit' ? { ...invocation, program: 'commit', args: args.slice(1) } : undefined;
  const inner = invocationsOf(args.at(-1) ?? '', cwd, budget).map(gitInvocation);
  return inner.find((one) => one?.program === 'commit');
}

export function wrappedCommit(
  invocation: Invocation,
  written: Map<string, string>,
  budget: Budget,
): PlannedCommand | undefined {
  const git = commitBehind(invocation, budget);
  const command = git && gitCommand(git, written);
  const detached = invocation.detached || invocation.program === 'tmux' || invocation.program === 'screen';
  // Only the message shows that it means to commit, as `man git commit` does not.
  return command?.subject ? { ...command, detached } : undefined;
}

function apiCommand({ args, cwd }: Invocation): PlannedCommand | undefined {
  const options = optionsOf(args, ['X', 'method', 'f', 'F', 'field', 'raw-field', 'input', 'H', 'q', 'jq']);
  const [method = options.has('f', 'F', 'field', 'raw-field', 'input') ? 'POST' : 'GET'] = options.values(
    'X',
    'method',
  );
  const [, area, number, action] = GH_API_ACTION.exec(options.operands[1] ?? '') ?? [];
  if (!action || !/^(?:POST|PUT)$/i.test(method)) return undefined;
  const verb = action.replace(/s$/, '');
  return plannedCommand(area === 'pulls' ? 'pull_request' : 'issue', verb, cwd, targetOf(number ?? ''));
}

export function ghCommand(invocation: Invocation): PlannedCommand | undefined {
  const { program, args, cwd } = invocation;
  if (program !== 'gh' && program !== 'glab') return undefined;
  if (args[0] === 'api') return apiCommand(invocation);
  const options = optionsOf(args, GH_VALUED);
  const [area = '', verb = '', target] = options.operands;
  const kind = GH_KINDS.get(area);
  if (!kind || !GH_VERBS.has(verb) || options.has('help', 'web', 'dry-run', 'disable-auto')) return undefined;
  if (verb === 'create') return plannedCommand(kind, 'open', cwd);
  const named = isKnown(target) ? targetOf(target) : {};
  const [repository] = options.values('R', 'repo');
  const link = `https://github.com/${repository}/${kind === 'issue' ? 'issues' : 'pull'}/${named.number}`;
  return plannedCommand(kind, verb, cwd, {
    ...(repository && program === 'gh' && targetOf(link)),
    ...named,
    branch: isKnown(target) && !named.number ? redact(target) : null,
  });
}
