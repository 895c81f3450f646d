import { type Arm, armsOf, type Posterior, type Range } from '../../insights/arms.ts';
import { distinct, isPresent } from '../../model/collections.ts';
import { UserError } from '../../model/errors.ts';
import { DAY, nextMinute } from '../../model/time.ts';
import { type ArmAttribute, type ArmsQuery, tallyPulls } from '../../store/reads/tallies.ts';
import { builder, mappedEnumOf } from '../builder.ts';
import { SUMS_A_TABLE } from '../limits.ts';
import { ExclusionEnum } from './enums.ts';
import { basisArgs, dimensionOf, resolveFilter, SessionFilter } from './inputs.ts';

const Attribute = mappedEnumOf<ArmAttribute>('ArmAttribute', 'Something that is chosen for a session.', {
  HARNESS: ['harness', 'Its harness.'],
  MODEL: ['model', "Its record's model, else its trajectory's, in normal form."],
  CATEGORY: ['category', "Its record's recommended_category, else its category."],
  CONTEXT_TIER: ['contextTier', "Its record's context_tier."],
  AB_GROUP: ['abGroup', "Its record's ab_group."],
});

const RangeType = builder.objectRef<Range>('Range').implement({
  description: 'Values between two ends.',
  fields: (t) => ({
    low: t.exposeFloat('low', { description: 'The lower end.' }),
    high: t.exposeFloat('high', { description: 'The upper end.' }),
  }),
});

const PosteriorType = builder.objectRef<Posterior>('BetaPosterior').implement({
  description: "The Beta distribution of an arm's mean reward, from a uniform prior. Thompson sampling draws from it.",
  fields: (t) => ({
    alpha: t.exposeFloat('alpha', { description: '1 plus the sum of the rewards.' }),
    beta: t.exposeFloat('beta', { description: '1 plus the sum of what each reward falls short of 1.' }),
    mean: t.exposeFloat('mean', { description: 'Its mean.' }),
    variance: t.exposeFloat('variance', { description: 'Its variance.' }),
  }),
});

const ExclusionCount = builder.objectRef<Arm['exclusions'][number]>('ExclusionCount').implement({
  description: 'Pulls that are left out for one reason. A pull may have several.',
  fields: (t) => ({
    reason: t.expose('reason', { type: ExclusionEnum, description: 'The reason.' }),
    pulls: t.exposeInt('pulls', { description: 'How many.' }),
  }),
});

const ATTRIBUTE = { nullable: true, description: 'Null if unknown, or if the arms are not grouped by it.' } as const;

const ArmType = builder.objectRef<Arm>('Arm').implement({
  description: 'One configuration that a selector can choose, and how it has done.',
  fields: (t) => ({
    name: t.exposeString('name', { description: 'Its attributes, joined by slashes, with ? for an unknown one.' }),
    harness: t.exposeString('harness', ATTRIBUTE),
    model: t.exposeString('model', ATTRIBUTE),
    category: t.exposeString('category', ATTRIBUTE),
    contextTier: t.exposeString('contextTier', ATTRIBUTE),
    abGroup: t.exposeString('abGroup', ATTRIBUTE),
    pulls: t.exposeInt('pulls', { description: 'Its sessions, excluded ones too.' }),
    rewarded: t.exposeInt('rewarded', { description: 'Those that have a reward.' }),
    coverage: t.exposeFloat('coverage', { description: 'rewarded / pulls.' }),
    exclusions: t.expose('exclusions', { type: [ExclusionCount], description: 'Why the others have none.' }),
    rewardSum: t.exposeFloat('rewardSum', { description: 'The sum of its rewards, after any decay.' }),
    mean: t.exposeFloat('mean', { nullable: true, description: 'The mean of its rewards. Null if it has none.' }),
    posterior: t.expose('posterior', { type: PosteriorType, description: 'What is known of its true mean.' }),
    interval: t.field({
      type: RangeType,
      description: 'The central 95% of the posterior.',
      async resolve({ posterior: { alpha, beta } }) {
        const { default: quantile } = await import('@stdlib/stats-base-dists-beta-quantile');
        return { low: quantile(0.025, alpha, beta), high: quantile(0.975, alpha, beta) };
      },
    }),
    bounds: t.expose('bounds', {
      type: RangeType,
      description:
        'Its mean with every excluded pull at 0, and at 1. Where two arms overlap, exclusions could reverse their order.',
    }),
  }),
});

builder.queryField('arms', (t) =>
  t.field({
    type: [ArmType],
    description: 'Rewards by configuration, the highest posterior mean first.',
    args: {
      by: t.arg({
        type: [Attribute],
        required: true,
        defaultValue: ['harness', 'model'],
        description: 'What makes an arm.',
      }),
      ...basisArgs(t.arg),
      filter: t.arg({
        type: SessionFilter,
        description: 'Which sessions are pulls. `recorded: true` leaves out interactive ones.',
      }),
      halfLifeDays: t.arg.float({
        description: "Halve a pull's weight for each this many days before the filter's `until`, or now.",
      }),
    },
    extensions: SUMS_A_TABLE,
    async resolve(_, { by, halfLifeDays, ...args }, context) {
      if (isPresent(halfLifeDays) && halfLifeDays <= 0) throw new UserError('halfLifeDays must be above 0.');
      const filter = await resolveFilter(context, args.filter);
      const decay = halfLifeDays ? { halfLife: halfLifeDays * DAY, now: filter.until ?? nextMinute() } : undefined;
      const query: ArmsQuery = { by: distinct(by), filter, dimension: dimensionOf(args), decay };
      return context.reads.once(['arms', query], async (db) => armsOf(await tallyPulls(db, query), query));
    },
  }),
);
