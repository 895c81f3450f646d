import { hostname } from 'node:os';
import { join, resolve } from 'node:path';
import envPaths from 'env-paths';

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

export function readSettings(env: NodeJS.ProcessEnv = process.env): Settings {
  const usual = envPaths('receipts', { suffix: '' });
  const databaseUrl = env.RECEIPTS_DATABASE_URL || undefined;
  const machine = env.RECEIPTS_HOST || hostname();
  return {
    dataDir: resolve(env.RECEIPTS_DATA_DIR || usual.data),
    databaseUrl,
    token: env.RECEIPTS_TOKEN?.trim() || undefined,
    url: env.RECEIPTS_URL?.replace(/(?:\/graphql)?\/*$/, '') || undefined,
    machine,
    host: databaseUrl ? machine : 'local',
    configFile: resolve(env.RECEIPTS_CONFIG || join(usual.config, 'config.toml')),
    configNamed: Boolean(env.RECEIPTS_CONFIG),
    logLevel: env.RECEIPTS_LOG_LEVEL || 'info',
  };
}
