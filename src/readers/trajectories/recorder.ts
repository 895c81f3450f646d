import { packEvents } from '../../model/chunks.ts';
import { type MessageKind, type Settings, TEXT_LIMITS, type Tokens, type TrajectoryEvent } from '../../model/events.ts';
import type { Command, Edit, Fragment } from '../../model/facts.ts';
import { numericKey } from '../../model/ids.ts';
import { isStorablePath, normalRemote, portablePath } from '../../model/paths.ts';
import { emptySummary, type Summary, summarise } from '../../model/summary.ts';
import type { Instant } from '../../model/time.ts';
import { redactAndCut, redactValue } from '../../privacy/excerpt.ts';
import { without } from '../../privacy/fingerprint.ts';
import { redact } from '../../privacy/redact.ts';
import { shownRemote } from '../shell/remotes.ts';
import {
  actionsOf,
  type Ending,
  isRefusal,
  isWorthPlanning,
  type OpenCall,
  observeResult,
  planCall,
} from './actions.ts';
import type { ToolCall, ToolEffect, ToolResult, TrajectoryWriter } from './harness.ts';
import { filesRead, type Reading, Readings } from './readings.ts';

/** What a recorder carries from one read of a file to the next. */
export interface RecorderState {
  summary: Summary;
  now: Instant;
  latest: Instant;
  open: OpenCall[];
  readings: Reading[];
}

export const newRecorderState = (): RecorderState => ({
  summary: emptySummary(),
  now: 0,
  latest: 0,
  open: [],
  readings: [],
});

/** Calls that were interrupted never get a result, and must not pile up. */
const MAX_OPEN_CALLS = 200;
const MAX_NAME_LENGTH = 200;
const MAX_INSTANT = Date.UTC(9999, 0);

const usable = (id: string | undefined): id is string => Boolean(id) && !id?.includes('REDACTED');

/** Turns a harness's raw account of one trajectory into facts: fingerprinted, then redacted, then cut. */
export class Recorder implements TrajectoryWriter {
  private readonly events: TrajectoryEvent[] = [];
  private readonly edits: Edit[] = [];
  private readonly commands: Command[] = [];
  private readonly anchors = new Set<string>();
  /** The open calls that this read has seen, with the raw effects that are yet to be planned. */
  private readonly touched = new Map<OpenCall, ToolEffect[]>();
  private readonly rawSettings: Settings = {};
  private readonly readings: Readings;

  constructor(
    private readonly state: RecorderState,
    private readonly seed: number,
  ) {
    this.readings = new Readings(state.readings, seed);
  }

  message(at: Instant | undefined, kind: MessageKind, text: string, id?: string): void {
    if (!text.trim()) return;
    const limit = kind === 'prompt' || kind === 'reply' ? Number.POSITIVE_INFINITY : TEXT_LIMITS[kind];
    const kept = redactAndCut(text, limit);
    this.add({ kind, key: numericKey(kind, usable(id) ? id : kept), at: this.tick(at), text: kept });
  }

  call(at: Instant | undefined, { id: name, name: tool, input: rawInput, effects }: ToolCall): void {
    const input = redactValue(rawInput, TEXT_LIMITS.input);
    const key = usable(name) ? numericKey('call', name) : numericKey('call', tool, input);
    const time = this.tick(at);
    const id = (key + time) % 2 ** 52;
    const { open, summary } = this.state;
    if (usable(name) && open.some((call) => call.id === id)) return;
    const has = (kind: ToolEffect['kind']): true | undefined => effects.some((one) => one.kind === kind) || undefined;
    const traits = { opaque: has('unknown'), delegates: has('delegate') };
    this.add({ kind: 'call', key, at: time, id, name: redactAndCut(tool, MAX_NAME_LENGTH), input, ...traits });

    const names = usable(name) ? [name] : [];
    const call: OpenCall = {
      id,
      names,
      at: time,
      cwd: summary.cwd,
      shell: has('shell') ?? false,
      scripted: false,
      edits: [],
      folderChanges: [],
      remoteQueries: [],
      commands: [],
    };
    this.touched.set(call, effects);
    if (open.push(call) > MAX_OPEN_CALLS) open.shift();
  }

