import type { Chunk } from './chunks.ts';
import { ascending } from './collections.ts';
import type { Harness } from './events.ts';
import type { Summary } from './summary.ts';
import type { Instant } from './time.ts';

/** `uncertain`: its shell call failed, or it was inferred from a script, so it may or may not have happened. */
export type ActionStatus = 'pending' | 'ok' | 'uncertain' | 'failed';

/** One thing that a tool call did. */
interface Action {
  call: number;
  /** Its place among the call's actions of the same sort. */
  step: number;
  at: Instant;
  status: ActionStatus;
}

export type PlacedAction = Omit<Action, 'status'> & { trajectoryId: string };

export const inOrderOfCall = ascending<PlacedAction>(
  ({ at }) => at,
  ({ trajectoryId }) => trajectoryId,
  ({ call }) => call,
  ({ step }) => step,
);

/**
 * `rewrite` gave the whole file, so its lines may have been there. `restore` threw away uncommitted changes to
 * tracked files, and `clean` untracked files.
 */
export const EDIT_KINDS = ['lines', 'rewrite', 'delete', 'move', 'opaque', 'restore', 'clean'] as const;

export const isDiscard = ({ kind }: Pick<Edit, 'kind'>): boolean => kind === 'restore' || kind === 'clean';

export interface Edit extends Action {
  /** As on the machine that made it. */
  path: string;
  kind: (typeof EDIT_KINDS)[number];
  movedFrom: string | null;
  added: number[];
  /** For a `rewrite`: those of its lines that the session had just read in the file, and only put back. */
  removed: number[];
  swaps: number[];
}

export type CommandKind = 'commit' | 'merge' | 'pull_request' | 'issue';

/** A command that makes a commit, or acts on a pull request or an issue. */
export interface Command extends Action {
  kind: CommandKind;
  /** For a commit: commit, amend, revert, cherry-pick, rebase, am or script. Else open, merge, review, comment, ... */
  verb: string;
  /** Null if its end was never logged, as for a job in the background. */
  endedAt: Instant | null;
  cwd: string | null;
  /** The first line of the commit message. */
  subject: string | null;
  /** The abbreviated SHA that git printed. */
  sha: string | null;
  /** The branch that was merged. */
  branch: string | null;
  number: number | null;
  url: string | null;
}

/** What one read of a file adds to one trajectory. */
export interface Fragment {
  id: string;
  harness: Harness;
  key: string;
  parentId: string | null;
  locator: string | null;
  anchors: string[];
  /** Names one read of one file from its top. Fragments of the same pass never repeat an event. */
  pass: string | null;
  /** Of the whole pass so far. */
  summary: Summary;
  chunks: Chunk[];
  edits: Edit[];
  commands: Command[];
}

export type RecordOutcome = 'productive' | 'noop' | 'failed' | 'violated_policy';

/** A launcher's claim about one run. */
export interface SessionRecord {
  id: string;
  key: string;
  /** A live file's line beats a rotated copy's. */
  rank: number;
  /** The window, taking a lone `timestamp` as the end. */
  startedAt: Instant | null;
  endedAt: Instant | null;
  /** Whether that `timestamp` may be the start instead. */
  reversible: boolean;
  harness: string | null;
  model: string | null;
  project: string | null;
  category: string | null;
  recommendedCategory: string | null;
  runType: string | null;
  contextTier: string | null;
  abGroup: string | null;
  outcome: RecordOutcome | null;
  exitCode: number | null;
  failureReason: string | null;
  trajectoryPath: string | null;
  journalPath: string | null;
  /** Full or abbreviated SHAs. */
  claims: string[];
  grades: Record<string, number>;
  /** The line, unknown fields and all, as redacted JSON. */
  raw: string;
}

export interface CommitFile {
  path: string;
  oldPath: string | null;
  status: 'added' | 'modified' | 'deleted' | 'renamed';
  insertions: number;
  deletions: number;
  /** Why there are no fingerprints, if there are none. */
  cut: 'binary' | 'generated' | 'huge' | 'missing' | null;
  added: number[];
  removed: number[];
  /** For each added line, as far as any has one: its swap from the line that it replaced, or 0. */
  swaps: number[];
  /** Where the added lines are: the first line number and the length of each run. */
  runs: number[];
}

export interface Commit {
  sha: string;
  parents: string[];
  authorName: string;
  authorEmail: string;
  authoredAt: Instant;
  committedAt: Instant;
  subject: string;
  message: string;
  /** False where a shallow or partial clone could not show the whole diff. A fuller clone's account replaces it. */
  whole: boolean;
  /** Against its parent. A merge has none. */
  files: CommitFile[];
}

/** How firmly a commit is in the history. */
export const Reach = { DROPPED: 0, SIDE: 1, DEFAULT: 2 } as const;

/** A folder that is a clone or a worktree, and what tells which repository's. */
export interface Checkout {
  path: string;
  remotes: string[];
  rootCommits: string[];
}

/** How the commits that a clone holds have changed. */
export interface HistoryChange {
  /** The clone's main folder. */
  path: string;
  reaches: [sha: string, reach: number][];
  /** Whether a commit that is not listed has been dropped. */
  complete: boolean;
  /** From an export, not from a clone: it gives way to any clone that holds the commit. */
  imported?: boolean;
}

/** Another tool's claim that a session took part in the commits that name a checkpoint. */
export interface CheckpointLink {
  checkpoint: string;
  sessionKey: string;
}
