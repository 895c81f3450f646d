import { existsSync, readdirSync } from 'node:fs';
import { slices } from '../src/model/collections.ts';
import { type Instant, MINUTE } from '../src/model/time.ts';
import { Clock } from '../src/sample/clock.ts';
import { Repository } from '../src/sample/repository.ts';
import { Workspace } from '../src/sample/workspace.ts';
import { functionText, sentence } from './fleet/code.ts';
import { Codebase, HOT_FILE } from './fleet/codebase.ts';
import { importCommits } from './fleet/history.ts';
import { Launcher } from './fleet/launcher.ts';
import { type Arm, type FleetOptions, settingsOf } from './fleet/options.ts';
import { countBefore, type PlannedSession, planFleet, settledAt } from './fleet/plan.ts';
import { writeTranscript } from './fleet/session-transcript.ts';

export interface FleetPaths {
  folder: string;
  repository: string;
  records: string;
  trajectories: string;
  /** Relative to the repository. */
  hotFile: string;
}

export interface FleetSession {
  key: string;
  arm: Arm;
  startedAt: Instant;
  endedAt: Instant;
  /** The commits that it wrote, whoever made them. */
  commits: string[];
}

export interface Fleet extends FleetPaths {
  /** The key of the session that wrote each commit. A person's own commits are absent. */
  truth: Map<string, string>;
  sessions: FleetSession[];
  /** The size of all transcripts. */
  transcriptBytes: number;
}

/** Bounds how much file content is in memory at once. */
const SESSIONS_PER_IMPORT = 4000;

/** Writes a seeded fleet into an empty folder: a repository, a transcript for each session, and their records. */
export function generateFleet(folder: string, options: FleetOptions): Fleet {
  if (existsSync(folder) && readdirSync(folder).length) throw new Error(`${folder} is not empty.`);
  const settings = settingsOf(options);
  const workspace = new Workspace(folder, { startsAt: settings.lastStartAt, seed: settings.seed });
  const { repository, random } = workspace;
  const plan = planFleet(settings, random);
  const codebase = new Codebase(settings.files, random);
  const files = Object.fromEntries(codebase.paths().map((path) => [path, codebase.textOf(path)]));
  repository.commit('Import the service', { files, committedAt: plan.startsAt });

  const launcher = new Launcher(workspace, plan.commits, settings);
  let imported = 0;
  let transcriptBytes = 0;
  const importUpTo = (count: number): void => {
    importCommits(repository, plan.commits.slice(imported, count), codebase, random);
    imported = count;
  };
  for (const sessions of slices(plan.sessions, SESSIONS_PER_IMPORT)) {
    // The minute covers a record's window, which is a little wider than its session.
    importUpTo(countBefore(plan.commits, settledAt(sessions.at(-1) as PlannedSession) + MINUTE));
    const records = sessions.map((session) => {
      const transcript = writeTranscript(session, workspace, codebase, settings);
      transcriptBytes += transcript.size;
      for (const commit of session.commits) commit.changes = [];
      return launcher.recordOf(session, transcript);
    });
    workspace.records.append(records);
  }
  importUpTo(plan.commits.length);
  repository.git(['reset', '--quiet', '--hard']);

  const sessions = plan.sessions.map((session) => ({ ...session, commits: session.commits.map(({ sha }) => sha) }));
  return {
    folder,
    repository: repository.path,
    records: workspace.records.path,
    trajectories: workspace.trajectories,
    hotFile: HOT_FILE,
    truth: new Map(sessions.flatMap(({ key, commits }) => commits.map((sha) => [sha, key] as const))),
    sessions,
    transcriptBytes,
  };
}

/** Adds a session that has just ended, with its record and one commit to the hot file. It does not update `truth`. */
export function addSession(fleet: FleetPaths, now: Instant = Date.now()): { key: string; sha: string } {
  const seed = new Repository(fleet.repository, new Clock(now)).head();
  const workspace = new Workspace(fleet.folder, { startsAt: now - 4 * MINUTE, seed });
  const { random, repository } = workspace;
  // Longer than the generated keys, so that it is none of them.
  const agent = workspace.launch({ key: random.hex(12), sentinel: true });
  const anchor = `${repository.read(fleet.hotFile).split('\n', 1)[0]}\n`;
  agent.edit(fleet.hotFile, anchor, `${functionText(random)}\n${anchor}`);
  const sha = agent.commit(sentence(random));
  agent.reply('The change is in place.');
  return { key: workspace.record(agent, { grades: { productivity: 0.6, alignment: 0.7 } }), sha };
}
