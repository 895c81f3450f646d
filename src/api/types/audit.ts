import { ratio } from '../../insights/rates.ts';
import {
  type ClaimCounts,
  claimListing,
  countClaims,
  countCredit,
  countPointers,
  hasRefutedClaim,
  type PointerCounts,
} from '../../store/reads/audit.ts';
import type { Span } from '../../store/reads/filters.ts';
import { sessionListing } from '../../store/reads/sessions.ts';
import { builder } from '../builder.ts';
import { connectionOf } from '../connection.ts';
import type { Context } from '../context.ts';
import { SUMS_A_TABLE } from '../limits.ts';
import { sessionPage } from '../links.ts';
import { claimsOfSession } from '../lookups.ts';
import { pageOfList, plainly, windowOf } from '../paging.ts';
import { Sessions } from '../refs.ts';
import { Claim } from './claim.ts';
import { VerdictEnum } from './enums.ts';

const Claims = connectionOf('Claim', Claim, 'claims');

const claimCounts = (span: Span, { reads }: Context): Promise<ClaimCounts> =>
  reads.once(['claim counts', span], (db) => countClaims(db, span));

const Audit = builder.objectRef<Span>('Audit').implement({
  description: 'Session records, checked against the evidence.',
  fields: (t) => {
    const pointers = (name: keyof PointerCounts, description: string) =>
      t.int({
        description,
        resolve: async (span, _, { reads }) =>
          (await reads.once(['pointers', span], (db) => countPointers(db, span)))[name],
      });
    const claims = (name: keyof ClaimCounts, description: string) =>
      t.int({ description, resolve: async (span, _, context) => (await claimCounts(span, context))[name] });
    return {
      records: pointers('records', 'Sessions that have a record.'),
      trajectories: pointers('trajectories', 'Distinct paths that the records point at.'),
      sharedTrajectories: pointers('sharedTrajectories', 'Those that several records point at.'),
      recordsSharingTrajectory: pointers('recordsSharingTrajectory', 'The records that point at one of those.'),
      commitClaims: claims('commitClaims', 'Commits that the records list, once for each record.'),
      uniqueCommits: claims('uniqueCommits', 'The distinct commits among them.'),
      confirmedClaims: claims('CONFIRMED', 'Claims that the evidence bears out.'),
      refutedClaims: claims('REFUTED', 'Claims that the evidence rules out.'),
      unverifiableClaims: claims('UNVERIFIABLE', 'Claims with no evidence either way.'),
      sessionsAffected: claims('sessionsAffected', 'Sessions with a refuted claim.'),
      overClaimRate: t.float({
        nullable: true,
        description: '(commitClaims - uniqueCommits) / uniqueCommits. Null if nothing is claimed.',
        async resolve(span, _, context) {
          const { commitClaims, uniqueCommits } = await claimCounts(span, context);
          return ratio(commitClaims - uniqueCommits, uniqueCommits);
        },
      }),
      creditedCommits: t.int({
        description:
          'What credit comes to after correction: the changes that sessions with a record have credit for, each once.',
        resolve: (span, _, { reads }) => reads.once(['credit', span], (db) => countCredit(db, span)),
      }),
      claims: t.field({
        type: Claims.connection,
        description: "The claims, by their session's start, newest first.",
        args: {
          ...t.arg.connectionArgs(),
          verdict: t.arg({ type: VerdictEnum, description: 'Only those with this verdict.' }),
        },
        resolve(span, { verdict, ...args }, context) {
          const list = { name: ['claims', span, verdict], listing: () => claimListing(span, verdict) };
          return pageOfList(context, windowOf(args, { descending: true }), list, async ([, id]) => {
            const [sessionId = '', sha] = id.split(' ');
            return plainly(
              context.reads.list(claimsOfSession, sessionId).then((own) => own.find((claim) => claim.sha === sha)),
            );
          });
        },
      }),
      affectedSessions: t.field({
        type: Sessions.connection,
        description: 'The sessions with a refuted claim, newest first.',
        args: t.arg.connectionArgs(),
        resolve: (span, args, context) =>
          sessionPage(context, args, true, {
            name: ['affected', span],
            listing: () => sessionListing(span, 'STARTED_AT', hasRefutedClaim),
          }),
      }),
    };
  },
});

builder.queryField('audit', (t) =>
  t.field({
    type: Audit,
    description: 'Session records checked against the evidence, for sessions that started in the period.',
    args: {
      since: t.arg({ type: 'DateTime', description: 'Started at or after this.' }),
      until: t.arg({ type: 'DateTime', description: 'Started before this.' }),
    },
    extensions: SUMS_A_TABLE,
    resolve: (_, span) => span,
  }),
);
