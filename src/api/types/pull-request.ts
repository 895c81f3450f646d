import { distinct } from '../../model/collections.ts';
import { commitKey } from '../../model/keys.ts';
import { ALL_TIME } from '../../model/time.ts';
import { commitsBetween } from '../../readers/git/blame.ts';
import { findRevision } from '../../service/clones.ts';
import { commitsKeyed } from '../../store/derived/commits.ts';
import type { SessionRow } from '../../store/derived/sessions.ts';
import type { CommitRow } from '../../store/reads/commits.ts';
import { sessionsNearPullRequest } from '../../store/reads/sessions.ts';
import { builder } from '../builder.ts';
import type { Context } from '../context.ts';
import { clonesOf, repositoryIdsOf } from '../find.ts';
import { RUNS_GIT } from '../limits.ts';
import { commitBySha, detailsById, repositoriesOfSession, sessionById } from '../lookups.ts';
import { pageOfArray, plainly, windowOf } from '../paging.ts';
import { Commit, Commits, Repository, Session } from '../refs.ts';

interface Participant {
  session: SessionRow;
  actions: string[];
}

interface PullRequest {
  repositoryId: string;
  number: number;
  merges: CommitRow[];
  participants: Participant[];
}

async function mergesOf(context: Context, repositoryId: string, number: number): Promise<CommitRow[]> {
  const { reads } = context;
  const keyed = await commitsKeyed(reads.db, [{ ...ALL_TIME, key: commitKey.pullRequest(number) }]);
  const merges = keyed.map(async ({ sha }) => {
    const [commit, repositoryIds] = await Promise.all([reads.load(commitBySha, sha), repositoryIdsOf(context, sha)]);
    return commit?.counted && repositoryIds.includes(repositoryId) ? commit : undefined;
  });
  return distinct(await Promise.all(merges));
}

async function participantsOf({ reads }: Context, repositoryId: string, number: number): Promise<Participant[]> {
  const participants = (await sessionsNearPullRequest(reads.db, number)).map(async (id) => {
    const [session, details, repositories] = await Promise.all([
      reads.load(sessionById, id),
      reads.load(detailsById, id),
      reads.list(repositoriesOfSession, id),
    ]);
    const own = details?.actions.filter((action) => action.kind === 'pull_request' && action.number === number) ?? [];
    const here = repositories.some((row) => row.repositoryId === repositoryId);
    return session && own.length && here ? { session, actions: own.map(({ verb }) => verb) } : undefined;
  });
  return distinct(await Promise.all(participants)).sort((a, b) => a.session.startedAt - b.session.startedAt);
}

/** What a merge commit brought in, or what the pull request's ref holds that the default branch does not. */
async function branchOf(context: Context, { repositoryId, number, merges }: PullRequest): Promise<string[]> {
  const clones = await clonesOf(context, [repositoryId]);
  const [base = 'HEAD', tip = `refs/pull/${number}/head`] =
    merges.find(({ parents }) => parents.length > 1)?.parents ?? [];
  const found = await findRevision(clones, tip);
  return found ? commitsBetween(found.path, base, found.sha) : [];
}

const ParticipantType = builder.objectRef<Participant>('PullRequestParticipant').implement({
  description: 'A session that provably acted on a pull request.',
  fields: (t) => ({
    session: t.expose('session', { type: Session, description: 'The session.' }),
    actions: t.exposeStringList('actions', { description: 'open, merge, review, comment, edit, close or reopen.' }),
  }),
});

const PullRequestType = builder.objectRef<PullRequest>('PullRequest').implement({
  description: 'A pull request, as far as the history and the trajectories show it.',
  fields: (t) => ({
    number: t.exposeInt('number', { description: 'Its number.' }),
    mergeCommit: t.field({
      type: Commit,
      nullable: true,
      description: 'The merge or the squash that names it.',
      resolve: ({ merges }) => merges[0],
    }),
    participants: t.expose('participants', {
      type: [ParticipantType],
      description: 'The sessions that acted on it, oldest first.',
    }),
    commits: t.field({
      type: Commits.connection,
      description: "The commits that name it, and its branch's where a clone on the server shows them. Newest first.",
      args: t.arg.connectionArgs(),
      extensions: { ...RUNS_GIT, typical: 10 },
      async resolve(pullRequest, args, context) {
        const branch = await Promise.all(
          (await branchOf(context, pullRequest)).map((sha) => context.reads.load(commitBySha, sha)),
        );
        const commits = distinct([...pullRequest.merges, ...branch]);
        return pageOfArray(
          context,
          windowOf(args, { descending: true }),
          commits,
          ({ authoredAt, sha }) => [authoredAt, sha],
          plainly,
        );
      },
    }),
  }),
});

builder.objectField(Repository, 'pullRequest', (t) =>
  t.field({
    type: PullRequestType,
    nullable: true,
    description: 'Null if neither its history nor a trajectory shows one with that number.',
    args: { number: t.arg.int({ required: true, description: 'Its number.' }) },
    extensions: RUNS_GIT,
    async resolve({ id: repositoryId }, { number }, context) {
      const [merges, participants] = await Promise.all([
        mergesOf(context, repositoryId, number),
        participantsOf(context, repositoryId, number),
      ]);
      const pullRequest = { repositoryId, number, merges, participants };
      return merges.length || participants.length || (await branchOf(context, pullRequest)).length ? pullRequest : null;
    },
  }),
);
