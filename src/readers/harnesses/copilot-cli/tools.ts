import { idOf, objectOf, textOf } from '../../json.ts';
import type { JsonObject, ToolEffect, ToolResult } from '../../trajectories/harness.ts';
import { delegates, patches, reads, replaces, runs, toolTable, UNKNOWN, writes } from '../effects.ts';

const shell = ({ command }: JsonObject): ToolEffect => runs(command);
const view = (input: JsonObject): ToolEffect => reads(input.path);
const create = (input: JsonObject): ToolEffect => writes(input.path, input.file_text);
const edit = (input: JsonObject): ToolEffect => replaces(input.path, input.old_str, input.new_str ?? '');
const insert = (input: JsonObject): ToolEffect => replaces(input.path, '', input.new_str);

/** Early versions had one tool for all of these. */
const EDITOR_COMMANDS = new Map<unknown, (input: JsonObject) => ToolEffect>([
  ['view', view],
  ['create', create],
  ['str_replace', edit],
  ['insert', insert],
]);

export const effectsOf = toolTable(
  {
    bash: shell,
    shell,
    powershell: shell,
    view,
    create,
    edit,
    str_replace: edit,
    insert,
    str_replace_editor: (input) => EDITOR_COMMANDS.get(input.command)?.(input) ?? UNKNOWN,
    apply_patch: (_, input) => patches(input),
    task: delegates,
  },
  `glob grep rg lsp show_file web_fetch web_search fetch_copilot_cli_documentation skill ask_user
   report_intent update_todo sql store_memory exit_plan_mode task_complete read_agent write_agent list_agents
   read_bash stop_bash list_bash read_powershell stop_powershell list_powershell`,
);

/** The shell whose output a call asks for. */
export function polledHandle(name: string, input: unknown): string | undefined {
  const { shellId, sessionId } = objectOf(input);
  return /^(?:read|write)_(?:bash|powershell)$/.test(name) ? idOf(shellId ?? sessionId) : undefined;
}

const EXIT_CODE = /^<.*with exit code (-?\d+)>$/;
const RUNNING = /^<command (?:with \w+: (\S+) is still running|started in .*background with \w+: ([^\s>]+))/;

/** A command that fails is still a `success`: its status is on the last line of its output. */
export function resultOf(data: JsonObject): ToolResult {
  const result = objectOf(data.result);
  const output = textOf(result.content ?? result.text_result_for_llm ?? objectOf(data.error).message);
  const lastLine = output.slice(output.trimEnd().lastIndexOf('\n') + 1).trim();
  const running = RUNNING.exec(lastLine);
  const handle = running?.[1] ?? running?.[2];
  const succeeded = data.success !== false && (result.result_type ?? 'success') === 'success';
  const ok = succeeded && Number(EXIT_CODE.exec(lastLine)?.[1] ?? 0) === 0;
  return { id: idOf(data.toolCallId), output, ok: ok && handle ? null : ok, handle };
}
