import type { Instant } from '../../../model/time.ts';
import { idOf, jsonOf, objectOf, parseObject, stringOf, textOf, textsOf } from '../../json.ts';
import type { JsonObject, TrajectoryWriter } from '../../trajectories/harness.ts';
import { notePoll, type Poll, writeResult } from '../polls.ts';
import { outcomeOf } from './results.ts';
import { effectsOf, polledHandle } from './tools.ts';

type PromptLog = 'item' | 'event';

export interface Conversation {
  polls: Poll[];
  /** How the last prompt was logged, until its twin comes or the model answers. */
  untwinned?: PromptLog;
}

/** A line's payload, with what is needed to write it. */
export interface Step<State = Conversation> {
  payload: JsonObject;
  at: Instant | undefined;
  writer: TrajectoryWriter;
  state: State;
}

const INJECTED =
  /^\s*(?:# AGENTS\.md instructions|<(?:\w+_(?:context|instructions|notification)|turn_aborted|user_action|user_shell_command|skill|hook_prompt|recommended_plugins)[ >])/;
const IMAGE_LABEL = /^<\/?image\b[^>]*>$/;
/** The provider runs these itself, and no output follows. */
const HOSTED_CALLS = new Set(['web_search_call', 'image_generation_call']);

/** A prompt is logged as an item, as an event, or as both in either order. */
export function readPrompt({ at, writer, state }: Step, log: PromptLog, text: string): void {
  if (!text) return;
  const twin = state.untwinned !== undefined && state.untwinned !== log;
  state.untwinned = twin ? undefined : log;
  if (!twin) writer.message(at, 'prompt', text);
}

function readUserMessage(step: Step): void {
  const typed: string[] = [];
  for (const text of textsOf(step.payload.content)) {
    if (INJECTED.test(text)) step.writer.message(step.at, 'context', text);
    else if (!IMAGE_LABEL.test(text)) typed.push(text);
  }
  readPrompt(step, 'item', typed.join('\n'));
}

function readCall({ payload, at, writer, state }: Step, type: string): void {
  const name = stringOf(payload.name ?? objectOf(payload.function).name) ?? type.replace(/_call$/, '');
  const stated = payload.arguments ?? payload.input ?? payload.action ?? payload.revised_prompt;
  const input = parseObject(stated) ?? stated;
  const hosted = HOSTED_CALLS.has(type);
  const id = hosted ? (idOf(payload.id) ?? jsonOf([type, input])) : idOf(payload.call_id ?? payload.id);
  const namespace = stringOf(payload.namespace);
  const qualified = namespace?.startsWith('mcp') ? `${namespace}.${name}` : name;
  writer.call(at, { id, name: qualified, input, effects: effectsOf(qualified, input) });
  if (hosted) writer.result(at, { id, output: '', ok: payload.status !== 'failed' });
  else notePoll(state.polls, writer, id, polledHandle(qualified, input));
}

/** Reads an item of the model's conversation. */
export function readItem(step: Step): void {
  const { payload, at, writer, state } = step;
  const type = stringOf(payload.type) ?? '';
  if (payload.role === 'user') {
    readUserMessage(step);
  } else if (payload.role === 'assistant') {
    state.untwinned = undefined;
    writer.message(at, 'reply', textOf(payload.content));
  } else if (type === 'reasoning') {
    writer.message(at, 'reasoning', textOf(payload.content) || textOf(payload.summary));
  } else if (type.endsWith('_call')) {
    state.untwinned = undefined;
    readCall(step, type);
  } else if (type.endsWith('_output') || type.endsWith('_result')) {
    const output = payload.output ?? payload.result ?? jsonOf(payload.tools);
    writeResult(state.polls, writer, at, { id: idOf(payload.call_id), ...outcomeOf(output) });
  } else {
    writer.message(at, 'context', textOf(payload.content));
  }
}
