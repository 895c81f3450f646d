import type { Case, PlacedCommit, RootedEdit } from '../../derive/attribution/case.ts';
import { lookbackFrom, lookbackOf } from '../../derive/attribution/limits.ts';
import type { Places } from '../../derive/places.ts';
import type { Edge } from '../../model/attribution.ts';
import { distinct, groupBy } from '../../model/collections.ts';
import { unite } from '../../model/time.ts';
import type { Database } from '../../store/database.ts';
import { loadCommands, loadEdits } from './calls.ts';
import { type Kin, pathPeriods } from './kin.ts';
import { loadLandings } from './landings.ts';
import { loadSweeps } from './sweeps.ts';
import { loadWitnesses } from './witnesses.ts';

export interface Cases {
  /** Every folder that a case may ask about. */
  folders: (string | null)[];
  edits: RootedEdit[];
  caseOf(commit: PlacedCommit, places: Places, edgesOf: (sha: string) => Edge[]): Case;
}

/** Loads what a batch of commits needs, with a number of statements that does not depend on its size. */
export async function loadCases(tx: Database, batch: PlacedCommit[], kin: Kin): Promise<Cases> {
  const inherited = kin.relations.filter(({ kind }) => kind !== 'revert');
  const byTarget = groupBy(inherited, ({ target }) => target);
  const sourcesOf = ({ sha }: PlacedCommit) =>
    (byTarget.get(sha) ?? []).map(({ kind, source }) => ({ kind, commit: kin.commits.get(source) as PlacedCommit }));
  const lookbacks = new Map(
    batch.map((commit) => [
      commit,
      unite([...lookbackOf(commit), ...sourcesOf(commit).map((source) => lookbackFrom(source.commit.authoredAt))]),
    ]),
  );
  const commands = await loadCommands(tx, batch);
  const edits = await loadEdits(tx, lookbacks);
  const sweeps = await loadSweeps(tx, batch);
  const edited = [...lookbacks].flatMap(([commit, periods]) =>
    pathPeriods(
      commit.files.map(({ path }) => path).filter((path) => edits.to(commit, path).all.length),
      periods,
    ),
  );
  const landings = await loadLandings(tx, edited, kin.commits);
  const witnesses = await loadWitnesses(
    tx,
    batch,
    inherited.map(({ source }) => source),
  );
  const rooted = [...edits.all, ...sweeps.all];
  return {
    edits: rooted,
    folders: [
      ...distinct(rooted.map(({ root }) => root)),
      ...commands.all.map(({ cwd }) => cwd),
      ...witnesses.projects,
    ],
    caseOf(commit, places, edgesOf) {
      const sources = sourcesOf(commit).map((source) => ({ ...source, edges: edgesOf(source.commit.sha) }));
      const lookback = lookbacks.get(commit) ?? [];
      const sourceShas = new Set(sources.map((source) => source.commit.sha));
      const forms = sources
        .filter(({ kind }) => kind === 'form' || sources.length === 1)
        .map((source) => source.commit.sha);
      return {
        commit,
        places,
        sources,
        lookback,
        commands: commands.about(commit),
        commitsNear: commands.commitsNear,
        editsTo: (path) => edits.to(commit, path),
        ...sweeps.before(commit),
        landings: (path) => landings(commit, path, lookback, sourceShas),
        ...witnesses.about(commit, forms),
      };
    },
  };
}
