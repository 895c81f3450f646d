import { actorOf, type Case, type PlacedCommit } from '../../derive/attribution/case.ts';
import { LONGEST_WINDOW, NEAREST_WINDOW_MARGIN } from '../../derive/attribution/limits.ts';
import { ascending, distinct, entryOf, groupBy, indexBy } from '../../model/collections.ts';
import { shaPrefix } from '../../model/keys.ts';
import { checkpointTrailers, sessionTrailers } from '../../model/messages.ts';
import type { Binding } from '../../model/sessions.ts';
import type { Period } from '../../model/time.ts';
import { Timeline } from '../../model/timeline.ts';
import type { Database } from '../../store/database.ts';
import { checkpointsBy, claimantsOf, correctionsBy } from '../../store/derived/attributions.ts';
import {
  bindingsNamed,
  bindingsOfMembers,
  loadBindings,
  loadRecords,
  missingIn,
} from '../../store/derived/bindings.ts';

type Testimony = Pick<Case, 'sessionsNamed' | 'checkpointed' | 'claimants' | 'bystanders' | 'corrections'>;

export interface Witnesses {
  projects: (string | null)[];
  /** `forms` are the commit's earlier forms, whose corrections hold for it too. */
  about(commit: PlacedCommit, forms: string[]): Testimony;
}

const startsBefore = ({ authoredAt }: PlacedCommit): Period => ({
  from: authoredAt - LONGEST_WINDOW,
  to: authoredAt + NEAREST_WINDOW_MARGIN,
});
const byId = ascending<Binding>(({ id }) => id);

/** What trailers, checkpoints, records and people say of a batch of commits. */
export async function loadWitnesses(tx: Database, batch: PlacedCommit[], forms: string[]): Promise<Witnesses> {
  const shas = batch.map(({ sha }) => sha);
  const links = await checkpointsBy(
    tx,
    'checkpoint',
    batch.flatMap(({ message }) => checkpointTrailers(message)),
  );
  const checkpoints = groupBy(links, ({ checkpoint }) => checkpoint);
  const names = [
    ...batch.flatMap(({ message }) => sessionTrailers(message)),
    ...links.map(({ sessionKey }) => sessionKey),
  ];
  const named = new Map<string, Binding[]>();
  for (const binding of await bindingsNamed(tx, distinct(names.map((name) => name.toLowerCase())))) {
    for (const name of distinct([binding.key.toLowerCase(), binding.harnessKey?.toLowerCase()]))
      entryOf(named, name, (): Binding[] => []).push(binding);
  }

  const unbound = (await loadBindings(tx, await claimantsOf(tx, shas))).filter(({ kind }) => kind === 'MISSING');
  const claimants = indexBy(unbound, ({ id }) => id);
  const records = await loadRecords(tx, [...claimants.keys()]);
  const claims = groupBy(
    records.flatMap(({ id, claims }) => claims.map((sha) => ({ id, sha }))),
    ({ sha }) => shaPrefix(sha),
  );
  const missing = await missingIn(tx, batch.map(startsBefore));
  const windows = new Timeline(missing, ({ startedAt }) => [startedAt]);

  const corrections = await correctionsBy(tx, 'sha', [...shas, ...forms]);
  const subjects = (
    await bindingsOfMembers(
      tx,
      corrections.map(({ subject }) => subject),
    )
  ).sort(byId);
  const sessionOf = (subject: string): Binding | undefined =>
    subjects.find(({ id }) => id === subject) ??
    subjects.find(({ trajectoryId, kind }) => trajectoryId === subject && kind !== 'CONTESTED');
  return {
    projects: missing.map(({ project }) => project),
    about(commit, earlier) {
      const own = corrections
        .filter(({ sha }) => sha === commit.sha || earlier.includes(sha))
        .sort(ascending(({ at }) => at));
      const resolved = own.flatMap((correction) =>
        distinct([sessionOf(correction.subject)]).map((session) => ({ ...correction, actor: actorOf(session) })),
      );
      const claiming = claims.get(shaPrefix(commit.sha))?.filter(({ sha }) => commit.sha.startsWith(sha)) ?? [];
      return {
        sessionsNamed: (name) => named.get(name.toLowerCase()) ?? [],
        checkpointed: distinct(
          checkpointTrailers(commit.message)
            .flatMap((id) => checkpoints.get(id) ?? [])
            .map(({ sessionKey }) => sessionKey),
        ),
        claimants: distinct(claiming.map(({ id }) => claimants.get(id))),
        bystanders: windows
          .within(startsBefore(commit))
          .filter(({ endedAt }) => (endedAt ?? 0) + NEAREST_WINDOW_MARGIN >= commit.authoredAt),
        corrections: [...indexBy(resolved, ({ actor }) => actor.id).values()],
      };
    },
  };
}
