import { SECOND } from '../model/time.ts';
import type { Clock } from './clock.ts';
import { AGENT, type Completion, gitCommandLine } from './commands.ts';
import type { Repository } from './repository.ts';
import type { Transcript, Usage } from './transcripts/transcript.ts';

export interface ShellOptions {
  /** With either of these, the command is only logged. */
  output?: string;
  exitCode?: number;
  /** Runs in place of the command that is logged, as a wrapper would. */
  actually?: string;
  /** The call is logged, and its result never is. */
  noResult?: boolean;
}

export interface AgentCommitOptions extends Pick<ShellOptions, 'noResult'> {
  /** Git prints no SHA. */
  quiet?: boolean;
  amend?: boolean;
  /** Stages every change in the work tree, not only the files that this agent wrote. */
  all?: boolean;
}

const THINKING_TIME = 20 * SECOND;

/** What lies beside `part` on the lines where it first occurs. */
function marginsAround(text: string, part: string): [string, string] {
  const start = Math.max(text.indexOf(part), 0);
  const [above, below] = [text.slice(0, start), text.slice(start + part.length)];
  return [above.slice(above.lastIndexOf('\n') + 1), part.endsWith('\n') ? '' : (below.split('\n', 1)[0] ?? '')];
}

/** A session at work. Each action takes time, changes the real work tree, and is appended to the transcript. */
export class Agent {
  /** The SHAs that `commit` has made. */
  readonly commits: string[] = [];
  private readonly unstaged = new Set<string>();

  /** `key` is the launcher's name for the run, which its record and its sentinel carry. */
  constructor(
    readonly key: string,
    readonly transcript: Transcript,
    readonly repository: Repository,
    private readonly clock: Clock,
  ) {}

  prompt(text: string): void {
    this.act(() => this.transcript.prompt(text));
  }

  reply(text: string): void {
    this.act(() => this.transcript.reply(text));
  }

  /** Sets what each reply and call costs from now on. */
  usage(usage: Partial<Usage>): void {
    this.transcript.usage = { ...this.transcript.usage, ...usage };
  }

  read(path: string): void {
    this.act(() => this.transcript.read(path, this.repository.read(path)));
  }

  write(path: string, text: string, { rejected = false } = {}): void {
    this.act(() => {
      this.transcript.write({ path, text, existed: this.repository.has(path), rejected });
      if (rejected) return;
      this.repository.write(path, text);
      this.unstaged.add(path);
    });
  }

  edit(path: string, before: string, after: string, { rejected = false } = {}): void {
    this.act(() => {
      const margins = marginsAround(this.repository.read(path), before);
      if (!rejected) {
        this.repository.edit(path, before, after);
        this.unstaged.add(path);
      }
      this.transcript.edit({ path, before, after, margins, rejected });
    });
  }

  /** Runs the command with `sh`. A failure is logged, not thrown. */
  shell(command: string, { output, exitCode, actually, noResult }: ShellOptions = {}): Completion {
    return this.act(() => {
      const script = actually ?? (output === undefined && exitCode === undefined ? command : undefined);
      const real = script === undefined ? undefined : this.repository.run(['sh', '-c', script], { by: AGENT });
      const completion = { output: output ?? real?.output ?? '', exitCode: exitCode ?? real?.exitCode ?? 0 };
      this.transcript.shell(command, noResult ? undefined : completion);
      return completion;
    });
  }

  /** Returns HEAD afterwards. Like `commit`, it needs no shell on this machine, and throws if git fails. */
  git(...args: string[]): string {
    return this.runGit([args]);
  }

  /** Commits the files written since the last commit, or every change if there are none. */
  commit(message: string, { quiet, amend, all, noResult }: AgentCommitOptions = {}): string {
    const paths = all || !this.unstaged.size ? ['-A'] : [...this.unstaged];
    const flags = [...(quiet ? ['-q'] : []), ...(amend ? ['--amend'] : [])];
    const sha = this.runGit(
      [
        ['add', ...paths],
        ['commit', ...flags, '-m', message],
      ],
      noResult,
    );
    this.unstaged.clear();
    this.commits.push(sha);
    return sha;
  }

  /** Hands a task to a subagent, and returns what `work` does. */
  subagent<Result>(prompt: string, work: (subagent: Agent) => Result): Result {
    let result: Result | undefined;
    this.act(() =>
      this.transcript.delegate(prompt, (transcript) => {
        const subagent = new Agent(transcript.id, transcript, this.repository, this.clock);
        subagent.prompt(prompt);
        result = work(subagent);
        subagent.reply('Done.');
        this.commits.push(...subagent.commits);
        for (const path of subagent.unstaged) this.unstaged.add(path);
      }),
    );
    return result as Result;
  }

  private act<Result>(action: () => Result): Result {
    this.clock.advance(THINKING_TIME);
    const result = action();
    this.transcript.save();
    return result;
  }

  private runGit(commands: string[][], noResult = false): string {
    return this.act(() => {
      const printed = commands.map((args) => this.repository.git(args, { by: AGENT })).filter(Boolean);
      const completion = { output: printed.map((text) => `${text}\n`).join(''), exitCode: 0 };
      this.transcript.shell(commands.map(gitCommandLine).join(' && '), noResult ? undefined : completion);
      return this.repository.head();
    });
  }
}
