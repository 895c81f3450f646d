import { existsSync, readdirSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { DocumentHarness, JsonObject } from '../../trajectories/harness.ts';
import { parseObject, readObject, readOptional } from '../json.ts';
import { writeSession } from './session.ts';

const isMessageFile = (path: string): boolean => /[\\/]message[\\/][^\\/]+[\\/]msg[^\\/]*\.json$/.test(path);

const storageOf = (message: string): string => join(message, '..', '..', '..');

const partFolder = (message: string): string => join(storageOf(message), 'part', basename(message, '.json'));

/** In order of name, which is the order of creation. */
function pathsIn(folder: string): string[] {
  const names = existsSync(folder) ? readdirSync(folder) : [];
  return names.sort().map((name) => join(folder, name));
}

const objectAt = (path: string): JsonObject => parseObject(readOptional(path)) ?? {};

function sessionOf(message: string): JsonObject {
  const id = basename(dirname(message));
  const projects = pathsIn(join(storageOf(message), 'session'));
  const file = projects.map((project) => join(project, `${id}.json`)).find((path) => existsSync(path));
  return { ...(file ? objectAt(file) : {}), id };
}

/** The store before SQLite: `message/<session>/<message>.json`, with its parts in `part/<message>/`. */
export const opencodeTree: DocumentHarness<null> = {
  harness: 'opencode',
  initialState: () => null,
  recognises: (_, path) => isMessageFile(path),
  companions: (path) => (isMessageFile(path) ? pathsIn(partFolder(path)) : []),
  async read(_, transcript) {
    const { path } = transcript;
    const message = { info: readObject(path), parts: pathsIn(partFolder(path)).map(objectAt) };
    writeSession(sessionOf(path), [message], transcript);
    return 'done';
  },
};
