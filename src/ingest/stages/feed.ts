import { isDeepStrictEqual } from 'node:util';
import { distinct, indexBy } from '../../model/collections.ts';
import { channelOf, DEFAULT_DIMENSION, gradeReward, type Reward } from '../../model/sessions.ts';
import type { Database } from '../../store/database.ts';
import { appendToFeed, type FeedEntry, latestFeedEntries, type SessionRow } from '../../store/derived/sessions.ts';
import { exclusionsIn } from '../../store/tables/derived.ts';

type Entry = Omit<FeedEntry, 'seq' | 'replaces'>;

function entriesOf(session: SessionRow): Entry[] {
  const {
    id: sessionId,
    key,
    startedAt,
    harness,
    chosenModel,
    chosenCategory,
    contextTier,
    abGroup,
    runType,
    recorded,
  } = session;
  const arm = { harness, model: chosenModel, category: chosenCategory, contextTier, abGroup, runType, recorded };
  const exclusions = exclusionsIn(session.exclusions);
  const grades = new Map(Object.entries(session.grades ?? {}));
  const entry = (dimension: string | null, reward: Reward): Entry => ({
    channel: channelOf(dimension),
    sessionId,
    key,
    startedAt,
    arm,
    withdrawn: false,
    ...reward,
  });
  return [
    entry(null, { value: session.evidenceReward, exclusions }),
    ...distinct([DEFAULT_DIMENSION, ...grades.keys()]).map((dimension) =>
      entry(dimension, gradeReward(exclusions, grades.get(dimension))),
    ),
  ];
}

const slotOf = ({ sessionId, channel }: Entry): string => `${sessionId} ${channel}`;

/** Appends an entry wherever the feed no longer says what is true of a session. An id without a session is withdrawn. */
export async function updateFeed(tx: Database, ids: string[], sessions: SessionRow[]): Promise<void> {
  const latest = indexBy(await latestFeedEntries(tx, ids), slotOf);
  const current = indexBy(sessions.filter(({ parentId }) => parentId === null).flatMap(entriesOf), slotOf);
  const withdrawals = [...latest]
    .filter(([slot, { withdrawn }]) => !withdrawn && !current.has(slot))
    .map(([, { seq, ...entry }]) => ({ ...entry, value: null, exclusions: [], withdrawn: true, replaces: seq }));
  const changes = [...current].flatMap(([slot, entry]) => {
    const { seq = null, replaces: _replaces, ...said } = latest.get(slot) ?? {};
    return isDeepStrictEqual(said, entry) ? [] : [{ ...entry, replaces: seq }];
  });
  await appendToFeed(tx, [...withdrawals, ...changes.sort((a, b) => a.startedAt - b.startedAt)]);
}
