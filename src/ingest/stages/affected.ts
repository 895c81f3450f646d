import { LOOKBACK, NEAREST_WINDOW_MARGIN, reachOf } from '../../derive/attribution/limits.ts';
import { distinct } from '../../model/collections.ts';
import { commitKey } from '../../model/keys.ts';
import type { Binding } from '../../model/sessions.ts';
import { ALL_TIME, type Instant, MINUTE, type Period, widen } from '../../model/time.ts';
import type { Database } from '../../store/database.ts';
import { type CommandRow, commandsOf, editNotesOf, movesFrom } from '../../store/derived/actions.ts';
import { checkpointsBy, correctionsBy, edgeEnds } from '../../store/derived/attributions.ts';
import { loadRecords } from '../../store/derived/bindings.ts';
import { commitsChanging, commitsKeyed, headsIn, headsOf } from '../../store/derived/commits.ts';
import { sweptPeriods } from './sweeps.ts';

// Which commits a fact can bear on. These mirror how `cases.ts` gathers the facts for a commit, and may only err
// towards too many: a commit that is missed here would keep edges that a rebuild would not give it.

const shasOf = (rows: { sha: string }[]): string[] => rows.map(({ sha }) => sha);

/** When the commits are dated that can look back to an instant. */
export const lookingBackTo = (at: Instant): Period => ({ from: at - MINUTE, to: at + LOOKBACK + MINUTE });

export async function commitsAffectedByCommands(db: Database, commands: CommandRow[]): Promise<string[]> {
  const keys = commands.flatMap(({ key, at }) => (key === null ? [] : [{ ...lookingBackTo(at), key }]));
  return [
    ...shasOf(await headsIn(db, commands.map(reachOf))),
    ...shasOf(await headsOf(db, distinct(commands.map(({ sha }) => sha)))),
    ...shasOf(await commitsKeyed(db, keys)),
  ];
}

export async function commitsAffectedByTrajectories(db: Database, ids: string[]): Promise<string[]> {
  const edits = await editNotesOf(db, ids);
  const moves = await movesFrom(db, distinct(edits.map(({ path }) => path)));
  const paths = [...edits, ...moves].map(({ path, at }) => ({ ...lookingBackTo(at), key: path }));
  return [
    ...(await commitsChanging(db, paths)),
    ...shasOf(await headsIn(db, sweptPeriods(edits))),
    ...(await commitsAffectedByCommands(db, await commandsOf(db, ids))),
  ];
}

/** `bindings` holds the sessions both as they were and as they are. */
export async function commitsAffectedBySessions(db: Database, bindings: Binding[]): Promise<string[]> {
  const ids = distinct(bindings.map(({ id }) => id));
  const names = distinct(bindings.flatMap(({ key, harnessKey }) => [key, harnessKey]));
  const checkpoints = await checkpointsBy(db, 'sessionKey', names);
  const keys = [
    ...names.map(commitKey.session),
    ...checkpoints.map(({ checkpoint }) => commitKey.checkpoint(checkpoint)),
  ];
  const missing = bindings.filter(({ kind }) => kind === 'MISSING');
  const windows = missing.flatMap(({ startedAt: from, endedAt: to }) =>
    from === null || to === null ? [] : [widen({ from, to }, NEAREST_WINDOW_MARGIN)],
  );
  const claims = (
    await loadRecords(
      db,
      missing.map(({ id }) => id),
    )
  ).flatMap((record) => record.claims);
  return [
    ...shasOf(await edgeEnds(db, 'sessionId', ids)),
    ...shasOf(
      await correctionsBy(db, 'subject', distinct([...ids, ...bindings.map(({ trajectoryId }) => trajectoryId)])),
    ),
    ...shasOf(
      await commitsKeyed(
        db,
        keys.map((key) => ({ ...ALL_TIME, key })),
      ),
    ),
    ...shasOf(await headsIn(db, windows)),
    ...shasOf(await headsOf(db, claims)),
  ];
}
