import type { Tokens } from '../../../model/events.ts';
import { locatorOf } from '../../../model/paths.ts';
import { idOf, instantOf, isObject, objectOf, stringOf, textOf } from '../../json.ts';
import type { JsonObject, LineHarness, TrajectoryName, Transcript } from '../../trajectories/harness.ts';
import { growth, tokensIncludingCache, totalOf } from '../tokens.ts';
import { type Conversation, readItem, readPrompt, type Step } from './items.ts';
import { processHandle } from './results.ts';

interface State extends Conversation {
  name: TrajectoryName;
  /** Set by the first `session_meta`. Later ones belong to replayed history. */
  named: boolean;
  forked: boolean;
  totals?: Tokens;
}

const LEGACY_CWD = /^<environment_context>.*?(?:<cwd>|Current working directory: )([^<\n]+)/s;

const isLegacyHeader = (entry: JsonObject): boolean =>
  'id' in entry && 'timestamp' in entry && 'instructions' in entry && !('type' in entry);

function nameOf(meta: JsonObject, fallback: string): TrajectoryName {
  const spawn = objectOf(objectOf(objectOf(meta.source).subagent).thread_spawn);
  const key = idOf(meta.id) ?? fallback;
  const parentKey = idOf(spawn.parent_thread_id) ?? idOf(meta.parent_thread_id);
  return parentKey && parentKey !== key ? { key, parentKey } : { key };
}

function readMeta({ payload, at, writer, state }: Step<State>): void {
  for (const id of [payload.id, payload.forked_from_id]) writer.anchor(idOf(id) ?? '');
  if (state.named) return;
  state.named = true;
  state.forked = Boolean(payload.forked_from_id);
  const git = objectOf(payload.git);
  writer.settings(at, {
    cwd: stringOf(payload.cwd),
    remote: stringOf(git.repository_url),
    branch: stringOf(git.branch),
  });
  writer.message(at, 'context', textOf(payload.base_instructions ?? payload.instructions));
}

const tokensOf = (usage: JsonObject): Tokens =>
  tokensIncludingCache(usage.input_tokens, usage.output_tokens, usage.cached_input_tokens);

function readTokenCount({ payload, at, writer, state }: Step<State>): void {
  const { total_token_usage: total, last_token_usage: last } = objectOf(payload.info);
  if (!isObject(total)) return;
  const totals = tokensOf(total);
  // A fork's totals may start from its parent's.
  const inherited = state.forked && !state.totals && isObject(last);
  const tokens = inherited ? tokensOf(last) : growth(state.totals, totals);
  state.totals = totals;
  // A replay repeats the totals under a new time, so they are what identifies the request.
  if (totalOf(tokens)) writer.usage(at, Object.values(totals).join(' '), tokens);
}

/** The only report of a slow command's end, unless the model asks for it. */
function readCommandEnd({ payload, at, writer, state }: Step<State>): void {
  const id = processHandle(idOf(payload.process_id));
  if (!id || !writer.awaits(id) || state.polls.some(({ handle }) => handle === id)) return;
  writer.result(at, { id, output: textOf(payload.aggregated_output), ok: payload.exit_code === 0 });
}

/** Other events repeat an item, or concern only the user interface. */
function readEvent(step: Step<State>): void {
  const { type, message } = step.payload;
  if (type === 'token_count') readTokenCount(step);
  else if (type === 'user_message') readPrompt(step, 'event', textOf(message));
  else if (type === 'exec_command_end') readCommandEnd(step);
  else if (type === 'error') step.writer.message(step.at, 'context', textOf(message));
}

function readLegacyItem(step: Step<State>): void {
  const { payload, at, writer } = step;
  if (payload.role === 'user') writer.settings(at, { cwd: LEGACY_CWD.exec(textOf(payload.content))?.[1] });
  readItem(step);
}

function readTurnContext({ payload, at, writer }: Step<State>): void {
  writer.settings(at, { cwd: stringOf(payload.cwd), model: stringOf(payload.model) });
}

const READERS = new Map<unknown, (step: Step<State>) => void>([
  ['session_meta', readMeta],
  ['turn_context', readTurnContext],
  ['response_item', readItem],
  ['event_msg', readEvent],
  ['compacted', ({ payload, at, writer }) => writer.message(at, 'context', textOf(payload.message))],
]);

function readEntry(entry: JsonObject, state: State, transcript: Transcript): void {
  // The first versions wrote a header and then bare items, without envelopes or times.
  const legacy = !('payload' in entry);
  const read = legacy ? (isLegacyHeader(entry) ? readMeta : readLegacyItem) : READERS.get(entry.type);
  const payload = legacy ? entry : objectOf(entry.payload);
  if (read === readMeta && !state.named) state.name = nameOf(payload, state.name.key);
  read?.({ payload, at: instantOf(entry.timestamp), writer: transcript.trajectory(state.name), state });
}

export const codex: LineHarness<State> = {
  harness: 'codex',
  initialState: (path) => ({ name: { key: locatorOf(path) }, named: false, forked: false, polls: [] }),
  recognises: (entry) =>
    (READERS.has(entry.type) && isObject(entry.payload)) || isLegacyHeader(entry) || entry.record_type === 'state',
  read: readEntry,
};
