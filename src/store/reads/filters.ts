import { and, eq, gte, isNull, lt, or, type SQL, type SQLWrapper, sql } from 'drizzle-orm';
import { Level } from '../../model/attribution.ts';
import { isPresent } from '../../model/collections.ts';
import { normalModel } from '../../model/models.ts';
import type { BindingKind, Outcome } from '../../model/sessions.ts';
import type { Instant } from '../../model/time.ts';
import { startsWith } from '../sql.ts';
import { sessionFiles, sessionRepositories, sessions } from '../tables/derived.ts';
import { commitFiles, holdings } from '../tables/facts.ts';

export type Optional<T> = { [K in keyof T]?: T[K] | null };

/** `since` is included and `until` is not. */
export type Span = Optional<{ since: Instant; until: Instant }>;

/** Where in the code. */
export type Scope = Optional<{ repositoryId: string; pathPrefix: string }>;

export type Traits = Optional<{
  key: string;
  harness: string;
  model: string;
  category: string;
  outcome: Outcome;
  binding: BindingKind;
  runType: string;
  recorded: boolean;
}>;

export type SessionFilter = Span & Scope & Traits;

export const given = <T>(value: T | null | undefined, condition: (value: T) => SQL | undefined): SQL | undefined =>
  isPresent(value) ? condition(value) : undefined;

export const allOf = (...conditions: (SQL | undefined)[]): SQL => and(...conditions) ?? sql`true`;

export const inSpan = (time: SQLWrapper, { since, until }: Span): SQL =>
  allOf(
    given(since, (at) => gte(time, at)),
    given(until, (at) => lt(time, at)),
  );

export const isCredited = (level: SQLWrapper): SQL => sql`${level} <= ${sql.raw(String(Level.LIKELY))}`;

/** A condition on `sessions`. Undefined if no trait is asked for. */
export const hasTraits = (traits: Traits): SQL | undefined =>
  and(
    given(traits.key, (key) => or(eq(sessions.key, key), eq(sessions.harnessKey, key))),
    // A family's name finds all its versions, and a version's name finds that version alone.
    given(traits.model, (model) =>
      model.toLowerCase() === normalModel(model)
        ? eq(sessions.normalModel, normalModel(model))
        : eq(sessions.model, model),
    ),
    ...(['harness', 'category', 'outcome', 'binding', 'runType', 'recorded'] as const).map((trait) =>
      given(traits[trait], (value) => sql`${sessions[trait]} = ${value}`),
    ),
  );

export const inRepository = (repositoryId: string | SQL): SQL =>
  sql`exists (select from ${sessionRepositories} where session_id = ${sessions.id} and repository_id = ${repositoryId})`;

/** A condition on `sessionFiles`. */
export const isFileIn = ({ repositoryId, pathPrefix }: Scope): SQL =>
  allOf(
    isCredited(sessionFiles.level),
    given(repositoryId, (id) => eq(sessionFiles.repositoryId, id)),
    given(pathPrefix, (prefix) => startsWith(sessionFiles.path, prefix)),
  );

/** The root sessions that a filter lets through. */
export const matchesSession = (filter: SessionFilter): SQL =>
  allOf(
    isNull(sessions.parentId),
    inSpan(sessions.startedAt, filter),
    hasTraits(filter),
    filter.pathPrefix
      ? sql`exists (select from ${sessionFiles} where session_id = ${sessions.id} and ${isFileIn(filter)})`
      : given(filter.repositoryId, inRepository),
  );

export const isHeld = (sha: SQLWrapper, repositoryId?: string | SQL | null): SQL =>
  sql`exists (select from ${holdings} held where held.sha = ${sha} and held.reach > 0
    and ${allOf(given(repositoryId, (id) => sql`held.repository_id = ${id}`))})`;

export const isCommitIn = (sha: SQLWrapper, { repositoryId, pathPrefix }: Scope): SQL =>
  allOf(
    given(repositoryId, (id) => isHeld(sha, id)),
    pathPrefix
      ? sql`exists (select from ${commitFiles} changed where changed.sha = ${sha} and ${startsWith(sql`changed.path`, pathPrefix)})`
      : undefined,
  );

/** A session's latest grade in a dimension. */
export const gradeIn = (dimension: string): { state: SQL; score: SQL } => ({
  state: sql`(${sessions.grades} -> ${dimension}::text ->> 'state')`,
  score: sql`(${sessions.grades} -> ${dimension}::text -> 'score')::float8`,
});
