import type { Evidence } from '../../model/attribution.ts';
import { builder } from '../builder.ts';
import { lineOwnersOfCommit } from '../lookups.ts';
import { AttributionInterface, CommitSessions, FileSessions, SessionCommits, SessionFiles, ToolCall } from '../refs.ts';
import { findCall } from '../replay.ts';
import { LevelEnum, MethodEnum, RoleEnum, VerdictEnum } from './enums.ts';

const EvidenceType = builder.objectRef<Evidence>('Evidence').implement({
  description: 'One reason to believe a link.',
  fields: (t) => ({
    method: t.expose('method', { type: MethodEnum, description: 'What sort of reason it is.' }),
    summary: t.exposeString('summary', {
      description: 'One sentence that a person can check. It quotes no transcript.',
    }),
    toolCall: t.field({
      type: ToolCall,
      nullable: true,
      description: 'The call that shows it. Null where the evidence is not a call.',
      resolve: ({ call }, _, context) => call && findCall(context, call),
    }),
  }),
});

AttributionInterface.implement({
  description: 'A link between a session and a commit or a file, with the reasons to believe it.',
  fields: (t) => ({
    method: t.field({ type: MethodEnum, description: 'Its strongest method.', resolve: ({ data }) => data.method }),
    level: t.field({
      type: LevelEnum,
      description: 'PROVEN and LIKELY are credit.',
      resolve: ({ data }) => data.level,
    }),
    confidence: t.float({
      description: 'The probability that the link is right.',
      resolve: ({ data }) => data.confidence,
    }),
    evidence: t.field({
      type: [EvidenceType],
      description: 'Every reason for it, the strongest first.',
      resolve: ({ data }) => data.evidence,
    }),
  }),
});

const LineRange = builder.objectRef<{ path: string; start: number; end: number }>('LineRange').implement({
  description: 'Lines of a file, as of a commit.',
  fields: (t) => ({
    path: t.exposeString('path', { description: "From the repository's root." }),
    startLine: t.exposeInt('start', { description: 'The first line, from 1.' }),
    endLine: t.exposeInt('end', { description: 'The last line.' }),
  }),
});

for (const edge of [CommitSessions.edge, SessionCommits.edge] as (typeof CommitSessions.edge)[]) {
  builder.objectFields(edge, (t) => ({
    roles: t.field({
      type: [RoleEnum],
      description: 'What the session did. Empty for a hint.',
      resolve: ({ data }) => data.roles,
    }),
    share: t.float({
      description: "The part of the commit's lines that is the session's. A commit's shares sum to at most 1.",
      resolve: ({ data }) => data.share,
    }),
    insertions: t.int({ description: "Added lines that are the session's.", resolve: ({ data }) => data.insertions }),
    deletions: t.int({ description: "Removed lines that are the session's.", resolve: ({ data }) => data.deletions }),
    checkpointVerdict: t.field({
      type: VerdictEnum,
      nullable: true,
      description: "What the evidence makes of an Entire checkpoint's claim to this link. Null if none claims it.",
      resolve: ({ data }) => data.verdict,
    }),
    lines: t.field({
      type: [LineRange],
      description: "The added lines that the session's edits are shown to have written.",
      async resolve({ data }, _, { passing }) {
        const files = (await passing.load(lineOwnersOfCommit, data.sha))?.files ?? [];
        return files.flatMap(([path, owners]) =>
          owners.filter(({ sessionId }) => sessionId === data.sessionId).map((owner) => ({ ...owner, path })),
        );
      },
    }),
  }));
}

for (const edge of [FileSessions.edge, SessionFiles.edge] as (typeof FileSessions.edge)[]) {
  builder.objectFields(edge, (t) => ({
    at: t.field({
      type: 'DateTime',
      description: 'When the session last changed the file.',
      resolve: ({ data }) => data.at,
    }),
    committed: t.boolean({
      description: 'Whether a commit that is credited to the session changes the file.',
      resolve: ({ data }) => data.committed,
    }),
    insertions: t.int({ description: 'Lines that it added in commits.', resolve: ({ data }) => data.insertions }),
    deletions: t.int({ description: 'Lines that it removed in commits.', resolve: ({ data }) => data.deletions }),
  }));
}
