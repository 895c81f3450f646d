import { posix } from 'node:path';

/** Paths come from any machine, so they are compared as text: forward slashes, and `c:/` for a drive. */
export function portablePath(path: string): string {
  const windows = /^(?:[A-Za-z]:[\\/]|\\\\)/.test(path);
  const slashed = windows ? path.replaceAll('\\', '/').replace(/^[A-Z]:/, (drive) => drive.toLowerCase()) : path;
  const normal = posix.normalize(slashed);
  return normal.length > 1 && normal.endsWith('/') ? normal.slice(0, -1) : normal;
}

export const isAbsolute = (path: string): boolean => /^(?:[\\/~]|[A-Za-z]:[\\/])/.test(path);

export function resolvePath(folder: string | undefined, path: string): string {
  return portablePath(folder === undefined || isAbsolute(path) ? path : `${folder}/${path}`);
}

export const fileName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** As the file name of an edit: a sweep over files of that folder, at any depth, which the transcript does not name. */
export const ANY_FILE = '*';

export const isWithin = (folder: string, path: string): boolean =>
  path.startsWith(folder) && (path.length === folder.length || path[folder.length] === '/');

/** The path and each folder above it, nearest first. */
export function ancestry(path: string): string[] {
  const folders = [path];
  for (let end = path.lastIndexOf('/'); end > 0; end = path.lastIndexOf('/', end - 1)) folders.push(path.slice(0, end));
  return folders;
}

/** The folder that would be the repository's root if `path` were its file `relative`. */
export function impliedRoot(path: string, relative: string): string | undefined {
  if (path === relative) return '.';
  const end = path.length - relative.length - 1;
  return path[end] === '/' && path.endsWith(relative) ? path.slice(0, end) : undefined;
}

const GENERATED = new RegExp(
  [
    String.raw`(?:^|/)(?:package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.(?:work\.)?sum|Package\.resolved)$`,
    String.raw`\.(?:lockb?|lockfile|map|snap|min\.(?:js|css)|pb\.go)$|_pb2\.py$|[._](?:generated|gen)\.\w+$`,
    '(?:^|/)(?:node_modules|vendor|dist|__generated__|generated)/',
  ].join('|'),
);

/** Lock files, vendored code and build output: nobody's writing. */
export const isGenerated = (path: string): boolean => GENERATED.test(path);

const UUID_AT_END = /[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/i;

/** The part of a trajectory's path that is the same on every machine, by which a record's pointer finds it. */
export function locatorOf(path: string): string {
  const name = fileName(portablePath(path).replace(/\/(?:conversation|events)\.jsonl$/, '')).replace(/\.jsonl?$/, '');
  return UUID_AT_END.exec(name)?.[0] ?? name;
}

/** `git@host:a/b.git` and `https://user:secret@host/a/b` are both `host/a/b`. A local path names no remote. */
export function normalRemote(url: string): string | undefined {
  const parts =
    /^(?!file:)[a-z+]+:\/\/(?:[^/]*@)?([^/:]+)(?::\d+)?\/([^?#]+)/i.exec(url) ??
    /^(?:[^/@]+@)?([^/:\\]{2,}):(?!\/\/)\/?(.+)$/.exec(url);
  return parts
    ? `${parts[1]}/${parts[2]}`
        .replace(/(?<!\/)\/+$/, '')
        .replace(/\.git$/, '')
        .toLowerCase()
    : undefined;
}

/** A Postgres index entry holds about 2,700 bytes. No real path is as long, and a longer one is left out. */
export const isStorablePath = (path: string): boolean => path.length <= 500 || Buffer.byteLength(path) <= 2000;
