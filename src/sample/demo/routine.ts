import type { Agent } from '../agent.ts';
import type { Task } from './backlog.ts';
import { type Arm, GLM, GPT, type Launcher, OPUS, SONNET } from './launcher.ts';

const PAIRS: [Arm, Arm][] = [
  [OPUS, SONNET],
  [GLM, GPT],
  [SONNET, OPUS],
  [{ ...GLM, format: 'gptme-xml' }, OPUS],
];
const SOLOISTS: Arm[] = [GPT, OPUS, { ...GLM, format: 'gptme-tool' }, SONNET];

export function passTests(agent: Agent): void {
  agent.shell('npm test', { output: '> vitest run\n\n ✓ all tests passed\n' });
}

function begin(launcher: Launcher, arm: Arm, task: Task, sentinel = false): Agent {
  const agent = launcher.start(arm, task.category, `Next in the backlog: ${task.subject}.`, { sentinel });
  agent.read('src/job.ts');
  launcher.pause();
  agent.write(task.path, task.text);
  return agent;
}

function ship(agent: Agent, task: Task, quiet = false): void {
  passTests(agent);
  agent.commit(task.subject, { quiet });
}

const summaryOf = ({ path }: Task): string => `Added ${path} and committed it. The tests pass.`;

/** Two sessions at once, so each record claims both commits. */
export function workInParallel(launcher: Launcher, day: number, firstTask: Task, secondTask: Task): void {
  const [firstArm, secondArm] = PAIRS[day % PAIRS.length] as [Arm, Arm];
  const sentinel = day < 4;
  const first = begin(launcher, firstArm, firstTask, sentinel);
  const second = begin(launcher, secondArm, secondTask, sentinel);
  ship(first, firstTask);
  ship(second, secondTask, day % 3 === 1);
  // The launcher takes its harness's newest transcript for the run's own.
  const newest = first.transcript.harness === second.transcript.harness ? second : first;
  launcher.finish(first, summaryOf(firstTask), { trajectory_path: newest.transcript.path });
  launcher.finish(second, summaryOf(secondTask));
}

export function workAlone(launcher: Launcher, day: number, task: Task): void {
  const agent = begin(launcher, SOLOISTS[day % SOLOISTS.length] as Arm, task);
  ship(agent, task);
  launcher.finish(agent, summaryOf(task));
}
