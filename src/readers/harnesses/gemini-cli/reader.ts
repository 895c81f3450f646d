import { join } from 'node:path';
import { locatorOf, portablePath } from '../../../model/paths.ts';
import type { Instant } from '../../../model/time.ts';
import { idOf, instantOf, objectOf, objectsOf, readObject, readOptional } from '../../json.ts';
import type {
  DocumentHarness,
  JsonObject,
  LineHarness,
  NoState,
  TrajectoryName,
  Transcript,
} from '../../trajectories/harness.ts';
import { type Written, writeMessage } from './messages.ts';

interface State {
  name?: TrajectoryName;
  written: Written;
  latest: Instant;
}

/** `<project>/chats/<session>`, or for a subagent `<project>/chats/<parent's id>/<session>`. */
const LOCATION = /^(.*)\/chats\/(?:([^/]+)\/)?[^/]+$/;

const initialState = (): State => ({ written: [], latest: 0 });

function begin(header: JsonObject, transcript: Transcript): TrajectoryName {
  const [, project, folder] = LOCATION.exec(portablePath(transcript.path)) ?? [];
  const key = idOf(header.sessionId) ?? locatorOf(transcript.path);
  const name = header.kind === 'subagent' && folder ? { key, scope: folder, parentKey: folder } : { key };
  // The transcript holds only a hash of the working directory.
  const cwd = project && readOptional(join(project, '.project_root')).trim();
  transcript.trajectory(name).settings(instantOf(header.startTime ?? header.timestamp), { cwd });
  return name;
}

/** An entry is a header, which may hold the messages; one message; or a `$set` of the header's fields. */
function readEntry(entry: JsonObject, state: State, transcript: Transcript): void {
  state.name ??= begin(entry, transcript);
  const writer = transcript.trajectory(state.name);
  const { latest } = state;
  // A `$set` of the messages repeats the whole history.
  const reset = objectsOf(objectOf(entry.$set).messages).filter(
    ({ timestamp }) => (instantOf(timestamp) ?? 0) >= latest,
  );
  for (const message of 'type' in entry ? [entry] : [...objectsOf(entry.messages), ...reset]) {
    writeMessage(message, state.written, writer);
    state.latest = Math.max(state.latest, instantOf(message.timestamp) ?? 0);
  }
}

export const geminiLines: LineHarness<State> = {
  harness: 'gemini-cli',
  initialState,
  recognises: (entry) => ('sessionId' in entry && 'projectHash' in entry) || entry.type === 'gemini',
  read: readEntry,
};

export const geminiDocument: DocumentHarness<NoState> = {
  harness: 'gemini-cli',
  initialState: () => ({}),
  recognises: (head) =>
    /^\s*\{/.test(head) && /"messages"\s*:\s*\[/.test(head) && /"(?:projectHash|lastUpdated)"\s*:/.test(head),
  async read(_, transcript) {
    const document = readObject(transcript);
    if ('messages' in document) readEntry(document, initialState(), transcript);
    return 'done';
  },
};
