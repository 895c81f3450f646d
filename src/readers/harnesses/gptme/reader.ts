import { basename, dirname, join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import type { Settings } from '../../../model/events.ts';
import { numericKey } from '../../../model/ids.ts';
import type { Instant } from '../../../model/time.ts';
import { idOf, instantOf, isString, objectOf, readOptional, stringOf, textOf } from '../../json.ts';
import type {
  JsonObject,
  LineHarness,
  TrajectoryName,
  TrajectoryWriter,
  Transcript,
} from '../../trajectories/harness.ts';
import { UNKNOWN } from '../effects.ts';
import { tokensBesideCache, totalOf } from '../tokens.ts';
import { parseReply } from './reply.ts';
import { answeredCall, newDirectory, type PendingCall, succeeded } from './results.ts';
import { effectsOf } from './tools.ts';

interface State {
  name?: TrajectoryName;
  replies: number;
  pending: PendingCall[];
  /** All the calls of the latest reply. One call may have several results. */
  called?: PendingCall[];
}

/** Stand-ins for the tools whose results can be told from context by their words. */
const TELLING_CALLS: PendingCall[] = ['shell', 'save', 'append', 'patch'].map((tool) => ({ id: '', tool }));

function configuredSettings(folder: string): Settings {
  try {
    const chat = objectOf(parseToml(readOptional(join(folder, 'config.toml'))).chat);
    return { cwd: stringOf(chat.workspace), model: stringOf(chat.model) };
  } catch {
    return {};
  }
}

function begin(first: JsonObject, transcript: Transcript): TrajectoryName {
  const folder = dirname(transcript.path);
  // Folder names are chosen by people and launchers, and recur.
  const name = { key: basename(folder), scope: stringOf(first.timestamp) };
  const writer = transcript.trajectory(name);
  const settings = configuredSettings(folder);
  writer.settings(instantOf(first.timestamp), settings);
  // A fork is a copy of the folder.
  if (name.scope) writer.anchor(`${name.scope} ${basename(settings.cwd ?? '')}`);
  return name;
}

function readAssistant(entry: JsonObject, state: State, writer: TrajectoryWriter): void {
  const at = instantOf(entry.timestamp);
  const replyId = `${at}/${state.replies++}`;
  const metadata = objectOf(entry.metadata);
  const { prose, reasoning, calls } = parseReply(textOf(entry.content));
  writer.settings(at, { model: stringOf(metadata.model) });
  writer.message(at, 'reasoning', reasoning);
  writer.message(at, 'reply', prose);
  // Calls left from the reply before were never run, and must not take these calls' results.
  state.pending = calls.map(({ name, input, id: nativeId }, index) => {
    const id = `${replyId}/${index}`;
    writer.call(at, { id, name, input, effects: effectsOf(name, input) });
    return { id, tool: name, nativeId: idOf(nativeId) };
  });
  state.called = [...state.pending];
  const usage = objectOf(metadata.usage ?? metadata);
  const { input_tokens, output_tokens, cache_read_tokens, cache_creation_tokens } = usage;
  const tokens = tokensBesideCache(input_tokens, output_tokens, cache_read_tokens, cache_creation_tokens);
  if (totalOf(tokens)) writer.usage(at, replyId, tokens);
}

/** Whether a message is a tool's result that no call of the latest reply accounts for. */
function isStrayResult(entry: JsonObject, text: string, { called = [], replies }: State): boolean {
  const nativeId = idOf(entry.call_id);
  if (nativeId && called.some((call) => call.nativeId === nativeId)) return false;
  if (answeredCall(called, text, nativeId) >= 0) return false;
  return (
    entry.role === 'tool' || Boolean(nativeId) || (replies > 0 && answeredCall(TELLING_CALLS, text, undefined) >= 0)
  );
}

/** Something ran, so the session must not pass for one that did nothing. */
function readStrayResult(at: Instant | undefined, output: string, replies: number, writer: TrajectoryWriter): void {
  const id = `${at}/${replies}/stray/${numericKey(output)}`;
  writer.call(at, { id, name: 'unknown', input: {}, effects: [UNKNOWN] });
  writer.result(at, { id, output, ok: succeeded(output) });
}

function readSystem(entry: JsonObject, state: State, writer: TrajectoryWriter): void {
  const { pending, replies } = state;
  const [at, text, nativeId] = [instantOf(entry.timestamp), textOf(entry.content), idOf(entry.call_id)];
  const injected = !nativeId && (entry.hide === true || entry.pinned === true);
  const index = injected ? -1 : answeredCall(pending, text, nativeId);
  // Without ids, results come in order, so the calls before the one answered were passed over.
  const call = index < 0 ? undefined : (nativeId ? pending.splice(index, 1) : pending.splice(0, index + 1)).at(-1);
  if (call) writer.result(at, { id: call.id, output: text, ok: succeeded(text) });
  else if (!injected && isStrayResult(entry, text, state)) readStrayResult(at, text, replies, writer);
  else writer.message(at, 'context', text);
  if (replies > 0) writer.settings(at, { cwd: newDirectory(text) });
}

function readEntry(entry: JsonObject, state: State, transcript: Transcript): void {
  state.name ??= begin(entry, transcript);
  const writer = transcript.trajectory(state.name);
  if (entry.role === 'assistant') readAssistant(entry, state, writer);
  else if (entry.role !== 'user') readSystem(entry, state, writer);
  else {
    const text = textOf(entry.content);
    writer.message(instantOf(entry.timestamp), text.startsWith('<system>') ? 'context' : 'prompt', text);
  }
}

export const gptme: LineHarness<State> = {
  harness: 'gptme',
  initialState: () => ({ replies: 0, pending: [] }),
  // The same messages are in `events.jsonl` and under `branches/`.
  recognises: (entry, path) => basename(path) === 'conversation.jsonl' && isString(entry.role) && 'content' in entry,
  read: readEntry,
};
