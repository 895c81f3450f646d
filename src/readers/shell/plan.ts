import type { RawEdit } from '../trajectories/harness.ts';
import { ghCommand, gitCommand, gitInvocation, mayCommand, wrappedCommit } from './commands.ts';
import { editsOf, mayEdit } from './edits.ts';
import { type FolderChange, folderChange } from './folders.ts';
import type { ShellCall } from './output.ts';
import { type RemoteQuery, remoteQuery } from './remotes.ts';
import { budgetFor, type Invocation, invocationsOf } from './script.ts';

export interface ShellPlan extends ShellCall {
  edits: RawEdit[];
  folderChanges: FolderChange[];
  remoteQueries: RemoteQuery[];
}

const words = (text: string): Set<string> => new Set(text.split(' '));

/** They show what is there. A SHA in their output was read, not made. */
const READERS = words(
  'ag awk bat cat cut diff echo egrep find gh grep head journalctl jq less ls more nl printf pwd rg sed sleep sort tac tail tee test tr true uniq wc',
);
const GIT_READERS = words('add blame branch cat-file diff fetch grep log push reflog rev-parse show stash status');

const FILE_PRINTERS = words('cat grep head less rg tail');

const onlyReads = ({ program, args }: Invocation): boolean =>
  READERS.has(program) || args[0] === 'logs' || args[0] === 'capture-pane';

const printsFile = ({ program, args, writes }: Invocation): boolean =>
  FILE_PRINTERS.has(program) && !writes.length && /^[^-].*[./]\w+$/.test(args.at(-1) ?? '');

/** Tells, without parsing it, whether a script's plan could hold an edit or a command. */
export const mayAct = (script: string): boolean => mayCommand(script) || mayEdit(script);

/** What a shell script sets out to do to files, commits and pull requests. */
export function planScript(script: string, cwd: string | undefined): ShellPlan {
  const plan: ShellPlan = { edits: [], folderChanges: [], remoteQueries: [], commands: [], scripted: false };
  const written = new Map<string, string>();
  const budget = budgetFor(script);
  for (const invocation of invocationsOf(script, cwd, budget)) {
    if (invocation.program === 'cd') {
      plan.folderChanges.push(folderChange(invocation.args[0] ?? '', plan.edits.length));
      continue;
    }
    const git = gitInvocation(invocation);
    const known = git ? gitCommand(git, written) : ghCommand(invocation);
    const opaque = !known && !(git ? GIT_READERS.has(git.program) : onlyReads(invocation));
    const command = opaque ? wrappedCommit(git ?? invocation, written, budget) : known;
    if (command) plan.commands.push({ detached: invocation.detached, ...command });
    const query = git && remoteQuery(invocation, git);
    if (query) plan.remoteQueries.push(plan.folderChanges.every(({ name }) => name) ? query : {});
    plan.scripted ||= opaque;
    plan.showsStatus ||= git?.program === 'status';
    plan.showsFile ||= printsFile(invocation);
    for (const edit of editsOf(invocation, git)) {
      plan.edits.push(edit);
      if (edit.kind === 'write') written.set(edit.path, edit.text);
    }
  }
  return plan;
}
