import { sql } from 'drizzle-orm';
import { bigserial, boolean, index, integer, primaryKey, smallint, text } from 'drizzle-orm/pg-core';
import type { KnownSource, Problem, SourceKind } from '../../model/batch.ts';
import type { Harness } from '../../model/events.ts';
import type { ActionStatus, CommandKind, CommitFile, Edit, RecordOutcome } from '../../model/facts.ts';
import type { Extent } from '../../model/sessions.ts';
import type { Summary } from '../../model/summary.ts';
import { DAY } from '../../model/time.ts';
import { base64, json, name, packed, table, whole } from './columns.ts';

// What the sources said. Facts outlive their sources: absence never deletes.

const located = () => ({
  host: name().notNull(),
  kind: name().$type<SourceKind>().notNull(),
  path: name().notNull(),
});

export const sources = table(
  'sources',
  { ...located(), origin: text().$type<KnownSource['origin']>().notNull(), syncedAt: whole(), error: text() },
  (t) => [primaryKey({ columns: [t.host, t.kind, t.path] })],
);

export const positions = table(
  'positions',
  {
    ...located(),
    version: integer().notNull(),
    stamp: text().notNull(),
    offset: whole().notNull(),
    state: json<unknown>(),
    problems: json<Problem[]>().notNull(),
    readAt: whole().notNull(),
  },
  (t) => [primaryKey({ columns: [t.host, t.kind, t.path] })],
);

export const records = table(
  'records',
  {
    id: name().primaryKey(),
    key: name().notNull(),
    rank: whole().notNull(),
    startedAt: whole(),
    endedAt: whole(),
    reversible: boolean().notNull(),
    harness: text(),
    model: text(),
    project: text(),
    category: text(),
    recommendedCategory: text(),
    runType: text(),
    contextTier: text(),
    abGroup: text(),
    outcome: text().$type<RecordOutcome>(),
    exitCode: whole(),
    failureReason: text(),
    trajectoryPath: text(),
    journalPath: text(),
    claims: json<string[]>().notNull(),
    grades: json<Record<string, number>>().notNull(),
    raw: text().notNull(),
  },
  (t) => [index().on(t.startedAt), index().on(t.endedAt)],
);

export const trajectories = table(
  'trajectories',
  {
    id: name().primaryKey(),
    harness: text().$type<Harness>().notNull(),
    key: name().notNull(),
    parentId: name(),
    locators: json<string[]>().notNull(),
    anchors: json<string[]>().notNull(),
    /** The one pass that all its events came from. Null once there are several. */
    pass: text(),
    summary: json<Summary>().notNull(),
    /** Derived, for a fork: until when its history is a copy, and what is left. */
    inheritedUntil: whole(),
    own: json<Extent>(),
    /** When its own history starts. */
    startedAt: whole(),
  },
  (t) => [index().on(t.startedAt)],
);

/** Records and trajectories that share a name are bound together, or at least considered together. */
export const links = table('links', { name: whole().notNull(), member: name().notNull() }, (t) => [
  primaryKey({ columns: [t.name, t.member] }),
]);

export const chunks = table(
  'chunks',
  {
    id: bigserial({ mode: 'number' }).primaryKey(),
    trajectoryId: name().notNull(),
    firstAt: whole().notNull(),
    lastAt: whole().notNull(),
    calls: integer().notNull(),
    messages: integer().notNull(),
    prompts: integer().notNull(),
    answers: json<number[]>().notNull(),
    body: base64().notNull(),
  },
  (t) => [index().on(t.trajectoryId, t.lastAt)],
);

const action = () => ({
  trajectoryId: name().notNull(),
  call: whole().notNull(),
  step: integer().notNull(),
  at: whole().notNull(),
  status: text().$type<ActionStatus>().notNull(),
});

export const edits = table(
  'edits',
  {
    ...action(),
    path: name().notNull(),
    fileName: name().notNull(),
    kind: text().$type<Edit['kind']>().notNull(),
    movedFrom: name(),
    added: packed().notNull(),
    removed: packed().notNull(),
    swaps: packed().notNull(),
  },
  (t) => [
    primaryKey({ columns: [t.trajectoryId, t.call, t.step] }),
    index().on(t.fileName, t.at),
    index().on(t.path),
    index().on(t.movedFrom).where(sql`moved_from is not null`),
  ],
);

