import { GROUP_ORDERS, type Group, groupsOf } from '../../insights/breakdown.ts';
import { ascending, distinct } from '../../model/collections.ts';
import { UserError } from '../../model/errors.ts';
import { countGroupCommits, type Facet, tallyGroups } from '../../store/reads/breakdown.ts';
import { builder, enumOf, mappedEnumOf } from '../builder.ts';
import { LIMITS, SUMS_A_TABLE } from '../limits.ts';
import { checkPageSize } from '../paging.ts';
import { dimensionArg, resolveFilter, SessionFilter } from './inputs.ts';

const FacetEnum = mappedEnumOf<Facet>('BreakdownFacet', 'Something to group work by.', {
  MODEL: ['model', "The session's model, in normal form."],
  HARNESS: ['harness', "The session's harness."],
  CATEGORY: ['category', "The category in the session's record."],
  DIRECTORY: ['directory', 'The folder of each file that it has credit for, to the given depth.'],
  FILE: ['file', 'Each file that it has credit for.'],
});

const OrderEnum = enumOf<keyof typeof GROUP_ORDERS>('BreakdownOrder', 'Which groups come first.', {
  SESSIONS: 'The most sessions.',
  COMMITS: 'The most commits.',
  LINES: 'The most lines added and removed.',
  REVERTS: 'The most reverted commits.',
  LOWEST_GRADE: 'The lowest mean grade.',
});

const FACET = { nullable: true, description: 'Null if unknown, or if the work is not grouped by it.' } as const;

const GroupType = builder.objectRef<Group>('BreakdownGroup').implement({
  description: 'Work that has the same facets. A session or a commit counts once in each group that it touches.',
  fields: (t) => ({
    name: t.exposeString('name', { description: 'Its facets, with ? for an unknown one.' }),
    model: t.exposeString('model', FACET),
    harness: t.exposeString('harness', FACET),
    category: t.exposeString('category', FACET),
    directory: t.exposeString('directory', FACET),
    file: t.exposeString('file', FACET),
    sessions: t.exposeInt('sessions', { description: 'Root sessions.' }),
    commits: t.exposeInt('commits', { description: 'Credited commits, each change once.' }),
    reverts: t.exposeInt('reverts', { description: 'Those that were reverted.' }),
    insertions: t.exposeFloat('insertions', { description: 'Lines that the sessions added in them.' }),
    deletions: t.exposeFloat('deletions', { description: 'Lines that the sessions removed in them.' }),
    meanGrade: t.exposeFloat('meanGrade', {
      nullable: true,
      description: 'The mean clean grade. Null if there is none.',
    }),
    graded: t.exposeInt('graded', { description: 'How many sessions that mean is taken over.' }),
    outputTokens: t.exposeFloat('outputTokens', {
      nullable: true,
      description: 'Of the whole sessions, with their subagents. Null if unknown.',
    }),
  }),
});

builder.queryField('breakdown', (t) =>
  t.field({
    type: [GroupType],
    description: 'Compares work: which models touch which parts of the code, or in which files low grades cluster.',
    args: {
      by: t.arg({ type: [FacetEnum], required: true, description: 'What makes a group.' }),
      depth: t.arg.int({ required: true, defaultValue: 1, description: 'How many folders name a directory.' }),
      filter: t.arg({
        type: SessionFilter,
        description: 'Which sessions. A path prefix also picks which of their files count.',
      }),
      dimension: dimensionArg(t.arg),
      orderBy: t.arg({
        type: OrderEnum,
        required: true,
        defaultValue: 'SESSIONS',
        description: 'Which groups come first.',
      }),
      minSessions: t.arg.int({ required: true, defaultValue: 1, description: 'Leave out groups with fewer.' }),
      first: t.arg.int({
        required: true,
        defaultValue: LIMITS.defaultPage,
        description: `How many groups, at most ${LIMITS.page}.`,
      }),
    },
    extensions: SUMS_A_TABLE,
    async resolve(_, { by, depth, dimension, orderBy, minSessions, ...args }, context) {
      const first = checkPageSize(args.first);
      if (depth < 1) throw new UserError('depth is at least 1.');
      const query = {
        by: distinct(by),
        depth,
        dimension,
        filter: await resolveFilter(context, args.filter),
      };
      const groups = await context.reads.once(['breakdown', query], async (db) =>
        groupsOf(query.by, ...(await Promise.all([tallyGroups(db, query), countGroupCommits(db, query)]))),
      );
      return groups
        .filter(({ sessions }) => sessions >= minSessions)
        .sort(ascending(GROUP_ORDERS[orderBy]))
        .slice(0, first);
    },
  }),
);
