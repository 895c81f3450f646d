import { closeSync, existsSync, fsyncSync, mkdirSync, openSync, readdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { parentPort } from 'node:worker_threads';
import { type Extension, PGlite, types } from '@electric-sql/pglite';
import { expose } from 'comlink';
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import { JSON_TYPES, SESSION_SETTINGS } from './driver.ts';

// PGlite blocks the thread that it runs on, so it has this one to itself.

interface FileSystemModule {
  NODEFS: { stream_ops: { fsync?: (stream: { nfd?: number }) => number } };
}

let syncs = 0;

/** PGlite's file system has no fsync, so a power cut would lose commits. This leans on its internals: keep it pinned. */
const durability: Extension = {
  name: 'durability',
  async setup(_pglite, options) {
    const addFsync = ({ NODEFS }: FileSystemModule): void => {
      NODEFS.stream_ops.fsync = ({ nfd }) => {
        if (nfd !== undefined) fsyncSync(nfd);
        syncs += 1;
        return 0;
      };
    };
    return { emscriptenOpts: { ...options, preRun: [...(options.preRun ?? []), addFsync] } };
  },
};

// Without a checkpointer process, `max_wal_size` is what bounds recovery after a crash.
const SETTINGS = { ...SESSION_SETTINGS, wal_sync_method: 'fsync', max_wal_size: '128MB', min_wal_size: '32MB' };

function start(dataDir: string): Promise<PGlite> {
  return PGlite.create({
    dataDir,
    extensions: { durability },
    // PGlite's own decodes a byte at a time. The copy keeps Node's shared pool out of the message to the other thread.
    parsers: { [types.BYTEA]: (hex) => new Uint8Array(Buffer.from(hex.slice(2), 'hex')) },
    serializers: Object.fromEntries(JSON_TYPES.map((oid) => [oid, String])),
    startParams: [
      ...PGlite.defaultStartParams.filter((parameter) => parameter !== '-F'),
      ...Object.entries(SETTINGS).flatMap(([name, value]) => ['-c', `${name}=${value}`]),
    ],
  });
}

/** Made under another name and then renamed, so that a crash never leaves half a store. */
async function create(folder: string): Promise<void> {
  const draft = `${folder}.new`;
  rmSync(draft, { recursive: true, force: true });
  mkdirSync(draft, { mode: 0o700 });
  await (await start(draft)).close();
  for (const entry of readdirSync(draft, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const file = openSync(join(entry.parentPath, entry.name), 'r+');
    fsyncSync(file);
    closeSync(file);
  }
  renameSync(draft, folder);
}

/** A thrown error would lose its SQLSTATE on the way to the other thread. */
interface Answer {
  rows?: unknown[];
  error?: { message: string; code?: string; severity?: string };
}

let pglite: PGlite;

const engine = {
  async open(folder: string): Promise<void> {
    if (!existsSync(folder)) await create(folder);
    pglite = await start(folder);
  },
  async run(statement: string, parameters: unknown[], rows: 'arrays' | 'objects'): Promise<Answer> {
    try {
      return await pglite
        .query(statement, parameters, { rowMode: rows === 'arrays' ? 'array' : 'object' })
        .then(({ rows }) => ({ rows }));
    } catch (error) {
      const { message = 'the embedded store failed', code, severity } = error as Answer['error'] & object;
      return { error: { message, code, severity } };
    }
  },
  syncs: (): number => syncs,
  close: (): Promise<void> => pglite.close(),
};

export type Engine = typeof engine;

if (parentPort) expose(engine, nodeEndpoint(parentPort));
