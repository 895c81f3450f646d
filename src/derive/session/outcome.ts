import { isCredit } from '../../model/attribution.ts';
import { isWithin } from '../../model/paths.ts';
import { type ForgeAction, isSound, type Outcome } from '../../model/sessions.ts';
import { hasActed } from '../../model/summary.ts';
import { type Instant, MINUTE } from '../../model/time.ts';
import { OVERRUN } from '../binding/slices.ts';
import { spanOf, windowsOf } from '../binding/windows.ts';
import { type Dossier, isUnderstood, summariesOf } from './dossier.ts';
import type { FileEdge } from './files.ts';
import { creditedWork } from './work.ts';

/** A session without a record is finished once it has been silent for this long. */
export const SILENCE_UNTIL_FINISHED = 30 * MINUTE;

export const TIMEOUT_EXIT_CODE = 124;

/** A trajectory covers a run if it leaves no more than this much of it unseen, at either end. */
const UNSEEN = { time: 5 * MINUTE, part: 0.2 };
const SCRATCH =
  /^(?:\/private)?\/(?:tmp|var\/folders)\/|\/\.(?:claude|codex|gemini|copilot)\/|\/AppData\/Local\/Temp\//;

export const lastEventOf = (dossier: Dossier): Instant =>
  Math.max(0, ...summariesOf(dossier).map(({ endedAt }) => endedAt ?? 0));

export function isRunning(dossier: Dossier): boolean {
  const { record, now } = dossier;
  const last = lastEventOf(dossier);
  const ends = record ? windowsOf(record).map(({ to }) => to) : [];
  const resumed = ends.length > 0 && last > Math.max(...ends) + OVERRUN;
  return (!record || resumed) && now - last < SILENCE_UNTIL_FINISHED;
}

function coversRun({ record, summary }: Dossier): boolean {
  const [span, windows] = [summary && spanOf({ summary }), record ? windowsOf(record) : []];
  if (!span || !windows.length) return true;
  return windows.some(
    ({ from, to }) => Math.max(span.from - from, to - span.to) <= Math.max(UNSEEN.time, UNSEEN.part * (to - from)),
  );
}

/** Whether it did anything that may be work, even if nothing proves that it is. */
function mayHaveWorked({ edits, commands, summary, places }: Dossier, files: FileEdge[]): boolean {
  const isScratch = (path: string): boolean =>
    SCRATCH.test(path) &&
    !places.locate(path) &&
    !(summary?.home && isWithin(summary.home, path) && !places.locate(summary.home));
  return (
    files.some(({ method }) => method.startsWith('EDIT_')) ||
    edits.some(({ status, path }) => status !== 'failed' && !isScratch(path) && !path.includes('/.git/')) ||
    commands.some(
      ({ kind, verb, status, sha }) =>
        (status === 'ok' || status === 'pending') &&
        (kind !== 'merge' || verb !== 'pull') &&
        (verb !== 'script' || !sha),
    )
  );
}

/** Other sessions' commits never make a session productive, and what is not understood is never a no-op. */
export function outcomeOf(dossier: Dossier, files: FileEdge[], actions: ForgeAction[]): Outcome {
  const { record, binding, summary } = dossier;
  if (record?.outcome === 'violated_policy') return 'VIOLATED_POLICY';
  if (record?.outcome === 'failed' || ![0, TIMEOUT_EXIT_CODE].includes(record?.exitCode ?? 0)) return 'FAILED';
  if (creditedWork(dossier).length || files.some(isCredit) || actions.length) return 'PRODUCTIVE';
  const seenWhole =
    isSound(binding.kind) && summary && hasActed(summary) && isUnderstood(dossier) && coversRun(dossier);
  return seenWhole && !isRunning(dossier) && !mayHaveWorked(dossier, files) ? 'NOOP' : 'UNKNOWN';
}
