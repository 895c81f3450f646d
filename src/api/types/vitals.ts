import type { Claimed, Figures, Rate, Shipped } from '../../insights/figures.ts';
import type { Plateau } from '../../insights/plateau.ts';
import { type Goal, type Vitals, type VitalsDay, vitalsOf } from '../../insights/vitals.ts';
import { NAMES_SHOWN, vitalsLine } from '../../insights/vitals-line.ts';
import { UserError } from '../../model/errors.ts';
import { nextMinute } from '../../model/time.ts';
import { sessionListing } from '../../store/reads/sessions.ts';
import { isUnlanded } from '../../store/reads/shipped.ts';
import { builder, enumOf } from '../builder.ts';
import type { Context } from '../context.ts';
import { SUMS_A_TABLE } from '../limits.ts';
import { sessionPage } from '../links.ts';
import type { PageArgs } from '../paging.ts';
import { Sessions } from '../refs.ts';
import { resolveFilter, VitalsFilter } from './inputs.ts';

const MAX_DAYS = 3660;

const RateType = builder.objectRef<Rate>('Rate').implement({
  description: 'A mean or a share, and how much of the period it rests on.',
  fields: (t) => ({
    value: t.exposeFloat('value', { description: 'From 0 to 1.' }),
    sessions: t.exposeInt('sessions', { description: 'How many sessions it is taken over.' }),
    coverage: t.exposeFloat('coverage', { description: "Their share of the period's sessions." }),
  }),
});

const ShippedType = builder.objectRef<Shipped>('Shipped').implement({
  description: 'Credited work, each change once, by its author date.',
  fields: (t) => ({
    sessions: t.exposeInt('sessions', { description: 'Sessions with credit for it.' }),
    commits: t.exposeInt('commits', { description: 'Commits other than merges.' }),
    insertions: t.exposeInt('insertions', {
      description: 'Lines added. Of a commit that a person made, only those that sessions wrote.',
    }),
    deletions: t.exposeInt('deletions', { description: 'Lines removed, counted in the same way.' }),
  }),
});

const FiguresInterface = builder.interfaceRef<Figures>('Figures').implement({
  description: 'How the fleet did in a period. A figure with no data is null, never 0.',
  fields: (t) => {
    const rate = (name: 'quality' | 'highValue' | 'productive' | 'meanGrade', description: string) =>
      t.expose(name, { type: RateType, nullable: true, description });
    return {
      sessions: t.exposeInt('sessions', { description: 'Root sessions that started in it.' }),
      coverage: t.exposeFloat('coverage', {
        nullable: true,
        description: 'The share of them that are soundly bound and have a known outcome.',
      }),
      quality: rate('quality', 'The mean clean alignment grade.'),
      highValue: rate('highValue', 'The share of those grades at 0.7 or more, or at the configured threshold.'),
      productive: rate('productive', 'The productive share of soundly bound sessions with a known outcome.'),
      meanGrade: rate('meanGrade', 'The mean clean productivity grade.'),
      shipped: t.expose('shipped', {
        type: ShippedType,
        nullable: true,
        description: 'Null when nothing was shipped.',
      }),
      unattributed: t.exposeInt('unattributed', {
        description: "Commits that no session has credit for. Only the filter's repository and path apply.",
      }),
    };
  },
});

const Day = builder.objectRef<VitalsDay>('VitalsDay').implement({
  description: 'The part of a window that falls on one UTC day.',
  interfaces: [FiguresInterface],
  fields: (t) => ({
    date: t.string({ description: 'As 2026-01-31.', resolve: ({ day }) => new Date(day).toISOString().slice(0, 10) }),
  }),
});

const GoalType = builder.objectRef<Goal>('Goal').implement({
  description: 'A set of categories that the configuration names.',
  fields: (t) => ({
    name: t.exposeString('name', { description: 'Its name.' }),
    productiveSessions: t.exposeInt('productiveSessions', { description: 'One is enough to meet it.' }),
  }),
});

