import type { Attribution } from '../model/attribution.ts';
import type { SessionRow } from '../store/derived/sessions.ts';
import type { RepositoryRow } from '../store/facts/repositories.ts';
import type { CommitRow, EdgeRow } from '../store/reads/commits.ts';
import type { FileRef, SessionFileRow } from '../store/reads/files.ts';
import { builder } from './builder.ts';
import { connectionOf } from './connection.ts';
import type { Call } from './replay.ts';

// The types that lead to each other, declared here so that the files that give them fields need not import each other.

export const Session = builder.objectRef<SessionRow>('Session');
export const Commit = builder.objectRef<CommitRow>('Commit');
export const File = builder.objectRef<FileRef>('File');
export const Repository = builder.objectRef<RepositoryRow>('Repository');
export const ToolCall = builder.objectRef<Call>('ToolCall');
export const AttributionInterface = builder.interfaceRef<{ data: Attribution }>('Attribution');

const attributed = <Data extends Attribution>() =>
  AttributionInterface as unknown as ReturnType<typeof builder.interfaceRef<{ data: Data }>>;

export const Sessions = connectionOf('Session', Session, 'sessions');
export const Commits = connectionOf('Commit', Commit, 'commits');
export const Files = connectionOf('File', File, 'files');
export const SessionCommits = connectionOf('SessionCommit', Commit, "a session's commits", attributed<EdgeRow>());
export const CommitSessions = connectionOf('CommitSession', Session, "a commit's sessions", attributed<EdgeRow>());
export const SessionFiles = connectionOf('SessionFile', File, "a session's files", attributed<SessionFileRow>());
export const FileSessions = connectionOf('FileSession', Session, "a file's sessions", attributed<SessionFileRow>());
