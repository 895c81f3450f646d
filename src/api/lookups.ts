import { indexBy } from '../model/collections.ts';
import { correctionsBy } from '../store/derived/attributions.ts';
import { bindingsOfTrajectories } from '../store/derived/bindings.ts';
import { loadChunkHeads } from '../store/facts/chunks.ts';
import { listRepositories, type RepositoryRow } from '../store/facts/repositories.ts';
import { rowsBy } from '../store/prepared.ts';
import { changesOf, commitsWithStanding, edgesBy } from '../store/reads/commits.ts';
import { sessionFileKey, sessionFilesKeyed } from '../store/reads/files.ts';
import {
  lineOwners,
  sessionClaims,
  sessionDetails,
  sessionFiles,
  sessionRepositories,
  sessions,
} from '../store/tables/derived.ts';
import { holdings, records } from '../store/tables/facts.ts';
import { manyEach, oneEach, type Reads } from './reads.ts';

// What resolvers load by key. Each is one statement, however many keys a request has.

export const sessionById = oneEach(rowsBy(sessions, sessions.id), ({ id }) => id);
export const detailsById = oneEach(rowsBy(sessionDetails, sessionDetails.id), ({ id }) => id);
export const recordById = oneEach(rowsBy(records, records.id), ({ id }) => id);
export const subagentsOfSession = manyEach(rowsBy(sessions, sessions.parentId), ({ parentId }) => parentId ?? '');
export const repositoriesOfSession = manyEach(
  rowsBy(sessionRepositories, sessionRepositories.sessionId),
  ({ sessionId }) => sessionId,
);
export const filesOfSession = manyEach(rowsBy(sessionFiles, sessionFiles.sessionId), ({ sessionId }) => sessionId);
export const claimsOfSession = manyEach(rowsBy(sessionClaims, sessionClaims.sessionId), ({ sessionId }) => sessionId);
export const edgesOfSession = manyEach(edgesBy('sessionId'), ({ sessionId }) => sessionId);
export const sessionFileByKey = oneEach(sessionFilesKeyed, (row) => sessionFileKey(row.sessionId, row));

export const commitBySha = oneEach(commitsWithStanding, ({ sha }) => sha);
export const changesOfCommit = manyEach(changesOf, ({ sha }) => sha);
export const edgesOfCommit = manyEach(edgesBy('sha'), ({ sha }) => sha);
export const holdingsOfCommit = manyEach(rowsBy(holdings, holdings.sha), ({ sha }) => sha);
export const lineOwnersOfCommit = oneEach(rowsBy(lineOwners, lineOwners.sha), ({ sha }) => sha);
export const correctionsOfCommit = manyEach(
  (db, shas: string[]) => correctionsBy(db, 'sha', shas),
  ({ sha }) => sha,
);

export const chunksOfTrajectory = manyEach(loadChunkHeads, ({ trajectoryId }) => trajectoryId);
export const bindingsOfTrajectory = manyEach(bindingsOfTrajectories, ({ trajectoryId }) => trajectoryId ?? '');

export const allRepositories = (reads: Reads): Promise<Map<string, RepositoryRow>> =>
  reads.once(['repositories'], async (db) => indexBy(await listRepositories(db), ({ id }) => id));
