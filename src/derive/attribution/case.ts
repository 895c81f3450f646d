import type { CallRef, Edge, Level, Method, Relation, Role } from '../../model/attribution.ts';
import { distinct } from '../../model/collections.ts';
import type { Command, Commit, Edit } from '../../model/facts.ts';
import type { Correction } from '../../model/ledger.ts';
import type { Binding } from '../../model/sessions.ts';
import { holds, type Instant, type Period } from '../../model/time.ts';
import type { Fingerprint } from '../../privacy/fingerprint.ts';
import type { Origin, Places } from '../places.ts';
import type { FileEdits, Side } from './file-edits.ts';

export type CommitHead = Pick<Commit, 'sha' | 'subject' | 'authoredAt' | 'committedAt'>;

export interface PlacedCommit extends Commit {
  reach: number;
  repositoryIds: string[];
  patchKey: number | null;
}

/** Whose a tool call is. Where records contest its trajectory, there are several sessions and none gets credit. */
export interface Actor {
  id: string;
  sessionIds: string[];
  contested: boolean;
  subagent?: string;
  /** The remote that its trajectory names, and the folder that it is the remote of. */
  origin?: Origin;
}

export type Acted<T> = T & { trajectoryId: string; actor: Actor };

/** An edit to one of a commit's paths, if `root` is the repository's root. */
export type RootedEdit = Acted<Edit> & {
  root: string;
  /** For an edit to another path: when the file was moved to this one. */
  via?: Instant;
};

export const isInTime = ({ at, via }: RootedEdit, lookback: Period[]): boolean =>
  lookback.some((period) => holds(period, via ?? at));

export const actorOf = ({ rootId, contestants, parentId, key }: Binding): Actor => ({
  id: rootId,
  sessionIds: contestants.length ? contestants : [rootId],
  contested: contestants.length > 0,
  subagent: parentId ? key : undefined,
});

/** All that is known round one commit. It is the same whichever other commits are derived with it. */
export interface Case {
  commit: PlacedCommit;
  places: Places;
  /** Commands that ran about when it was authored or committed, printed its SHA, or name its subject or number. */
  commands: Acted<Command>[];
  /** Every commit that is dated within a command's reach, or has the SHA that it printed. */
  commitsNear(command: Command): CommitHead[];
  /** When the edits that it may hold were made. */
  lookback: Period[];
  editsTo(path: string): FileEdits;
  /** Substitutions over unnamed files, made shortly before it, that some line of it shows. */
  sweeps: RootedEdit[];
  /** Commands that threw away a whole folder's uncommitted work, shortly before it. */
  discards: RootedEdit[];
  /** Earlier commits to a path in any repository, oldest first, other than its sources. */
  landings(path: string): Landing[];
  /** Commits that it is another form of, or a squash of. */
  sources: { kind: Relation['kind']; commit: PlacedCommit; edges: Edge[] }[];
  /** Sessions with this key or harness id. */
  sessionsNamed(name: string): Binding[];
  /** Keys of the sessions that its checkpoints list. */
  checkpointed: string[];
  /** Sessions without a trajectory: those whose record lists it, and those that ran about when it was authored. */
  claimants: Binding[];
  bystanders: (Binding & { project: string | null })[];
  corrections: (Correction & { actor: Actor })[];
}

export interface Landing {
  authoredAt: Instant;
  repositoryIds: string[];
  /** How many copies of a line the commit has on that side. */
  copies(side: Side, line: Fingerprint): number;
}

/** One method's reason to link a session to a commit. */
export interface Lead {
  actor: Actor;
  method: Method;
  level: Level;
  confidence: number;
  roles: Role[];
  summary: string;
  call?: CallRef;
  /** Where the session ran the command that made the commit. */
  cwd?: string | null;
  /** The command made a new form of a commit, which says nothing of who wrote it. */
  carried?: boolean;
}

export const callOf = ({ trajectoryId, call, at }: CallRef): CallRef => ({ trajectoryId, call, at });

export const idsOf = (leads: Lead[]): string[] => distinct(leads.map(({ actor }) => actor.id));

export const short = (sha: string): string => sha.slice(0, 7);

/** Making a merge commit is merging, whatever the command. */
export const makerRole = ({ parents }: Commit): Role => (parents.length > 1 ? 'MERGED' : 'COMMITTED');
