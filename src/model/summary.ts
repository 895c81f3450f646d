import { leastBy } from './collections.ts';
import type { MessageEvent, Settings, Tokens, TrajectoryEvent, UsageEvent } from './events.ts';
import { type Instant, MINUTE } from './time.ts';

/** What derivation needs to know of a run of events without opening them. */
export interface Summary extends Settings {
  startedAt: Instant | null;
  endedAt: Instant | null;
  /** The first working directory. `cwd` is the latest. */
  home?: string;
  /** Replies and calls, by the model that made them. */
  turns: Record<string, number>;
  /** The start of the first prompt. */
  prompt?: string;
  sentinel?: string;
  /** When a run could have begun: at a prompt, or after a silence. */
  openings: Instant[];
  calls: number;
  opaqueTools: string[];
  delegated?: true;
  damagedLines: number[];
  tokens: Tokens | null;
  /** The latest requests, whose usage may be reported again. */
  recentUsage: [key: number, tokens: Tokens][];
  /** When a reply last said that the work was committed. */
  announcedCommitAt?: Instant;
}

const SILENCE = 5 * MINUTE;
const PROMPT_LENGTH = 300;
const MOST = { openings: 500, opaqueTools: 10, damagedLines: 10, recentUsage: 8 };
const SENTINEL = /SESSION_SENTINEL[*"'`\s]{0,9}[=:][*"'`\s]{0,9}(\w(?:[\w.-]*\w)?)/;
const ANNOUNCEMENT = /(?:^|[.!] )(?:I(?:'ve| have)? |(?:All )?[Cc]hanges (?:are |were |have been )?)?[Cc]ommitted\b/m;
export const NO_TOKENS: Tokens = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 };

export const emptySummary = (): Summary => ({
  startedAt: null,
  endedAt: null,
  turns: {},
  openings: [],
  calls: 0,
  opaqueTools: [],
  damagedLines: [],
  tokens: null,
  recentUsage: [],
});

function note<T>(list: T[], item: T, most: number): void {
  if (list.length < most && !list.includes(item)) list.push(item);
}

function addUsage(summary: Summary, { key, tokens }: UsageEvent): void {
  let recent = summary.recentUsage.find(([known]) => known === key);
  if (!recent) {
    recent = [key, { ...NO_TOKENS }];
    if (summary.recentUsage.push(recent) > MOST.recentUsage) summary.recentUsage.shift();
  }
  summary.tokens ??= { ...NO_TOKENS };
  for (const kind of Object.keys(NO_TOKENS) as (keyof Tokens)[]) {
    const growth = Math.max(tokens[kind] - recent[1][kind], 0);
    summary.tokens[kind] += growth;
    recent[1][kind] += growth;
  }
}

function addOpeningMessage(summary: Summary, { kind, text }: MessageEvent): void {
  // The first prompt's sentinel wins over one in the context, which may quote an earlier run.
  const sentinel = SENTINEL.exec(text)?.[1];
  if (sentinel && (kind === 'prompt' || !summary.sentinel)) summary.sentinel = sentinel;
  if (kind === 'prompt') summary.prompt = text.slice(0, PROMPT_LENGTH);
}

/** Adds an event to a summary, in place. */
export function summarise(summary: Summary, event: TrajectoryEvent): void {
  if (event.kind === 'settings') {
    const { kind, key, at, ...settings } = event;
    Object.assign(summary, settings);
    summary.home ??= settings.cwd;
    return;
  }
  if (event.kind === 'damage') {
    note(summary.damagedLines, event.line, MOST.damagedLines);
    return;
  }
  const { at } = event;
  if (at > 0) {
    const afterSilence = event.kind !== 'result' && at - (summary.endedAt ?? 0) >= SILENCE;
    if (event.kind === 'prompt' || afterSilence) note(summary.openings, at, MOST.openings);
    summary.startedAt = Math.min(summary.startedAt ?? at, at);
    summary.endedAt = Math.max(summary.endedAt ?? at, at);
  }
  if (event.kind === 'reply' || event.kind === 'call') {
    const model = summary.model ?? '';
    summary.turns[model] = (Object.hasOwn(summary.turns, model) ? (summary.turns[model] ?? 0) : 0) + 1;
  }
  if (event.kind === 'usage') addUsage(summary, event);
  else if (event.kind === 'call') {
    summary.calls += 1;
    if (event.opaque) note(summary.opaqueTools, event.name, MOST.opaqueTools);
    if (event.delegates) summary.delegated = true;
  } else if (event.kind === 'reply') {
    if (ANNOUNCEMENT.test(event.text)) summary.announcedCommitAt = at;
  } else if (event.kind === 'prompt' ? summary.prompt === undefined : event.kind === 'context' && !hasActed(summary)) {
    addOpeningMessage(summary, event as MessageEvent);
  }
}

/** Whether the model ever replied or called a tool. */
export const hasActed = (summary: Summary): boolean => Object.keys(summary.turns).length > 0;

/** The model that took the most turns. */
export function mainModel(summary: Summary): string | undefined {
  const named = Object.entries(summary.turns).filter(([model]) => model);
  const busiest = leastBy(
    named,
    ([, turns]) => -turns,
    ([model]) => model,
  );
  return busiest?.[0] ?? summary.model;
}
