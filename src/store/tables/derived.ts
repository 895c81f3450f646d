import { sql } from 'drizzle-orm';
import { bigserial, boolean, doublePrecision, index, integer, primaryKey, smallint, text } from 'drizzle-orm/pg-core';
import type { EdgeFile, Evidence, Level, LineOwner, Method, Relation, Role, Verdict } from '../../model/attribution.ts';
import type { Tokens } from '../../model/events.ts';
import type { RecordOutcome } from '../../model/facts.ts';
import type {
  BindingKind,
  Exclusion,
  Extent,
  Finding,
  ForgeAction,
  GradeStanding,
  Outcome,
} from '../../model/sessions.ts';
import type { Period } from '../../model/time.ts';
import { json, name, packed, table, whole } from './columns.ts';

// A function of the facts and the ledger, whatever their order. A rebuild gives the same rows.

/** The stages of derivation, in the order in which they run. */
export const STAGES = ['bind', 'folder', 'history', 'attribute', 'standing', 'rollup'] as const;
export type Stage = (typeof STAGES)[number];

/** Keys that await derivation. Not unique: a mark made while the deriver works on that key must survive it. */
export const dirty = table(
  'dirty',
  {
    id: bigserial({ mode: 'number' }).notNull(),
    stage: name().$type<Stage>().notNull(),
    /** Keys are taken in order of time, so that a batch shares what it loads. */
    at: whole().notNull(),
    key: name().notNull(),
  },
  (t) => [primaryKey({ columns: [t.stage, t.at, t.key, t.id] })],
);

export const bindings = table(
  'bindings',
  {
    id: name().primaryKey(),
    key: name().notNull(),
    kind: text().$type<BindingKind>().notNull(),
    recordId: name(),
    trajectoryId: name(),
    harnessKey: name(),
    parentId: name(),
    rootId: name().notNull(),
    contestants: json<string[]>().notNull(),
    periods: json<Period[]>().notNull(),
    extent: json<Extent>(),
    startedAt: whole(),
    endedAt: whole(),
    sharers: integer().notNull(),
    overruled: boolean().notNull(),
  },
  (t) => [
    index('bindings_key_index').on(sql`lower(${t.key})`),
    index('bindings_harness_key_index').on(sql`lower(${t.harnessKey})`),
    index().on(t.trajectoryId),
    index().on(t.rootId).where(sql`parent_id is not null`),
    index().on(t.startedAt).where(sql`kind = 'MISSING'`),
  ],
);

/** What a commit shows of a folder that is not a known checkout. Strength 0 only notes that it was considered. */
export const folderSightings = table(
  'folder_sightings',
  { sha: name().notNull(), folder: name().notNull(), repositoryId: name().notNull(), strength: smallint().notNull() },
  (t) => [primaryKey({ columns: [t.sha, t.folder, t.repositoryId] }), index().on(t.folder, t.repositoryId, t.strength)],
);

/** The strongest sighting of each folder in each repository. */
export const ties = table(
  'ties',
  { folder: name().notNull(), repositoryId: name().notNull(), strength: smallint().notNull() },
  (t) => [primaryKey({ columns: [t.folder, t.repositoryId] })],
);

export const relations = table(
  'relations',
  { target: name().notNull(), source: name().notNull(), kind: text().$type<Relation['kind']>().notNull() },
  (t) => [primaryKey({ columns: [t.target, t.source] }), index().on(t.source)],
);

export const commitStates = table(
  'commit_states',
  {
    sha: name().primaryKey(),
    authoredAt: whole().notNull(),
    reach: smallint().notNull(),
    merge: boolean().notNull(),
    credited: boolean().notNull(),
    /** The lines that sessions shipped with it. */
    insertions: integer().notNull(),
    deletions: integer().notNull(),
    supersededBy: name(),
    revertedBy: name(),
    /** One change counts once, in its surviving form. */
    counted: boolean().generatedAlwaysAs(sql`reach > 0 and superseded_by is null`).notNull(),
  },
  (t) => [index().on(t.authoredAt)],
);

const attribution = () => ({
  method: text().$type<Method>().notNull(),
  level: smallint().$type<Level>().notNull(),
  confidence: doublePrecision().notNull(),
  evidence: json<Evidence[]>().notNull(),
});

/** Shares sum to at most 1, so every commit with several authors has such an edge. */
export const MINOR_SHARE = sql`authored and share <= 0.5`;

export const edges = table(
  'edges',
  {
    sha: name().notNull(),
    sessionId: name().notNull(),
    authoredAt: whole().notNull(),
    ...attribution(),
    roles: json<Role[]>().notNull(),
    authored: boolean().notNull(),
    share: doublePrecision().notNull(),
    insertions: integer().notNull(),
    deletions: integer().notNull(),
    files: json<EdgeFile[]>().notNull(),
    work: packed().notNull(),
    verdict: text().$type<Verdict>(),
  },
  (t) => [
    primaryKey({ columns: [t.sha, t.sessionId] }),
    index().on(t.sessionId),
    index('edges_shared_index').on(t.sha).where(MINOR_SHARE),
  ],
);

