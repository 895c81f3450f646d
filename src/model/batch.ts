import type { Checkout, CheckpointLink, Commit, Fragment, HistoryChange, SessionRecord } from './facts.ts';
import type { Correction, Grade } from './ledger.ts';

export type SourceKind = 'repository' | 'records' | 'trajectories';

export interface Source {
  kind: SourceKind;
  path: string;
}

/** A removed source is remembered, so that discovery does not add it again. */
export interface KnownSource extends Source {
  origin: 'named' | 'discovered' | 'removed';
}

/** Enough of a position to tell whether its file needs reading again. */
export type Bookmark = Pick<Position, 'path' | 'stamp' | 'offset'>;

/** A line or a file that was not read, and why. */
export interface Problem {
  line?: number;
  cause: string;
}

/** How far a file, or a repository, has been read. */
export interface Position extends Source {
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
export interface Batch extends Facts, Ledger {
  position?: Position;
}

/** What people and graders told us, which no source can give again. */
export interface Ledger {
  grades?: Grade[];
  corrections?: Correction[];
  tombstones?: string[];
}
