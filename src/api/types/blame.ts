import { Level, type LineOwner } from '../../model/attribution.ts';
import { UserError } from '../../model/errors.ts';
import { portablePath } from '../../model/paths.ts';
import { redactLines } from '../../privacy/lines.ts';
import { type BlamedLine, blameFile } from '../../readers/git/blame.ts';
import { requireRevision } from '../../service/clones.ts';
import type { CommitRow } from '../../store/reads/commits.ts';
import type { Optional } from '../../store/reads/filters.ts';
import { builder } from '../builder.ts';
import { type Context, sourceText, transcriptText } from '../context.ts';
import { clonesOf, repositoryIdsOf } from '../find.ts';
import { RUNS_GIT } from '../limits.ts';
import { sessionsOfCommit } from '../links.ts';
import { commitBySha, lineOwnersOfCommit, sessionById } from '../lookups.ts';
import { Commit, CommitSessions, File, Session, ToolCall } from '../refs.ts';
import { findCall, promptOf } from '../replay.ts';

interface BlameRange {
  startLine: number;
  endLine: number;
  commit: CommitRow;
  owner: LineOwner | undefined;
  /** Of the whole file. */
  texts(): string[];
}

async function originOf(
  { reads, passing }: Context,
  { sha, path, line }: BlamedLine,
): Promise<Pick<BlameRange, 'commit' | 'owner'>> {
  const [commit, owned] = await Promise.all([reads.load(commitBySha, sha), passing.load(lineOwnersOfCommit, sha)]);
  if (!commit) throw new UserError(`Commit ${sha.slice(0, 9)} has not been read yet. Run \`receipts ingest\`.`);
  const owners = owned?.files.find(([file]) => file === path)?.[1];
  return { commit, owner: owners?.find(({ start, end }) => start <= line && line <= end) };
}

/** A call's id is unique only within its trajectory. */
const isSameEdit = (a: LineOwner | undefined, b: LineOwner | undefined): boolean =>
  a?.call === b?.call && a?.trajectoryId === b?.trajectoryId;

async function blameOf(
  context: Context,
  repositoryIds: string[],
  revision: string,
  path: string,
  { line }: Optional<{ line: number }>,
): Promise<BlameRange[]> {
  const clone = await requireRevision(await clonesOf(context, repositoryIds), revision);
  const { lines, source } = await blameFile(clone.path, clone.sha, portablePath(path), line ?? undefined);
  let redacted: string[] | undefined;
  const texts = (): string[] => {
    redacted ??= redactLines(source);
    return redacted;
  };
  const ranges: BlameRange[] = [];
  for (const [index, origin] of (await Promise.all(lines.map((blamed) => originOf(context, blamed)))).entries()) {
    const [number, last] = [(line ?? 1) + index, ranges.at(-1)];
    if (last?.commit === origin.commit && isSameEdit(last.owner, origin.owner)) last.endLine = number;
    else ranges.push({ ...origin, startLine: number, endLine: number, texts });
  }
  return ranges;
}

const BlameRangeType = builder.objectRef<BlameRange>('BlameRange').implement({
  description: 'Lines of a file that one commit and one edit are behind.',
  fields: (t) => ({
    startLine: t.exposeInt('startLine', { description: 'The first line, from 1.' }),
    endLine: t.exposeInt('endLine', { description: 'The last line.' }),
    lines: t.stringList({
      nullable: true,
      description: 'Their text, with secrets removed. Needs the GRADE or TRANSCRIPTS scope.',
      resolve: sourceText(({ texts, startLine, endLine }) => texts().slice(startLine - 1, endLine)),
    }),
    commit: t.expose('commit', {
      type: Commit,
      description: 'The commit that brought them, looking through reformatting and moves.',
    }),
    session: t.field({
      type: Session,
      nullable: true,
      description:
        'The session shown to have written these lines. Null if unknown, even where a session made the commit.',
      resolve: ({ owner }, _, { reads }) => owner && reads.load(sessionById, owner.sessionId),
    }),
    toolCall: t.field({
      type: ToolCall,
      nullable: true,
      description: 'The call that wrote them.',
      resolve: ({ owner }, _, context) => owner && findCall(context, owner),
    }),
    prompt: t.string({
      nullable: true,
      description: 'The prompt that drove that call. Needs the TRANSCRIPTS scope.',
      resolve: transcriptText(async ({ owner }, _, context) => {
        const call = owner && (await findCall(context, owner));
        return call && promptOf(context, call);
      }),
    }),
    attribution: t.field({
      type: CommitSessions.edge,
      nullable: true,
      description:
        "The writer's link to the commit. Null if the writer is unknown, or wrote the lines for an earlier commit.",
      async resolve({ commit, owner }, _, context) {
        const links = owner && (await sessionsOfCommit(context, commit.sha, { minLevel: Level.AMBIGUOUS }));
        return links?.edges.find(({ node }) => node.id === owner?.sessionId);
      },
    }),
    fallback: t.field({
      type: CommitSessions.edge,
      nullable: true,
      description:
        'Where the writer is unknown: the session that made the commit, else the strongest hint. It is not shown to have written these lines.',
      async resolve({ commit, owner }, _, context) {
        const { edges = [] } = owner ? {} : await sessionsOfCommit(context, commit.sha, { minLevel: Level.AMBIGUOUS });
        return (
          edges.find(({ data }) => data.roles.includes('COMMITTED') || data.method === 'MANUAL') ??
          edges.find(({ data }) => data.level >= Level.WEAK)
        );
      },
    }),
  }),
});

const BLAME = 'It honours .git-blame-ignore-revs, and needs a clone on the server.';
const LINE = 'Only this line, from 1.';

builder.objectField(Commit, 'blame', (t) =>
  t.field({
    type: [BlameRangeType],
    description: `Every line of a file as of this commit. ${BLAME}`,
    args: {
      path: t.arg.string({ required: true, description: "From the repository's root." }),
      line: t.arg.int({ description: LINE }),
    },
    extensions: { ...RUNS_GIT, typical: 20 },
    resolve: async ({ sha }, args, context) =>
      blameOf(context, await repositoryIdsOf(context, sha), sha, args.path, args),
  }),
);

builder.objectField(File, 'blame', (t) =>
  t.field({
    type: [BlameRangeType],
    description: `Every line of the file. ${BLAME}`,
    args: {
      rev: t.arg.string({ required: true, defaultValue: 'HEAD', description: 'A branch, a tag or a SHA.' }),
      line: t.arg.int({ description: LINE }),
    },
    extensions: { ...RUNS_GIT, typical: 20 },
    resolve: ({ repositoryId, path }, args, context) => blameOf(context, [repositoryId], args.rev, path, args),
  }),
);
