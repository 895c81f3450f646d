import { settlePieces } from '../../derive/attribution/relations.ts';
import { standingsOf } from '../../derive/attribution/standing.ts';
import type { Relation } from '../../model/attribution.ts';
import { distinct, indexBy } from '../../model/collections.ts';
import type { Database } from '../../store/database.ts';
import { edgeEnds, relationsTouching, saveStandings } from '../../store/derived/attributions.ts';
import { headsOf, loadCommits, placementsOf } from '../../store/derived/commits.ts';
import { markDirty } from '../../store/derived/dirty.ts';

/** Keys: SHAs of commits that have, or had, a relation. */
export async function standingStage(tx: Database, keys: string[]): Promise<void> {
  const family = new Set(keys);
  const relations = new Map<string, Relation>();
  for (let frontier = keys; frontier.length; ) {
    const found = await relationsTouching(tx, frontier);
    for (const relation of found) relations.set(`${relation.source} ${relation.target}`, relation);
    frontier = distinct(found.flatMap(({ source, target }) => [source, target])).filter((sha) => !family.has(sha));
    for (const sha of frontier) family.add(sha);
  }
  const placementOf = await placementsOf(tx, [...family]);
  const contenders = (await headsOf(tx, [...family])).map((head) => ({ ...head, reach: placementOf(head.sha).reach }));
  const pieces = [...relations.values()].filter(({ kind }) => kind === 'piece');
  const split = await loadCommits(tx, distinct(pieces.flatMap(({ source, target }) => [source, target])));
  const settled = settlePieces(
    [...relations.values()],
    indexBy(split, ({ sha }) => sha),
  );
  const changed = await saveStandings(
    tx,
    standingsOf(
      indexBy(contenders, ({ sha }) => sha),
      settled,
    ),
  );
  await markDirty(
    tx,
    'rollup',
    (await edgeEnds(tx, 'sha', changed)).map(({ sessionId }) => sessionId),
  );
}
