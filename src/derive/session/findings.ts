import { isCredit } from '../../model/attribution.ts';
import { type Finding, isSound } from '../../model/sessions.ts';
import { isoSeconds } from '../../model/time.ts';
import { callOf, short } from '../attribution/case.ts';
import type { Claim } from './claims.ts';
import { type Dossier, summariesOf } from './dossier.ts';

function unsupportedClaims({ binding }: Dossier, claims: Claim[]): Finding[] {
  const dropped = claims.filter(
    ({ verdict }) => verdict === 'REFUTED' || (verdict === 'UNVERIFIABLE' && isSound(binding.kind)),
  );
  return dropped.map(({ sha, owners, known }) => {
    const why = owners.length
      ? `is credited to ${owners.map(({ key }) => key).join(', ')}`
      : known
        ? 'its trajectory does not show it to have made'
        : 'is in no history that was read, and not in its trajectory';
    return { kind: 'UNSUPPORTED_CLAIM', sha, summary: `Its record lists ${short(sha)}, which ${why}.` };
  });
}

function sharedTrajectory({ binding: { sharers, kind } }: Dossier): Finding[] {
  const others = sharers === 1 ? 'another record does' : `${sharers} other records do`;
  return sharers
    ? [
        {
          kind: 'SHARED_TRAJECTORY',
          summary: `Its record points at the same trajectory as ${others}. Its binding is ${kind}.`,
        },
      ]
    : [];
}

/** Only the last attempt matters: an earlier failure was mended by trying again. */
function commitThatDidNotLand(dossier: Dossier, running: boolean): Finding[] {
  const { commands, edges, places, summary } = dossier;
  if (running || !isSound(dossier.binding.kind)) return [];
  const attempts = commands.filter(({ kind, verb }) => kind === 'commit' && (verb === 'commit' || verb === 'amend'));
  const last = attempts.at(-1);
  const made = edges.filter((edge) => isCredit(edge) && !edge.roles.every((role) => role === 'WROTE'));
  if (!last) {
    const announced = summary?.announcedCommitAt;
    if (!announced || made.length || commands.some(({ kind }) => kind === 'commit')) return [];
    // A script committed its edits.
    if (edges.some((edge) => isCredit(edge) && edge.authoredAt <= announced)) return [];
    return [
      {
        kind: 'COMMIT_DID_NOT_LAND',
        summary: `It said at ${isoSeconds(announced)} that it had committed, and it ran no commit command.`,
      },
    ];
  }
  // Of a quiet commit that was squashed, only its lines may be left.
  const landed = (last.status === 'ok' ? edges.filter(isCredit) : made).some(
    ({ authoredAt, evidence }) => evidence.some(({ call }) => call?.call === last.call) || authoredAt >= last.at,
  );
  const repositoryId = last.cwd && places.locate(last.cwd, last.actor.origin)?.repositoryId;
  // A command that seemed to work can be faulted only by a history that lacks its commit.
  const failed =
    last.status === 'uncertain' ||
    last.status === 'failed' ||
    (last.subject !== null && repositoryId && places.isIngested(repositoryId));
  // After a commit that worked, a second with no edit between had nothing to commit.
  const previous = attempts.findLast((attempt) => attempt !== last && attempt.status === 'ok');
  const idle = previous && !dossier.edits.some(({ at }) => at > previous.at && at <= last.at);
  if (last.sha || landed || !failed || idle) return [];
  return [
    {
      kind: 'COMMIT_DID_NOT_LAND',
      call: callOf(last),
      summary: `Its last commit command, at ${isoSeconds(last.at)}, made no commit.`,
    },
  ];
}

function damage(dossier: Dossier): Finding[] {
  const lines = summariesOf(dossier).flatMap(({ damagedLines }) => damagedLines);
  return lines.length
    ? [{ kind: 'DAMAGED_TRAJECTORY', summary: `Its trajectory has unreadable lines: ${lines.join(', ')}.` }]
    : [];
}

function reverts({ edges }: Dossier): Finding[] {
  return edges.flatMap((edge): Finding[] =>
    isCredit(edge) && edge.counted && edge.authored && edge.revertedBy
      ? [
          {
            kind: 'REVERTED',
            sha: edge.sha,
            summary: `Its commit ${short(edge.sha)} was reverted by ${short(edge.revertedBy)}.`,
          },
        ]
      : [],
  );
}

export function findingsOf(dossier: Dossier, claims: Claim[], running: boolean): Finding[] {
  return [
    ...unsupportedClaims(dossier, claims),
    ...sharedTrajectory(dossier),
    ...commitThatDidNotLand(dossier, running),
    ...damage(dossier),
    ...reverts(dossier),
  ];
}
