import { UserError } from '../../model/errors.ts';
import { type ArmAttributes, channelOf, type GradeStanding, gradeReward, type Reward } from '../../model/sessions.ts';
import type { FeedEntry, SessionRow } from '../../store/derived/sessions.ts';
import { feedEntries, feedListing } from '../../store/reads/feed.ts';
import type { Place } from '../../store/reads/paging.ts';
import { awaitsGrade, sessionListing } from '../../store/reads/sessions.ts';
import { exclusionsIn } from '../../store/tables/derived.ts';
import { builder, enumOf, globalId } from '../builder.ts';
import { connectionOf } from '../connection.ts';
import { type Context, sourceText } from '../context.ts';
import { detailsById, sessionById } from '../lookups.ts';
import { pageOfList, plainly, windowOf } from '../paging.ts';
import { oneEach } from '../reads.ts';
import { Session } from '../refs.ts';
import { ExclusionEnum, GradeStateEnum } from './enums.ts';
import { basisArgs, dimensionArg, dimensionOf, resolveFilter, SessionFilter } from './inputs.ts';

const gradeOf = <Grade>(grades: Record<string, Grade> | null | undefined, dimension: string): Grade | undefined =>
  grades && Object.hasOwn(grades, dimension) ? grades[dimension] : undefined;

function rewardOf(session: SessionRow, dimension: string | null): Reward {
  const exclusions = exclusionsIn(session.exclusions);
  return dimension === null
    ? { value: session.evidenceReward, exclusions }
    : gradeReward(exclusions, gradeOf(session.grades, dimension));
}

const RewardType = builder.objectRef<Reward>('Reward').implement({
  description: 'What a session earned, or why that is unknown. Unknown is never 0 and never 0.5.',
  fields: (t) => ({
    value: t.exposeFloat('value', { nullable: true, description: 'From 0 to 1. Null if it is excluded.' }),
    exclusions: t.expose('exclusions', { type: [ExclusionEnum], description: 'Empty exactly when there is a value.' }),
  }),
});

const Grade = builder.objectRef<GradeStanding & { dimension: string }>('Grade').implement({
  description: "A session's latest score in one dimension.",
  fields: (t) => ({
    dimension: t.exposeString('dimension', { description: 'Such as productivity or alignment.' }),
    score: t.exposeFloat('score', { description: 'From 0 to 1.' }),
    state: t.expose('state', { type: GradeStateEnum, description: 'Only a CLEAN score counts.' }),
    grader: t.exposeString('grader', { description: 'Who gave it: "record" for the score in the session\'s record.' }),
    reason: t.string({
      nullable: true,
      description: "The grader's reason. Needs the GRADE or TRANSCRIPTS scope.",
      resolve: sourceText(({ reason }) => reason),
    }),
  }),
});

const gradesOf = async ({ reads }: Context, { id, grades }: SessionRow) =>
  Object.entries((grades && (await reads.load(detailsById, id))?.grades) ?? {}).map(([dimension, grade]) => ({
    ...grade,
    dimension,
  }));

builder.objectFields(Session, (t) => ({
  reward: t.field({
    type: RewardType,
    description: 'What it earned.',
    args: basisArgs(t.arg),
    resolve: (session, args) => rewardOf(session, dimensionOf(args)),
  }),
  grades: t.field({
    type: [Grade],
    description: 'Its latest score in each dimension.',
    resolve: (session, _, context) => gradesOf(context, session),
  }),
  grade: t.field({
    type: Grade,
    nullable: true,
    description: 'Its latest score in one dimension. Null if it has none.',
    args: { dimension: dimensionArg(t.arg) },
    resolve: async (session, args, context) =>
      (await gradesOf(context, session)).find(({ dimension }) => dimension === args.dimension),
  }),
}));

const Choice = builder.objectRef<ArmAttributes>('ArmAttributes').implement({
  description: 'What was chosen for a session, as against what happened.',
  fields: (t) => ({
    harness: t.exposeString('harness', { nullable: true, description: 'Its harness.' }),
    model: t.exposeString('model', {
      nullable: true,
      description: "Its record's model, else its trajectory's, in normal form.",
    }),
    category: t.exposeString('category', {
      nullable: true,
      description: "Its record's recommended_category, else its category.",
    }),
    contextTier: t.exposeString('contextTier', { nullable: true, description: "Its record's context_tier." }),
    abGroup: t.exposeString('abGroup', { nullable: true, description: "Its record's ab_group." }),
    runType: t.exposeString('runType', { nullable: true, description: "Its record's run_type." }),
    recorded: t.exposeBoolean('recorded', {
      description: 'False for a session without a record, which no selector chose.',
    }),
  }),
});

