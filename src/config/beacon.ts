import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stableId } from '../model/ids.ts';
import type { Settings } from './settings.ts';

/** How a command on this machine reaches the running server. Whoever can read it could read the store. */
export interface Beacon {
  pid: number;
  url: string;
  token: string;
}

const fileOf = ({ dataDir, databaseUrl }: Settings): string =>
  join(dataDir, `serve-${stableId(databaseUrl).slice(0, 8)}.json`);

/** Undefined if there is none, or its server was killed: its port may be a stranger's by now. */
export function readBeacon(settings: Settings): Beacon | undefined {
  try {
    const beacon: Beacon = JSON.parse(readFileSync(fileOf(settings), 'utf8'));
    process.kill(beacon.pid, 0);
    return beacon;
  } catch {
    return undefined;
  }
}

/** Returns how to put it out. A command that reads it half written finds no server, and looks again. */
export function lightBeacon(settings: Settings, beacon: Beacon): () => void {
  writeFileSync(fileOf(settings), JSON.stringify(beacon), { mode: 0o600 });
  return () => {
    if (readBeacon(settings)?.token === beacon.token) rmSync(fileOf(settings), { force: true });
  };
}
