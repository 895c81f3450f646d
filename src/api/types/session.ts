import { distinct } from '../../model/collections.ts';
import type { Tokens } from '../../model/events.ts';
import type { Finding } from '../../model/sessions.ts';
import type { SessionDetails, SessionRow } from '../../store/derived/sessions.ts';
import { builder } from '../builder.ts';
import { type Context, transcriptText } from '../context.ts';
import { findSession, repositoriesWith } from '../find.ts';
import { commitsOfSession, filteredSessions, pageOfLinks, pageOfSessionFiles } from '../links.ts';
import {
  commitBySha,
  detailsById,
  filesOfSession,
  recordById,
  repositoriesOfSession,
  sessionById,
  subagentsOfSession,
} from '../lookups.ts';
import { pageOfArray, plainly, windowOf } from '../paging.ts';
import { Commit, Repository, Session, SessionCommits, SessionFiles, Sessions, ToolCall } from '../refs.ts';
import { findCall } from '../replay.ts';
import { BindingEnum, FindingKindEnum, OutcomeEnum } from './enums.ts';
import { directionArg, minLevelArg, resolveFilter, SessionFilter, SessionOrderInput } from './inputs.ts';

const detail =
  <Name extends keyof SessionDetails>(name: Name) =>
  async ({ id }: SessionRow, _: unknown, { reads }: Context): Promise<SessionDetails[Name] | undefined> =>
    (await reads.load(detailsById, id))?.[name];

const Usage = builder.objectRef<Tokens>('Usage').implement({
  description:
    "Tokens of a session's own requests. Those of a subagent are the subagent's, and copied history counts once.",
  fields: (t) => ({
    inputTokens: t.exposeFloat('input', {
      description: 'Input that was neither read from the cache nor written to it.',
    }),
    outputTokens: t.exposeFloat('output', { description: 'Output, with reasoning.' }),
    cacheReadTokens: t.exposeFloat('cacheRead', { description: 'Input that was read from the cache.' }),
    cacheWriteTokens: t.exposeFloat('cacheWrite', { description: 'Input that was written to the cache.' }),
  }),
});

const FindingType = builder.objectRef<Finding>('Finding').implement({
  description: 'Something about a session that deserves a look.',
  fields: (t) => ({
    kind: t.expose('kind', { type: FindingKindEnum, description: 'What sort of thing.' }),
    summary: t.exposeString('summary', { description: 'One sentence that a person can check.' }),
    commit: t.field({
      type: Commit,
      nullable: true,
      description: 'The commit that it is about, if that is known.',
      resolve: ({ sha }, _, { reads }) => (sha ? reads.load(commitBySha, sha) : null),
    }),
    toolCall: t.field({
      type: ToolCall,
      nullable: true,
      description: 'The call that shows it, if one does.',
      resolve: ({ call }, _, context) => call && findCall(context, call),
    }),
  }),
});

