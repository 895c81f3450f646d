import { reportCard } from '../../insights/report-card.ts';
import { isCredit } from '../../model/attribution.ts';
import type { ForgeAction } from '../../model/sessions.ts';
import { findRevision } from '../../service/clones.ts';
import type { SessionDetails, SessionRow } from '../../store/derived/sessions.ts';
import { builder } from '../builder.ts';
import type { Context } from '../context.ts';
import { clonesOf, repositoriesWith } from '../find.ts';
import { RUNS_GIT } from '../limits.ts';
import { commitsOfSession, pageOfLinks, pageOfSessionFiles } from '../links.ts';
import { claimsOfSession, detailsById, filesOfSession, repositoriesOfSession } from '../lookups.ts';
import { Session, SessionCommits, SessionFiles, ToolCall } from '../refs.ts';
import { findCall } from '../replay.ts';
import { Claim } from './claim.ts';

export async function detailsOf({ reads }: Context, { id, key }: SessionRow): Promise<SessionDetails> {
  const details = await reads.load(detailsById, id);
  if (!details) throw new Error(`session ${key} was removed while it was being read`);
  return details;
}

const survivingCommits = async (context: Context, id: string, credit: boolean) =>
  (await commitsOfSession(context, id)).filter(({ data, node }) => node.counted && isCredit(data) === credit);

const creditedFiles = async ({ reads }: Context, id: string) => (await reads.list(filesOfSession, id)).filter(isCredit);

const ForgeActionType = builder.objectRef<ForgeAction>('ForgeAction').implement({
  description: 'Something that a session provably did to a pull request or an issue.',
  fields: (t) => ({
    action: t.exposeString('verb', { description: 'open, merge, review, comment, edit, close or reopen.' }),
    number: t.exposeInt('number', { nullable: true, description: 'Null if neither the command nor its output says.' }),
    url: t.exposeString('url', { nullable: true, description: 'Null if neither the command nor its output says.' }),
    toolCall: t.field({
      type: ToolCall,
      nullable: true,
      description: 'The call that did it.',
      resolve: ({ call }, _, context) => findCall(context, call),
    }),
  }),
});

const Deliverables = builder.objectRef<SessionDetails>('Deliverables').implement({
  description: 'What a session is shown to have produced, with its subagents. This is what a grader should judge.',
  fields: (t) => ({
    digest: t.exposeString('digest', {
      description: 'Changes when the credited work changes. A rebase alone leaves it as it is.',
    }),
    commits: t.field({
      type: SessionCommits.connection,
      description: 'Credited commits, each change once, oldest first.',
      args: t.arg.connectionArgs(),
      extensions: { typical: 5 },
      resolve: async ({ id }, args, context) =>
        pageOfLinks(context, args, false, await survivingCommits(context, id, true)),
    }),
    hints: t.field({
      type: SessionCommits.connection,
      description:
        'Commits that may be its own, at WEAK or AMBIGUOUS. They are no part of the digest or of any reward.',
      args: t.arg.connectionArgs(),
      extensions: { typical: 5 },
      resolve: async ({ id }, args, context) =>
        pageOfLinks(context, args, false, await survivingCommits(context, id, false)),
    }),
    files: t.field({
      type: SessionFiles.connection,
      description: 'Files that it has credit for changing, committed or not.',
      args: t.arg.connectionArgs(),
      extensions: { typical: 10 },
      resolve: async ({ id }, args, context) => pageOfSessionFiles(context, args, await creditedFiles(context, id)),
    }),
    pullRequests: t.field({
      type: [ForgeActionType],
      description: 'What it did to pull requests.',
      resolve: ({ actions }) => actions.filter(({ kind }) => kind === 'pull_request'),
    }),
    issues: t.field({
      type: [ForgeActionType],
      description: 'What it did to issues.',
      resolve: ({ actions }) => actions.filter(({ kind }) => kind === 'issue'),
    }),
    droppedClaims: t.field({
      type: [Claim],
      description: 'Commits that its record lists and that it has no credit for.',
      resolve: async ({ id }, _, { reads }) =>
        (await reads.list(claimsOfSession, id)).filter(({ verdict }) => verdict !== 'CONFIRMED'),
    }),
  }),
});

async function headsOf(context: Context, sessionId: string): Promise<{ repository: string; sha: string }[]> {
  const ids = (await context.reads.list(repositoriesOfSession, sessionId)).map(({ repositoryId }) => repositoryId);
  const heads = (await repositoriesWith(context, ids)).map(async ({ id, name }) => {
    const head = await findRevision(await clonesOf(context, [id]), 'HEAD');
    return head ? [{ repository: name, sha: head.sha }] : [];
  });
  return (await Promise.all(heads)).flat();
}

builder.objectFields(Session, (t) => ({
  deliverables: t.field({
    type: Deliverables,
    description: 'What it is shown to have produced.',
    resolve: (session, _, context) => detailsOf(context, session),
  }),
  report: t.string({
    description: 'A Markdown card for its journal. The last line marks its end.',
    extensions: RUNS_GIT,
    async resolve(session, _, context) {
      const [details, commits, files, heads] = await Promise.all([
        detailsOf(context, session),
        survivingCommits(context, session.id, true),
        creditedFiles(context, session.id),
        headsOf(context, session.id),
      ]);
      const credited = commits.map(({ node, data }) => ({ ...data, subject: node.subject }));
      return reportCard({ ...session, ...details, commits: credited, files, heads, at: Date.now() });
    },
  }),
}));
