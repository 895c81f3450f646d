import { indexBy } from '../model/collections.ts';
import { correctionsBy } from '../store/derived/attributions.ts';
import { bindingsOfTrajectories } from '../store/derived/bindings.ts';
import { loadChunkHeads } from '../store/facts/chunks.ts';
import { listRepositories, type RepositoryRow } from '../store/facts/repositories.ts';
import { changesOf, commitsWithStanding, edgesAt } from '../store/reads/commits.ts';
import { sessionFileKey, sessionFilesKeyed } from '../store/reads/files.ts';
import { rowsWhere } from '../store/sql.ts';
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

export const sessionById = oneEach(
  (db, ids: string[]) => rowsWhere(db, sessions, sessions.id, ids),
  ({ id }) => id,
);
export const detailsById = oneEach(
  (db, ids: string[]) => rowsWhere(db, sessionDetails, sessionDetails.id, ids),
  ({ id }) => id,
);
export const recordById = oneEach(
  (db, ids: string[]) => rowsWhere(db, records, records.id, ids),
  ({ id }) => id,
);
export const subagentsOfSession = manyEach(
  (db, ids: string[]) => rowsWhere(db, sessions, sessions.parentId, ids),
  ({ parentId }) => parentId ?? '',
);
export const repositoriesOfSession = manyEach(
  (db, ids: string[]) => rowsWhere(db, sessionRepositories, sessionRepositories.sessionId, ids),
  ({ sessionId }) => sessionId,
);
export const filesOfSession = manyEach(
  (db, ids: string[]) => rowsWhere(db, sessionFiles, sessionFiles.sessionId, ids),
  ({ sessionId }) => sessionId,
);
export const claimsOfSession = manyEach(
  (db, ids: string[]) => rowsWhere(db, sessionClaims, sessionClaims.sessionId, ids),
  ({ sessionId }) => sessionId,
);
export const edgesOfSession = manyEach(
  (db, ids: string[]) => edgesAt(db, 'sessionId', ids),
  ({ sessionId }) => sessionId,
);
export const sessionFileByKey = oneEach(sessionFilesKeyed, (row) => sessionFileKey(row.sessionId, row));

export const commitBySha = oneEach(commitsWithStanding, ({ sha }) => sha);
export const changesOfCommit = manyEach(changesOf, ({ sha }) => sha);
export const edgesOfCommit = manyEach(
  (db, shas: string[]) => edgesAt(db, 'sha', shas),
  ({ sha }) => sha,
);
export const holdingsOfCommit = manyEach(
  (db, shas: string[]) => rowsWhere(db, holdings, holdings.sha, shas),
  ({ sha }) => sha,
);
export const lineOwnersOfCommit = oneEach(
  (db, shas: string[]) => rowsWhere(db, lineOwners, lineOwners.sha, shas),
  ({ sha }) => sha,
);
export const correctionsOfCommit = manyEach(
  (db, shas: string[]) => correctionsBy(db, 'sha', shas),
  ({ sha }) => sha,
);

export const chunksOfTrajectory = manyEach(loadChunkHeads, ({ trajectoryId }) => trajectoryId);
export const bindingsOfTrajectory = manyEach(bindingsOfTrajectories, ({ trajectoryId }) => trajectoryId ?? '');

export const allRepositories = (reads: Reads): Promise<Map<string, RepositoryRow>> =>
  reads.once(['repositories'], async (db) => indexBy(await listRepositories(db), ({ id }) => id));
