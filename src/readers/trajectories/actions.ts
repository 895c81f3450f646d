import type { ActionStatus, Command, Edit } from '../../model/facts.ts';
import { ANY_FILE, isStorablePath, resolvePath } from '../../model/paths.ts';
import type { Instant } from '../../model/time.ts';
import { fingerprintLine, fingerprintSwap, without } from '../../privacy/fingerprint.ts';
import { redact } from '../../privacy/redact.ts';
import { type FolderChange, failedChange } from '../shell/folders.ts';
import { printsCommit, type ShellCall, settleCommands } from '../shell/output.ts';
import { mayAct, planScript } from '../shell/plan.ts';
import { mayShowRemote, type RemoteQuery } from '../shell/remotes.ts';
import type { RawEdit, ToolEffect, ToolResult } from './harness.ts';

type PlannedEdit = Omit<Edit, 'call' | 'step' | 'at' | 'status'> & Pick<RawEdit, 'inferred'>;

/** A call that awaits its result. It is stored with the read position, so it is already fingerprinted and redacted. */
export interface OpenCall extends ShellCall {
  id: number;
  /** The harness's id and any handle. */
  names: string[];
  at: Instant;
  shell: boolean;
  edits: PlannedEdit[];
  folderChanges: FolderChange[];
  remoteQueries: RemoteQuery[];
  /** The files that it shows, once its effects are no longer at hand. */
  reads?: number[];
}

const MAX_SWAPPED_LINES = 4;

function linesOf(text: string): string[] {
  const lines = text.split('\n');
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** A replacement may start and end inside a line. Those two lines can be matched only by what they swap. */
function edgeSwaps(before: string[], after: string[], seed: number): number[] {
  const paired = before.length === after.length && before.length <= MAX_SWAPPED_LINES;
  const places = paired ? [...before.keys()] : [0, -1];
  return places.flatMap((place) => fingerprintSwap(before.at(place) ?? '', after.at(place) ?? '', seed) ?? []);
}

function planEdit(raw: RawEdit, cwd: string | undefined, seed: number): PlannedEdit {
  const edit = {
    path: redact(resolvePath(cwd, raw.path)),
    inferred: raw.inferred,
    movedFrom: null,
    added: [],
    removed: [],
    swaps: [],
  };
  const fingerprints = (lines: string[]): number[] => lines.map((line) => fingerprintLine(line, seed));
  switch (raw.kind) {
    case 'write':
      return { ...edit, kind: raw.created ? 'lines' : 'rewrite', added: fingerprints(linesOf(raw.text)) };
    case 'replace': {
      const [before, after] = [linesOf(raw.before), linesOf(raw.after)];
      const [old, fresh] = [fingerprints(before), fingerprints(after)];
      const swaps = before.length ? edgeSwaps(before, after, seed) : [];
      return { ...edit, kind: 'lines', added: without(fresh, old), removed: without(old, fresh), swaps };
    }
    case 'move':
      return { ...edit, kind: 'move', movedFrom: redact(resolvePath(cwd, raw.from)) };
    default:
      return { ...edit, kind: raw.kind };
  }
}

/** Fills a call with the edits and commands that its effects set out to make. */
export function planCall(call: OpenCall, effects: ToolEffect[], seed: number): void {
  for (const effect of effects) {
    if (effect.kind === 'edit') for (const edit of effect.edits) call.edits.push(planEdit(edit, call.cwd, seed));
    if (effect.kind !== 'shell') continue;
    const plan = planScript(effect.script, effect.cwd ? resolvePath(call.cwd, effect.cwd) : call.cwd);
    call.scripted ||= plan.scripted;
    call.showsStatus ||= plan.showsStatus;
    call.showsFile ||= plan.showsFile;
    for (const { name, editsBefore } of plan.folderChanges)
      if (editsBefore < plan.edits.length)
        call.folderChanges.push({ name, editsBefore: call.edits.length + editsBefore });
    for (const edit of plan.edits) call.edits.push(planEdit(edit, undefined, seed));
    call.commands.push(...plan.commands);
    call.remoteQueries.push(...plan.remoteQueries);
  }
}

/** Whether a final result leaves anything to learn from the effect. Most scripts only look, and need no parsing. */
export function isWorthPlanning(effect: ToolEffect, result: ToolResult): boolean {
  if (effect.kind === 'shell')
    return mayAct(effect.script) || mayShowRemote(effect.script) || printsCommit(result.output);
  return effect.kind === 'edit' && !result.edits?.length;
}

/** Takes in what a result, final or not, shows of the call's actions. */
export function observeResult(call: OpenCall, result: ToolResult, seed: number): void {
  if (result.edits?.length) call.edits = result.edits.map((edit) => planEdit(edit, call.cwd, seed));
  if (call.shell) settleCommands(call, result.output);
  const failed = failedChange(call.folderChanges, result.output);
  // What follows a `cd` that failed ran in some other folder, or not at all.
  if (failed)
    call.edits = [
      ...call.edits.slice(0, failed.editsBefore),
      planEdit({ kind: 'opaque', path: ANY_FILE }, call.cwd, seed),
    ];
}

export interface Ending {
  at: Instant;
  ok: boolean;
  /** It never ran, or changed nothing. */
  refused: boolean;
}

/** How the harnesses say that a person, a policy or a hook stopped a call, and how a patch that does not fit is refused. */
const REFUSAL =
  /^[^\n]{0,60}(?:doesn't want to proceed|(?:rejected|declined|denied) by (?:the )?user|user (?:rejected|denied|did not allow)|requested permissions|Permission to use|Command denied|Shellcheck found critical|tool_use_error|PreToolUse)|^(?:apply_patch verification failed|Failed to find (?:expected lines|context)|error: .* patch does not apply)/im;
const REFUSAL_LENGTH = 300;

export const isRefusal = (output: string): boolean => REFUSAL.test(output.slice(0, REFUSAL_LENGTH));

/** An edit tool answers at once. One without a result may never have been allowed, so its lines prove nothing. */
const UNCONFIRMED: Partial<Edit> = { kind: 'opaque', added: [], removed: [], swaps: [] };

/** The call's actions as facts. Without an ending they are pending, and are written again once it comes. */
export function actionsOf(call: OpenCall, ending?: Ending): { edits: Edit[]; commands: Command[] } {
  const failure: ActionStatus = call.shell && !ending?.refused ? 'uncertain' : 'failed';
  const status: ActionStatus = ending ? (ending.ok ? 'ok' : failure) : 'pending';
  const base = { call: call.id, at: call.at };
  return {
    edits: call.edits
      .filter(({ path, movedFrom }) => isStorablePath(path) && isStorablePath(movedFrom ?? ''))
      .map(({ inferred, ...edit }, step) => ({
        ...edit,
        ...(!ending && !call.shell && UNCONFIRMED),
        ...base,
        step,
        status: inferred && status === 'ok' ? 'uncertain' : status,
      })),
    commands: call.commands.map(({ shown, detached, ...command }, step) => ({
      ...command,
      ...base,
      step,
      endedAt: ending && !detached ? ending.at : null,
      status: ending && shown && (command.sha || !ending.refused) ? shown : status,
    })),
  };
}
