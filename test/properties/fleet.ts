import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { DAY, HOUR, MINUTE } from '../../src/model/time.ts';
import { launcherWindow } from '../../src/sample/records.ts';
import { Repository } from '../../src/sample/repository.ts';
import { FORMATS } from '../../src/sample/transcripts/formats.ts';
import { Workspace } from '../../src/sample/workspace.ts';
import { lines } from '../attribution/code.ts';
import { forkOf } from '../attribution/fork.ts';
import { scratchFolder } from '../support/scratch.ts';

// Few files and few subjects, so that sessions and commits compete.
const FILES = ['src/queue.ts', 'src/retry.ts', 'index.ts'];
const SUBJECTS = ['Fix', 'Fix', 'Handle an empty queue without waiting', 'Retry with a growing delay'];
const PAUSES = [3 * MINUTE, 20 * MINUTE, 7 * HOUR, 3 * DAY, 29 * DAY];

const pick = (items, n) => items[n % items.length];

/** Agents, a launcher and a person at work in one repository. A step that git refuses does nothing. */
export class Fleet extends Workspace {
  agents = [];
  shas = [];
  unrecorded = new Set();
  topics = 0;

  constructor() {
    super(scratchFolder(), {
      startsAt: Date.UTC(2020, 0, 6),
      seed: 'fleet',
      remote: 'https://git.example.com/example/fleet.git',
    });
    this.repository.commit('Start', {
      files: Object.fromEntries(FILES.map((file, n) => [file, lines(`base${n}`, 4)])),
    });
  }

  /** A second repository, which is worked on under the same paths. */
  get neighbour() {
    if (!this.other) {
      this.other = Repository.create(`${this.repository.path}-other`, this.clock);
      this.other.commit('Start another', { files: { 'other.ts': lines('other') } });
    }
    return this.other;
  }

  agent(n) {
    return this.agents.length ? pick(this.agents.slice(-3), n) : STEPS.launch(this, n, 0);
  }

  join(agent) {
    this.agents.push(agent);
    this.unrecorded.add(agent);
    return agent;
  }

  fresh(n) {
    return lines(`topic${this.topics++}`, pick([1, 3, 8, 12], n));
  }

  subject(n) {
    return n % 2 ? pick(SUBJECTS, n >> 1) : `Add topic ${this.topics} to the scheduler's rules`;
  }

  /** Runs a script as the person. */
  person(script) {
    this.clock.advance(MINUTE);
    this.note(script, this.repository.run(['sh', '-c', script]));
  }

  shell(n, script, options = {}) {
    this.note(script, this.agent(n).shell(script, options));
  }

  note(script, { exitCode }) {
    if (exitCode && /rebase|revert|cherry-pick|merge/.test(script))
      this.repository.run([
        'sh',
        '-c',
        'git rebase --abort; git revert --abort; git cherry-pick --abort; git reset --hard',
      ]);
    this.shas.push(this.repository.head());
  }

  earlier(n) {
    return pick(this.shas.slice(-4), n) ?? 'HEAD';
  }

  text(n) {
    const file = pick(FILES, n);
    return [file, this.repository.has(file) ? this.repository.read(file) : ''];
  }
}

const commitAll = (subject, flags = '') => `git add -A && git commit ${flags} -m "${subject}"`;
const ONTO_MAIN = 'git checkout -q main && git rev-parse -q --verify topic &&';

