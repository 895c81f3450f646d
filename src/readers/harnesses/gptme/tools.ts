import { isString, stringOf } from '../../json.ts';
import type { JsonObject, ToolEffect } from '../../trajectories/harness.ts';
import { changes, delegates, INERT, reads, replaces, runs, toolTable, UNKNOWN, writes } from '../effects.ts';

const INERT_TOOLS = `browser chats rag recall lessons vision screenshot think todo todoread todowrite
  choice form elicit clarify progress complete restart`;

const CONFLICT_BLOCK = /^<<<<<<< ORIGINAL\n(.*?)^=======\n(.*?)^>>>>>>> UPDATED/gms;

/** A fence or an XML element has `args` and `content`, where a native call has named parameters. */
const pathOf = (input: JsonObject): unknown => input.path ?? input.args;

function patch(input: JsonObject): ToolEffect[] {
  const blocks = stringOf(input.patch ?? input.content)?.matchAll(CONFLICT_BLOCK) ?? [];
  return [...blocks].map(([, before, after]) => replaces(pathOf(input), before, after));
}

const commandOf = (input: JsonObject): string =>
  [input.command, input.args, input.content].filter(isString).join(' ').trim();

function tmux(input: JsonObject): ToolEffect[] {
  return commandOf(input)
    .split(/\n(?=[a-z]+[-_][a-z]+\b|wait\b)/)
    .map((command) => {
      if (/^(?:inspect.pane|list.sessions|kill.session|wait)\b/.test(command)) return INERT;
      return runs(/^new.session\s+(["']?)(.+)\1$/s.exec(command)?.[2]);
    });
}

function gh(input: JsonObject): ToolEffect {
  const command = commandOf(input);
  if (command) return runs(`gh ${command.replace(/^gh\s+/, '')}`);
  return isString(input.url) ? INERT : UNKNOWN;
}

const ACTING_TOOLS = {
  shell: (input: JsonObject) => runs(input.command ?? input.content),
  read: (input: JsonObject) => reads(pathOf(input)),
  save: (input: JsonObject) => writes(pathOf(input), input.content),
  append: (input: JsonObject) => replaces(pathOf(input), '', input.content),
  morph: (input: JsonObject) => changes(pathOf(input)),
  patch,
  tmux,
  gh,
  subagent: delegates,
};

/** Tools whose effects cannot be told from their input. */
const OPAQUE_TOOLS = 'ipython py computer mcp memory patch_many patch_anchored hashline_edit';

const TOOL_NAMES = new Set([...Object.keys(ACTING_TOOLS), ...`${INERT_TOOLS} ${OPAQUE_TOOLS}`.split(/\s+/)]);

export const isToolName = (name: string): boolean => TOOL_NAMES.has(name);

export const effectsOf = toolTable(ACTING_TOOLS, INERT_TOOLS);
