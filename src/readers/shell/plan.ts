import type { RawEdit } from '../trajectories/harness.ts';
import { ghCommand, gitCommand, gitInvocation, mayCommand, wrappedCommit } from './commands.ts';
import { editsOf, mayEdit } from './edits.ts';
import type { PlannedCommand } from './output.ts';
import { invocationsOf } from './script.ts';

export interface ShellPlan {
  edits: RawEdit[];
  commands: PlannedCommand[];
  /** Whether it runs a program that might commit without saying so, such as a script or a git alias. */
  scripted: boolean;
}

const words = (text: string): Set<string> => new Set(text.split(' '));

/** They show what is there. A SHA in their output was read, not made. */
const READERS = words(
  'ag awk bat cat cut diff echo egrep find gh grep head jq less ls more nl printf pwd rg sed sleep sort tac tail tee test tr true uniq wc',
);
const GIT_READERS = words('add blame branch cat-file diff fetch grep log push reflog rev-parse show stash status');

/** Tells, without parsing it, whether a script's plan could hold an edit or a command. */
export const mayAct = (script: string): boolean => mayCommand(script) || mayEdit(script);

/** What a shell script sets out to do to files, commits and pull requests. */
export function planScript(script: string, cwd: string | undefined): ShellPlan {
  const plan: ShellPlan = { edits: [], commands: [], scripted: false };
  const written = new Map<string, string>();
  let showsStatus = false;
  for (const invocation of invocationsOf(script, cwd)) {
    const git = gitInvocation(invocation);
    const known = git ? gitCommand(git, written) : ghCommand(invocation);
    const opaque = !known && !(git ? GIT_READERS.has(git.program) : READERS.has(invocation.program));
    const command = opaque ? wrappedCommit(git ?? invocation, written) : known;
    if (command) plan.commands.push(command);
    plan.scripted ||= opaque;
    showsStatus ||= git?.program === 'status';
    for (const edit of editsOf(git ?? invocation)) {
      plan.edits.push(edit);
      if (edit.kind === 'write') written.set(edit.path, edit.text);
    }
  }
  if (showsStatus) for (const command of plan.commands) command.besideStatus = true;
  return plan;
}
