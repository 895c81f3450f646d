import { isString, listOf, objectOf, objectsOf, stringOf } from '../../json.ts';
import type { JsonObject, RawEdit, ToolEffect } from '../../trajectories/harness.ts';
import { hunkEdits } from '../apply-patch.ts';
import { changes, delegates, INERT, reads, replaces, runs, toolTable, writes } from '../effects.ts';

const edit = (path: unknown, change: JsonObject): ToolEffect => replaces(path, change.old_string, change.new_string);

/** A notebook holds each line of a cell as a JSON string, on a line of its own. */
function notebookEdit({ notebook_path: path, new_source: source, edit_mode: mode }: JsonObject): ToolEffect {
  if (mode === 'delete' || !isString(source)) return changes(path);
  const lines = source.split(/(?<=\n)/).map((line) => JSON.stringify(line));
  return replaces(path, '', lines.join('\n'));
}

const READ_ONLY_AGENTS = new Set<unknown>(['Explore', 'Plan']);
const subagent = (input: JsonObject): ToolEffect => (READ_ONLY_AGENTS.has(input.subagent_type) ? INERT : delegates());

export const effectsOf = toolTable(
  {
    Bash: ({ command }) => runs(command),
    PowerShell: ({ command }) => runs(command),
    Monitor: ({ command }) => runs(command),
    Read: (input) => reads(input.file_path),
    Write: (input) => writes(input.file_path, input.content),
    Edit: (input) => edit(input.file_path, input),
    MultiEdit: (input) => listOf(input.edits).map((change) => edit(input.file_path, objectOf(change))),
    NotebookEdit: notebookEdit,
    Task: subagent,
    Agent: subagent,
    Workflow: delegates,
  },
  `Glob Grep LS LSP NotebookRead WebFetch WebSearch ToolSearch Skill SlashCommand AskUserQuestion
   TodoRead TodoWrite TaskCreate TaskGet TaskList TaskUpdate EnterPlanMode ExitPlanMode exit_plan_mode
   SendMessage TeamCreate TeamDelete StructuredOutput EnterWorktree ExitWorktree
   BashOutput TaskOutput AgentOutputTool TaskStop KillShell KillBash
   ScheduleWakeup CronCreate CronDelete CronList PushNotification ListMcpResourcesTool ReadMcpResourceTool`,
);

/** What an edit really changed, from the `toolUseResult` beside its result. */
export function reportedEdits(report: JsonObject): RawEdit[] | undefined {
  const path = stringOf(report.filePath);
  if (!path) return undefined;
  if (report.type === 'create' && isString(report.content)) {
    return [{ kind: 'write', path, text: report.content, created: true }];
  }
  return objectsOf(report.structuredPatch).flatMap((hunk) => hunkEdits(path, listOf(hunk.lines).filter(isString)));
}
