import { percent } from '../../insights/rates.ts';
import { plural } from '../../model/text.ts';
import type { ArmsQuery, AuditQuery, ClaimPageFragment } from '../operations.generated.ts';
import { decimal, facts, leftOut, section, shortKey, shortSha, table } from './text.ts';

function claimsView({ nodes, pageInfo }: ClaimPageFragment): string[] {
  const rows = nodes.map(({ session, sha, owners, reason }) => [
    session && shortKey(session.key),
    shortSha(sha),
    owners.length
      ? `belongs to ${owners.map(({ node, method }) => `${shortKey(node.key)} (${method})`).join(', ')}`
      : reason,
  ]);
  return [...table(rows), ...leftOut(pageInfo, 'more')];
}

export function auditView(audit: AuditQuery['audit']): string[] {
  if (!audit.records) return ['There are no session records to audit. Add them with `receipts ingest --records FILE`.'];
  const { commitClaims, uniqueCommits, overClaimRate, sharedTrajectories, recordsSharingTrajectory } = audit;
  return [
    ...facts({
      records: `${audit.records}, pointing at ${audit.trajectories} trajectories`,
      shared: `${plural(recordsSharingTrajectory, 'record')} share ${sharedTrajectories} of those`,
      claimed: `${plural(commitClaims, 'claim')} on ${plural(uniqueCommits, 'commit')}`,
      'over-claim': overClaimRate !== null && percent(overClaimRate),
      verdicts: `${audit.confirmedClaims} confirmed, ${audit.refutedClaims} refuted, ${audit.unverifiableClaims} unverifiable`,
      affected: plural(audit.sessionsAffected, 'session'),
      corrected: `${plural(audit.creditedCommits, 'commit')} credited to sessions with a record`,
    }),
    ...section('Refuted claims', claimsView(audit.refuted)),
    ...section('Claims that cannot be verified', claimsView(audit.unverifiable)),
  ];
}

export function armsView(arms: ArmsQuery['arms']): string[] {
  const range = ({ low, high }: { low: number; high: number }): string => `${decimal(low)}-${decimal(high)}`;
  const rows = arms.map((arm) => [
    arm.name,
    arm.pulls,
    percent(arm.coverage),
    arm.mean === null ? 'unknown' : decimal(arm.mean),
    arm.rewarded > 0 && range(arm.interval),
    range(arm.bounds),
    arm.exclusions.map(({ reason, pulls }) => `${pulls} ${reason}`).join(', '),
  ]);
  return arms.length
    ? table(rows, ['ARM', 'PULLS', 'COVERAGE', 'MEAN', '95% INTERVAL', 'BOUNDS', 'EXCLUDED'])
    : ['No session is a pull.'];
}
