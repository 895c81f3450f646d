import { type Instant, SECOND } from '../../model/time.ts';
import type { Clock } from '../clock.ts';
import type { Completion } from '../commands.ts';
import { appendText, jsonLine } from '../files.ts';
import type { Random } from '../random.ts';

export interface TranscriptSetup {
  /** Stands for the user's home folder: the file goes where the harness would put it. */
  home: string;
  cwd: string;
  clock: Clock;
  random: Random;
  model?: string;
  branch?: string;
  /** From a call to its result. */
  latency?: number;
}

/** The tokens of one request to the model. `input` leaves out the cached ones. */
export interface Usage {
  input: number;
  output: number;
  cached: number;
}

export interface FileWrite {
  path: string;
  text: string;
  /** Whether the file was there before. */
  existed?: boolean;
  rejected?: boolean;
}

export interface FileEdit {
  path: string;
  before: string;
  after: string;
  /** What precedes `before` on its first line and follows it on its last, for formats that patch whole lines. */
  margins?: [string, string];
  rejected?: boolean;
}

/** Logs a conversation in one harness's format, and runs nothing. Paths are relative to the working directory. */
export abstract class Transcript {
  abstract readonly harness: string;
  abstract readonly model: string;
  /** The harness's own name for the session. */
  abstract readonly id: string;
  abstract readonly path: string;
  readonly startedAt: Instant;
  lastEventAt: Instant;
  /** What each request costs from now on. A reply is one request, and so is a tool call. */
  usage: Usage = { input: 120, output: 80, cached: 9000 };
  readonly totalUsage: Usage = { input: 0, output: 0, cached: 0 };
  /** In characters, saved or not. */
  size = 0;
  private unsaved = '';

  constructor(protected readonly setup: TranscriptSetup) {
    this.startedAt = setup.clock.now;
    this.lastEventAt = setup.clock.now;
  }

  abstract prompt(text: string): void;
  abstract reply(text: string): void;
  /** Without a completion, the call is left with no result. */
  abstract shell(command: string, completion?: Completion): void;
  abstract read(path: string, text: string): void;
  abstract write(file: FileWrite): void;
  abstract edit(edit: FileEdit): void;
  /** Logs the call that starts a subagent, whose own transcript `work` fills. */
  abstract delegate(prompt: string, work: (subagent: Transcript) => void): void;

  /** Appends what has been logged since the last time to the file. */
  save(): void {
    appendText(this.path, this.unsaved);
    this.unsaved = '';
  }

  protected get timestamp(): string {
    return new Date(this.setup.clock.now).toISOString();
  }

  protected log(entry: object): void {
    const line = jsonLine(entry);
    this.unsaved += line;
    this.size += line.length;
    this.lastEventAt = this.setup.clock.now;
  }

  protected countRequest(): Usage {
    for (const kind of ['input', 'output', 'cached'] as const) this.totalUsage[kind] += this.usage[kind];
    return this.usage;
  }

  protected awaitResult(): void {
    this.setup.clock.advance(this.setup.latency ?? 2 * SECOND);
  }
}