builder.node(Session, {
  description: "One run of an agent: a launcher's record, a harness's trajectory, or both.",
  id: { resolve: ({ id }) => id },
  loadWithoutCache: (id, context) => findSession(context, id),
  fields: (t) => ({
    key: t.exposeString('key', { description: "The record's session_id, else the harness's id. Keys can collide." }),
    harnessKey: t.exposeString('harnessKey', {
      nullable: true,
      description: "The harness's own id. Null without a trajectory.",
    }),
    harness: t.exposeString('harness', {
      nullable: true,
      description: 'claude-code, codex, gptme, copilot-cli, gemini-cli, opencode, or what its record says.',
    }),
    model: t.exposeString('model', {
      nullable: true,
      description: 'As the trajectory names it, else as the record does.',
    }),
    normalModel: t.exposeString('normalModel', { nullable: true, description: 'The name that models are grouped by.' }),
    category: t.exposeString('category', { nullable: true, description: 'From its record.' }),
    runType: t.exposeString('runType', { nullable: true, description: 'From its record.' }),
    startedAt: t.field({
      type: 'DateTime',
      nullable: true,
      description: 'Null if unknown.',
      resolve: (row) => row.startedAt || null,
    }),
    endedAt: t.field({
      type: 'DateTime',
      nullable: true,
      description: 'Its end, or its last event while it runs. Null if unknown.',
      resolve: (row) => row.endedAt || null,
    }),
    running: t.exposeBoolean('running', {
      description: 'Whether it has no record and was active in the last 30 minutes.',
    }),
    recorded: t.exposeBoolean('recorded', { description: 'Whether it has a record.' }),
    binding: t.expose('binding', { type: BindingEnum, description: 'How its trajectory was shown to be its own.' }),
    outcome: t.expose('outcome', { type: OutcomeEnum, description: 'What it came to, by the evidence.' }),
    claimedOutcome: t.exposeString('claimedOutcome', {
      nullable: true,
      description: 'What its record says that it came to.',
    }),
    insertions: t.exposeInt('insertions', { description: 'Lines that it added in its credited commits.' }),
    deletions: t.exposeInt('deletions', { description: 'Lines that it removed in its credited commits.' }),
    workingDirectory: t.string({
      nullable: true,
      description: 'Where it started, on its own machine.',
      resolve: detail('cwd'),
    }),
    branch: t.string({
      nullable: true,
      description: 'The branch that its harness last noted.',
      resolve: detail('branch'),
    }),
    journalPath: t.string({ nullable: true, description: 'From its record.', resolve: detail('journalPath') }),
    prompt: t.string({
      nullable: true,
      description: 'The first 300 characters of its first prompt. Needs the TRANSCRIPTS scope.',
      resolve: transcriptText(detail('prompt')),
    }),
    record: t.field({
      type: 'JSONObject',
      nullable: true,
      description: 'Its record, unknown fields and all, with secrets removed. Needs the TRANSCRIPTS scope.',
      resolve: transcriptText(async ({ id }, _, { passing }) =>
        JSON.parse((await passing.load(recordById, id))?.raw ?? 'null'),
      ),
    }),
    usage: t.field({
      type: Usage,
      nullable: true,
      description: 'Null if its trajectory does not say.',
      resolve: detail('tokens'),
    }),
    findings: t.field({
      type: [FindingType],
      description: 'What deserves a look.',
      resolve: async (row, args, context) => (await detail('findings')(row, args, context)) ?? [],
    }),
    parent: t.field({
      type: Session,
      nullable: true,
      description: 'For a subagent: the session that started it.',
      resolve: ({ parentId }, _, { reads }) => (parentId ? reads.load(sessionById, parentId) : null),
    }),
    subagents: t.field({
      type: Sessions.connection,
      description: 'The subagents that it started, oldest first. Their work is credited to the root session.',
      args: t.arg.connectionArgs(),
      extensions: { typical: 5 },
      resolve: async ({ id }, args, context) =>
        pageOfArray(
          context,
          windowOf(args),
          await context.reads.list(subagentsOfSession, id),
          (row) => [row.startedAt, row.id],
          plainly,
        ),
    }),
    repositories: t.field({
      type: [Repository],
      description: 'The repositories that it is shown to have worked in.',
      resolve: async ({ id }, _, context) =>
        repositoriesWith(
          context,
          distinct((await context.reads.list(repositoriesOfSession, id)).map((row) => row.repositoryId)),
        ),
    }),
    commits: t.field({
      type: SessionCommits.connection,
      description: 'Its commits by author date, in every form that they had. `deliverables` has each change once.',
      args: { ...t.arg.connectionArgs(), minLevel: minLevelArg(t.arg), direction: directionArg(t.arg, 'DESC') },
      extensions: { typical: 5 },
      async resolve({ id }, args, context) {
        const links = (await commitsOfSession(context, id)).filter(({ data }) => data.level <= args.minLevel);
        return pageOfLinks(context, args, args.direction === 'DESC', links);
      },
    }),
    files: t.field({
      type: SessionFiles.connection,
      description: 'Files that it changed, committed or not, by path.',
      args: {
        ...t.arg.connectionArgs(),
        minLevel: minLevelArg(t.arg),
        pathPrefix: t.arg.string({ description: 'Only files whose path starts with this.' }),
      },
      extensions: { typical: 10 },
      async resolve({ id }, args, context) {
        const files = await context.reads.list(filesOfSession, id);
        const wanted = files.filter(
          ({ level, path }) => level <= args.minLevel && path.startsWith(args.pathPrefix ?? ''),
        );
        return pageOfSessionFiles(context, args, wanted);
      },
    }),
  }),
});

builder.queryFields((t) => ({
  session: t.field({
    type: Session,
    nullable: true,
    description:
      "By key, id or the harness's own id, else by a unique prefix. A key that several sessions share is an error naming them.",
    args: { key: t.arg.string({ required: true, description: 'Its key, its id, or the start of its key.' }) },
    resolve: (_, { key }, context) => findSession(context, key),
  }),
  sessions: t.field({
    type: Sessions.connection,
    description: 'Root sessions, newest first unless ordered otherwise.',
    args: {
      ...t.arg.connectionArgs(),
      filter: t.arg({ type: SessionFilter, description: 'Which sessions.' }),
      orderBy: t.arg({ type: SessionOrderInput, description: 'Their order.' }),
    },
    resolve: async (_, args, context) => filteredSessions(context, args, await resolveFilter(context, args.filter)),
  }),
}));
