import { Level } from '../../../model/attribution.ts';
import { isoSeconds } from '../../../model/time.ts';
import type { Case, Lead } from '../case.ts';
import { CONFIDENCE } from '../confidence.ts';

/** A person confirmed the link. */
export function manual({ corrections }: Case): Lead[] {
  return corrections
    .filter(({ verdict }) => verdict === 'CONFIRM')
    .map(({ actor, author, at }) => ({
      actor,
      method: 'MANUAL',
      level: Level.PROVEN,
      confidence: CONFIDENCE.confirmed,
      roles: ['WROTE'],
      summary: `${author ?? 'A person'} confirmed it at ${isoSeconds(at)}.`,
    }));
}