const STEPS = {
  launch: (fleet, a, b) =>
    fleet.join(
      fleet.launch({
        format: pick(FORMATS, a),
        sentinel: b % 3 === 1,
        shownCwd: b % 4 === 3 ? `/srv/runner${a % 2}/checkout` : undefined,
      }),
    ),
  fork(fleet, a) {
    if (fleet.agent(a).transcript.harness === 'claude-code') fleet.join(forkOf(fleet, fleet.agent(a)));
  },
  resume(fleet, a, b) {
    const agent = fleet.agent(a);
    fleet.clock.advance(HOUR);
    const from = fleet.clock.now;
    agent.prompt('Go on.');
    STEPS.ship(fleet, a, b);
    const { harness, path } = agent.transcript;
    fleet.recordWindow({ from, to: fleet.clock.now }, { harness, trajectory_path: path });
  },
  write(fleet, a, b) {
    const [file, text] = fleet.text(b);
    fleet.agent(a).write(file, text + fleet.fresh(a + b));
  },
  edit(fleet, a, b) {
    const [file, text] = fleet.text(b);
    if (text) fleet.agent(a).edit(file, `${pick(text.trim().split('\n'), a)}\n`, fleet.fresh(b));
  },
  repeat(fleet, a, b) {
    const [file, text] = fleet.text(b);
    fleet.agent(a).write(file, text + lines(`topic${Math.max(fleet.topics - 1, 0)}`));
  },
  writeBack(fleet, a, b) {
    STEPS.personWrites(fleet, a, b);
    fleet.agent(a).read(pick(FILES, b));
    STEPS.write(fleet, a, b);
  },
  /** The same lines in both repositories, from a path that stands for both. */
  workNextDoor(fleet, a, b) {
    const shownCwd = `/srv/runner${a % 2}/checkout`;
    fleet.join(fleet.launch({ shownCwd }));
    if (b % 3) STEPS.ship(fleet, Math.min(fleet.agents.length, 3) - 1, b);
    const agent = fleet.launch({ repository: fleet.neighbour, shownCwd: a % 5 ? shownCwd : undefined });
    const [[file, text], fresh] = [fleet.text(b), fleet.fresh(3)];
    agent.write(file, fresh);
    fleet.repository.write(file, text + fresh);
    if (a % 3) fleet.person(commitAll('Borrow'));
    if (b % 2) agent.commit(fleet.subject(a));
    else fleet.neighbour.commit('Save');
    fleet.record(agent, { trajectory_path: null, ...(a % 4 === 0 && { project: fleet.repository.path }) });
  },
  delegate: (fleet, a, b) =>
    fleet.agent(a).subagent('Add a module.', (child) => {
      child.write(`src/part${fleet.topics}.ts`, fleet.fresh(b));
      if (b % 2) child.shell(commitAll(fleet.subject(a)));
    }),
  generate: (fleet, a, b) =>
    fleet.shell(a, `seq ${1000 * ++fleet.topics} ${1000 * fleet.topics + 9} >> ${pick(FILES, b)}`),
  move: (fleet, a, b) => fleet.shell(a, `git mv ${pick(FILES, b)} ${b % 2 ? 'moved.ts' : 'src/moved.ts'}`),
  commit: (fleet, a, b) => fleet.shell(a, commitAll(fleet.subject(b), pick(['', '-q'], b >> 1)), { noResult: b === 7 }),
  ship(fleet, a, b) {
    STEPS.write(fleet, a, b);
    STEPS.commit(fleet, a, b);
  },
  commitBlindly: (fleet, a) => fleet.shell(a, 'git add -A && git commit -q -m "$(git write-tree)"'),
  amend: (fleet, a, b) => fleet.shell(a, `git add -A && git commit --amend ${b % 2 ? '--no-edit' : '-q -m Reworded'}`),
  personWrites(fleet, a, b) {
    const [file, text] = fleet.text(b);
    fleet.repository.write(file, text + fleet.fresh(a));
  },
  personCommits: (fleet, a, b) =>
    fleet.person(commitAll(`${fleet.subject(a)}${b % 4 ? '' : `\n\nGit-Session-Id: ${fleet.agent(a).key}`}`)),
  personAmends: (fleet, a) => fleet.person(`git add -A && git commit --amend ${a % 2 ? '--no-edit' : '-m Tidied'}`),
  branch: (fleet, a) => fleet.person(`git checkout -q topic || git checkout -q -b topic ${a % 3 ? '' : 'HEAD~'}`),
  backToMain: (fleet) => fleet.person('git checkout -q main'),
  squash: (fleet, a, b) =>
    fleet.person(
      `${ONTO_MAIN} git merge --squash topic && git commit ${a % 2 ? '--no-edit' : '-m "Land it (#7)"'} && git branch ${b % 2 ? '-D topic' : `-m topic kept${fleet.shas.length}`}`,
    ),
  rebase: (fleet) =>
    fleet.person('git rebase -f main topic && git checkout -q main && git merge topic && git branch -D topic'),
  merge: (fleet, a) => fleet.shell(a, `${ONTO_MAIN} git merge --no-ff --no-edit topic && git branch -D topic`),
  pick: (fleet, a, b) => fleet.shell(a, `git checkout -q main && git cherry-pick ${fleet.earlier(b)}`),
  revert: (fleet, a) => fleet.person(`git revert --no-edit ${fleet.earlier(a)}`),
  drop: (fleet, a) => fleet.person(`git reset ${a % 2 ? '--hard' : '--soft'} HEAD~`),
  wait: (fleet, a) => fleet.clock.advance(pick(PAUSES, a)),
  /** Records come late, point at the wrong trajectory or at none, and claim what is not theirs. */
  record(fleet, a, b) {
    const agent = pick([...fleet.unrecorded], a);
    if (!fleet.unrecorded.delete(agent)) return;
    const pointers = [agent.transcript.path, agent.transcript.path, fleet.agent(b).transcript.path, null];
    fleet.record(agent, {
      trajectory_path: pick(pointers, b),
      deliverables: fleet.shas.slice(-1 - (a % 3)),
      grades: { productivity: 0.5 },
    });
  },
  rivalRecord(fleet, a, b) {
    const { transcript } = fleet.agent(a);
    const fields = { harness: transcript.harness, trajectory_path: b % 2 ? transcript.path : null };
    if (b % 3 === 0) fields.project = fleet.neighbour.path;
    fleet.recordWindow(launcherWindow(transcript), fields);
  },
  bareRecord: (fleet, a) =>
    fleet.recordWindow(
      { from: fleet.clock.now - 9 * MINUTE, to: fleet.clock.now },
      { deliverables: fleet.shas.slice(-1, a % 2 ? undefined : 0) },
    ),
};

const COMMON = ['launch', 'launch', 'ship', 'ship', 'write', 'edit', 'commit', 'personCommits', 'record', 'branch'];
const choice = fc.noBias(fc.nat(59));

/** A step's name, and two numbers that make its choices. `read` stops for the product to read what is there. */
export const steps = fc.array(
  fc.tuple(fc.noBias(fc.constantFrom(...Object.keys(STEPS), ...COMMON, 'read', 'read', 'read')), choice, choice),
  { maxLength: 70, size: 'max' },
);

export async function act(fleet, script, read) {
  for (const [name, a, b] of script) {
    if (name === 'read') await read();
    else STEPS[name](fleet, a, b);
  }
  await read();
}

/** A session that runs amid the fleet's, with its commonest subject and its file names, in a folder that is no part of it. */
export function addStranger(fleet, at, format) {
  const elsewhere = new Workspace(join(fleet.trajectories, 'stranger'), { startsAt: at, seed: 'stranger' });
  const agent = elsewhere.launch({ format, shownCwd: '/home/visitor/other', sentinel: true });
  for (const [n, file] of FILES.entries()) {
    agent.write(file, lines(`stranger${n}`));
    agent.commit(SUBJECTS[0], { quiet: true });
  }
  fleet.record(agent, { project: '/home/visitor/other' });
  rmSync(elsewhere.repository.path, { recursive: true });
  return agent;
}
