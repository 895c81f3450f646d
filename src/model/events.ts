import type { Instant } from './time.ts';

export const HARNESSES = ['claude-code', 'codex', 'gptme', 'copilot-cli', 'gemini-cli', 'opencode'] as const;
export type Harness = (typeof HARNESSES)[number];

/** `input` leaves out what was read from or written to the cache. */
export interface Tokens {
  input: number;
  output: number;
  cacheRead: number;
  cacheWrite: number;
}

/** `context` is what the harness injected: system prompts, project instructions, hook output, summaries. */
export type MessageKind = 'context' | 'prompt' | 'reply' | 'reasoning';

export interface Settings {
  model?: string;
  cwd?: string;
  remote?: string;
  branch?: string;
}

interface EventBase {
  /** The same in every copy of the event, even one replayed under a new time. With `at`, its identity. */
  key: number;
  at: Instant;
}

export interface MessageEvent extends EventBase {
  kind: MessageKind;
  text: string;
}

export interface CallEvent extends EventBase {
  kind: 'call';
  /** Unique in its trajectory. */
  id: number;
  name: string;
  input: string;
  /** Set where the reader cannot tell what the tool does. */
  opaque?: true;
  /** Set where it hands work to a subagent. */
  delegates?: true;
}

/** A slow or backgrounded call has several: all but the last have `ok: null`. */
export interface ResultEvent extends EventBase {
  kind: 'result';
  call: number;
  ok: boolean | null;
  output: string;
}

/** Of several with one key, the largest counts: a streamed message reports its usage again as it grows. */
export interface UsageEvent extends EventBase {
  kind: 'usage';
  tokens: Tokens;
}

export interface SettingsEvent extends EventBase, Settings {
  kind: 'settings';
}

export interface DamageEvent extends EventBase {
  kind: 'damage';
  line: number;
  cause: string;
}

/** What happened in a session, in no harness's terms. All text is redacted. */
export type TrajectoryEvent = MessageEvent | CallEvent | ResultEvent | UsageEvent | SettingsEvent | DamageEvent;

/** Characters kept for replay. Prompts and replies are kept whole. */
export const TEXT_LIMITS = { context: 32_000, reasoning: 8_000, input: 32_000, output: 2_000 } as const;
