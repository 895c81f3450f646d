import { Level } from '../../model/attribution.ts';
import type { ClaimRow } from '../../store/reads/audit.ts';
import { builder } from '../builder.ts';
import { sessionsOfCommit } from '../links.ts';
import { commitBySha, detailsById, sessionById } from '../lookups.ts';
import { Commit, CommitSessions, Session } from '../refs.ts';
import { VerdictEnum } from './enums.ts';

const REASONS = {
  CONFIRMED: 'The evidence bears it out.',
  REFUTED: 'The evidence gives the commit to another session.',
  UNVERIFIABLE: "No trajectory is soundly bound to the session, and no other session's evidence rules it out.",
};

export const Claim = builder.objectRef<ClaimRow>('Claim').implement({
  description: "A commit that a session's record lists.",
  fields: (t) => ({
    sha: t.exposeString('sha', { description: 'In full if the commit is known, else abbreviated.' }),
    verdict: t.expose('verdict', { type: VerdictEnum, description: 'What the evidence makes of it.' }),
    reason: t.string({
      description: 'Why, in a sentence.',
      async resolve({ sessionId, sha, verdict }, _, { reads }) {
        const findings = (await reads.load(detailsById, sessionId))?.findings;
        return (
          findings?.find((finding) => finding.kind === 'UNSUPPORTED_CLAIM' && finding.sha === sha)?.summary ??
          REASONS[verdict]
        );
      },
    }),
    session: t.field({
      type: Session,
      nullable: true,
      description: 'The session whose record it is.',
      resolve: ({ sessionId }, _, { reads }) => reads.load(sessionById, sessionId),
    }),
    commit: t.field({
      type: Commit,
      nullable: true,
      description: 'Null if it is in no history that was read.',
      resolve: ({ sha }, _, { reads }) => reads.load(commitBySha, sha),
    }),
    owners: t.field({
      type: [CommitSessions.edge],
      description: 'The sessions that do have credit for the commit.',
      resolve: async ({ sha }, _, context) => (await sessionsOfCommit(context, sha, { minLevel: Level.LIKELY })).edges,
    }),
  }),
});
