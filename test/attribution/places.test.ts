import { describe } from 'vitest';
import { HOUR } from '../../src/model/time.ts';
import { launcherWindow } from '../../src/sample/records.ts';
import { lines } from './code.ts';
import { EVERY_HARNESS, stories, story } from './story.ts';

const COMMIT = `git add -A && git commit -qm 'Save my work'`;
const WRITE = `cat > rules.ts <<'END'\n${lines('rule')}END`;

describe('a cd that fails', () => {
  stories(
    'leaves nothing written in its folder',
    {
      'and ends the script': [`cd lib && ${WRITE}`],
      'and the script goes on': [`cd lib\n${WRITE}`],
      'before another': [`cd lib; cd .; ${WRITE}`],
      'in bash': [`cd lib; ${WRITE}`, { output: '/bin/bash: line 1: cd: lib: No such file or directory' }],
      'in zsh': [`cd ./lib/; ${WRITE}`, { output: '(eval):cd:1: no such file or directory: ./lib/' }],
      'in German': [`pushd lib; ${WRITE}`, { output: 'bash: pushd: lib: Datei oder Verzeichnis nicht gefunden' }],
    },
    (s, script) => {
      const agent = s.launch({ format: Object.values(EVERY_HARNESS)[s.number % 3] });
      agent.shell(...script);
      s.mentioned(s.repository.commit('Mine', { files: { 'lib/rules.ts': lines('rule') } }));
      s.session(agent, { outcome: 'UNKNOWN' });
    },
  );

  story('takes nothing from the edits before it', (s) => {
    const agent = s.launch();
    agent.shell(`mkdir lib && cd lib && ${WRITE}\ncd gone && ls`);
    s.credited(s.person(COMMIT), agent);
  });
});

describe('the same text in two worktrees', () => {
  function attempts(s) {
    const agents = ['kept', 'lost'].map((name) =>
      s.launch({ repository: s.repository.worktree(`${s.repository.path}-${name}`, name) }),
    );
    for (const agent of agents) agent.write('rules.ts', lines('rule'));
    return agents;
  }

  story('is credited to neither when nothing shows where it was committed', (s) => {
    const [kept, lost] = attempts(s);
    const sha = s.person(COMMIT, { repository: kept.repository });
    s.credited(sha);
    for (const agent of [kept, lost]) s.edge(sha, agent, { method: 'EDIT_CONTENT', level: 'AMBIGUOUS', share: 0 });
    s.blamed(sha, 'rules.ts', { 1: null });
  });

  story('is credited to neither when both delete it', (s) => {
    const [kept, lost] = attempts(s);
    for (const agent of [kept, lost]) agent.shell('rm rules.ts base.ts');
    s.credited(s.person(COMMIT, { repository: kept.repository }));
  });

  stories(
    'goes to the earlier writer',
    {
      'who commits it': (_s, kept) => kept.commit('Add rules'),
      'in whose worktree another session commits it': (s, { repository }) => s.run(s.launch({ repository }), COMMIT),
      'who wrote the rest of the commit': (s, kept) => {
        kept.write('more.ts', lines('more', 2));
        return s.person(COMMIT, { repository: kept.repository });
      },
      'whom a trailer names': (_s, { repository, transcript }) =>
        repository.commit(`Add rules\n\nGit-Session-Id: ${transcript.id}`),
      'whose commit is picked': (s, kept) => {
        const sha = kept.commit('Add rules');
        s.repository.commit('Move on');
        return s.repository.cherryPick(sha);
      },
    },
    (s, commit) => {
      const [kept] = attempts(s);
      s.blamed(commit(s, kept), 'rules.ts', { 1: kept, 8: kept });
    },
  );
});

describe('one path for several repositories', () => {
  /** Ties the path to both, and returns how to start a session there in the other one. */
  function sharePath(s) {
    const other = s.anotherRepository();
    s.ship(s.launch({ shownCwd: s.abroad }), 'toll');
    s.ship(s.launch({ shownCwd: s.abroad, repository: other }), 'fare');
    return s.launch({ shownCwd: s.abroad, repository: other });
  }
  const borrow = (s) => s.repository.commit('Borrow rules', { files: { 'rules.ts': lines('rule', 20) } });

  stories('is the one that the session committed to', { 'with its SHA': false, quietly: true }, function* (s, quiet) {
    const agent = sharePath(s);
    agent.write('rules.ts', lines('rule', 20));
    s.mentioned(borrow(s));
    yield;
    s.wait(HOUR);
    s.credited(s.ship(agent, 'levy', { quiet }), agent);
  });

  story('is the one where its lines landed first', (s) => {
    const agent = sharePath(s);
    agent.write('rules.ts', lines('rule', 20));
    s.credited(s.person(COMMIT, { repository: agent.repository }), agent);
    s.mentioned(borrow(s));
  });
});

