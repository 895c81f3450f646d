import { distinct } from './collections.ts';
import type { SessionRecord } from './facts.ts';
import { numericKey } from './ids.ts';
import { locatorOf } from './paths.ts';
import type { Summary } from './summary.ts';

/** Records and trajectories that have a link in common may bear on each other's binding. */
const linksOf = (names: (string | null | undefined)[]): number[] =>
  distinct(names).map((name) => numericKey('link', name));

export const pointerOf = (record: Pick<SessionRecord, 'trajectoryPath'>): string | null =>
  record.trajectoryPath === null ? null : locatorOf(record.trajectoryPath);

export const recordLinks = (record: Pick<SessionRecord, 'key' | 'trajectoryPath'>): number[] =>
  linksOf([record.key, pointerOf(record)]);

export interface LinkedTrajectory {
  id: string;
  key: string;
  parentId: string | null;
  locators: string[];
  anchors: string[];
  summary: Summary;
  own: { summary: Summary } | null;
}

export function trajectoryLinks({ id, key, parentId, locators, anchors, summary, own }: LinkedTrajectory): number[] {
  return linksOf([id, parentId, key, ...locators, ...anchors, summary.sentinel, own?.summary.sentinel]);
}

/** From a folder or a repository's id to the records whose binding depends on what is known of it. */
export const placeLink = (place: string): number => numericKey('place', place);
