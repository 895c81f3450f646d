import { idOf, isString, objectOf, stringOf } from '../../json.ts';
import type { JsonObject, ToolEffect } from '../../trajectories/harness.ts';
import { delegates, INERT, patches, reads, runs, toolTable, UNKNOWN } from '../effects.ts';
import { scriptedCalls } from './exec-script.ts';
import { cellHandle, processHandle } from './results.ts';

const SHELL = /(?:^|[\\/])(?:(?:ba|z|da|k)?sh|pwsh|powershell)(?:\.exe)?$/;
const SCRIPT_FLAG = /^-(?:[a-z]*c|Command)$/;
/** Typed into a process, anything else may be a command. */
const HARMLESS_KEYS = /^[\p{Cc}\s]*$/u;

const quote = (word: string): string => (/^[\w./:@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

function scriptOf(command: unknown): unknown {
  if (!Array.isArray(command) || !command.every(isString)) return command;
  const wrapped = SHELL.test(command[0] ?? '') && SCRIPT_FLAG.test(command.at(-2) ?? '');
  return wrapped ? command.at(-1) : command.map(quote).join(' ');
}

function shell(input: JsonObject): ToolEffect {
  const cwd = [input.workdir, input.working_directory, input.cwd].find(isString);
  return runs(scriptOf(input.cmd ?? input.command), cwd);
}

const directEffects = toolTable(
  {
    exec_command: shell,
    shell,
    shell_command: shell,
    run_shell_command: shell,
    local_shell: shell,
    'container.exec': shell,
    read_file: (input) => reads(input.file_path),
    apply_patch: (_, input) => patches(input),
    spawn_agent: delegates,
    write_stdin: ({ chars = '' }) => (isString(chars) && HARMLESS_KEYS.test(chars) ? INERT : UNKNOWN),
  },
  `update_plan get_goal create_goal update_goal request_user_input request_permissions wait sleep
   list_dir grep_files view_image web_search tool_search tool_suggest image_generation
   list_mcp_resources list_mcp_resource_templates read_mcp_resource load_workspace_dependencies
   wait_agent close_agent resume_agent list_agents interrupt_agent send_input send_message followup_task`,
);

export function effectsOf(name: string, input: unknown): ToolEffect[] {
  if (name !== 'exec') return directEffects(name, input);
  const calls = scriptedCalls(stringOf(input) ?? '');
  return calls.length ? calls.flatMap((call) => directEffects(call.name, call.input)) : [UNKNOWN];
}

/** The handle of the process or script whose output a call asks for. */
export function polledHandle(name: string, input: unknown): string | undefined {
  const { session_id, cell_id } = objectOf(input);
  if (name === 'write_stdin') return processHandle(idOf(session_id));
  if (name === 'wait') return cellHandle(idOf(cell_id));
  const [only, ...others] = name === 'exec' && isString(input) ? scriptedCalls(input) : [];
  return only && !others.length ? polledHandle(only.name, only.input) : undefined;
}
