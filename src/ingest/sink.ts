import type { Batch, Bookmark, KnownSource, Position, Source, SourceKind } from '../model/batch.ts';

/** Where one host's batches go: a store in this process, or a server's. */
export interface Sink {
  seed(): Promise<number>;
  sources(): Promise<KnownSource[]>;
  addSources(sources: KnownSource[]): Promise<void>;
  noteSync(source: Source, error: string | null): Promise<void>;
  bookmarks(kind: SourceKind, prefix: string): Promise<Bookmark[]>;
  positions(kind: SourceKind, paths: string[]): Promise<Position[]>;
  /** Those of the commits that the store lacks. */
  commitsToRead(shas: string[]): Promise<string[]>;
  /** Fails with `RefusedBatch` if the fault is in the batches. */
  apply(batches: Batch[]): Promise<void>;
  /** Resolves once all that was applied has been derived. */
  settle(rebuild: boolean): Promise<void>;
  /** Keeps other processes on this host from reading at the same time. Positions are safe without it. */
  exclusively?<T>(work: () => Promise<T>): Promise<T>;
}

/** The store cannot take something in a batch. Trying again would not help. */
export class RefusedBatch extends Error {}
