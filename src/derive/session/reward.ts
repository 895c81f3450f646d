import { isCredit } from '../../model/attribution.ts';
import { distinct, sumOf } from '../../model/collections.ts';
import { impliedRoot, isGenerated, portablePath } from '../../model/paths.ts';
import type { Exclusion, ForgeAction, Outcome } from '../../model/sessions.ts';
import type { Dossier, StandingEdge } from './dossier.ts';
import type { FileEdge } from './files.ts';
import type { NetWork } from './work.ts';

const INFRASTRUCTURE_FAILURES = new Set(['auth', 'rate_limit', 'pre_response_api_failure']);

/** docs/rewards.md explains the formula. */
const FORMULA = { base: 0.3, saturation: 150, pointsPerTarget: 20, pointsForLanding: 10, uncommitted: 0.1 };

/** Whether it committed somewhere that we do not read, so that its work would look smaller than it is. */
function committedUnseen({ commands, edges, places }: Dossier): boolean {
  const seen = new Set(edges.flatMap(({ evidence }) => evidence.map(({ call }) => call?.call)));
  return commands.some(({ kind, verb, status, call, cwd, actor }) => {
    if (kind !== 'commit' || verb !== 'commit' || status !== 'ok' || seen.has(call)) return false;
    const repositoryId = cwd && places.locate(cwd, actor.origin)?.repositoryId;
    return repositoryId ? !places.isIngested(repositoryId) : !edges.some(isCredit);
  });
}

/** Why the session has no reward on either basis. */
export function exclusionsOf(dossier: Dossier, outcome: Outcome, running: boolean): Exclusion[] {
  const { binding, record } = dossier;
  const reasons: [Exclusion, boolean][] = [
    ['SUBAGENT', binding.parentId !== null],
    ['RUNNING', running],
    ['NO_TRAJECTORY', binding.kind === 'MISSING'],
    ['CONTESTED', binding.kind === 'CONTESTED'],
    ['UNKNOWN_OUTCOME', outcome === 'UNKNOWN'],
    ['INFRASTRUCTURE_FAILURE', INFRASTRUCTURE_FAILURES.has(record?.failureReason?.toLowerCase() ?? '')],
    ['UNSEEN_REPOSITORY', outcome !== 'VIOLATED_POLICY' && committedUnseen(dossier)],
  ];
  return reasons.flatMap(([reason, holds]) => (holds ? [reason] : []));
}

export interface Work {
  delivered: StandingEdge[];
  net: NetWork;
  files: FileEdge[];
  actions: ForgeAction[];
}

/** Lock files, generated files and the session's own journal earn nothing. */
export function earns({ record }: Dossier, path: string): boolean {
  const journal = record?.journalPath && portablePath(record.journalPath);
  return !isGenerated(path) && !(journal && impliedRoot(journal, path) !== undefined);
}

/** The reward on the evidence basis, for a session that nothing excludes. */
export function evidenceValue(dossier: Dossier, outcome: Outcome, { delivered, net, files, actions }: Work): number {
  if (outcome === 'VIOLATED_POLICY') return 0;
  const lines = sumOf(net, ([path, balances]) => (earns(dossier, path) ? sumOf(balances.values(), Math.abs) : 0));
  const targets = distinct(actions.map(({ kind, number }) => `${kind} ${number}`)).length;
  const landedSomething = delivered.some(
    (edge) =>
      !edge.revertedBy && !edge.work.length && (!edge.authored || edge.files.some(({ path }) => earns(dossier, path))),
  );
  const points = lines + FORMULA.pointsPerTarget * targets || (landedSomething ? FORMULA.pointsForLanding : 0);
  if (points)
    return Math.round((FORMULA.base + (1 - FORMULA.base) * (1 - Math.exp(-points / FORMULA.saturation))) * 1e4) / 1e4;
  return files.some((file) => isCredit(file) && !file.committed && earns(dossier, file.path)) ? FORMULA.uncommitted : 0;
}
