import type { Harness, MessageKind, Settings, Tokens } from '../../model/events.ts';
import type { Instant } from '../../model/time.ts';

/** A change to one file, as the transcript states it. A relative path is taken from the working directory. */
export type RawEdit = {
  path: string;
  /** Read out of a script, which may not have done it. Only a commit with these lines bears it out. */
  inferred?: true;
} & (
  | /** The file's whole new text. It may repeat lines that were there, unless the file is known to be `created`. */
  { kind: 'write'; text: string; created?: boolean }
  /** Text replaced by other text. Either side may be part of a line, and lines on both sides are only context. */
  | { kind: 'replace'; before: string; after: string }
  | { kind: 'delete' | 'restore' | 'clean' }
  | { kind: 'move'; from: string }
  /** Changed in a way that the transcript does not show. */
  | { kind: 'opaque' }
);

/** What a tool call sets out to do. */
export type ToolEffect =
  | { kind: 'shell'; script: string; cwd?: string }
  | { kind: 'edit'; edits: RawEdit[] }
  /** Shows a file's text, and changes nothing. */
  | { kind: 'read'; path: string }
  /** Known to change no file and no repository: a search, a plan. */
  | { kind: 'inert' }
  /** Starts a subagent, whose own transcript shows what it did. */
  | { kind: 'delegate' }
  /** A tool, or a shape of input, that the reader does not know. Such a session is never a no-op. */
  | { kind: 'unknown' };

export interface ToolCall {
  /** The harness's id. Where it is absent or `REDACTED`, results are paired with calls in order. */
  id?: string;
  name: string;
  input: unknown;
  effects: ToolEffect[];
}

export interface ToolResult {
  /** The call's id, or the `handle` under which it went on running. */
  id?: string;
  output: string;
  /** Null while the call is still running. */
  ok: boolean | null;
  /** With `ok: null`: the name that later results will use for this call. */
  handle?: string;
  /** What an edit really changed, where the harness reports it. Replaces the edits that the call stated. */
  edits?: RawEdit[];
}

/** Takes one trajectory's events, raw. An absent time means the time of the event before. */
export interface TrajectoryWriter {
  /** `id` is one that copies of the message keep. Without it, the text identifies the message. */
  message(at: Instant | undefined, kind: MessageKind, text: string, id?: string): void;
  call(at: Instant | undefined, call: ToolCall): void;
  result(at: Instant | undefined, result: ToolResult): void;
  /** Whether a call with this id or handle is waiting for its final result. */
  awaits(id: string): boolean;
  /** Tokens of one request. It may be reported again under the same id as it grows, and counts once. */
  usage(at: Instant | undefined, id: string, tokens: Tokens): void;
  /** Cheap to repeat: only a change is kept. */
  settings(at: Instant | undefined, settings: Settings): void;
  /** Trajectories with an anchor in common are compared for copied history. */
  anchor(name: string): void;
}

export interface TrajectoryName {
  /** The harness's own id. */
  key: string;
  /** Makes a key unique that is not so by itself. */
  scope?: string;
  /** For a subagent: the key of the trajectory that started it, which must have no scope. */
  parentKey?: string;
}

/** One file. It may hold several trajectories, and a trajectory may be spread over several files. */
export interface Transcript {
  readonly path: string;
  trajectory(name: TrajectoryName): TrajectoryWriter;
  /** Reports what could not be read. The cause never quotes it, as it may hold a secret. */
  complain(cause: string): void;
}

export type JsonObject = Record<string, unknown>;

/** Not null, which is the state of a file that is no transcript. */
export type NoState = Record<string, never>;

/**
 * `State` is what a reader remembers between entries. It is stored as JSON with the read position, unredacted,
 * so it holds ids and counters and never the transcript's text.
 */
interface HarnessBase<State> {
  harness: Harness;
  initialState(path: string): State;
}

/** A format of one JSON object a line, which grows at its end. */
export interface LineHarness<State = unknown> extends HarnessBase<State> {
  /** Asked of a file's first entries, until some harness says yes. Reading then starts from the top. */
  recognises(entry: JsonObject, path: string): boolean;
  /** Takes out of a line what `read` never looks at, which is then neither decoded nor parsed. */
  abridge?(line: Buffer): Buffer;
  read(entry: JsonObject, state: State, transcript: Transcript): void;
}

/** A format that is rewritten in place. Events that were read before may be written again. */
export interface DocumentHarness<State = unknown> extends HarnessBase<State> {
  /** `head` is the first 4 KB of a `.json` or `.db` file. */
  recognises(head: string, path: string): boolean;
  /** Other files or folders whose change means that this one should be read again. */
  companions?(path: string): string[];
  /** Returns `more` to be called again once what it wrote is stored, which bounds memory. */
  read(state: State, transcript: Transcript): Promise<'done' | 'more'>;
}