  result(at: Instant | undefined, result: ToolResult): void {
    const { open, summary } = this.state;
    const { id, ok, handle } = result;
    const call = usable(id)
      ? open.findLast(({ names }) => names.includes(id))
      : open.find(({ names }) => !names.length);
    if (!call) return;
    const time = this.tick(at);
    const output = redactAndCut(result.output, TEXT_LIMITS.output);
    const key = ok === null ? numericKey('partial', call.id, output) : call.id;
    this.add({ kind: 'result', key, at: time, call: call.id, ok, output });
    const effects = this.touched.get(call) ?? [];
    planCall(call, ok === null ? effects : effects.filter((effect) => isWorthPlanning(effect, result)), this.seed);
    observeResult(call, result, this.seed);
    if (!summary.remote) this.settings(at, { remote: shownRemote(call.remoteQueries, summary.home, result.output) });
    if (ok === null) {
      if (handle && !call.names.includes(handle)) call.names.push(handle);
      call.reads = [];
      this.touched.set(call, []);
      return;
    }
    open.splice(open.indexOf(call), 1);
    this.touched.delete(call);
    for (const edit of call.edits) {
      if (edit.kind === 'rewrite')
        edit.removed = without(edit.added, without(edit.added, this.readings.linesOf(edit.path, summary.calls)));
    }
    this.readings.note({
      calls: summary.calls,
      files: () => (call.reads ??= filesRead(effects, call.cwd)),
      output: result.output,
    });
    this.keepActions(call, { at: time, ok, refused: !ok && isRefusal(result.output) });
  }

  awaits(id: string): boolean {
    return this.state.open.some(({ names }) => names.includes(id));
  }

  usage(at: Instant | undefined, id: string, tokens: Tokens): void {
    const time = this.tick(at);
    const key = usable(id)
      ? numericKey('usage', id)
      : numericKey('usage', tokens.input, tokens.cacheRead, tokens.cacheWrite);
    const known = this.state.summary.recentUsage.find(([recent]) => recent === key)?.[1];
    if (known?.output !== tokens.output || known.input !== tokens.input)
      this.add({ kind: 'usage', key, at: time, tokens });
  }

  settings(at: Instant | undefined, settings: Settings): void {
    let changes: Settings | undefined;
    for (const name of ['model', 'cwd', 'remote', 'branch'] as const) {
      const raw = settings[name];
      if (!raw || raw === this.rawSettings[name] || !isStorablePath(raw)) continue;
      this.rawSettings[name] = raw;
      const normal = name === 'cwd' ? portablePath(raw) : name === 'remote' ? normalRemote(raw) : raw;
      const value = normal && redact(normal);
      if (value && value !== this.state.summary[name]) changes = { ...changes, [name]: value };
    }
    if (changes)
      this.add({ kind: 'settings', key: numericKey(JSON.stringify(changes)), at: this.tick(at), ...changes });
  }

  anchor(name: string): void {
    if (usable(name)) this.anchors.add(name);
  }

  damage(line: number, cause: string): void {
    this.add({ kind: 'damage', key: numericKey('damage', line), at: this.state.now, line, cause });
  }

  /** What has been recorded since this recorder was made. Undefined if nothing was. */
  finish(): Pick<Fragment, 'anchors' | 'summary' | 'chunks' | 'edits' | 'commands'> | undefined {
    if (!this.events.length && !this.anchors.size) return undefined;
    for (const [call, effects] of this.touched) {
      planCall(call, effects, this.seed);
      call.reads ??= filesRead(effects, call.cwd);
      this.keepActions(call);
    }
    this.state.readings = this.readings.recent(this.state.summary.calls);
    const chunks = packEvents(this.events, this.state.latest);
    this.state.latest = chunks.at(-1)?.lastAt ?? this.state.latest;
    return {
      anchors: [...this.anchors],
      summary: this.state.summary,
      chunks,
      edits: this.edits,
      commands: this.commands,
    };
  }

  private tick(at: Instant | undefined): Instant {
    if (at !== undefined && at > 0 && at < MAX_INSTANT) this.state.now = Math.round(at);
    return this.state.now;
  }

  private add(event: TrajectoryEvent): void {
    this.events.push(event);
    summarise(this.state.summary, event);
  }

  private keepActions(call: OpenCall, ending?: Ending): void {
    if (!call.edits.length && !call.commands.length) return;
    const { edits, commands } = actionsOf(call, ending);
    for (const edit of edits) this.edits.push(edit);
    for (const command of commands) this.commands.push(command);
  }
}
