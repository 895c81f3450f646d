import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { SECOND } from '../model/time.ts';
import type { Clock } from './clock.ts';
import { type Completion, gitCommandLine, MAINTAINER, runCommand, type Signature } from './commands.ts';
import { writeText } from './files.ts';

export interface GitOptions extends Partial<Signature> {
  input?: string;
}

export interface CommitOptions extends Partial<Signature> {
  /** Written and staged. Without them, the commit takes every change in the work tree. */
  files?: Record<string, string>;
}

const PAUSE_BEFORE_COMMIT = 30 * SECOND;

/** A real git work tree, as a person outside every session uses it. Whatever makes a commit returns its SHA. */
export class Repository {
  constructor(
    readonly path: string,
    private readonly clock: Clock,
  ) {}

  /** An empty repository on the branch `main`. */
  static create(path: string, clock: Clock, remote?: string): Repository {
    mkdirSync(path, { recursive: true });
    const repository = new Repository(realpathSync(path), clock);
    repository.git(['init', '--quiet', '--template=', '--initial-branch=main']);
    if (remote) repository.git(['remote', 'add', 'origin', remote]);
    return repository;
  }

  has(file: string): boolean {
    return existsSync(join(this.path, file));
  }

  read(file: string): string {
    return readFileSync(join(this.path, file), 'utf8');
  }

  write(file: string, text: string): void {
    writeText(join(this.path, file), text);
  }

  /** Replaces the first occurrence, and throws if there is none. */
  edit(file: string, before: string, after: string): void {
    const text = this.read(file);
    const start = text.indexOf(before);
    if (start < 0) throw new Error(`${file} does not hold the text to replace: ${before}`);
    this.write(file, text.slice(0, start) + after + text.slice(start + before.length));
  }

  remove(file: string): void {
    rmSync(join(this.path, file));
  }

  /** Runs any program here. Any git that it runs signs as the maintainer at the clock's time, unless told otherwise. */
  run(command: [string, ...string[]], options: GitOptions = {}): Completion {
    const { by = MAINTAINER, committedAt = this.clock.now, authoredAt = committedAt, input } = options;
    return runCommand(this.path, command, { by, authoredAt, committedAt }, input);
  }

  /** Returns what git printed, and throws if it failed. */
  git(args: string[], options?: GitOptions): string {
    const { output, exitCode } = this.run(['git', ...args], options);
    if (exitCode !== 0) throw new Error(`${gitCommandLine(args)} failed in ${this.path}:\n${output}`);
    return output.trimEnd();
  }

  head(): string {
    return this.git(['rev-parse', 'HEAD']);
  }

  /** Creates the branch and switches to it. */
  branch(name: string): void {
    this.git(['checkout', '--quiet', '-b', name]);
  }

  checkout(revision: string): void {
    this.git(['checkout', '--quiet', revision]);
  }

  /** A second work tree, on a new branch. */
  worktree(path: string, branch: string): Repository {
    this.git(['worktree', 'add', '--quiet', '-b', branch, path]);
    return new Repository(realpathSync(path), this.clock);
  }

  commit(message: string, options: CommitOptions = {}): string {
    this.stage(options.files);
    return this.moveHead(['commit', '--allow-empty', '-m', message], options);
  }

  amend(message?: string, options: CommitOptions = {}): string {
    this.stage(options.files);
    return this.moveHead(['commit', '--amend', '--allow-empty', ...(message ? ['-m', message] : [])], options);
  }

  /** Always makes a merge commit. */
  merge(branch: string, message = `Merge branch '${branch}'`, signature?: Partial<Signature>): string {
    return this.moveHead(['merge', '--no-ff', '-m', message, branch], signature);
  }

  squash(branch: string, message: string, signature?: Partial<Signature>): string {
    this.git(['merge', '--squash', branch]);
    return this.moveHead(['commit', '-m', message], signature);
  }

  /** Rebases the current branch, and returns its new tip. */
  rebase(onto: string, signature?: Partial<Signature>): string {
    return this.moveHead(['rebase', onto], signature);
  }

  cherryPick(sha: string, signature?: Partial<Signature>): string {
    return this.moveHead(['cherry-pick', sha], signature);
  }

  revert(sha: string, signature?: Partial<Signature>): string {
    return this.moveHead(['revert', '--no-edit', sha], signature);
  }

  private stage(files: Record<string, string> = {}): void {
    for (const [file, text] of Object.entries(files)) this.write(file, text);
    this.git(['add', '--all', '--', ...Object.keys(files)]);
  }

  private moveHead(args: string[], signature?: Partial<Signature>): string {
    this.clock.advance(PAUSE_BEFORE_COMMIT);
    this.git(args, signature);
    return this.head();
  }
}
