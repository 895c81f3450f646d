import { isPresent } from '../../model/collections.ts';
import { UserError } from '../../model/errors.ts';
import type { CallEvent, MessageEvent, MessageKind } from '../../model/events.ts';
import { TEXT_LIMITS } from '../../model/events.ts';
import { holds } from '../../model/time.ts';
import type { SessionRow } from '../../store/derived/sessions.ts';
import type { PageWindow, Place } from '../../store/reads/paging.ts';
import { builder, mappedEnumOf } from '../builder.ts';
import { connectionOf } from '../connection.ts';
import { type Context, transcriptText } from '../context.ts';
import { bindingsOfTrajectory, sessionById } from '../lookups.ts';
import { type Page, pageOf, pageOfArray, plainly, windowOf } from '../paging.ts';
import { Session, ToolCall } from '../refs.ts';
import { type Call, findCall, promptOf, Replay, refOf, resultsOf, type Step } from '../replay.ts';

const TEXT = 'Secrets are removed. Needs the TRANSCRIPTS scope.';

async function sessionOf({ reads }: Context, call: Call): Promise<SessionRow | undefined> {
  const { trajectoryId, at } = refOf(call);
  const owner = (await reads.list(bindingsOfTrajectory, trajectoryId)).find(
    ({ kind, periods }) => kind !== 'CONTESTED' && periods.some((period) => holds(period, at)),
  );
  return owner && reads.load(sessionById, owner.id);
}

const succeeded = async (context: Context, call: Call): Promise<boolean | null> =>
  (await resultsOf(context, call)).at(-1)?.ok ?? null;

const StepInterface = builder.interfaceRef<Step>('Step').implement({
  description: 'A message or a tool call.',
  resolveType: ({ event }) => (event.kind === 'call' ? 'ToolCall' : 'Message'),
  fields: (t) => ({
    at: t.field({
      type: 'DateTime',
      nullable: true,
      description: 'Null if the transcript does not say.',
      resolve: ({ event }) => event.at || null,
    }),
  }),
});

const MessageKindEnum = mappedEnumOf<MessageKind>('MessageKind', 'Whose words a message holds.', {
  CONTEXT: ['context', `What the harness injected, such as a system prompt. Cut to ${TEXT_LIMITS.context} characters.`],
  PROMPT: ['prompt', "The user's or the launcher's, whole."],
  REPLY: ['reply', "The model's, whole."],
  REASONING: ['reasoning', `The model's thinking. Cut to ${TEXT_LIMITS.reasoning} characters.`],
});

builder.objectRef<Step & { event: MessageEvent }>('Message').implement({
  description: 'Something that a session was told, or said.',
  interfaces: [StepInterface],
  fields: (t) => ({
    kind: t.field({ type: MessageKindEnum, description: 'Whose words they are.', resolve: ({ event }) => event.kind }),
    text: t.string({ nullable: true, description: TEXT, resolve: transcriptText(({ event }) => event.text) }),
  }),
});

builder.node(ToolCall, {
  description: 'One use of a tool by a session.',
  interfaces: [StepInterface],
  id: { resolve: (call) => Object.values(refOf(call)).join('.') },
  loadWithoutCache(id, context) {
    const [trajectoryId = '', call, at] = id.split('.');
    return findCall(context, { trajectoryId, call: Number(call), at: Number(at) });
  },
  fields: (t) => ({
    name: t.string({ description: "The tool's name in its harness.", resolve: ({ event }) => event.name }),
    input: t.string({
      nullable: true,
      description: `As text, with its middle cut out past ${TEXT_LIMITS.input} characters. ${TEXT}`,
      resolve: transcriptText(({ event }) => event.input),
    }),
    output: t.string({
      nullable: true,
      description: `Each result with its middle cut out past ${TEXT_LIMITS.output} characters. Null if none was logged. ${TEXT}`,
      resolve: transcriptText(async (call, _, context) => {
        const results = await resultsOf(context, call);
        return results.length ? results.map(({ output }) => output).join('\n') : null;
      }),
    }),
    succeeded: t.boolean({
      nullable: true,
      description: 'Null if it has no final result.',
      resolve: (call, _, context) => succeeded(context, call),
    }),
    endedAt: t.field({
      type: 'DateTime',
      nullable: true,
      description: 'When its final result came. Null if none did.',
      resolve: async (call, _, context) => (await resultsOf(context, call)).find(({ ok }) => ok !== null)?.at || null,
    }),
    prompt: t.string({
      nullable: true,
      description: `The last prompt before it. ${TEXT}`,
      resolve: transcriptText((call, _, context) => promptOf(context, call)),
    }),
    session: t.field({
      type: Session,
      nullable: true,
      description: 'The session or the subagent that made it. Null if records contest its trajectory.',
      resolve: (call, _, context) => sessionOf(context, call),
    }),
    number: t.int({
      nullable: true,
      description: "Its place among that session's calls, from 1.",
      async resolve(call, _, context) {
        const session = await sessionOf(context, call);
        return (session && (await (await Replay.of(context, session, ['calls'])).indexOf(call)) + 1) || null;
      },
    }),
  }),
});

