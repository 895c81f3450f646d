import { summariesOf } from '../../derive/session/dossier.ts';
import { lastEventOf } from '../../derive/session/outcome.ts';
import { type Rollup, rollUp } from '../../derive/session/rollup.ts';
import { sumOf } from '../../model/collections.ts';
import { numericKey } from '../../model/ids.ts';
import { normalModel } from '../../model/models.ts';
import { isSound } from '../../model/sessions.ts';
import { mainModel } from '../../model/summary.ts';
import { ALL_TIME } from '../../model/time.ts';
import type { Database } from '../../store/database.ts';
import { type SessionRow, type SessionRows, saveSessions } from '../../store/derived/sessions.ts';
import { loadDossiers, type PlacedDossier } from './dossiers.ts';
import { updateFeed } from './feed.ts';

const normal = (model: string | null): string | null => model && normalModel(model);

function sessionRow(dossier: PlacedDossier, rollup: Rollup): SessionRow {
  const { binding, record } = dossier;
  // A contested trajectory says nothing of any one of its records.
  const sound = isSound(binding.kind);
  const model = (sound && dossier.summary && mainModel(dossier.summary)) || (record?.model ?? null);
  const usages = sound ? summariesOf(dossier).flatMap(({ tokens }) => tokens ?? []) : [];
  const grades = Object.entries(rollup.grades).map(([dimension, { score, state }]) => [dimension, { score, state }]);
  return {
    id: binding.id,
    key: binding.key,
    harnessKey: binding.harnessKey,
    trajectoryId: binding.trajectoryId,
    parentId: binding.parentId,
    binding: binding.kind,
    outcome: rollup.outcome,
    startedAt: binding.startedAt ?? 0,
    endedAt: Math.max(binding.endedAt ?? 0, sound || rollup.running ? lastEventOf(dossier) : 0),
    running: rollup.running,
    recorded: record !== undefined,
    harness: dossier.harness ?? record?.harness ?? null,
    model,
    normalModel: normal(model),
    category: record?.category ?? null,
    chosenModel: normal(record?.model ?? model),
    chosenCategory: record?.recommendedCategory ?? record?.category ?? null,
    contextTier: record?.contextTier ?? null,
    abGroup: record?.abGroup ?? null,
    runType: record?.runType ?? null,
    claimedOutcome: record?.outcome ?? null,
    pointer: record?.trajectoryPath ? numericKey(record.trajectoryPath) : null,
    outputTokens: usages.length ? Math.round(sumOf(usages, ({ output }) => output)) : null,
    commits: rollup.authored.length,
    insertions: sumOf(rollup.authored, ({ insertions }) => insertions),
    deletions: sumOf(rollup.authored, ({ deletions }) => deletions),
    reverts: rollup.authored.filter(({ revertedBy }) => revertedBy).length,
    unlanded: rollup.unlanded,
    exclusions: rollup.exclusions.join(' '),
    evidenceReward: rollup.evidenceReward,
    grades: grades.length ? Object.fromEntries(grades) : null,
  };
}

function rowsOf(dossier: PlacedDossier): SessionRows {
  const { binding, record, extent } = dossier;
  const rollup = rollUp(dossier);
  const session = sessionRow(dossier, rollup);
  const summary = isSound(binding.kind) ? dossier.summary : undefined;
  const { id: sessionId } = binding;
  const ordinals = (kind: 'calls' | 'messages') => (summary ? (extent?.[kind] ?? [ALL_TIME]) : []);
  return {
    session,
    details: {
      id: sessionId,
      prompt: summary?.prompt ?? null,
      cwd: summary?.home ?? record?.project ?? null,
      branch: summary?.branch ?? null,
      journalPath: record?.journalPath ?? null,
      tokens: summary?.tokens ?? null,
      calls: ordinals('calls'),
      messages: ordinals('messages'),
      digest: rollup.digest,
      findings: rollup.findings,
      actions: rollup.actions,
      grades: rollup.grades,
    },
    files: rollup.files.map((file) => ({ ...file, sessionId })),
    repositories: rollup.repositoryIds.map((repositoryId) => ({ sessionId, repositoryId })),
    claims: rollup.claims.map(({ sha, verdict }) => ({ sessionId, sha, verdict, at: session.startedAt })),
  };
}

/** Keys: session ids. An id that is no longer a session's is removed. */
export async function rollupStage(tx: Database, ids: string[]): Promise<void> {
  const rows = (await loadDossiers(tx, ids)).map(rowsOf);
  await saveSessions(tx, ids, rows);
  await updateFeed(
    tx,
    ids,
    rows.map(({ session }) => session),
  );
}
