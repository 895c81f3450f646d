import { ascending, leastBy, sumOf } from '../../src/model/collections.ts';
import { DAY, type Instant, MINUTE, SECOND } from '../../src/model/time.ts';
import type { Random } from '../../src/sample/random.ts';
import type { FileChange } from './codebase.ts';
import type { Arm, FleetSettings } from './options.ts';

export interface PlannedCommit {
  /** `handover`: a session writes it and a person commits it. `manual`: no session has a part in it. */
  kind: 'loud' | 'quiet' | 'handover' | 'manual';
  at: Instant;
  /** These three are filled in when it enters the history. */
  sha: string;
  subject: string;
  changes: FileChange[];
}

export interface PlannedSession {
  key: string;
  arm: Arm;
  startedAt: Instant;
  endedAt: Instant;
  commits: PlannedCommit[];
}

export interface Plan {
  /** In the order in which all their commits are made. */
  sessions: PlannedSession[];
  /** In order of time. */
  commits: PlannedCommit[];
  startsAt: Instant;
}

const LEAST_TIME_PER_COMMIT = MINUTE;

const wholeSeconds = (time: number): number => Math.round(time / SECOND) * SECOND;

const plannedCommit = (kind: PlannedCommit['kind'], at: Instant): PlannedCommit => ({
  kind,
  at: wholeSeconds(at),
  sha: '',
  subject: '',
  changes: [],
});

export const settledAt = ({ endedAt, commits }: PlannedSession): Instant => Math.max(endedAt, commits.at(-1)?.at ?? 0);

function poisson(mean: number, random: Random): number {
  let count = 0;
  for (let product = random.fraction(); product > Math.exp(-mean); product *= random.fraction()) count += 1;
  return count;
}

function pickArm(arms: Arm[], random: Random): Arm {
  let left = random.fraction() * sumOf(arms, ({ weight }) => weight);
  for (const arm of arms) {
    left -= arm.weight;
    if (left < 0) return arm;
  }
  throw new Error('A fleet needs an arm with a weight above 0.');
}

/** Multiplying by an odd number permutes the 32-bit integers, so keys look random and never collide. */
const keyOf = (serial: number): string => (Math.imul(serial, 0x9e3779b1) >>> 0).toString(16).padStart(8, '0');

function planSession(key: string, startedAt: Instant, settings: FleetSettings, random: Random): PlannedSession {
  const arm = pickArm(settings.arms, random);
  const stretch = arm === leastBy(settings.arms, ({ meanCommits }) => meanCommits) ? settings.weakArmStretch : 1;
  const count = poisson(arm.meanCommits, random);
  const drawn = arm.meanMinutes * MINUTE * stretch * (0.3 + 1.4 * random.fraction());
  const interval = Math.max(drawn / (count + 1), LEAST_TIME_PER_COMMIT);
  const endedAt = wholeSeconds(startedAt + interval * (count + 1));
  const commits = Array.from({ length: count }, (_, index) =>
    index === count - 1 && random.chance(settings.handoverRate)
      ? plannedCommit('handover', endedAt + random.between(2, 40) * MINUTE)
      : plannedCommit(random.chance(settings.quietRate) ? 'quiet' : 'loud', startedAt + interval * (index + 1)),
  );
  return { key, arm, startedAt, endedAt, commits };
}

/** Decides who works when, and when each commit is made. The content comes later, in order of time. */
export function planFleet(settings: FleetSettings, random: Random): Plan {
  const span = (settings.sessions / settings.sessionsPerDay) * DAY;
  const someTime = (): Instant => wholeSeconds(settings.lastStartAt - span * random.fraction());
  const firstSerial = random.between(1, 2 ** 30);
  const sessions = Array.from({ length: settings.sessions }, (_, index) =>
    planSession(keyOf(firstSerial + index), someTime(), settings, random),
  );
  const manual = Array.from({ length: Math.round(settings.sessions * settings.manualRate) }, () =>
    plannedCommit('manual', someTime()),
  );
  return {
    sessions: sessions.sort(ascending(settledAt)),
    commits: [...sessions.flatMap(({ commits }) => commits), ...manual].sort((a, b) => a.at - b.at),
    startsAt: wholeSeconds(settings.lastStartAt - span - DAY),
  };
}

/** How many of the commits, which are in order of time, come before an instant. */
export function countBefore(commits: PlannedCommit[], at: Instant): number {
  let [low, high] = [0, commits.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((commits[middle] as PlannedCommit).at < at) low = middle + 1;
    else high = middle;
  }
  return low;
}
