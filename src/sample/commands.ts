import { spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { type Instant, SECOND } from '../model/time.ts';

export interface Identity {
  name: string;
  email: string;
}

export const AGENT: Identity = { name: 'Agent', email: 'agent@example.com' };
export const MAINTAINER: Identity = { name: 'Maintainer', email: 'maintainer@example.com' };

/** Who runs a command and when, as git will note it. */
export interface Signature {
  by: Identity;
  authoredAt: Instant;
  committedAt: Instant;
}

export interface Completion {
  /** Standard output, then standard error. */
  output: string;
  exitCode: number;
}

export const gitDate = (at: Instant): string => `${Math.floor(at / SECOND)} +0000`;

const quote = (word: string): string => (/^[\w./:@=+,-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`);

/** A git command as it would be typed into a shell. */
export const gitCommandLine = (args: string[]): string => `git ${args.map(quote).join(' ')}`;

/** Nothing of the user's gets in: no configuration, hooks, ignore rules, language, or repository of a calling hook. */
function isolatedEnvironment(folder: string, { by, authoredAt, committedAt }: Signature): NodeJS.ProcessEnv {
  const absentHome = join(folder, '.git', 'no-home');
  return {
    PATH: process.env.PATH,
    HOME: absentHome,
    LC_ALL: 'C',
    TZ: 'UTC',
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_ATTR_NOSYSTEM: '1',
    // Background maintenance would race with the removal of a temporary folder.
    GIT_CONFIG_PARAMETERS: "'gc.auto=0' 'maintenance.auto=false'",
    GIT_EDITOR: 'true',
    GIT_AUTHOR_NAME: by.name,
    GIT_AUTHOR_EMAIL: by.email,
    GIT_AUTHOR_DATE: `@${gitDate(authoredAt)}`,
    GIT_COMMITTER_NAME: by.name,
    GIT_COMMITTER_EMAIL: by.email,
    GIT_COMMITTER_DATE: `@${gitDate(committedAt)}`,
  };
}

export function runCommand(
  folder: string,
  [program, ...args]: [string, ...string[]],
  signature: Signature,
  input?: string,
): Completion {
  const env = isolatedEnvironment(folder, signature);
  const done = spawnSync(program, args, { cwd: folder, env, input, encoding: 'utf8', maxBuffer: Infinity });
  // A program that fails before it has read its input breaks the pipe, and its own message says more.
  if (done.error && !done.status) throw new Error(`Cannot run ${program} in ${folder}: ${done.error.message}`);
  return { output: done.stdout + done.stderr, exitCode: done.status ?? 1 };
}
