import { countOf, idOf, instantOf, isObject, objectsOf, stringOf, textOf, textsOf } from '../../json.ts';
import type { JsonObject, TrajectoryWriter } from '../../trajectories/harness.ts';
import { tokensIncludingCache } from '../tokens.ts';
import { effectsOf, resultOf } from './tools.ts';

/** What was written of the latest messages. A JSONL file repeats a message whenever it grows. */
export type Written = string[];

const MAX_WRITTEN = 500;
const INJECTED = /^\s*(?:<(?:session_context|hook_context|state_snapshot)>|System: )/;
const REFERENCED_FILES = '--- Content from referenced files ---';

function isNew(written: Written, piece: string): boolean {
  if (written.includes(piece)) return false;
  if (written.push(piece) > MAX_WRITTEN) written.shift();
  return true;
}

function writeText(message: JsonObject, writer: TrajectoryWriter): void {
  const [at, id] = [instantOf(message.timestamp), idOf(message.id)];
  const text = textsOf(message.content).join(message.type === 'gemini' ? '' : '\n');
  if (message.type === 'gemini') {
    const thoughts = objectsOf(message.thoughts).map(({ subject, description }) => textOf([subject, description]));
    writer.message(at, 'reasoning', thoughts.join('\n\n'), id);
    writer.message(at, 'reply', text, id);
    return;
  }
  const typed = message.type === 'user' && !INJECTED.test(text) ? (text.split(REFERENCED_FILES, 1)[0] ?? '') : '';
  writer.message(at, 'prompt', typed.trimEnd(), id);
  writer.message(at, 'context', text.slice(typed.length), id);
}

/** Writes what is new in a message. */
export function writeMessage(message: JsonObject, written: Written, writer: TrajectoryWriter): void {
  const at = instantOf(message.timestamp);
  const messageId = idOf(message.id) ?? String(at);
  writer.settings(at, { model: stringOf(message.model) });
  if (isNew(written, messageId)) writeText(message, writer);
  if (isObject(message.tokens) && isNew(written, `${messageId} tokens`)) {
    const { input, output, thoughts, cached } = message.tokens;
    writer.usage(at, messageId, tokensIncludingCache(input, countOf(output) + countOf(thoughts), cached));
  }
  for (const [index, call] of objectsOf(message.toolCalls).entries()) {
    const [id, name] = [idOf(call.id) ?? `${messageId}/${index}`, stringOf(call.name) ?? ''];
    // A call's own time is when it ended.
    if (isNew(written, id)) writer.call(at, { id, name, input: call.args, effects: effectsOf(name, call.args) });
    const result = writer.awaits(id) && resultOf(call);
    if (result) writer.result(instantOf(call.timestamp) ?? at, { id, ...result });
  }
}
