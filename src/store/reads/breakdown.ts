import { type SQL, sql } from 'drizzle-orm';
import type { Exclusion, GradeState } from '../../model/sessions.ts';
import type { Database } from '../database.ts';
import { startsWith } from '../sql.ts';
import { commitStates, edges, MINOR_SHARE, sessionFiles, sessions } from '../tables/derived.ts';
import {
  allOf,
  given,
  gradeIn,
  inSpan,
  isCredited,
  isFileIn,
  isHeld,
  matchesSession,
  type SessionFilter,
} from './filters.ts';
import { byFirst, commaList, select } from './query.ts';
import { selectTallies } from './tallies.ts';

export type Facet = 'model' | 'harness' | 'category' | 'directory' | 'file';
export type Facets = Partial<Record<Facet, string | null>>;

export interface BreakdownQuery {
  by: Facet[];
  /** How many folders of a path name its directory. */
  depth: number;
  filter: SessionFilter;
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

export function tallyGroups(db: Database, query: BreakdownQuery & { dimension: string }): Promise<GroupTally[]> {
  const { by, depth, filter, dimension } = query;
  const { state, score } = gradeIn(dimension);
  const parts = columnsOf(by.filter(isOfPath), depth);
  // The planner cannot carry a period into the grouping by itself.
  const recent = given(
    filter.since,
    () => sql`session_id in (select id from ${sessions} where ${inSpan(sessions.startedAt, filter)})`,
  );
  const touched = sql`join (select ${commaList([sql`session_id`, ...parts])}, sum(insertions) as insertions, sum(deletions) as deletions
    from ${sessionFiles} where ${allOf(isFileIn(filter), recent)} ${byFirst(parts.length + 1)}) touched on session_id = id`;
  const lines = sql.raw(needsFiles(query) ? 'touched' : 'sessions');
  const keys = by.flatMap((facet) => (isOfPath(facet) ? sql`${sql.identifier(facet)}` : columnsOf([facet], depth)));
  return selectTallies(
    db,
    sql`select ${commaList([...keys, sql`exclusions`])}, ${state} as state, count(*) as sessions, sum(${score}) as scores,
        sum(output_tokens) as "outputTokens", sum(${lines}.insertions) as insertions, sum(${lines}.deletions) as deletions
      from ${sessions} ${needsFiles(query) ? touched : sql``} where ${matchesSession(filter)} ${byFirst(by.length + 2)}`,
  );
}

/** A commit that two sessions of a group share counts once. */
export function countGroupCommits(db: Database, query: BreakdownQuery): Promise<GroupCommits[]> {
  const { by, depth, filter } = query;
  const names = by.map((facet) => sql`${sql.identifier(facet)}`);
  const columns = columnsOf(by, depth);
  const paths = needsFiles(query) ? sql`, jsonb_to_recordset(${edges.files}) as changed(path text collate "C")` : sql``;
  const eachCommit = (worth: SQL, also?: SQL): SQL => {
    const conditions = allOf(
      sql`authored and counted and ${isCredited(edges.level)}`,
      matchesSession(filter),
      given(filter.repositoryId, (id) => isHeld(edges.sha, id)),
      given(filter.pathPrefix || null, (prefix) => startsWith(sql`path`, prefix)),
      also,
    );
    return sql`select ${commaList([...columns, sql`reverted_by is not null as reverted`])}, sha, ${worth} as worth
      from ${edges} join ${commitStates} using (sha) join ${sessions} on id = session_id ${paths}
      where ${conditions} ${byFirst(by.length + 2)}`;
  };
  const counts = (commits: SQL): SQL =>
    sql`select ${commaList([...names, sql`worth as commits`])}, worth * reverted::int as reverts from (${commits}) credited`;
  // Summing the sessions' own counts and taking off the repeats spares reading every edge.
  const parts =
    needsFiles(query) || filter.repositoryId
      ? counts(eachCommit(sql`1`))
      : sql`select ${commaList([...columns, sql`commits, reverts`])} from ${sessions} where ${matchesSession(filter)}
          union all ${counts(eachCommit(sql`1 - count(*)::int`, sql`sha in (select sha from ${edges} where ${MINOR_SHARE})`))}`;
  return select(
    db,
    sql`select ${commaList([...names, sql`sum(commits) as commits`])}, sum(reverts) as reverts
      from (${parts}) parts ${byFirst(by.length)} having sum(commits) > 0`,
  );
}
