import { sumOf } from '../../../model/collections.ts';
import type { Tokens } from '../../../model/events.ts';
import { locatorOf } from '../../../model/paths.ts';
import type { Instant } from '../../../model/time.ts';
import { countOf, idOf, instantOf, isObject, objectOf, stringOf, textOf } from '../../json.ts';
import type { JsonObject, LineHarness, TrajectoryWriter, Transcript } from '../../trajectories/harness.ts';
import { notePoll, type Poll, writeResult } from '../polls.ts';
import { growth, tokensBesideCache, tokensIncludingCache, totalOf } from '../tokens.ts';
import { effectsOf, polledHandle, resultOf } from './tools.ts';

interface State {
  key: string;
  /** Subagents work here too, and their events do not say so. */
  cwd?: string;
  polls: Poll[];
  /** Whether messages report their own output tokens. */
  countsOutput: boolean;
  /** As of the last shutdown. */
  totals?: Tokens;
}

/** An event, with what is needed to write it. */
interface Step {
  id: string | undefined;
  data: JsonObject;
  at: Instant | undefined;
  writer: TrajectoryWriter;
  state: State;
}

function readContext({ data, at, writer, state }: Step): void {
  const context = objectOf(data.context ?? data);
  const repository = stringOf(context.repository);
  const host = stringOf(context.repositoryHost) ?? 'github.com';
  state.cwd = stringOf(context.cwd) ?? state.cwd;
  writer.settings(at, {
    cwd: state.cwd,
    branch: stringOf(context.branch),
    remote: repository && `https://${host}/${repository}`,
  });
}

function readUser({ id, data, at, writer }: Step): void {
  const injected = data.source !== undefined && data.source !== 'user';
  const typed = textOf(data.content);
  // The transformed message is the typed one inside the harness's reminders.
  if (typed) writer.message(at, 'context', textOf(data.transformedContent).replace(typed, '').trim());
  writer.message(at, injected ? 'context' : 'prompt', typed, id);
}

function readAssistant({ id, data, at, writer, state }: Step): void {
  writer.message(at, 'reasoning', textOf(data.reasoningText), id);
  writer.message(at, 'reply', textOf(data.content), id);
  const tokens = tokensBesideCache(0, data.outputTokens, 0, 0);
  if (!tokens.output) return;
  state.countsOutput = true;
  writer.usage(at, id ?? String(at), tokens);
}

function readCall({ data, at, writer, state }: Step): void {
  const [id, name, input] = [idOf(data.toolCallId), stringOf(data.toolName) ?? '', data.arguments];
  writer.call(at, { id, name, input, effects: effectsOf(name, input) });
  notePoll(state.polls, writer, id, polledHandle(name, input));
}

/** Input tokens are reported only here, as running totals by model. */
function readShutdown({ id, data, at, writer, state }: Step): void {
  const usages = Object.values(objectOf(data.modelMetrics)).map((metrics) => objectOf(objectOf(metrics).usage));
  const sum = (field: string): number => sumOf(usages, (usage) => countOf(usage[field]));
  const output = state.countsOutput ? 0 : sum('outputTokens');
  const totals = tokensIncludingCache(sum('inputTokens'), output, sum('cacheReadTokens'), sum('cacheWriteTokens'));
  const tokens = growth(state.totals, totals);
  state.totals = totals;
  if (totalOf(tokens)) writer.usage(at, id ?? String(at), tokens);
}

const contextIn =
  (field: string) =>
  ({ id, data, at, writer }: Step): void =>
    writer.message(at, 'context', textOf(data[field]), id);

const READERS = new Map<unknown, (step: Step) => void>([
  ['session.start', readContext],
  ['session.resume', readContext],
  ['session.context_changed', readContext],
  ['session.shutdown', readShutdown],
  ['session.error', contextIn('message')],
  ['session.compaction_complete', contextIn('summaryContent')],
  ['system.message', contextIn('content')],
  ['system.notification', contextIn('content')],
  [
    'hook.end',
    ({ id, data, at, writer }) => writer.message(at, 'context', textOf(objectOf(data.output).additionalContext), id),
  ],
  ['user.message', readUser],
  ['assistant.message', readAssistant],
  ['assistant.reasoning', ({ id, data, at, writer }) => writer.message(at, 'reasoning', textOf(data.content), id)],
  ['tool.execution_start', readCall],
  ['tool.execution_complete', ({ data, at, writer, state }) => writeResult(state.polls, writer, at, resultOf(data))],
]);

function readEvent(event: JsonObject, state: State, transcript: Transcript): void {
  const data = objectOf(event.data);
  if (event.type === 'session.start') state.key = idOf(data.sessionId) ?? state.key;
  const { key } = state;
  // A subagent has no id but that of the call that started it.
  const agent = idOf(data.parentToolCallId);
  const writer = transcript.trajectory(agent ? { key: agent, scope: key, parentKey: key } : { key });
  const at = instantOf(event.timestamp);
  const used = event.type === 'assistant.message' || event.type === 'tool.execution_start' ? data.model : undefined;
  const model = stringOf(used ?? data.newModel ?? data.chosenModel ?? data.selectedModel);
  writer.settings(at, { model, cwd: state.cwd });
  READERS.get(event.type)?.({ id: idOf(event.id), data, at, writer, state });
}

export const copilotCli: LineHarness<State> = {
  harness: 'copilot-cli',
  initialState: (path) => ({ key: locatorOf(path), polls: [], countsOutput: false }),
  recognises: (entry) => READERS.has(entry.type) && isObject(entry.data),
  read: readEvent,
};