describe('a repository that is not read', () => {
  const URL = 'https://github.com/example/unread.git';

  stories(
    'is known by the remote that its session shows',
    {
      'git remote': ['git remote -v', `origin\t${URL} (fetch)\norigin\t${URL} (push)`],
      'git remote get-url': ['git remote get-url origin', URL],
      'git push': ['git push -u origin topic 2>&1', 'To github.com:example/unread.git\n * [new branch] topic -> topic'],
      'git pull': ['git pull --ff-only', `From ${URL}\nAlready up to date.`],
    },
    (s, [script, output]) => {
      s.person(`git remote add origin https://github.com/example/shop${s.number}.git`);
      if (s.number % 2) s.ship(s.launch({ shownCwd: s.abroad }), 'toll');
      const agent = s.launch({ shownCwd: s.abroad, format: Object.values(EVERY_HARNESS)[s.number % 3] });
      agent.write('rules.ts', lines('rule', 20));
      agent.shell(script, { output });
      s.mentioned(s.person(COMMIT));
    },
  );

  stories(
    "is not a session's own",
    { 'as a second remote': 'git fetch upstream', 'in another folder': 'cd ../unread && git pull' },
    (s, script) => {
      s.person(`git remote add origin https://github.com/example/shop${s.number}.git`);
      const agent = s.launch({ shownCwd: s.abroad });
      agent.write('rules.ts', lines('rule', 20));
      agent.shell(script, { output: `From ${URL}` });
      s.credited(s.person(COMMIT), agent);
    },
  );

  story('is this one under an old name, once a session commits to it', function* (s) {
    s.person(`git remote add origin https://github.com/example/shop${s.number}.git`);
    s.ship(s.launch({ shownCwd: s.abroad }), 'fare');
    const [writer, committer] = [s.launch({ shownCwd: s.abroad }), s.launch({ shownCwd: s.abroad })];
    for (const agent of [writer, committer]) agent.shell('git remote get-url origin', { output: URL });
    writer.write('rules.ts', lines('rule'));
    s.credited(s.person(COMMIT), writer);
    yield;
    s.blamed(s.ship(committer, 'toll'), 'src/toll.ts', { 1: committer });
  });
});

describe("a record's project", () => {
  story('rules out a trajectory that fits its times in another repository', (s) => {
    const agent = s.launch({ repository: s.anotherRepository() });
    s.credited(s.ship(agent, 'toll'), agent);
    s.session(s.recordWindow(launcherWindow(agent.transcript)), { binding: 'MISSING' });
  });

  story('rules it out once the project is known to be a repository', function* (s) {
    const agent = s.launch();
    s.ship(agent, 'toll');
    const key = s.recordWindow(launcherWindow(agent.transcript), { project: `${s.repository.path}-other` });
    yield;
    s.anotherRepository();
    s.session(key, { binding: 'MISSING' });
  });

  story('tells apart two runs at one time', (s) => {
    const other = s.anotherRepository();
    const agent = s.launch();
    s.ship(agent, 'toll');
    s.recordWindow(launcherWindow(agent.transcript), { project: other.path });
    s.record(agent, { trajectory_path: null });
    s.session(agent, { binding: 'TIME_FIT' });
  });

  stories(
    'rules out nothing',
    {
      'in a worktree of it': (s) => ({ repository: s.repository.worktree(`${s.repository.path}-tree`, 'topic') }),
      'in an unknown folder': (s) => ({ shownCwd: s.abroad }),
    },
    (s, place) => {
      const agent = s.launch(place(s));
      s.ship(agent, 'toll');
      s.record(agent, { trajectory_path: null, project: s.repository.path });
      s.session(agent, { binding: 'TIME_FIT' });
    },
  );
});
