import type { Instant } from './time.ts';

/** In order of precedence: an edge takes its `method` from the first that it has. */
export const METHODS = [
  'MANUAL',
  'COMMIT_OUTPUT',
  'TRAILER',
  'COMMIT_COMMAND',
  'MERGE_COMMAND',
  'REWRITE',
  'EDIT_CONTENT',
  'CHECKPOINT',
  'EDIT_PATH',
  'RECORD_CLAIM',
  'TIME_WINDOW',
  'NEAREST_WINDOW',
  'EDIT_CALL',
] as const;
export type Method = (typeof METHODS)[number];

/** Strongest first. A level is stored as its index, so that `<=` means "at least". */
export const Level = { PROVEN: 0, LIKELY: 1, WEAK: 2, AMBIGUOUS: 3 } as const;
export type Level = (typeof Level)[keyof typeof Level];

/** Only credit reaches deliverables, vitals and rewards. */
export const isCredit = ({ level }: { level: Level }): boolean => level <= Level.LIKELY;

export type Role = 'COMMITTED' | 'WROTE' | 'MERGED';

export type Verdict = 'CONFIRMED' | 'REFUTED' | 'UNVERIFIABLE';

/** Finds a tool call among its trajectory's chunks. */
export interface CallRef {
  trajectoryId: string;
  call: number;
  at: Instant;
}

export interface Evidence {
  method: Method;
  /** Built from ids, times, counts and what git holds. It never quotes a transcript, so any reader may see it. */
  summary: string;
  call?: CallRef;
}

export interface Attribution {
  method: Method;
  level: Level;
  confidence: number;
  evidence: Evidence[];
}

export interface EdgeFile {
  path: string;
  insertions: number;
  deletions: number;
  /** How many entries of the edge's `work` are this file's. */
  units: number;
}

/** An edge's work, by file. */
export function workByPath({ files, work }: Pick<Edge, 'files' | 'work'>): Map<string, number[]> {
  let end = 0;
  return new Map(
    files.map(({ path, units }) => {
      end += units;
      return [path, work.slice(end - units, end)];
    }),
  );
}

export interface Edge extends Attribution {
  sha: string;
  sessionId: string;
  authoredAt: Instant;
  roles: Role[];
  /** False for a session that only merged. */
  authored: boolean;
  share: number;
  insertions: number;
  deletions: number;
  /** The commit's files that this session changed, or all of them if it did more than write lines. */
  files: EdgeFile[];
  /** Fingerprints of its lines, file after file, negative where removed: they net out across commits. */
  work: number[];
  /** What the evidence makes of another tool's claim to this edge. */
  verdict: Verdict | null;
}

/** A run of lines that a commit added, and the edit that wrote them. */
export interface LineOwner extends CallRef {
  start: number;
  end: number;
  sessionId: string;
}

/** `form`: the same change under another SHA. `squash`: the source is part of the target. `piece`: the reverse. */
export interface Relation {
  source: string;
  target: string;
  kind: 'form' | 'squash' | 'piece' | 'revert';
}
