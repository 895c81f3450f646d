import { isCredit } from '../../model/attribution.ts';
import { distinct, sumOf } from '../../model/collections.ts';
import type { Exclusion, Finding, ForgeAction, GradeStanding, Outcome } from '../../model/sessions.ts';
import { originOf } from '../places.ts';
import { forgeActionsOf } from './actions.ts';
import { type Claim, claimsOf } from './claims.ts';
import type { Dossier, StandingEdge } from './dossier.ts';
import { type FileEdge, fileEdgesOf } from './files.ts';
import { findingsOf } from './findings.ts';
import { gradesOf } from './grades.ts';
import { isRunning, outcomeOf } from './outcome.ts';
import { earns, evidenceValue, exclusionsOf } from './reward.ts';
import { deliveredBy, digestOf, netWorkOf } from './work.ts';

/** What the evidence says of a session. */
export interface Rollup {
  outcome: Outcome;
  running: boolean;
  /** Commits that it wrote or made, each change once. */
  authored: StandingEdge[];
  files: FileEdge[];
  repositoryIds: string[];
  actions: ForgeAction[];
  claims: Claim[];
  findings: Finding[];
  unlanded: boolean;
  digest: string;
  exclusions: Exclusion[];
  evidenceReward: number | null;
  grades: Record<string, GradeStanding>;
}

export function rollUp(dossier: Dossier): Rollup {
  const { binding, summary, record, places, edges } = dossier;
  const running = isRunning(dossier);
  const [files, actions, claims] = [fileEdgesOf(dossier), forgeActionsOf(dossier), claimsOf(dossier)];
  const outcome = outcomeOf(dossier, files, actions);
  const findings = findingsOf(dossier, claims, running);
  const delivered = deliveredBy(dossier);
  const authored = delivered.filter((edge) => edge.authored);
  const net = netWorkOf(delivered);
  const digest = digestOf(dossier, delivered, net, files, actions);
  const exclusions = exclusionsOf(dossier, outcome, running);

  const waiting = files.filter(
    (file) => isCredit(file) && !file.committed && places.isIngested(file.repositoryId) && earns(dossier, file.path),
  );
  // A session that landed its work may leave a scratch file behind. That is not unlanded work.
  const gaveUp = !sumOf(authored, ({ share }) => share) || findings.some(({ kind }) => kind === 'COMMIT_DID_NOT_LAND');
  const homes = distinct([summary?.home ?? record?.project]).map(
    (folder) => places.locate(folder, summary && originOf(summary))?.repositoryId,
  );
  // A subagent's work is credited once, to its root.
  const root = binding.parentId === null;
  return {
    outcome,
    running,
    authored,
    files: root ? files : [],
    repositoryIds: distinct([
      ...homes,
      ...files.filter(isCredit).map((file) => file.repositoryId),
      ...edges.filter(isCredit).flatMap((edge) => edge.repositoryIds),
    ]),
    actions: root ? actions : [],
    claims,
    findings: root ? findings : findings.filter(({ kind }) => kind === 'DAMAGED_TRAJECTORY'),
    unlanded: root && !running && waiting.length > 0 && gaveUp,
    digest,
    exclusions,
    evidenceReward: exclusions.length ? null : evidenceValue(dossier, outcome, { delivered, net, files, actions }),
    grades: gradesOf(dossier, claims, digest),
  };
}
