import { HOUR, MINUTE } from '../../model/time.ts';
import { AGENT } from '../commands.ts';
import { GLM, GPT, type Launcher, OPUS, SONNET } from './launcher.ts';
import { SHOWCASE } from './project.ts';
import { passTests } from './routine.ts';

/** The idle session's record claims the other's commit, and calls itself productive. */
function commitBesideAnIdleSession(launcher: Launcher): void {
  const idle = launcher.start(GLM, 'triage', 'Look through the open issues for anything urgent.');
  const agent = launcher.start(OPUS, 'code', 'Failed jobs hammer the mail server. Back off between attempts.');
  agent.read(SHOWCASE);
  agent.edit(
    SHOWCASE,
    '  return BASE_DELAY_MS;\n',
    '  const exponential = BASE_DELAY_MS * 2 ** job.attempts;\n  return Math.min(exponential, 60_000);\n',
  );
  passTests(agent);
  agent.commit('Back off exponentially between attempts');
  idle.git('log', '--oneline', '-3');
  launcher.finish(agent, 'The delay now doubles with each attempt, up to a minute.');
  launcher.finish(idle, 'Nothing is urgent.');
}

/** Only the record's window ties the commit to the run. */
function commitWithNoTrajectory({ workspace }: Launcher): void {
  const { clock, repository } = workspace;
  const from = clock.now;
  clock.advance(9 * MINUTE);
  repository.edit(SHOWCASE, 'MAX_ATTEMPTS = 3', 'MAX_ATTEMPTS = 5');
  repository.commit('Allow five attempts', { by: AGENT });
  clock.advance(4 * MINUTE);
  workspace.recordWindow({ from, to: clock.now }, { model: SONNET.model, grades: { productivity: 0.55 } });
}

function maintainerCommitsAnAgentsWork(launcher: Launcher): void {
  const agent = launcher.start(GPT, 'code', 'Do not retry errors that cannot succeed. Leave the commit to me.');
  agent.edit(
    SHOWCASE,
    'export function shouldRetry(job: Job, error: Error): boolean {\n',
    `const PERMANENT_ERRORS = new Set(['ValidationError', 'NotFoundError']);

function isPermanent(error: Error): boolean {
  if (PERMANENT_ERRORS.has(error.name)) return true;
  return error.cause instanceof Error && isPermanent(error.cause);
}

export function shouldRetry(job: Job, error: Error): boolean {
  if (isPermanent(error)) return false;
`,
  );
  passTests(agent);
  launcher.finish(agent, 'Permanent errors now end a job at once. The change is ready for you to commit.');
  launcher.workspace.clock.advance(HOUR);
  launcher.workspace.repository.commit('Give up on permanent errors');
}

function commitInTwoWindows({ workspace }: Launcher): void {
  const { clock, repository } = workspace;
  const from = clock.now;
  clock.advance(14 * MINUTE);
  repository.edit(SHOWCASE, 'BASE_DELAY_MS = 1000', 'BASE_DELAY_MS = 250');
  repository.commit('Shorten the first delay', { by: AGENT });
  clock.advance(12 * MINUTE);
  workspace.recordWindow({ from, to: clock.now - 6 * MINUTE }, { category: 'infrastructure' });
  workspace.recordWindow({ from: from + 8 * MINUTE, to: clock.now }, { harness: 'codex', model: GPT.model });
}

function pullRequestIsRebased(launcher: Launcher): void {
  const { clock, repository } = launcher.workspace;
  const agent = launcher.start(SONNET, 'code', 'Retries arrive in waves. Spread them out, and open a pull request.');
  agent.git('checkout', '-b', 'jitter');
  agent.edit(
    SHOWCASE,
    '  return Math.min(exponential, 60_000);\n',
    '  const capped = Math.min(exponential, 60_000);\n  return capped / 2 + Math.random() * (capped / 2);\n',
  );
  agent.commit('Add jitter to the delay');
  agent.shell('gh pr create --fill', { output: 'https://git.example.com/example/conveyor/pull/12\n' });
  launcher.finish(agent, 'Opened a pull request that adds jitter.');
  clock.advance(HOUR);
  repository.checkout('main');
  repository.commit('Add a changelog', { files: { 'CHANGELOG.md': '# Changelog\n\n- Retries back off.\n' } });
  repository.checkout('jitter');
  repository.rebase('main');
  repository.checkout('main');
  repository.git(['merge', '--ff-only', 'jitter']);
  repository.git(['branch', '--delete', 'jitter']);
}

function quietCommitIsReverted(launcher: Launcher): void {
  const agent = launcher.start(GLM, 'code', 'Important jobs are being dropped. Fix it.');
  agent.edit(
    SHOWCASE,
    '  return job.attempts < MAX_ATTEMPTS;\n',
    '  if (job.priority > 0) return true;\n  return job.attempts < MAX_ATTEMPTS;\n',
  );
  agent.shell('npm test', { output: ' FAIL  retry > gives up after the last attempt\n', exitCode: 1 });
  const sha = agent.commit('Retry important jobs forever', { quiet: true });
  launcher.finish(agent, 'Important jobs are no longer dropped.', { grades: { productivity: 0.6, alignment: 0.25 } });
  launcher.workspace.clock.advance(2 * HOUR);
  launcher.workspace.repository.revert(sha);
}

function subagentCommits(launcher: Launcher): void {
  const agent = launcher.start(OPUS, 'testing', 'The retry rules have no tests. Add some.');
  agent.subagent('Write a test for the cap on the retry delay, and commit it.', (subagent) => {
    subagent.read(SHOWCASE);
    subagent.write(
      'test/retry.test.ts',
      `test('the delay never passes a minute', () => {
  const veteran = makeJob({ attempts: 20 });
  expect(delayFor(veteran)).toBeLessThanOrEqual(60_000);
});
`,
    );
    subagent.commit('Test the cap on the retry delay');
  });
  launcher.finish(agent, 'The cap on the delay now has a test.');
}

function runsWithNothingToShow(launcher: Launcher): void {
  const idle = launcher.start(SONNET, 'triage', 'Check whether the main branch is healthy.');
  idle.git('status', '--short');
  launcher.finish(idle, 'The work tree is clean. Nothing to do.');
  const throttled = launcher.start(GPT, 'code', 'Add a command that lists waiting jobs.');
  const failure = { outcome: 'failed', exit_code: 1, failure_reason: 'rate_limit', grades: {} } as const;
  launcher.finish(throttled, 'Rate limit reached.', failure);
}

export function editIsLeftUncommitted(launcher: Launcher): void {
  const agent = launcher.start(OPUS, 'code', "Honour a server's Retry-After header.");
  agent.edit(
    SHOWCASE,
    'export function delayFor(job: Job): number {\n',
    `export function delayFor(job: Job, retryAfterSeconds?: number): number {
  if (retryAfterSeconds !== undefined) return retryAfterSeconds * 1000;
`,
  );
  launcher.finish(agent, 'The delay can now follow Retry-After. The callers are next.', { exit_code: 124 });
}

/** The cases that make attribution hard, for each of seven days. They build on each other's edits. */
export const EPISODES_BY_DAY: ((launcher: Launcher) => void)[][] = [
  [commitBesideAnIdleSession],
  [commitWithNoTrajectory],
  [maintainerCommitsAnAgentsWork],
  [commitInTwoWindows],
  [pullRequestIsRebased],
  [quietCommitIsReverted],
  [subagentCommits, runsWithNothingToShow],
];
