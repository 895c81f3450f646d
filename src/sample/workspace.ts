import { mkdirSync, realpathSync } from 'node:fs';
import { join } from 'node:path';
import { type Instant, MINUTE, type Period, SECOND } from '../model/time.ts';
import { Agent } from './agent.ts';
import { Clock } from './clock.ts';
import { Random } from './random.ts';
import { type RecordFields, RecordsFile, runFields, windowFields, withSentinel } from './records.ts';
import { Repository } from './repository.ts';
import { type Format, openTranscript } from './transcripts/formats.ts';

export interface WorkspaceOptions {
  startsAt: Instant;
  /** Decides every id. Default: the folder, so that two workspaces can share a store. */
  seed?: number | string;
  /** The repository's folder name. */
  name?: string;
  remote?: string;
}

export interface LaunchOptions {
  format?: Format;
  model?: string;
  prompt?: string;
  key?: string;
  /** Puts the key in the first prompt. */
  sentinel?: boolean;
  /** Another work tree or repository to work in. */
  repository?: Repository;
  /** The working directory that the transcript shows, as if it came from another machine. */
  shownCwd?: string;
}

/** One folder with all three inputs, on one clock: a repository, the harnesses' transcripts, and session records. */
export class Workspace {
  readonly clock: Clock;
  readonly random: Random;
  /** It has no commit at first. */
  readonly repository: Repository;
  readonly records: RecordsFile;
  /** Laid out like a home folder. */
  readonly trajectories: string;

  /** A folder that already holds a workspace is continued. Give it a new seed then. */
  constructor(folder: string, { startsAt, seed = folder, name = 'project', remote }: WorkspaceOptions) {
    mkdirSync(join(folder, 'home'), { recursive: true });
    const root = realpathSync(folder);
    // Git's dates have whole seconds, and a commit must not seem older than the call that made it.
    this.clock = new Clock(startsAt - (startsAt % SECOND));
    this.random = new Random(seed);
    this.repository = Repository.create(join(root, name), this.clock, remote);
    this.records = new RecordsFile(join(root, 'records', 'session-records.jsonl'));
    this.trajectories = join(root, 'home');
  }

  /** Starts a session. Sessions overlap when their actions are interleaved. */
  launch(options: LaunchOptions = {}): Agent {
    const { clock, random } = this;
    const { format = 'claude-code', model, repository = this.repository, key = random.hex(8) } = options;
    const { prompt = 'Work on the next task.', sentinel, shownCwd: cwd = repository.path } = options;
    // Further apart than binding's tolerance, so that a record's window fits only its own run.
    clock.advance(2 * MINUTE);
    const branch = repository.git(['branch', '--show-current']);
    const transcript = openTranscript(format, { home: this.trajectories, cwd, clock, random, model, branch });
    transcript.prompt(sentinel ? withSentinel(key, prompt) : prompt);
    transcript.save();
    return new Agent(key, transcript, repository, clock);
  }

  /** Appends a truthful record of the session so far, except where `fields` say otherwise. Returns its key. */
  record({ key, transcript, repository, commits }: Agent, fields: RecordFields = {}): string {
    const truth = { ...runFields(transcript), project: repository.path, deliverables: commits };
    return this.append({ session_id: key, ...truth, outcome: commits.length ? 'productive' : 'noop', ...fields });
  }

  /** Appends the record of a run that left no trajectory. Returns its key. */
  recordWindow(window: Period, fields: RecordFields = {}): string {
    const run = { ...windowFields(window), harness: 'claude-code', model: 'claude-opus-4-6' };
    return this.append({ ...run, project: this.repository.path, outcome: 'productive', ...fields });
  }

  private append({ session_id = this.random.hex(8), ...fields }: RecordFields): string {
    this.records.append([{ session_id, category: 'code', ...fields }]);
    return session_id;
  }
}
