import { Level } from '../../../model/attribution.ts';
import { leastBy } from '../../../model/collections.ts';
import { pullRequestOf, sessionTrailers } from '../../../model/messages.ts';
import type { Binding } from '../../../model/sessions.ts';
import { DAY, distance, holds } from '../../../model/time.ts';
import { actorOf, type Case, type Lead, makerRole } from '../case.ts';
import { CONFIDENCE } from '../confidence.ts';
import { lookbackFrom } from '../limits.ts';

/** Shorter keys recur, and the run that a trailer means may be one that we never saw. */
const UNIQUE_KEY_LENGTH = 8;

/** `git merge --squash` indents the messages that it quotes, and the indent stays if its heading is reworded. */
const INDENTED = /^ {4}.*/gm;

/** A squash keeps the trailers of its commits, but not their dates. Many another message has a list, so that is no sign. */
const isSquash = ({ commit, sources }: Case): boolean =>
  pullRequestOf(commit.subject) !== null ||
  /^Squashed commit of the following:/m.test(commit.message) ||
  sessionTrailers(commit.message.match(INDENTED)?.join('\n') ?? '').length > 0 ||
  sources.some(({ kind }) => kind === 'squash');

/** The commit's message names the session. */
export function trailer(subject: Case): Lead[] {
  const { commit, sessionsNamed } = subject;
  const gap = ({ startedAt, endedAt }: Binding): number =>
    startedAt === null ? DAY : distance({ from: startedAt, to: endedAt ?? startedAt }, commit.authoredAt);
  return sessionTrailers(commit.message).flatMap((name): Lead[] => {
    const named = sessionsNamed(name);
    const session = leastBy(named, gap, ({ id }) => id);
    if (!session) return [];
    const certain = name.length >= UNIQUE_KEY_LENGTH || gap(session) <= DAY;
    const squashedLater = isSquash(subject) && holds(lookbackFrom(commit.authoredAt), session.startedAt ?? 0);
    // Contested records share the harness's id, so it names none of them.
    const contested = session.kind === 'CONTESTED' && session.key.toLowerCase() !== name.toLowerCase();
    const sessionIds = named
      .filter(({ trajectoryId, kind }) => trajectoryId === session.trajectoryId && kind === 'CONTESTED')
      .map(({ id }) => id)
      .sort();
    return [
      {
        actor: contested ? { id: session.id, sessionIds, contested } : actorOf(session),
        method: 'TRAILER',
        level: certain || squashedLater ? Level.PROVEN : Level.WEAK,
        confidence: certain ? CONFIDENCE.trailer : squashedLater ? CONFIDENCE.distantTrailer : CONFIDENCE.strayTrailer,
        roles: [makerRole(commit)],
        summary: `The commit's message names session ${name}${named.length > 1 ? ', and this is the nearest run with that key' : ''}.`,
      },
    ];
  });
}
