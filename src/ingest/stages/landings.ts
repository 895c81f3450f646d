import type { Landing, PlacedCommit } from '../../derive/attribution/case.ts';
import type { Side } from '../../derive/attribution/file-edits.ts';
import { ascending, distinct, groupBy } from '../../model/collections.ts';
import type { CommitFile } from '../../model/facts.ts';
import type { Period } from '../../model/time.ts';
import { Timeline } from '../../model/timeline.ts';
import { countEach } from '../../privacy/fingerprint.ts';
import type { Database } from '../../store/database.ts';
import { changesTo, type Placement, placementsOf } from '../../store/derived/commits.ts';
import type { Keyed } from '../../store/derived/periods.ts';

type Change = Landing & Placement & { sha: string; path: string; at: number };

function changeOf(file: CommitFile, commit: Omit<Change, 'copies' | 'path'>): Change {
  const counts: Partial<Record<Side, Map<number, number>>> = {};
  const copies = (side: Side, line: number): number => {
    counts[side] ??= countEach(file[side]);
    return counts[side].get(line) ?? 0;
  };
  const { sha, at, authoredAt, reach, repositoryIds } = commit;
  return { sha, at, authoredAt, reach, repositoryIds, path: file.path, copies };
}

export type Landings = (commit: PlacedCommit, path: string, lookback: Period[], sources: Set<string>) => Landing[];

/** The commits in which edits to these paths may have landed already. `loaded` need not be read again. */
export async function loadLandings(
  tx: Database,
  paths: Keyed<string>[],
  loaded: Map<string, PlacedCommit>,
): Promise<Landings> {
  const rows = await changesTo(tx, paths, [...loaded.keys()]);
  const placementOf = await placementsOf(tx, distinct(rows.map(({ sha }) => sha)));
  const wanted = new Set(paths.map(({ key }) => key));
  const changes = [
    ...rows.map((row) => changeOf(row, { ...row, ...placementOf(row.sha) })),
    ...[...loaded.values()].flatMap((commit) =>
      commit.files
        .filter(({ path }) => wanted.has(path))
        .map((file) => changeOf(file, { ...commit, at: Math.max(commit.authoredAt, commit.committedAt) })),
    ),
  ];
  const byPath = new Map(
    [...groupBy(changes, ({ path }) => path)].map(([path, own]) => [path, new Timeline(own, ({ at }) => [at])]),
  );
  return (commit, path, lookback, sources) =>
    (byPath.get(path)?.within(...lookback) ?? [])
      .filter(({ sha, authoredAt, reach }) => {
        const before = authoredAt < commit.authoredAt || commit.parents.includes(sha);
        // A commit that is less firmly in the history than this one is no ancestor of it, but a dropped attempt.
        return before && reach >= commit.reach && !sources.has(sha);
      })
      .sort(ascending(({ authoredAt }) => authoredAt));
}