const ClaimedType = builder.objectRef<Claimed>('ClaimedFigures').implement({
  description: 'What records alone say, for sessions with no soundly bound trajectory. None of it is checked.',
  fields: (t) => ({
    sessions: t.exposeInt('sessions', { description: 'How many such sessions there are.' }),
    productive: t.exposeFloat('productive', {
      nullable: true,
      description: 'The productive share of those whose record has an outcome.',
    }),
    meanGrade: t.exposeFloat('meanGrade', { nullable: true, description: 'Their mean productivity grade.' }),
    commits: t.exposeInt('commits', {
      description: 'The commits that they list, each once, less those that are refuted.',
    }),
  }),
});

const PlateauKind = enumOf<Plateau['kind']>(
  'PlateauKind',
  'A sign that the fleet has stopped improving or exploring.',
  {
    CATEGORY_MONOTONY: 'A category that was used in the last 30 days is under 5% of the window.',
    TS_CONVERGENCE: "One arm's posterior variance is under 0.02 while another has under 5% of the pulls.",
    SCORE_PLATEAU: 'Quality is flat or falling over at least three graded days.',
  },
);

const PlateauType = builder.objectRef<Plateau>('Plateau').implement({
  description: 'One sign of a plateau, with its details.',
  fields: (t) => ({
    kind: t.expose('kind', { type: PlateauKind, description: 'Which sign.' }),
    summary: t.exposeString('summary', { description: 'The figures behind it.' }),
    neglected: t.exposeStringList('neglected', { description: 'The categories or arms that get too little.' }),
  }),
});

const unlandedIn = (context: Context, { filter }: Vitals, args: PageArgs) =>
  sessionPage(context, args, true, {
    name: ['unlanded', filter],
    listing: () => sessionListing(filter, 'STARTED_AT', isUnlanded),
  });

const VitalsType = builder.objectRef<Vitals>('Vitals').implement({
  description: 'How the fleet did in a window.',
  interfaces: [FiguresInterface],
  fields: (t) => ({
    since: t.expose('since', { type: 'DateTime', description: "The window's start." }),
    until: t.expose('until', { type: 'DateTime', description: "The window's end, which is not part of it." }),
    goalsMet: t.exposeFloat('goalsMet', {
      nullable: true,
      description: 'The share of the configured goals that have a productive session.',
    }),
    goals: t.expose('goals', { type: [GoalType], description: 'The configured goals.' }),
    claimed: t.expose('claimed', {
      type: ClaimedType,
      nullable: true,
      description: 'Null if every session is soundly bound.',
    }),
    plateau: t.expose('plateau', { type: [PlateauType], description: 'The signs of a plateau that show.' }),
    daily: t.expose('daily', { type: [Day], description: 'The same figures for each day, oldest first.' }),
    unlanded: t.field({
      type: Sessions.connection,
      description: 'Finished sessions whose edits are still in no commit, newest first.',
      args: t.arg.connectionArgs(),
      resolve: (vitals, args, context) => unlandedIn(context, vitals, args),
    }),
    line: t.string({
      description:
        "One line for the next session's context: Vitals (7d): quality=0.71, ..., shipped=93sess/228commits/+18472/-619lines",
      async resolve(vitals, _, context) {
        const page = await unlandedIn(context, vitals, { first: NAMES_SHOWN });
        const keys = page.edges.map(({ node }) => node.key);
        const total = page.pageInfo().hasNextPage ? await page.totalCount() : keys.length;
        return vitalsLine(vitals, { keys, total }, context.service.config.thresholds.lowCoverage);
      },
    }),
  }),
});

builder.queryField('vitals', (t) =>
  t.field({
    type: VitalsType,
    description: 'How the fleet did in the days before `until`.',
    args: {
      days: t.arg.int({ required: true, defaultValue: 7, description: `From 1 to ${MAX_DAYS}.` }),
      until: t.arg({ type: 'DateTime', description: 'Now, by default.' }),
      filter: t.arg({ type: VitalsFilter, description: 'Which work.' }),
    },
    extensions: SUMS_A_TABLE,
    async resolve(_, { days, until, filter }, context) {
      if (days < 1 || days > MAX_DAYS) throw new UserError(`days is from 1 to ${MAX_DAYS}.`);
      const window = { ...(await resolveFilter(context, filter)), days, until: until ?? nextMinute() };
      return context.reads.once(['vitals', window], (db) => vitalsOf(db, context.service.config, window));
    },
  }),
);