const entryAt = ({ reads }: Context, channel: string, seq: number): Promise<FeedEntry | undefined> =>
  reads.load(
    oneEach(
      (db, seqs: number[]) => feedEntries(db, channel, seqs),
      (entry) => entry.seq,
    ),
    seq,
    `feed ${channel}`,
  );

/** Going on from a cursor that this feed did not give would skip entries in silence. */
async function checkFeedCursor(context: Context, channel: string, [seq, storeId]: Place): Promise<void> {
  if (storeId !== context.reads.info.id)
    throw new UserError(
      "That cursor is from another store's feed. Drop what you have counted, and read this feed from its start.",
    );
  if (!(await entryAt(context, channel, Number(seq))))
    throw new UserError('That cursor is not from this feed. Keep one cursor for each basis and dimension.');
}

const RewardEntry = builder.objectRef<FeedEntry>('RewardEntry');
RewardEntry.implement({
  description: "A session's reward as of one moment. It replaces the session's earlier entry.",
  fields: (t) => ({
    sessionId: t.id({
      description: "The session's id, by which entries replace each other.",
      resolve: ({ sessionId }) => globalId('Session', sessionId),
    }),
    key: t.exposeString('key', { description: "The session's key." }),
    startedAt: t.field({
      type: 'DateTime',
      nullable: true,
      description: "The session's start.",
      resolve: (entry) => entry.startedAt || null,
    }),
    session: t.field({
      type: Session,
      nullable: true,
      description: 'The session as it is now. Null once it is withdrawn.',
      resolve: ({ sessionId }, _, { reads }) => reads.load(sessionById, sessionId),
    }),
    arm: t.expose('arm', { type: Choice, description: 'What was chosen for it.' }),
    value: t.exposeFloat('value', { nullable: true, description: 'From 0 to 1. Null if it is excluded or withdrawn.' }),
    exclusions: t.expose('exclusions', { type: [ExclusionEnum], description: 'Why it has no value.' }),
    withdrawn: t.exposeBoolean('withdrawn', {
      description: "Whether the id is no longer a session's: it was forgotten, or a late record took it over.",
    }),
    replaces: t.field({
      type: RewardEntry,
      nullable: true,
      description: 'The entry that this one corrects. A client that keeps only totals takes that one back.',
      resolve: ({ channel, replaces }, _, context) => (replaces === null ? null : entryAt(context, channel, replaces)),
    }),
  }),
});

const RewardEntries = connectionOf('RewardEntry', RewardEntry, 'the reward feed');

const GradingNeed = enumOf('GradingNeed', 'Why a session needs a grade.', {
  NEW: 'It has none in the dimension.',
  STALE: 'Its deliverables have changed since it was graded.',
  CONTAMINATED: "Its record's grade judged work that is not the session's.",
});

const GradingQueue = connectionOf<SessionRow, string>('GradingQueue', Session, 'sessions that need a grade');
builder.objectField(GradingQueue.edge, 'need', (t) =>
  t.field({
    type: GradingNeed,
    description: 'Why it needs one.',
    resolve: ({ node, data }) => (gradeOf(node.grades, data)?.state ?? 'NEW') as 'NEW' | 'STALE' | 'CONTAMINATED',
  }),
);

builder.queryFields((t) => ({
  rewards: t.field({
    type: RewardEntries.connection,
    description: 'Every reward and every correction to one, in order. Keep endCursor, and pass it as `after` to go on.',
    args: { ...t.arg.connectionArgs(), ...basisArgs(t.arg) },
    async resolve(_, args, context) {
      const [channel, window] = [channelOf(dimensionOf(args)), windowOf(args)];
      for (const place of [window.after, window.before]) if (place) await checkFeedCursor(context, channel, place);
      const list = { name: ['feed', channel], listing: () => feedListing(channel) };
      return pageOfList(context, window, list, ([seq]) => plainly(entryAt(context, channel, Number(seq))));
    },
  }),
  gradingQueue: t.field({
    type: GradingQueue.connection,
    description: 'Finished sessions whose reward lacks nothing but a clean grade, oldest first.',
    args: {
      ...t.arg.connectionArgs(),
      dimension: dimensionArg(t.arg),
      filter: t.arg({ type: SessionFilter, description: 'Which sessions.' }),
    },
    async resolve(_, { dimension, ...args }, context) {
      const filter = await resolveFilter(context, args.filter);
      const list = {
        name: ['grading queue', filter, dimension],
        listing: () => sessionListing(filter, 'STARTED_AT', awaitsGrade(dimension)),
      };
      return pageOfList(context, windowOf(args), list, async ([, id]) => ({
        node: await context.reads.load(sessionById, id),
        data: dimension,
      }));
    },
  }),
}));
