import { spawn } from 'node:child_process';
import { UserError } from '../../model/errors.ts';

/** The user's and the repository's configuration could change what git prints, or run a program. */
const PINNED = Object.entries({
  'color.ui': 'false',
  'core.bigFileThreshold': '4m',
  'core.fsmonitor': 'false',
  'core.quotePath': 'false',
  'i18n.logOutputEncoding': 'UTF-8',
  'log.showSignature': 'false',
  'protocol.allow': 'never',
}).flatMap(([name, value]) => ['-c', `${name}=${value}`]);

/** Inside a git hook, `GIT_DIR` and its like would send every call to the hook's repository. */
function environment(): NodeJS.ProcessEnv {
  const kept = Object.entries(process.env).filter(([name]) => !/^GIT_(?!CONFIG_|EXEC_PATH)/.test(name));
  const neverFetch = { GIT_NO_LAZY_FETCH: '1', GIT_ALLOW_PROTOCOL: '', GIT_TERMINAL_PROMPT: '0' };
  return {
    ...Object.fromEntries(kept),
    ...neverFetch,
    GIT_NO_REPLACE_OBJECTS: '1',
    GIT_OPTIONAL_LOCKS: '0',
    LC_ALL: 'C',
  };
}

export class GitError extends UserError {}

/** Runs git and yields its output as it comes. Whatever a user or a source supplied goes after `--`, or in `input`. */
export async function* streamGit(folder: string, args: string[], input: string[] = []): AsyncGenerator<Buffer> {
  const git = spawn('git', ['-C', folder, ...PINNED, ...args], { env: environment() });
  let complaint = '';
  git.stderr.on('data', (data) => {
    complaint = `${complaint}${data}`.slice(-2000);
  });
  const status = new Promise<number | Error | null>((resolve) => git.on('close', resolve).on('error', resolve));
  git.stdin.on('error', () => {}).end(input.map((line) => `${line}\n`).join(''));
  try {
    yield* git.stdout;
    const ended = await status;
    if (ended instanceof Error)
      throw new UserError(`Cannot run git: ${ended.message}. Install git and put it on the PATH.`);
    if (ended !== 0)
      throw new GitError(`git ${args[0]} failed in ${folder}: ${complaint.trim().replace(/\s*\n\s*/g, ' ')}`);
  } finally {
    git.kill();
  }
}

export async function gitBytes(folder: string, args: string[], input?: string[]): Promise<Buffer> {
  const parts: Buffer[] = [];
  for await (const part of streamGit(folder, args, input)) parts.push(part);
  return Buffer.concat(parts);
}

export async function git(folder: string, args: string[], input?: string[]): Promise<string> {
  return (await gitBytes(folder, args, input)).toString();
}

export async function gitLines(folder: string, args: string[], input?: string[]): Promise<string[]> {
  return (await git(folder, args, input)).split('\n').filter(Boolean);
}

/** For a question that git answers by failing. */
export function orNothing<T>(answer: Promise<T>): Promise<T | undefined> {
  return answer.catch((error) => {
    if (error instanceof GitError) return undefined;
    throw error;
  });
}

const ESCAPES: Record<string, string> = { a: '\x07', b: '\b', f: '\f', n: '\n', r: '\r', t: '\t', v: '\v' };

/** git prints a path with control characters or quotes in it as a C string. */
export function unquotePath(path: string): string {
  if (!path.startsWith('"')) return path;
  return path
    .slice(1, -1)
    .replace(/\\([0-7]{3}|.)/g, (_, code: string) =>
      code.length === 3 ? String.fromCharCode(Number.parseInt(code, 8)) : (ESCAPES[code] ?? code),
    );
}