export const commands = table(
  'commands',
  {
    ...action(),
    kind: text().$type<CommandKind>().notNull(),
    verb: text().notNull(),
    endedAt: whole(),
    cwd: name(),
    subject: text(),
    sha: name(),
    branch: text(),
    number: integer(),
    url: text(),
    /** The commit key of its subject or its pull request. */
    key: whole(),
  },
  (t) => [
    primaryKey({ columns: [t.trajectoryId, t.call, t.step] }),
    index().on(t.at),
    index().on(t.endedAt),
    index().on(t.cwd),
    index().on(t.number).where(sql`kind = 'pull_request'`),
    index().on(t.key, t.at),
    index('commands_printed_index').on(sql`left(${t.sha}, 7)`),
  ],
);

/** Finds the records that claim a commit. */
export const claims = table('claims', { prefix: name().notNull(), recordId: name().notNull() }, (t) => [
  primaryKey({ columns: [t.prefix, t.recordId] }),
]);

export const repositories = table('repositories', {
  id: name().primaryKey(),
  name: name().notNull(),
  remotes: json<string[]>().notNull(),
  rootCommits: json<string[]>().notNull(),
  /** False for one that is known only because a session worked in it. */
  ingested: boolean().notNull(),
});

export const checkouts = table(
  'checkouts',
  { path: name().notNull(), host: name().notNull(), repositoryId: name().notNull() },
  (t) => [primaryKey({ columns: [t.path, t.host, t.repositoryId] })],
);

/** Which clones hold a commit, and how firmly. */
export const holdings = table(
  'holdings',
  { sha: name().notNull(), clone: name().notNull(), repositoryId: name().notNull(), reach: smallint().notNull() },
  (t) => [primaryKey({ columns: [t.sha, t.clone] })],
);

export const commits = table(
  'commits',
  {
    sha: name().primaryKey(),
    parents: json<string[]>().notNull(),
    authorName: text().notNull(),
    authorEmail: text().notNull(),
    authoredAt: whole().notNull(),
    committedAt: whole().notNull(),
    subject: text().notNull(),
    message: text().notNull(),
    insertions: integer().notNull(),
    deletions: integer().notNull(),
    whole: boolean().notNull(),
    patchKey: whole(),
  },
  (t) => [index().on(t.authoredAt, t.sha), index().on(t.committedAt, t.sha)],
);

/** From a change's author date to its commit date. Those that took longer have an index of their own. */
export const USUAL_DELAY = sql.raw(String(DAY));
export const COMMITTED_LATE = sql`at > authored_at + ${USUAL_DELAY}`;

export const commitFiles = table(
  'commit_files',
  {
    sha: name().notNull(),
    path: name().notNull(),
    fileName: name().notNull(),
    /** The commit's times, for the indexes. `at` is the later of the two. */
    authoredAt: whole().notNull(),
    at: whole().notNull(),
    oldPath: name(),
    oldName: name(),
    status: text().$type<CommitFile['status']>().notNull(),
    insertions: integer().notNull(),
    deletions: integer().notNull(),
    cut: text().$type<NonNullable<CommitFile['cut']>>(),
    added: packed().notNull(),
    removed: packed().notNull(),
    swaps: packed().notNull(),
    runs: packed().notNull(),
  },
  (t) => [
    primaryKey({ columns: [t.sha, t.path] }),
    index().on(t.fileName, t.at),
    index('commit_files_late_index').on(t.fileName, t.at).where(COMMITTED_LATE),
    index().on(t.path, t.at),
    index('commit_files_renames_index').on(t.path).where(sql`old_path is not null`),
    index().on(t.oldName, t.at).where(sql`old_name is not null`),
  ],
);

export const commitKeys = table(
  'commit_keys',
  { key: whole().notNull(), at: whole().notNull(), sha: name().notNull() },
  (t) => [primaryKey({ columns: [t.key, t.at, t.sha] })],
);

export const checkpoints = table('checkpoints', { checkpoint: name().notNull(), sessionKey: name().notNull() }, (t) => [
  primaryKey({ columns: [t.checkpoint, t.sessionKey] }),
  index().on(t.sessionKey),
]);
