import { basename } from 'node:path';
import type { Database } from 'node-sqlite3-wasm';
import { groupBy, sumOf } from '../../../model/collections.ts';
import { parseObject, stringOf } from '../../json.ts';
import type { DocumentHarness, JsonObject, Transcript } from '../../trajectories/harness.ts';
import { writeSession } from './session.ts';
import { withSnapshot, writeAheadLog } from './snapshot.ts';

interface State {
  /** The revision at which each session was last read. */
  revisions: Record<string, string>;
}

/** Larger than a batch of lines, because each batch takes a new snapshot. */
const BATCH_CHARACTERS = 64 * 1024 * 1024;

/** A session's own `time_updated` does not follow its parts. */
const SESSIONS = `
  SELECT session.id, parent_id AS parentID, directory, revision
  FROM session JOIN (
    SELECT session_id, count(*) || ' ' || total(time_updated) AS revision
    FROM (SELECT session_id, time_updated FROM message UNION ALL SELECT session_id, time_updated FROM part)
    GROUP BY session_id
  ) ON session_id = session.id
  ORDER BY time_created, session.id`;
const MESSAGES = 'SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id';
const PARTS = 'SELECT id, message_id, data FROM part WHERE session_id = ? ORDER BY id';

const isStore = (path: string): boolean => /^opencode.*\.db$/.test(basename(path));

const objectIn = (row: JsonObject): JsonObject => ({ ...parseObject(row.data), id: row.id });

function readChanged(database: Database, { revisions }: State, transcript: Transcript): 'done' | 'more' {
  let characters = 0;
  for (const session of database.all(SESSIONS)) {
    const [id, revision] = [String(session.id), String(session.revision)];
    if (revisions[id] === revision) continue;
    if (characters >= BATCH_CHARACTERS) return 'more';
    const rows = database.all(PARTS, [id]);
    const parts = groupBy(rows, (row) => row.message_id);
    const messages = database
      .all(MESSAGES, [id])
      .map((row) => ({ info: objectIn(row), parts: (parts.get(row.id) ?? []).map(objectIn) }));
    writeSession(session, messages, transcript);
    revisions[id] = revision;
    characters += sumOf(rows, (row) => stringOf(row.data)?.length ?? 0);
  }
  return 'done';
}

/** `opencode.db`, which holds every session. One that changed is read again whole. */
export const opencodeDatabase: DocumentHarness<State> = {
  harness: 'opencode',
  initialState: () => ({ revisions: {} }),
  recognises: (head, path) => head.startsWith('SQLite format 3') && isStore(path),
  companions: (path) => (isStore(path) ? [writeAheadLog(path)] : []),
  read: (state, transcript) => withSnapshot(transcript.path, (database) => readChanged(database, state, transcript)),
};
