import { slices } from '../model/collections.ts';
import { DAY, HOUR, MINUTE } from '../model/time.ts';
import { BACKLOG, type Task } from './demo/backlog.ts';
import { EPISODES_BY_DAY, editIsLeftUncommitted } from './demo/episodes.ts';
import { Launcher } from './demo/launcher.ts';
import { FIRST_FILES, SHOWCASE } from './demo/project.ts';
import { workAlone, workInParallel } from './demo/routine.ts';
import { Workspace } from './workspace.ts';

export interface DemoFleet {
  repository: string;
  records: string;
  trajectories: string;
  /** A file of the repository whose blame shows credit, a hint, an ambiguous commit and an unknown one. */
  showcase: string;
}

/** Writes the week before `now` of a small fleet into an empty folder. */
export function buildDemoFleet(folder: string, now: number): DemoFleet {
  const weekStart = now - (now % MINUTE) - 7 * DAY;
  const workspace = new Workspace(folder, {
    startsAt: weekStart + HOUR,
    seed: 'demo',
    name: 'conveyor',
    remote: 'https://git.example.com/example/conveyor.git',
  });
  const { clock, repository } = workspace;
  const launcher = new Launcher(workspace);
  repository.commit('Start a job queue', { files: FIRST_FILES });

  for (const [day, tasks] of [...slices(BACKLOG, 3)].entries()) {
    const [first, second, third] = tasks as [Task, Task, Task];
    const waitUntil = (hour: number): void => clock.advanceTo(weekStart + day * DAY + hour * HOUR);
    waitUntil(4);
    workInParallel(launcher, day, first, second);
    waitUntil(10);
    for (const episode of EPISODES_BY_DAY[day] ?? []) episode(launcher);
    waitUntil(18);
    workAlone(launcher, day, third);
  }
  clock.advanceTo(weekStart + 7 * DAY - 2 * HOUR);
  editIsLeftUncommitted(launcher);

  const { records, trajectories } = workspace;
  return { repository: repository.path, records: records.path, trajectories, showcase: SHOWCASE };
}
