import type { Tokens } from '../../../model/events.ts';
import type { Instant } from '../../../model/time.ts';
import { countOf, idOf, instantOf, objectOf, stringOf, textOf } from '../../json.ts';
import type { JsonObject, TrajectoryWriter, Transcript } from '../../trajectories/harness.ts';
import { tokensBesideCache, totalOf } from '../tokens.ts';
import { effectsOf } from './tools.ts';

/** All three of OpenCode's stores hold the same objects. */
export interface Message {
  info: JsonObject;
  parts: JsonObject[];
}

function writeCall(part: JsonObject, created: Instant | undefined, writer: TrajectoryWriter): void {
  const { status, input, output, error, metadata, time } = objectOf(part.state);
  // The input is still being streamed.
  if (status === 'pending') return;
  const { start, end } = objectOf(time);
  const [id, name] = [idOf(part.callID) ?? idOf(part.id), stringOf(part.tool) ?? ''];
  writer.call(instantOf(start) ?? created, { id, name, input, effects: effectsOf(name, input) });
  if (status !== 'completed' && status !== 'error') return;
  const { exit = 0 } = objectOf(metadata);
  writer.result(instantOf(end), { id, output: textOf(output ?? error), ok: status === 'completed' && exit === 0 });
}

/** Some versions leave reasoning out of the output. The total has it either way. */
function tokensOf({ input, output, cache, total }: JsonObject): Tokens {
  const tokens = tokensBesideCache(input, output, objectOf(cache).read, objectOf(cache).write);
  return { ...tokens, output: tokens.output + Math.max(countOf(total) - totalOf(tokens), 0) };
}

/** A fork gives its copies new ids, so messages go by their text and requests by their time. */
function writeMessage({ info, parts }: Message, writer: TrajectoryWriter): void {
  const time = objectOf(info.time);
  const created = instantOf(time.created);
  const spoken = info.role === 'user' ? 'prompt' : 'reply';
  writer.settings(created, { model: stringOf(info.modelID), cwd: stringOf(objectOf(info.path).cwd) });
  writer.message(created, 'context', textOf(info.system));
  for (const part of parts) {
    const at = instantOf(objectOf(part.time).start) ?? created;
    const injected = part.synthetic === true || info.summary === true;
    if (part.type === 'tool') writeCall(part, created, writer);
    else if (part.type === 'reasoning') writer.message(at, 'reasoning', textOf(part.text));
    else if (part.type === 'subtask') writer.message(at, spoken, textOf(part.prompt));
    else if (part.type === 'text') writer.message(at, injected ? 'context' : spoken, textOf(part.text));
  }
  const tokens = tokensOf(objectOf(info.tokens));
  if (totalOf(tokens)) writer.usage(instantOf(time.completed) ?? created, String(created), tokens);
}

export function writeSession(info: JsonObject, messages: Iterable<Message>, transcript: Transcript): void {
  const [key, parentKey] = [idOf(info.id), idOf(info.parentID)];
  if (!key) return;
  const writer = transcript.trajectory(parentKey ? { key, parentKey } : { key });
  let anchored = false;
  for (const message of messages) {
    const created = instantOf(objectOf(message.info.time).created);
    if (!anchored) {
      writer.settings(created, { cwd: stringOf(info.directory) });
      if (created && message.info.role === 'user' && !parentKey) writer.anchor(`opencode ${created}`);
      anchored = true;
    }
    writeMessage(message, writer);
  }
}
