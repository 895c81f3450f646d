import { stripVTControlCharacters } from 'node:util';
import type { ActionStatus, Command, CommandKind } from '../../model/facts.ts';
import { sameSubject } from '../../model/messages.ts';
import { isStorablePath } from '../../model/paths.ts';
import { redact } from '../../privacy/redact.ts';

export interface PlannedCommand extends Omit<Command, 'call' | 'step' | 'at' | 'endedAt' | 'status'> {
  /** How the output shows that it went. This beats the exit status, which is the whole script's. */
  shown?: Exclude<ActionStatus, 'pending'>;
  /** It may go on after its call has ended. */
  detached?: boolean;
}

export function plannedCommand(
  kind: CommandKind,
  verb: string,
  cwd: string | undefined,
  known: Partial<PlannedCommand> = {},
): PlannedCommand {
  const unknown = { subject: null, sha: null, branch: null, number: null, url: null };
  return { kind, verb, cwd: cwd === undefined || !isStorablePath(cwd) ? null : redact(cwd), ...unknown, ...known };
}

/** `[main 1a2b3c4] Subject`. The words before the SHA are in the user's language. */
const PRINTED_COMMIT = /^\[[^\n[\]]{1,200} ([0-9a-f]{7,64})\] ?([^\r\n]*)/gm;
const TARGET_URL = /https:\/\/[\w.-]+\/[\w.-]+\/[\w.-]+\/(pull|issues)\/(\d{1,9})/g;
const NOTHING_TO_COMMIT = /^(?:nothing (?:added )?to commit|no changes added to commit)/m;
const COMMIT_REFUSAL = /^(?:Aborting commit|husky - .* (?:failed|exited)|- hook id: |fatal: )/m;
const NO_MERGE_COMMIT = /^(?:Fast-forward|Already up.to.date)/m;
const MERGED = /erged pull request \S*#(\d{1,9})/;
const GH_REFUSAL =
  /^(?:GraphQL: |HTTP 4\d\d|X Pull request|.* is not mergeable|.*gh auth login|a pull request for branch .* already exists|.* failed: GraphQL)/m;

/** A pull request or an issue, as a number, `#number` or a URL. */
export function targetOf(text: string): { number?: number; url?: string } {
  const [link] = text.matchAll(TARGET_URL);
  if (link) return { number: Number(link[2]), url: link[0] };
  return /^#?\d{1,9}$/.test(text) ? { number: Number(text.replace('#', '')) } : {};
}

export interface ShellCall {
  cwd?: string;
  /** It runs a program that might commit without saying so, such as a script or a git alias. */
  scripted: boolean;
  /** It runs `git status`, which says "nothing to commit" too. */
  showsStatus?: boolean;
  /** It prints a file, which may be an old log. */
  showsFile?: boolean;
  commands: PlannedCommand[];
}

function settleCommits({ commands, scripted, showsStatus, showsFile, cwd }: ShellCall, output: string): void {
  const makers = commands.filter((command) => command.kind === 'commit');
  if (!makers.length && !scripted) return;
  // A SHA that follows this was read from somewhere. `git commit && git status` says it after the SHA.
  const idleFrom = NOTHING_TO_COMMIT.exec(output)?.index ?? output.length;
  for (const { 1: sha = '', 2: text = '', index } of output.matchAll(PRINTED_COMMIT)) {
    if (commands.some((command) => command.sha === sha)) continue;
    const printed = { sha, subject: redact(text) || null, shown: 'ok' as const };
    const waiting = index > idleFrom || showsFile ? [] : makers.filter((command) => !command.sha);
    const maker =
      waiting.find(({ subject }) => subject && sameSubject(subject, printed.subject ?? '')) ??
      waiting.find(({ subject }) => !subject);
    if (maker) Object.assign(maker, printed);
    // No command accounts for this line: a script printed it, or a log did. Only its time can tell which.
    else commands.push(plannedCommand('commit', 'script', makers[0]?.cwd ?? cwd, printed));
  }
  // A pipe or `|| true` hides a refusal from the exit status.
  for (const maker of makers)
    if (!maker.sha && ((idleFrom < output.length && !showsStatus) || COMMIT_REFUSAL.test(output)))
      maker.shown = 'uncertain';
}

function settleForgeActions(commands: PlannedCommand[], output: string): void {
  const actions = commands.filter(({ kind }) => kind === 'pull_request' || kind === 'issue');
  if (!actions.length) return;
  const links = [...output.matchAll(TARGET_URL)];
  const refused = GH_REFUSAL.test(output);
  for (const action of actions) {
    if (action.verb === 'merge') action.number ??= Number(MERGED.exec(output)?.[1]) || null;
    const fitting = links.findIndex(
      ([, area, number]) =>
        (area === 'pull') === (action.kind === 'pull_request') && Number(number) === (action.number ?? Number(number)),
    );
    const [link] = fitting < 0 ? [] : links.splice(fitting, 1);
    if (link) Object.assign(action, targetOf(link[0]));
    if (refused && actions.length === 1) action.shown = 'failed';
    else if (link && (action.verb === 'open' || action.verb === 'comment')) action.shown = 'ok';
  }
}

const plainText = (output: string): string => (output.includes('\u001b') ? stripVTControlCharacters(output) : output);

export const printsCommit = (output: string): boolean => plainText(output).search(PRINTED_COMMIT) >= 0;

/** Completes a call's commands, in place, from what it printed: SHAs, pull request numbers and refusals. */
export function settleCommands(call: ShellCall, output: string): void {
  if (!call.scripted && !call.commands.length) return;
  const plain = plainText(output);
  settleCommits(call, plain);
  settleForgeActions(call.commands, plain);
  const [merge, another] = call.commands.filter(({ kind }) => kind === 'merge');
  if (merge && !another && NO_MERGE_COMMIT.test(plain) && !plain.includes('Merge made')) merge.shown = 'uncertain';
}