export const lineOwners = table('line_owners', {
  sha: name().primaryKey(),
  files: json<[path: string, owners: LineOwner[]][]>().notNull(),
});

/** Every path that a repository's commits have changed. */
export const files = table('files', { path: name().notNull(), repositoryId: name().notNull() }, (t) => [
  primaryKey({ columns: [t.path, t.repositoryId] }),
]);

/** What sessions are filtered and summed by. Kept narrow, as arms and audits scan it. */
export const sessions = table(
  'sessions',
  {
    id: name().primaryKey(),
    key: name().notNull(),
    harnessKey: name(),
    trajectoryId: name(),
    parentId: name(),
    binding: name().$type<BindingKind>().notNull(),
    outcome: name().$type<Outcome>().notNull(),
    /** 0 where unknown, so that it can be a cursor. */
    startedAt: whole().notNull(),
    endedAt: whole().notNull(),
    running: boolean().notNull(),
    recorded: boolean().notNull(),
    harness: name(),
    model: name(),
    normalModel: name(),
    category: name(),
    chosenModel: name(),
    chosenCategory: name(),
    contextTier: name(),
    abGroup: name(),
    runType: name(),
    claimedOutcome: name().$type<RecordOutcome>(),
    /** A key of the path that its record points at. */
    pointer: whole(),
    outputTokens: whole(),
    /** Counted commits that it is credited with, and its lines in them. */
    commits: integer().notNull(),
    insertions: integer().notNull(),
    deletions: integer().notNull(),
    reverts: integer().notNull(),
    unlanded: boolean().notNull(),
    /** Those that hold under either basis, joined by spaces. */
    exclusions: name().notNull(),
    evidenceReward: doublePrecision(),
    grades: json<Record<string, Pick<GradeStanding, 'score' | 'state'>>>(),
  },
  (t) => [
    index().on(t.startedAt, t.id),
    index().on(t.key),
    index().on(t.harnessKey),
    index().on(t.parentId).where(sql`parent_id is not null`),
    index().on(t.endedAt).where(sql`running`),
    index().on(t.pointer, t.startedAt).where(sql`recorded`),
  ],
);

export const sessionDetails = table(
  'session_details',
  {
    id: name().primaryKey(),
    prompt: text(),
    cwd: name(),
    branch: text(),
    journalPath: text(),
    tokens: json<Tokens>(),
    /** Ordinals in the trajectory. */
    calls: json<Period[]>().notNull(),
    messages: json<Period[]>().notNull(),
    digest: text().notNull(),
    findings: json<Finding[]>().notNull(),
    actions: json<ForgeAction[]>().notNull(),
    grades: json<Record<string, GradeStanding>>().notNull(),
  },
  (t) => [index().on(t.cwd)],
);

export const sessionRepositories = table(
  'session_repositories',
  { sessionId: name().notNull(), repositoryId: name().notNull() },
  (t) => [primaryKey({ columns: [t.sessionId, t.repositoryId] })],
);

export const sessionFiles = table(
  'session_files',
  {
    sessionId: name().notNull(),
    repositoryId: name().notNull(),
    path: name().notNull(),
    at: whole().notNull(),
    ...attribution(),
    /** Whether a commit that is credited to the session changes the file. */
    committed: boolean().notNull(),
    insertions: integer().notNull(),
    deletions: integer().notNull(),
  },
  (t) => [
    primaryKey({ columns: [t.sessionId, t.repositoryId, t.path] }),
    index().on(t.path, t.repositoryId, t.at),
    index('session_files_uncommitted_index').on(t.path, t.repositoryId, t.at).where(sql`not committed`),
  ],
);

export const IS_REFUTED = sql`verdict = 'REFUTED'`;

export const sessionClaims = table(
  'session_claims',
  {
    sessionId: name().notNull(),
    /** The full SHA of a known commit, else the abbreviation. */
    sha: name().notNull(),
    /** The session's start. */
    at: whole().notNull(),
    verdict: name().$type<Verdict>().notNull(),
  },
  (t) => [
    primaryKey({ columns: [t.sessionId, t.sha] }),
    index().on(t.at),
    index().on(t.sha, t.at),
    index('session_claims_refuted_index').on(t.sessionId, t.at).where(IS_REFUTED),
  ],
);

/** The exclusions in a session's row. */
export const exclusionsIn = (joined: string): Exclusion[] => (joined ? (joined.split(' ') as Exclusion[]) : []);
