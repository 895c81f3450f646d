import { objectOf, objectsOf, textOf } from '../../json.ts';
import type { JsonObject, ToolResult } from '../../trajectories/harness.ts';
import { delegates, reads, replaces, runs, toolTable, writes } from '../effects.ts';

export const effectsOf = toolTable(
  {
    run_shell_command: (input) => runs(input.command, input.dir_path ?? input.directory),
    read_file: (input) => reads(input.file_path ?? input.absolute_path),
    write_file: (input) => writes(input.file_path, input.content),
    replace: (input) => replaces(input.file_path, input.old_string, input.new_string),
    delegate_to_agent: delegates,
    invoke_agent: delegates,
    generalist: delegates,
  },
  `read_many_files list_directory glob search_file_content grep_search web_fetch google_web_search
   get_internal_docs activate_skill ask_user save_memory write_todos update_topic enter_plan_mode exit_plan_mode
   codebase_investigator cli_help complete_task
   list_background_processes read_background_output`,
);

const FINAL_STATUSES = new Set<unknown>(['success', 'error', 'cancelled']);
const EXIT_CODE = /^Exit Code: (-?\d+)$/gm;

/** Undefined for a call that has not ended. */
export function resultOf(call: JsonObject): Omit<ToolResult, 'id'> | undefined {
  if (!FINAL_STATUSES.has(call.status) && !call.result) return undefined;
  const responses = objectsOf(call.result).map((part) => objectOf(objectOf(part.functionResponse).response));
  const output = textOf(responses.map((response) => response.output ?? response.error)) || textOf(call.result);
  // A command that fails is still a `success`.
  const exitCode = call.name === 'run_shell_command' ? [...output.matchAll(EXIT_CODE)].at(-1)?.[1] : undefined;
  const failed = (call.status ?? 'success') !== 'success' || responses.some((response) => response.error);
  return { output, ok: !failed && Number(exitCode ?? 0) === 0 };
}
