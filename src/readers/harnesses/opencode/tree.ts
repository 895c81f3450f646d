import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { readObject } from '../../json.ts';
import type { DocumentHarness, JsonObject, NoState, Transcript } from '../../trajectories/harness.ts';
import { writeSession } from './session.ts';

const isMessageFile = (path: string): boolean => /[\\/]message[\\/][^\\/]+[\\/]msg[^\\/]*\.json$/.test(path);

const storageOf = (message: string): string => join(message, '..', '..', '..');

const partFolder = (message: string): string => join(storageOf(message), 'part', basename(message, '.json'));

/** In order of name, which is the order of creation. */
function pathsIn(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.sort().map((name) => join(folder, name));
}

function sessionOf(transcript: Transcript): JsonObject {
  const message = transcript.path;
  const id = basename(dirname(message));
  const projects = pathsIn(join(storageOf(message), 'session'));
  const file = projects.map((project) => join(project, `${id}.json`)).find((path) => existsSync(path));
  return { ...(file ? readObject(transcript, file) : {}), id };
}

/** The store before SQLite: `message/<session>/<message>.json`, with its parts in `part/<message>/`. */
export const opencodeTree: DocumentHarness<NoState> = {
  harness: 'opencode',
  initialState: () => ({}),
  recognises: (_, path) => isMessageFile(path),
  companions: (path) => (isMessageFile(path) ? pathsIn(partFolder(path)) : []),
  async read(_, transcript) {
    const partFiles = pathsIn(partFolder(transcript.path)).filter((part) => part.endsWith('.json'));
    const message = { info: readObject(transcript), parts: partFiles.map((part) => readObject(transcript, part)) };
    writeSession(sessionOf(transcript), [message], transcript);
    return 'done';
  },
};
