import type { Checkout, CheckpointLink, Commit, Fragment, HistoryChange, SessionRecord } from './facts.ts';

export type SourceKind = 'repository' | 'records' | 'trajectories';

export interface Source {
  kind: SourceKind;
  path: string;
}

/** A line or a file that was not read, and why. */
export interface Problem {
  line?: number;
  cause: string;
}

/** How far a file, or a repository, has been read. */
export interface Position {
  path: string;
  /** One more than the stored position's. Any other number means that someone else has read this already. */
  version: number;
  /** Size and time of change when it was read to its end, else empty. While these hold, it is not opened. */
  stamp: string;
  offset: number;
  /** What its reader needs to go on. Holds no raw text. */
  state: unknown;
  problems: Problem[];
}

/** Redacted facts. Local reading, pushing and importing all deliver these. */
export interface Facts {
  records?: SessionRecord[];
  fragments?: Fragment[];
  commits?: Commit[];
  checkouts?: Checkout[];
  histories?: HistoryChange[];
  checkpoints?: CheckpointLink[];
}

/** Facts and the position that they lead up to, which are stored together or not at all. */
export interface Batch extends Facts {
  position?: Position;
}
