import type { Edge } from '../../model/attribution.ts';
import type { Harness } from '../../model/events.ts';
import type { Command, Edit, SessionRecord } from '../../model/facts.ts';
import type { Grade } from '../../model/ledger.ts';
import type { Binding } from '../../model/sessions.ts';
import type { Summary } from '../../model/summary.ts';
import type { Instant } from '../../model/time.ts';
import type { Acted } from '../attribution/case.ts';
import type { Places } from '../places.ts';

export type EditNote = Pick<Edit, 'call' | 'step' | 'at' | 'status' | 'path' | 'kind'>;

export interface StandingEdge extends Edge {
  counted: boolean;
  revertedBy: string | null;
  repositoryIds: string[];
}

/** A commit that a record claims, and who has credit for it. */
export interface ClaimedCommit {
  sha: string;
  owners: { key: string; recorded: boolean; committed: boolean }[];
}

/** All that is known of one session. A root session's takes in its subagents' calls. */
export interface Dossier {
  binding: Binding;
  record?: SessionRecord;
  harness?: Harness;
  /** Of its own part of its trajectory. */
  summary?: Summary;
  subagents: Summary[];
  edits: Acted<EditNote>[];
  commands: Acted<Command>[];
  edges: StandingEdge[];
  /** Undefined where no commit, or more than one, starts with the claimed SHA. */
  claimed(sha: string): ClaimedCommit | undefined;
  grades: Grade[];
  places: Places;
  seed: number;
  now: Instant;
}

export const summariesOf = ({ summary, subagents }: Dossier): Summary[] => (summary ? [summary, ...subagents] : []);

/** Whether every call was of a tool that its reader knows, every line could be read, and what it delegated was read too. */
export const isUnderstood = (dossier: Dossier): boolean =>
  !(dossier.summary?.delegated && !dossier.subagents.length) &&
  summariesOf(dossier).every(({ opaqueTools, damagedLines }) => !opaqueTools.length && !damagedLines.length);
