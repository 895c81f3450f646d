import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { stableId } from '../src/model/ids.ts';
import type { FleetOptions } from './fleet/options.ts';
import { type FleetPaths, generateFleet } from './fleet.ts';

export interface Sources {
  trajectories: string;
  repositories: string[];
  records: string[];
}

export interface Dataset extends Sources {
  name: string;
  /** Where its stores are. */
  folder: string;
  /** Set if it is generated, and so may be added to. */
  fleet?: FleetPaths;
  /** Set for the fleets that differ in size alone. */
  sessions?: number;
}

/** A typical real transcript. */
const LONG_TRANSCRIPT_BYTES = 750_000;

function generated(folder: string, options: FleetOptions): Omit<Dataset, 'name'> {
  // Written last, so that a fleet that was cut short is made again.
  const manifest = join(folder, 'fleet.json');
  if (!existsSync(manifest)) {
    rmSync(join(folder, 'fleet'), { recursive: true, force: true });
    const { truth: _truth, sessions: _sessions, ...paths } = generateFleet(join(folder, 'fleet'), options);
    writeFileSync(manifest, JSON.stringify(paths));
  }
  const fleet: FleetPaths = JSON.parse(readFileSync(manifest, 'utf8'));
  return {
    folder,
    fleet,
    trajectories: fleet.trajectories,
    repositories: [fleet.repository],
    records: [fleet.records],
  };
}

export const fleetOf = (root: string, sessions: number): Dataset => ({
  ...generated(join(root, String(sessions)), { sessions }),
  name: `${sessions.toLocaleString('en')} sessions`,
  sessions,
});

export function heavyFleetOf(root: string, megabytes: number): Dataset {
  const sessions = Math.ceil((megabytes * 1e6) / LONG_TRANSCRIPT_BYTES);
  return {
    ...generated(join(root, `${megabytes}MB`), { sessions, transcriptBytes: LONG_TRANSCRIPT_BYTES }),
    name: `${sessions.toLocaleString('en')} long sessions`,
  };
}

export function folderOf(root: string, sources: Sources): Dataset {
  const folder = join(root, `real-${stableId(JSON.stringify(sources)).slice(0, 8)}`);
  mkdirSync(folder, { recursive: true });
  return { ...sources, name: basename(sources.trajectories), folder };
}
