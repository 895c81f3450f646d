import { Level } from '../../../model/attribution.ts';
import { indexBy } from '../../../model/collections.ts';
import { isoSeconds } from '../../../model/time.ts';
import { type Case, callOf, type Lead } from '../case.ts';
import { CONFIDENCE } from '../confidence.ts';
import { EDIT_PATH_MARGIN } from '../limits.ts';
import type { FileMatch } from '../lines.ts';

/** The session changed one of the commit's files shortly before, in a way that its transcript does not show. */
export function editPath({ commit }: Case, matches: FileMatch[]): Lead[] {
  const touches = matches.flatMap(({ file, unseen }) =>
    unseen.filter(({ at }) => commit.authoredAt - at <= EDIT_PATH_MARGIN).map((edit) => ({ edit, path: file.path })),
  );
  return [...indexBy(touches, ({ edit }) => edit.actor.id).values()].map(({ edit, path }) => ({
    actor: edit.actor,
    method: 'EDIT_PATH',
    level: Level.WEAK,
    confidence: CONFIDENCE.editPath,
    roles: [],
    summary: `A command of its changed ${path} at ${isoSeconds(edit.at)}, and what it wrote is unknown.`,
    call: callOf(edit),
  }));
}
