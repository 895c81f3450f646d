import { HOUR, type Instant } from '../../src/model/time.ts';
import type { Format } from '../../src/sample/transcripts/formats.ts';

/** A configuration that the launcher picks, with the truth about it. */
export interface Arm {
  format: Format;
  model: string;
  /** How often it is picked, relative to the others. */
  weight: number;
  /** The mean of a Poisson count. A session that draws 0 is a no-op. */
  meanCommits: number;
  meanMinutes: number;
}

export interface FleetSettings {
  sessions: number;
  seed: number;
  /** No session starts later. Fix it, as well as the seed, to get the same SHAs again. */
  lastStartAt: Instant;
  sessionsPerDay: number;
  files: number;
  /** Roughly the mean size of a transcript. Edits and commits alone take about 7,700 bytes. */
  transcriptBytes: number;
  arms: Arm[];
  /** Multiplies the duration of the arm that does least, so that its windows hold the others' commits. */
  weakArmStretch: number;
  /** Of an agent's commits, the share that print no SHA. */
  quietRate: number;
  /** Of the sessions that work, the share whose last change a person commits afterwards. */
  handoverRate: number;
  /** Commits that a person both writes and makes, per session. */
  manualRate: number;
  /** The share of records that claim every commit in their window, and are graded on that. */
  overClaimRate: number;
  /** The share of records that point at another session's trajectory. */
  wrongPointerRate: number;
  sentinelRate: number;
}

export type FleetOptions = Pick<FleetSettings, 'sessions'> & Partial<FleetSettings>;

export const DEFAULT_ARMS: Arm[] = [
  { format: 'claude-code', model: 'claude-opus-4-6', weight: 3, meanCommits: 2, meanMinutes: 18 },
  { format: 'claude-code', model: 'claude-sonnet-4-5', weight: 2, meanCommits: 1.5, meanMinutes: 14 },
  { format: 'codex', model: 'gpt-5.5', weight: 3, meanCommits: 1.6, meanMinutes: 16 },
  { format: 'gptme-tool', model: 'openrouter/moonshotai/kimi-k2', weight: 1, meanCommits: 1.2, meanMinutes: 15 },
  { format: 'gptme-markdown', model: 'openrouter/z-ai/glm-5', weight: 1, meanCommits: 0.7, meanMinutes: 15 },
];

/** Far enough back for the last session to have finished, with the default durations. */
const defaultLastStart = (): Instant => (Math.floor(Date.now() / HOUR) - 3) * HOUR;

export function settingsOf(options: FleetOptions): FleetSettings {
  const { sessions } = options;
  return {
    sessions,
    seed: options.seed ?? 1,
    lastStartAt: options.lastStartAt ?? defaultLastStart(),
    sessionsPerDay: options.sessionsPerDay ?? 200,
    files: options.files ?? Math.max(20, Math.round(10 * Math.sqrt(sessions))),
    transcriptBytes: options.transcriptBytes ?? 10_000,
    arms: options.arms ?? DEFAULT_ARMS,
    weakArmStretch: options.weakArmStretch ?? 1,
    quietRate: options.quietRate ?? 0.15,
    handoverRate: options.handoverRate ?? 0.08,
    manualRate: options.manualRate ?? 0.05,
    overClaimRate: options.overClaimRate ?? 0.25,
    wrongPointerRate: options.wrongPointerRate ?? 0.1,
    sentinelRate: options.sentinelRate ?? 0.5,
  };
}