const ToolCalls = connectionOf('ToolCall', ToolCall, 'tool calls');
const Steps = connectionOf('Step', StepInterface, 'messages and tool calls');

const ToolCallFilter = builder.inputType('ToolCallFilter', {
  description: 'Calls that meet every condition given.',
  fields: (t) => ({
    name: t.string({ description: "The tool's name." }),
    succeeded: t.boolean({ description: 'Whether it succeeded.' }),
    since: t.field({ type: 'DateTime', description: 'Made at or after this.' }),
    until: t.field({ type: 'DateTime', description: 'Made before this.' }),
  }),
});

async function stepPage(context: Context, replay: Replay, window: PageWindow): Promise<Page<Step>> {
  const low = Math.max(Number(window.after?.[0] ?? -1) + 1, 0);
  const high = Math.min(Number(window.before?.[0] ?? replay.length), replay.length);
  const start = window.fromEnd ? Math.max(high - window.size - 1, low) : low;
  const steps = await replay.slice(start, Math.min(start + window.size + 1, high));
  const found = steps.map((node, index) => ({ node, place: [start + index, ''] as Place }));
  return pageOf(
    context,
    window,
    window.fromEnd ? found.reverse() : found,
    ({ node }) => plainly(node),
    () => replay.length,
  );
}

builder.objectFields(Session, (t) => ({
  toolCalls: t.field({
    type: ToolCalls.connection,
    description: 'Its own tool calls, oldest first.',
    args: { ...t.arg.connectionArgs(), filter: t.arg({ type: ToolCallFilter, description: 'Which calls.' }) },
    extensions: { cost: 20, typical: 100 },
    async resolve(session, { filter, ...args }, context) {
      const [window, replay] = [windowOf(args), await Replay.of(context, session, ['calls'])];
      if (!filter) return (await stepPage(context, replay, window)) as Page<Call>;
      const fits = ({ name, at }: CallEvent): boolean =>
        name === (filter.name ?? name) && at >= (filter.since ?? at) && at < (filter.until ?? at + 1);
      const calls = ((await replay.slice(0, replay.length)) as Call[]).map(async (node, index) =>
        fits(node.event) && (!isPresent(filter.succeeded) || filter.succeeded === (await succeeded(context, node)))
          ? [{ node, index }]
          : [],
      );
      return pageOfArray(
        context,
        window,
        (await Promise.all(calls)).flat(),
        ({ index }) => [index, ''],
        ({ node }) => plainly(node),
      );
    },
  }),
  conversation: t.field({
    type: Steps.connection,
    description: 'What it saw, tried and concluded: its messages and tool calls, oldest first.',
    args: {
      ...t.arg.connectionArgs(),
      aroundCall: t.arg.int({ description: 'Put the call with this number in the middle of the page.' }),
    },
    extensions: { cost: 20, typical: 100 },
    async resolve(session, { aroundCall, ...args }, context) {
      const [window, replay] = [windowOf(args), await Replay.of(context, session, ['calls', 'messages'])];
      if (!isPresent(aroundCall)) return stepPage(context, replay, window);
      const calls = await Replay.of(context, session, ['calls']);
      const [call] = aroundCall > 0 ? await calls.slice(aroundCall - 1, aroundCall) : [];
      if (!call) throw new UserError(`The session has no call ${aroundCall}: it made ${calls.length}.`);
      const start = (await replay.indexOf(call)) - Math.floor(window.size / 2);
      return stepPage(context, replay, { ...window, fromEnd: false, after: start > 0 ? [start - 1, ''] : undefined });
    },
  }),
}));
