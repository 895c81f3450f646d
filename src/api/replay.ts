import type { CallRef } from '../model/attribution.ts';
import { unpackEvents } from '../model/chunks.ts';
import { sumOf } from '../model/collections.ts';
import type { CallEvent, MessageEvent, ResultEvent, TrajectoryEvent } from '../model/events.ts';
import { holds, type Period } from '../model/time.ts';
import type { SessionRow } from '../store/derived/sessions.ts';
import { type ChunkHead, loadChunks } from '../store/facts/chunks.ts';
import type { Context } from './context.ts';
import { chunksOfTrajectory, detailsById } from './lookups.ts';
import type { Lookup } from './reads.ts';

/** An event, and where it is: in which of its trajectory's chunks, and at which index there. */
interface Located<Event> {
  event: Event;
  heads: ChunkHead[];
  chunk: number;
  index: number;
}

export type Call = Located<CallEvent>;
export type Step = Located<CallEvent | MessageEvent>;
export type StepKind = 'calls' | 'messages';

const eventsOfChunk: Lookup<number, TrajectoryEvent[]> = async (db, ids) =>
  new Map((await loadChunks(db, ids)).map((chunk) => [chunk.id, unpackEvents(chunk)]));

const eventsOf = (context: Context, { id }: ChunkHead): Promise<TrajectoryEvent[]> =>
  context.passing.list(eventsOfChunk, id);

export const refOf = ({ heads, event }: Call): CallRef => ({
  trajectoryId: heads[0]?.trajectoryId ?? '',
  call: event.id,
  at: event.at,
});

export async function findCall(context: Context, { trajectoryId, call, at }: CallRef): Promise<Call | null> {
  const heads = await context.reads.list(chunksOfTrajectory, trajectoryId);
  const candidates = heads.map(async (head, chunk): Promise<Call[]> => {
    const events = head.calls && head.firstAt <= at && at <= head.lastAt ? await eventsOf(context, head) : [];
    const index = events.findIndex((event) => event.kind === 'call' && event.id === call);
    return index < 0 ? [] : [{ event: events[index] as CallEvent, heads, chunk, index }];
  });
  return (await Promise.all(candidates)).flat()[0] ?? null;
}

export async function resultsOf(context: Context, { event: { id }, heads, chunk }: Call): Promise<ResultEvent[]> {
  const holding = heads.filter((head, index) => index === chunk || head.answers.includes(id));
  const chunks = await Promise.all(holding.map((head) => eventsOf(context, head)));
  return chunks.flatMap((events) =>
    events.filter((event): event is ResultEvent => event.kind === 'result' && event.call === id),
  );
}

/** The last prompt before a call. */
export async function promptOf(context: Context, { heads, chunk, index }: Call): Promise<string | null> {
  const lastPrompt = (events: TrajectoryEvent[]): string | undefined =>
    events.findLast((event): event is MessageEvent => event.kind === 'prompt')?.text;
  const own = lastPrompt((await eventsOf(context, heads[chunk] as ChunkHead)).slice(0, index));
  const earlier = heads.slice(0, chunk).findLast(({ prompts }) => prompts);
  return own ?? (earlier && lastPrompt(await eventsOf(context, earlier))) ?? null;
}

const overlap = (ranges: Period[], start: number, length: number): number =>
  sumOf(ranges, ({ from, to }) => Math.max(Math.min(to + 1, start + length) - Math.max(from, start), 0));

/** A chunk, with the trajectory's counts before it, and which of the session's steps it holds. */
interface Stretch extends Record<StepKind, number> {
  first: number;
  length: number;
}

/** A session's own calls, messages or both, numbered from 0. Only the chunks that a page needs are opened. */
export class Replay {
  readonly length: number;
  private readonly stretches: Stretch[];

  private constructor(
    private readonly context: Context,
    private readonly heads: ChunkHead[],
    private readonly own: Record<StepKind, Period[]>,
  ) {
    const before = { calls: 0, messages: 0, first: 0 };
    this.stretches = heads.map(({ calls, messages }) => {
      const stretch = {
        ...before,
        length: overlap(own.calls, before.calls, calls) + overlap(own.messages, before.messages, messages),
      };
      before.calls += calls;
      before.messages += messages;
      before.first += stretch.length;
      return stretch;
    });
    this.length = before.first;
  }

  static async of(context: Context, { id, trajectoryId }: SessionRow, kinds: StepKind[]): Promise<Replay> {
    const { reads } = context;
    const [details, heads] = await Promise.all([
      reads.load(detailsById, id),
      reads.list(chunksOfTrajectory, trajectoryId ?? ''),
    ]);
    const ranges = (kind: StepKind): Period[] => (kinds.includes(kind) && details?.[kind]) || [];
    return new Replay(context, heads, { calls: ranges('calls'), messages: ranges('messages') });
  }

  async slice(start: number, end: number): Promise<Step[]> {
    const parts = this.stretches.map(async ({ first, length }, chunk) =>
      length && first < end && first + length > start
        ? (await this.stepsIn(chunk)).slice(Math.max(start - first, 0), end - first)
        : [],
    );
    return (await Promise.all(parts)).flat();
  }

  /** -1 if the step is not the session's. */
  async indexOf({ chunk, event }: Step): Promise<number> {
    const stretch = this.stretches[chunk];
    const index = stretch ? (await this.stepsIn(chunk)).findIndex((step) => step.event === event) : -1;
    return stretch && index >= 0 ? stretch.first + index : -1;
  }

  private async stepsIn(chunk: number): Promise<Step[]> {
    const { heads, own } = this;
    const counts = { ...(this.stretches[chunk] as Stretch) };
    return (await eventsOf(this.context, heads[chunk] as ChunkHead)).flatMap((event, index): Step[] => {
      if (event.kind !== 'call' && !('text' in event)) return [];
      const kind = event.kind === 'call' ? 'calls' : 'messages';
      const ordinal = counts[kind]++;
      return own[kind].some((range) => holds(range, ordinal)) ? [{ event, heads, chunk, index }] : [];
    });
  }
}
