import { bigserial, boolean, doublePrecision, index, integer, primaryKey, text } from 'drizzle-orm/pg-core';
import type { Scope } from '../../model/access.ts';
import type { Correction } from '../../model/ledger.ts';
import type { ArmAttributes, Exclusion } from '../../model/sessions.ts';
import { json, name, table, whole } from './columns.ts';

// What no source can give again. A rebuild never touches it.

/** One row. */
export const storeInfo = table('store_info', {
  one: boolean().primaryKey(),
  /** Tells this store's feed cursors from another's. */
  id: text().notNull(),
  /** Masks line fingerprints. Only readers are given it. */
  seed: integer().notNull(),
  /** The version of the rules that made the derived data. */
  rules: integer().notNull(),
  /** Grows whenever what the API serves may have changed. */
  generation: whole().notNull(),
  /** Rows written since the tables were last vacuumed and analysed. */
  churn: whole().notNull(),
});

export const grades = table(
  'grades',
  {
    id: name().primaryKey(),
    subject: name().notNull(),
    dimension: text().notNull(),
    score: doublePrecision().notNull(),
    grader: text().notNull(),
    reason: text(),
    digest: text().notNull(),
    at: whole().notNull(),
  },
  (t) => [index().on(t.subject)],
);

export const corrections = table(
  'corrections',
  {
    sha: name().notNull(),
    subject: name().notNull(),
    verdict: text().$type<Correction['verdict']>().notNull(),
    reason: text(),
    author: text(),
    at: whole().notNull(),
  },
  (t) => [primaryKey({ columns: [t.sha, t.subject] }), index().on(t.subject)],
);

/** Only the deriver appends, under its lock, so the order of `seq` is the order of commit. */
export const rewardFeed = table(
  'reward_feed',
  {
    seq: bigserial({ mode: 'number' }).notNull(),
    channel: name().notNull(),
    sessionId: name().notNull(),
    key: text().notNull(),
    startedAt: whole().notNull(),
    arm: json<ArmAttributes>().notNull(),
    value: doublePrecision(),
    exclusions: json<Exclusion[]>().notNull(),
    withdrawn: boolean().notNull(),
    /** The entry that this one corrects. */
    replaces: whole(),
  },
  (t) => [primaryKey({ columns: [t.channel, t.seq] }), index().on(t.sessionId)],
);

/** Ids of records and trajectories that are never to be stored again. */
export const tombstones = table('tombstones', { id: name().primaryKey() });

export const tokens = table('tokens', {
  name: name().primaryKey(),
  hash: name().notNull().unique(),
  scopes: json<Scope[]>().notNull(),
  createdAt: whole().notNull(),
});
