import { hostname } from 'node:os';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';
import { UserError } from '../model/errors.ts';

/** What the environment says. Plain `DATABASE_URL` is never read: it names the user's own application's database. */
export interface Settings {
  dataDir: string;
  databaseUrl: string | undefined;
  token: string | undefined;
  /** A remote server that commands go to. */
  url: string | undefined;
  /** This machine's name, under which its sources are filed. */
  machine: string;
  /** The same, as this process's own store knows it. An embedded store has one machine, whatever it is called. */
  host: string;
  configFile: string;
  /** Whether that file must exist. */
  configNamed: boolean;
  logLevel: string;
}

// No message here quotes a value, as any of them may hold a password.

/** `URL` cannot parse a list of hosts. A bare `/` or `?` in a password would make a host of the user's name. */
const POSTGRES_URL =
  /^postgres(?:ql)?:\/\/(?:[^/?]*@)?(?:[^\s:@/?[\]]|\[[^\]]+\]|:\d+(?![^,/?]))*(?:\/[^@?]*)?(?:\?.*)?$/i;

function databaseUrlOf(given: string | undefined): string | undefined {
  if (!given || POSTGRES_URL.test(given)) return given || undefined;
  throw new UserError(
    'RECEIPTS_DATABASE_URL is not a Postgres URL. Write it as postgres://user:password@host:5432/database, with the password percent-encoded, or unset it to use the embedded store.',
  );
}

function serverUrlOf(given: string | undefined): string | undefined {
  if (!given) return undefined;
  const url = /^https?:\/\//i.test(given) && URL.parse(given);
  if (!url) throw new UserError('RECEIPTS_URL is not an http:// or https:// URL. Write it as http://127.0.0.1:4747.');
  if (url.username || url.password || url.search)
    throw new UserError(
      "RECEIPTS_URL holds a login or a query. Give only the server's address, and the token in RECEIPTS_TOKEN.",
    );
  return url.origin + url.pathname.replace(/(?:\/graphql)?\/*$/, '');
}

function tokenOf(given: string | undefined): string | undefined {
  if (!given || /^[ -~]+$/.test(given)) return given || undefined;
  throw new UserError(
    'RECEIPTS_TOKEN holds a line break or another character that is not printable ASCII, so it cannot be sent in a header. Set it to the token alone.',
  );
}

export function readSettings(env: NodeJS.ProcessEnv = process.env): Settings {
  const usual = envPaths('receipts', { suffix: '' });
  const databaseUrl = databaseUrlOf(env.RECEIPTS_DATABASE_URL?.trim());
  const machine = env.RECEIPTS_HOST || hostname();
  return {
    dataDir: resolve(env.RECEIPTS_DATA_DIR || usual.data),
    databaseUrl,
    token: tokenOf(env.RECEIPTS_TOKEN?.trim()),
    url: serverUrlOf(env.RECEIPTS_URL?.trim()),
    machine,
    host: databaseUrl ? machine : 'local',
    configFile: resolve(env.RECEIPTS_CONFIG || join(usual.config, 'config.toml')),
    configNamed: Boolean(env.RECEIPTS_CONFIG),
    logLevel: env.RECEIPTS_LOG_LEVEL || 'info',
  };
}
