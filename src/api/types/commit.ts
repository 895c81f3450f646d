import { UserError } from '../../model/errors.ts';
import { Reach } from '../../model/facts.ts';
import type { Correction } from '../../model/ledger.ts';
import { pullRequestOf } from '../../model/messages.ts';
import { redactPatch } from '../../privacy/lines.ts';
import { patchOf } from '../../readers/git/blame.ts';
import { requireRevision } from '../../service/clones.ts';
import type { ChangeRow } from '../../store/reads/commits.ts';
import { builder, enumOf, mappedEnumOf } from '../builder.ts';
import { connectionOf } from '../connection.ts';
import { sourceText } from '../context.ts';
import { clonesOf, findCommit, findSession, repositoriesWith, repositoryIdsOf } from '../find.ts';
import { RUNS_GIT } from '../limits.ts';
import { filteredCommits, sessionsOfCommit } from '../links.ts';
import { changesOfCommit, commitBySha, correctionsOfCommit } from '../lookups.ts';
import { pageOfArray, windowOf } from '../paging.ts';
import { Commit, CommitSessions, Commits, File, Repository, Session } from '../refs.ts';
import { CommitFilter, CommitOrderInput, minLevelArg, resolveFilter } from './inputs.ts';

const DIFF_BYTES = { usual: 64 * 1024, most: 1024 * 1024 };

const ChangeStatus = mappedEnumOf<ChangeRow['status']>('ChangeStatus', 'What a commit does to a file.', {
  ADDED: ['added', 'It creates the file.'],
  MODIFIED: ['modified', 'It changes the file.'],
  DELETED: ['deleted', 'It removes the file.'],
  RENAMED: ['renamed', 'It moves the file, and may change it.'],
});

const UnmatchedReason = mappedEnumOf<NonNullable<ChangeRow['cut']>>(
  'UnmatchedReason',
  "Why a file's lines are not matched with edits.",
  {
    BINARY: ['binary', 'It is not text, or is larger than 4 MB.'],
    GENERATED: ['generated', 'It is a lock file, vendored code or build output.'],
    HUGE: ['huge', 'The diff has more than 20,000 lines in the file, or 100,000 in the commit.'],
    MISSING: ['missing', 'The clone lacks its content, so its line counts are unknown too.'],
  },
);

const CommitFiles = connectionOf<typeof File.$inferType, ChangeRow>('CommitFile', File, "a commit's files");
builder.objectFields(CommitFiles.edge, (t) => ({
  status: t.field({
    type: ChangeStatus,
    description: 'What the commit does to it.',
    resolve: ({ data }) => data.status,
  }),
  oldPath: t.string({
    nullable: true,
    description: 'For a rename: where it was.',
    resolve: ({ data }) => data.oldPath,
  }),
  insertions: t.int({ description: 'Lines added.', resolve: ({ data }) => data.insertions }),
  deletions: t.int({ description: 'Lines removed.', resolve: ({ data }) => data.deletions }),
  unmatched: t.field({
    type: UnmatchedReason,
    nullable: true,
    description: 'Null if its lines are matched.',
    resolve: ({ data }) => data.cut,
  }),
}));

const Diff = builder.objectRef<{ text: string; cut: boolean }>('Diff').implement({
  description: "A commit's patch, with secrets removed.",
  fields: (t) => ({
    text: t.exposeString('text', { description: 'In unified format. Empty for a merge.' }),
    truncated: t.exposeBoolean('cut', { description: 'Whether it was cut at maxBytes.' }),
  }),
});

export const CorrectionVerdict = enumOf<Correction['verdict']>('CorrectionVerdict', "A person's word on a link.", {
  CONFIRM: "The commit is the session's.",
  REJECT: 'It is not.',
});

const CorrectionType = builder.objectRef<Correction>('Correction').implement({
  description: "A person's word on a link, which wins over inference.",
  fields: (t) => ({
    verdict: t.expose('verdict', { type: CorrectionVerdict, description: 'What they said.' }),
    session: t.field({
      type: Session,
      nullable: true,
      description: 'Of which session.',
      resolve: ({ subject }, _, context) => findSession(context, subject),
    }),
    reason: t.string({
      nullable: true,
      description: 'Why. Needs the GRADE or TRANSCRIPTS scope.',
      resolve: sourceText(({ reason }) => reason),
    }),
    author: t.exposeString('author', { nullable: true, description: 'Who said it.' }),
    at: t.expose('at', { type: 'DateTime', description: 'When.' }),
  }),
});

