import type { MessageKind } from '../../../model/events.ts';
import type { Instant } from '../../../model/time.ts';
import { idOf, instantOf, isObject, isString, objectOf, objectsOf, stringOf, textOf } from '../../json.ts';
import type { JsonObject, LineHarness, ToolResult, TrajectoryWriter, Transcript } from '../../trajectories/harness.ts';
import { tokensBesideCache } from '../tokens.ts';
import { type Background, endTurn, forwardResult, noteCall, noteNotification, startedTask } from './background.ts';
import { type EarlyResult, holdResult, takeResult } from './early-results.ts';
import { withoutFileCopy } from './file-copies.ts';
import { attachedMessage, userMessage } from './messages.ts';
import { type FileIdentity, identityOf, nameOf } from './names.ts';
import { effectsOf, reportedEdits } from './tools.ts';

interface State {
  file: FileIdentity;
  /** The sessions whose first user entry has been read. */
  anchored: string[];
  /** Whether the model has yet to answer the latest prompt. */
  prompted?: boolean;
  background: Background;
  early: EarlyResult[];
}

/** An entry, with what is needed to write it. */
interface Step {
  entry: JsonObject;
  at: Instant | undefined;
  writer: TrajectoryWriter;
  background: Background;
  early: EarlyResult[];
}

const blocksOf = ({ content }: JsonObject): JsonObject[] =>
  isString(content) ? [{ type: 'text', text: content }] : objectsOf(content);

function say({ entry, at, writer }: Step, kind: MessageKind, text: string, block = 0): void {
  const uuid = idOf(entry.uuid);
  writer.message(at, kind, text, uuid && `${uuid}/${block}`);
}

function hear(step: Step, [kind, text]: [MessageKind, string], block = 0): void {
  if (kind === 'prompt') endTurn(step.background, step.writer);
  else noteNotification(step.background, step.writer, step.at, text);
  say(step, kind, text, block);
}

function answer({ writer, background }: Step, at: Instant | undefined, result: ToolResult): void {
  writer.result(at, result);
  forwardResult(background, writer, at, result);
}

function readResult(step: Step, block: JsonObject, report: JsonObject): void {
  const [id, output] = [idOf(block.tool_use_id), textOf(block.content)];
  const failed = block.is_error === true || report.interrupted === true;
  const handle = failed ? undefined : startedTask(output, report);
  const result = { id, output, ok: handle ? null : !failed, handle, edits: reportedEdits(report) };
  if (id && !step.writer.awaits(id)) holdResult(step.early, step.at, result);
  else answer(step, step.at, result);
}

function readCall(step: Step, block: JsonObject): void {
  const { at, writer, background, early } = step;
  const [id, name] = [idOf(block.id), stringOf(block.name) ?? ''];
  writer.call(at, { id, name, input: block.input, effects: effectsOf(name, block.input) });
  noteCall(background, writer, block);
  const result = takeResult(early, id);
  if (result) answer(step, result.at, result);
}

function readUser(step: Step): void {
  const { entry } = step;
  const blocks = blocksOf(objectOf(entry.message));
  const results = blocks.filter(({ type }) => type === 'tool_result');
  // The report does not say which result it belongs to.
  const report = objectOf(results.length === 1 ? entry.toolUseResult : undefined);
  for (const result of results) readResult(step, result, report);
  for (const [index, { text }] of blocks.entries()) if (isString(text)) hear(step, userMessage(entry, text), index);
}

function readAssistant(step: Step): void {
  const { entry, at, writer, background } = step;
  const message = objectOf(entry.message);
  if (message.model === '<synthetic>') {
    say(step, 'context', textOf(message.content));
    return;
  }
  writer.settings(at, { model: stringOf(message.model) });
  if (message.stop_reason === 'end_turn') endTurn(background, writer);
  for (const [index, block] of blocksOf(message).entries()) {
    if (block.type === 'text') say(step, 'reply', textOf(block.text), index);
    else if (block.type === 'thinking') say(step, 'reasoning', textOf(block.thinking), index);
    else if (block.type === 'tool_use') readCall(step, block);
  }
  if (!isObject(message.usage)) return;
  const { input_tokens, output_tokens, cache_read_input_tokens, cache_creation_input_tokens } = message.usage;
  const tokens = tokensBesideCache(input_tokens, output_tokens, cache_read_input_tokens, cache_creation_input_tokens);
  writer.usage(at, idOf(message.id) ?? idOf(entry.requestId) ?? '', tokens);
}

function readSystem(step: Step): void {
  if (step.entry.subtype === 'turn_duration') endTurn(step.background, step.writer);
  say(step, 'context', textOf(step.entry.content));
}

const READERS = new Map<unknown, (step: Step) => void>([
  ['user', readUser],
  ['assistant', readAssistant],
  ['system', readSystem],
  ['attachment', (step) => hear(step, attachedMessage(objectOf(step.entry.attachment)))],
]);

/** A progress record may hold a subagent's entry. It keeps its own uuid and time, as the copy in its own file does. */
function unwrapped(entry: JsonObject): JsonObject {
  const data = objectOf(entry.data);
  if (data.type !== 'agent_progress') return entry;
  const { sessionId, cwd, gitBranch, timestamp } = entry;
  const agentId = idOf(data.agentId) ?? entry.parentToolUseID;
  return { sessionId, cwd, gitBranch, timestamp, ...objectOf(data.message), isSidechain: true, agentId };
}

/** A fork copies the history from its start, from a compaction or from a prompt, and may renew every uuid. */
function anchor(entry: JsonObject, session: string, state: State, writer: TrajectoryWriter): void {
  const message = objectOf(entry.message);
  if (entry.type === 'user') {
    const first = !state.anchored.includes(session);
    if (first) state.anchored.push(session);
    if (first || entry.isCompactSummary === true) writer.anchor(idOf(entry.uuid) ?? '');
    state.prompted ||= !blocksOf(message).some(({ type }) => type === 'tool_result');
  } else if (entry.type === 'assistant' && state.prompted) {
    state.prompted = false;
    // With its time, as some gateways number their replies from 1 in every session.
    const [id, at] = [idOf(message.id), instantOf(entry.timestamp)];
    if (id && at) writer.anchor(`${id} ${at}`);
  }
}

function readEntry(entry: JsonObject, state: State, transcript: Transcript): void {
  const read = READERS.get(entry.type);
  if (!read) return;
  const name = nameOf(entry, state.file);
  const writer = transcript.trajectory(name);
  const at = instantOf(entry.timestamp);
  writer.settings(at, { cwd: stringOf(entry.cwd), branch: stringOf(entry.gitBranch) });
  if (!name.parentKey) anchor(entry, name.key, state, writer);
  read({ entry, at, writer, background: state.background, early: state.early });
}

export const claudeCode: LineHarness<State> = {
  harness: 'claude-code',
  initialState: (path) => ({
    file: identityOf(path),
    anchored: [],
    early: [],
    background: { polls: [], notified: [] },
  }),
  recognises: (entry) =>
    (READERS.has(entry.type) || entry.type === 'progress') &&
    ('parentUuid' in entry || (isObject(entry.message) && ('sessionId' in entry || 'uuid' in entry))),
  abridge: withoutFileCopy,
  read: (entry, state, transcript) =>
    readEntry(entry.type === 'progress' ? unwrapped(entry) : entry, state, transcript),
};
