import { type SQL, sql } from 'drizzle-orm';
import type { Exclusion, GradeState } from '../../model/sessions.ts';
import type { Database } from '../database.ts';
import { startsWith } from '../sql.ts';
import { commitStates, edges, sessionFiles, sessions } from '../tables/derived.ts';
import { allOf, given, gradeIn, isCredited, isFileIn, isHeld, matchesSession, type SessionFilter } from './filters.ts';
import { byFirst, commaList, select } from './query.ts';
import { selectTallies } from './tallies.ts';

export type Facet = 'model' | 'harness' | 'category' | 'directory' | 'file';
export type Facets = Partial<Record<Facet, string | null>>;

export interface BreakdownQuery {
  by: Facet[];
  /** How many folders of a path name its directory. */
  depth: number;
  filter: SessionFilter;
  dimension: string;
}

export interface GroupTally extends Facets {
  exclusions: Exclusion[];
  state: GradeState | null;
  sessions: number;
  scores: number | null;
  outputTokens: number | null;
  insertions: number;
  deletions: number;
}

export interface GroupCommits extends Facets {
  commits: number;
  reverts: number;
}

const isOfPath = (facet: Facet): boolean => facet === 'directory' || facet === 'file';
const needsFiles = ({ by, filter }: BreakdownQuery): boolean => by.some(isOfPath) || Boolean(filter.pathPrefix);

/** The facets as columns. Those of a path are taken from the column `path`. */
function columnsOf(facets: Facet[], depth: number): SQL[] {
  const folders = sql`(string_to_array(path, '/'))[1:least(${depth}::int, length(path) - length(replace(path, '/', '')))]`;
  const values = {
    model: sessions.normalModel,
    harness: sessions.harness,
    category: sessions.category,
    directory: sql`coalesce(nullif(array_to_string(${folders}, '/'), ''), '.')`,
    file: sql`path`,
  };
  return facets.map((facet) => sql`${values[facet]} as ${sql.identifier(facet)}`);
}

export function tallyGroups(db: Database, query: BreakdownQuery): Promise<GroupTally[]> {
  const { by, depth, filter, dimension } = query;
  const { state, score } = gradeIn(dimension);
  const parts = columnsOf(by.filter(isOfPath), depth);
  const touched = sql`join (select ${commaList([sql`session_id`, ...parts])}, sum(insertions) as insertions, sum(deletions) as deletions
    from ${sessionFiles} where ${isFileIn(filter)} ${byFirst(parts.length + 1)}) touched on session_id = id`;
  const lines = sql.raw(needsFiles(query) ? 'touched' : 'sessions');
  const keys = by.flatMap((facet) => (isOfPath(facet) ? sql`${sql.identifier(facet)}` : columnsOf([facet], depth)));
  return selectTallies(
    db,
    sql`select ${commaList([...keys, sql`exclusions`])}, ${state} as state, count(*) as sessions, sum(${score}) as scores,
        sum(output_tokens) as "outputTokens", sum(${lines}.insertions) as insertions, sum(${lines}.deletions) as deletions
      from ${sessions} ${needsFiles(query) ? touched : sql``} where ${matchesSession(filter)} ${byFirst(by.length + 2)}`,
  );
}

/** Apart from the sessions' own counts, so that a commit that two sessions of a group share counts once. */
export function countGroupCommits(db: Database, query: BreakdownQuery): Promise<GroupCommits[]> {
  const { by, depth, filter } = query;
  const paths = needsFiles(query) ? sql`, jsonb_to_recordset(${edges.files}) as changed(path text collate "C")` : sql``;
  const conditions = allOf(
    sql`authored and counted and ${isCredited(edges.level)}`,
    matchesSession(filter),
    given(filter.repositoryId, (id) => isHeld(edges.sha, id)),
    given(filter.pathPrefix || null, (prefix) => startsWith(sql`path`, prefix)),
  );
  const names = by.map((facet) => sql`${sql.identifier(facet)}`);
  return select(
    db,
    sql`select ${commaList([...names, sql`count(*) as commits`])}, count(reverted_by) as reverts from (
      select distinct ${commaList([...columnsOf(by, depth), sql`sha`])}, reverted_by
      from ${edges} join ${commitStates} using (sha) join ${sessions} on id = session_id ${paths}
      where ${conditions}) credited ${byFirst(by.length)}`,
  );
}