builder.node(Commit, {
  description: 'One SHA, whichever clones hold it.',
  id: { resolve: ({ sha }) => sha },
  loadWithoutCache: (sha, { reads }) => reads.load(commitBySha, sha),
  fields: (t) => ({
    sha: t.exposeString('sha', { description: 'In full.' }),
    subject: t.exposeString('subject', { description: "The message's first paragraph, on one line." }),
    message: t.exposeString('message', { description: 'With secrets removed.' }),
    authorName: t.exposeString('authorName', { description: 'As git has it.' }),
    authorEmail: t.exposeString('authorEmail', { description: 'As git has it.' }),
    authoredAt: t.expose('authoredAt', { type: 'DateTime', description: 'Amending and rebasing keep this.' }),
    committedAt: t.expose('committedAt', { type: 'DateTime', description: 'When this form of it was made.' }),
    insertions: t.exposeInt('insertions', { description: 'Lines added. 0 for a merge.' }),
    deletions: t.exposeInt('deletions', { description: 'Lines removed. 0 for a merge.' }),
    pullRequest: t.int({
      nullable: true,
      description: 'The number that its subject names.',
      resolve: ({ subject }) => pullRequestOf(subject),
    }),
    onDefaultBranch: t.boolean({
      description: 'Whether a default branch holds it.',
      resolve: ({ reach }) => reach === Reach.DEFAULT,
    }),
    dropped: t.boolean({
      description: 'Whether no ref leads to it any more.',
      resolve: ({ reach }) => reach === Reach.DROPPED,
    }),
    parents: t.field({
      type: [Commit],
      description: 'Those that have been read.',
      resolve: async ({ parents }, _, { reads }) =>
        (await Promise.all(parents.map((sha) => reads.load(commitBySha, sha)))).flatMap((parent) => parent ?? []),
    }),
    supersededBy: t.field({
      type: Commit,
      nullable: true,
      description: 'The surviving form of this change, if it is not this commit.',
      resolve: ({ supersededBy }, _, { reads }) => (supersededBy ? reads.load(commitBySha, supersededBy) : null),
    }),
    revertedBy: t.field({
      type: Commit,
      nullable: true,
      description: 'The commit that undid it, if that still stands.',
      resolve: ({ revertedBy }, _, { reads }) => (revertedBy ? reads.load(commitBySha, revertedBy) : null),
    }),
    repositories: t.field({
      type: [Repository],
      description: 'Those that hold it, or once did.',
      resolve: async ({ sha }, _, context) => repositoriesWith(context, await repositoryIdsOf(context, sha)),
    }),
    sessions: t.field({
      type: CommitSessions.connection,
      description: 'The sessions behind it, strongest first.',
      args: { ...t.arg.connectionArgs(), minLevel: minLevelArg(t.arg) },
      extensions: { typical: 3 },
      resolve: ({ sha }, args, context) => sessionsOfCommit(context, sha, args),
    }),
    files: t.field({
      type: CommitFiles.connection,
      description: 'The files that it changes, by path.',
      args: t.arg.connectionArgs(),
      extensions: { typical: 10 },
      async resolve({ sha }, args, context) {
        const [changes, [repositoryId = '']] = await Promise.all([
          context.reads.list(changesOfCommit, sha),
          repositoryIdsOf(context, sha),
        ]);
        return pageOfArray(
          context,
          windowOf(args, { sort: 'string' }),
          changes,
          ({ path }) => [path, ''],
          (data) => ({ data, node: { repositoryId, path: data.path } }),
        );
      },
    }),
    corrections: t.field({
      type: [CorrectionType],
      description: 'What people have said of its links.',
      resolve: ({ sha }, _, { reads }) => reads.list(correctionsOfCommit, sha),
    }),
    diff: t.field({
      type: Diff,
      nullable: true,
      description:
        'Read from a clone on the server: without one it is null, with an error. Needs the GRADE or TRANSCRIPTS scope.',
      args: {
        maxBytes: t.arg.int({
          required: true,
          defaultValue: DIFF_BYTES.usual,
          description: `At most ${DIFF_BYTES.most}.`,
        }),
      },
      extensions: RUNS_GIT,
      resolve: sourceText(async ({ sha }, { maxBytes }, context) => {
        if (maxBytes < 1 || maxBytes > DIFF_BYTES.most)
          throw new UserError(`maxBytes is from 1 to ${DIFF_BYTES.most}.`);
        const clone = await requireRevision(await clonesOf(context, await repositoryIdsOf(context, sha)), sha);
        const { text, cut } = await patchOf(clone.path, sha, maxBytes);
        return { text: redactPatch(text), cut };
      }),
    }),
  }),
});

builder.queryFields((t) => ({
  commit: t.field({
    type: Commit,
    nullable: true,
    description: 'By full SHA or a unique prefix. Null if there is none.',
    args: { sha: t.arg.string({ required: true, description: 'At least four digits of it.' }) },
    resolve: (_, { sha }, context) => findCommit(context, sha),
  }),
  commits: t.field({
    type: Commits.connection,
    description: 'From every branch, tag, remote and pull-request ref, newest first unless ordered otherwise.',
    args: {
      ...t.arg.connectionArgs(),
      filter: t.arg({ type: CommitFilter, description: 'Which commits.' }),
      orderBy: t.arg({ type: CommitOrderInput, description: 'Their order.' }),
    },
    resolve: async (_, args, context) => filteredCommits(context, args, await resolveFilter(context, args.filter)),
  }),
}));
