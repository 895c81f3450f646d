import { listOf, objectOf } from '../../json.ts';
import type { JsonObject, ToolEffect } from '../../trajectories/harness.ts';
import { delegates, patches, reads, replaces, runs, toolTable, writes } from '../effects.ts';

const shell = (input: JsonObject): ToolEffect => runs(input.command, input.workdir);
const edit = (path: unknown, change: JsonObject): ToolEffect => replaces(path, change.oldString, change.newString);

export const effectsOf = toolTable(
  {
    bash: shell,
    shell,
    read: (input) => reads(input.filePath),
    write: (input) => writes(input.filePath, input.content),
    edit: (input) => edit(input.filePath, input),
    multiedit: (input) => listOf(input.edits).map((change) => edit(input.filePath, objectOf(change))),
    patch: patches,
    apply_patch: patches,
    task: delegates,
  },
  // Each call in a `batch` is also recorded as a part of its own.
  `glob grep list lsp codesearch webfetch websearch skill question todoread todowrite
   batch plan_enter plan_exit invalid`,
);
