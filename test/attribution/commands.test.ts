import { describe, expect } from 'vitest';
import { DAY, HOUR, MINUTE, SECOND } from '../../src/model/time.ts';
import { lines } from './code.ts';
import { EVERY_FORMAT, EVERY_HARNESS, stories, story } from './story.ts';

/** Stages a change that no edit explains, so that only the command can link the commit. */
const STAGE = 'seq 5000 5020 > table.txt && git add -A';
const QUIETLY = `git commit -qm 'Tabulate the limits'`;

describe('commit commands', () => {
  stories('a printed SHA proves the commit', EVERY_FORMAT, (s, format) => {
    const agent = s.launch({ format });
    const sha = s.ship(agent, 'tariff');
    s.edge(sha, agent, { method: 'COMMIT_OUTPUT', level: 'PROVEN', roles: ['COMMITTED', 'WROTE'], share: 1 });
    s.session(agent, { harness: agent.transcript.harness, model: agent.transcript.model, outcome: 'PRODUCTIVE' });
  });

  stories(
    'a commit that prints no SHA is found by its command',
    {
      'git -C': (s) => [`cd / && git -C ${s.repository.path} commit --quiet --message='Tabulate the limits'`],
      'a heredoc in a substitution': () => [
        `git commit -q -m "$(cat <<'END'\nTabulate the limits\n\nIt's long.\nEND\n)"`,
      ],
      'a message on standard input': () => ['git commit -q -F - <<END\nTabulate the limits\nEND'],
      'a message in a file': () => [`echo 'Tabulate the limits' > .git/note && git commit -qF .git/note`],
      'a message in a variable': () => [`note='Tabulate the limits'; git commit -qm "$note"`],
      'a computed message': () => ['git commit -qm "Tabulate $(wc -l < table.txt) limits"'],
      'output thrown away': () => [`git commit -m 'Tabulate the limits' >/dev/null 2>&1`],
      'output cut by tail': () => [`git commit -m 'Tabulate the limits' 2>&1 | tail -1`],
      'a shell within a shell': () => [`sh -c "git -c core.hooksPath=/dev/null commit -qm 'Tabulate the limits'"`],
      'env and timeout': () => [`env HUSKY=0 timeout 60 ${QUIETLY}`, { actually: QUIETLY }],
      'a lock': () => [`flock .git/commit.lock ${QUIETLY}`, { actually: QUIETLY }],
      "a launcher's wrapper": () => [`git-safe-commit table.txt -m 'Tabulate the limits'`, { actually: QUIETLY }],
      'a git subcommand of its own': () => [`git safe-commit -m 'Tabulate the limits'`, { actually: QUIETLY }],
      'an alias': () => [`git ci -qm 'Tabulate the limits'`, { actually: QUIETLY }],
      eval: () => [`eval "${QUIETLY}"`],
      'a container': () => [`docker exec dev sh -c "${QUIETLY}"`, { actually: QUIETLY }],
      "Python's subprocess": () => [
        `python3 - <<'END'\nimport subprocess\nsubprocess.run(["git", "commit", "-qm",\n  'Tabulate the limits'], check=True)\nEND`,
        { actually: QUIETLY },
      ],
      'git in a variable': () => [`$GIT commit -qm 'Tabulate the limits'`, { actually: QUIETLY }],
      'a visit to another repository': (s) => [`cd ${s.anotherRepository().path} && ls && cd - && ${QUIETLY}`],
      'a condition': () => [`if ! git diff --cached --quiet; then ${QUIETLY}; fi`],
      'a push that fails afterwards': () => [`${QUIETLY} && git push -q nowhere`],
      'no result': () => [QUIETLY, { noResult: true }],
      'a hook that adds a ticket': () => [QUIETLY, { actually: `git commit -qm '[OPS-4] Tabulate the limits'` }],
    },
    (s, spell) => {
      const agent = s.launch({ format: Object.values(EVERY_FORMAT)[s.number % 5] });
      agent.shell(STAGE);
      const sha = s.run(agent, ...spell(s));
      s.credited(sha, agent);
      s.edge(sha, agent, { method: 'COMMIT_COMMAND' });
      s.session(agent, { outcome: 'PRODUCTIVE', findings: [] });
    },
  );

  stories('a commit in the background lands after its call', EVERY_HARNESS, (s, format) => {
    const agent = s.launch({ format });
    agent.shell(STAGE);
    agent.shell(`nohup ${QUIETLY} > /dev/null 2>&1 &`, { output: '' });
    s.wait(2 * MINUTE);
    s.edge(s.person(QUIETLY), agent, { method: 'COMMIT_COMMAND', level: 'LIKELY' });
  });

  story('one call makes two quiet commits', (s) => {
    const agent = s.launch();
    const last = s.run(
      agent,
      `${STAGE} && ${QUIETLY} && seq 9 > n.txt && git add -A && git commit -qm 'Count to nine'`,
    );
    s.delivered(agent, last, s.person('git checkout -q --detach HEAD~'));
  });

  stories('of sessions with one message, each has the commit nearest in time', EVERY_HARNESS, (s, format) => {
    const agents = [s.launch({ format }), s.launch(), s.launch({ format })].reverse();
    for (const [n, agent] of agents.entries())
      s.credited(s.run(agent, `echo ${n} >> log.txt && git add -A && git commit -qm 'Update the log'`), agent);
    s.credited(s.person(`echo 3 >> log.txt && git commit -qam 'Update the log'`));
  });

  stories(
    'reading a SHA is not making it',
    {
      'git show': 'git show --stat HEAD',
      'a log shaped like output': `git log -1 --format='[main %h] %s'`,
      'after a commit with nothing to commit': `git commit -m 'Note the limits'; cat .git/out`,
      'a script that prints an old log': `sh -c 'cat .git/out'`,
      'a dry run': `git commit --dry-run -m 'Note the limits'; cat .git/out`,
      'a quoted command': `echo "git commit -m 'Note the limits'"; cat .git/out`,
      'before a commit with nothing to commit': `cat .git/out; git commit -m 'Note the limits'`,
      'after a quiet commit of its own': `git commit -q --allow-empty -m "$(date)"; cat .git/out`,
    },
    (s, script) => {
      const agent = s.launch();
      const sha = s.person(`${STAGE} && git commit -m 'Note the limits' > .git/out`);
      agent.shell(script);
      s.mentioned(sha);
    },
  );

  stories(
    "a person's commit is not that of a session whose command failed",
    {
      'by its exit code': [QUIETLY, { exitCode: 1, output: 'lint failed' }],
      'with nothing to commit': [`${QUIETLY} || true`, { output: 'nothing to commit, working tree clean' }],
      'as its condition did not hold': [`git diff --quiet || ${QUIETLY}`, { output: '' }],
      'behind a pipe': [
        `git commit -m 'Tabulate the limits' 2>&1 | tail -5`,
        { output: 'husky - pre-commit script failed (code 1)' },
      ],
    },
    (s, [script, result]) => {
      s.launch().shell(script, result);
      s.credited(s.person(`${STAGE} && ${QUIETLY}`));
    },
  );

  stories('a call that has ended makes no commit, whatever hid its failure', EVERY_HARNESS, (s, format) => {
    const agent = s.launch({ format });
    agent.write('rules.ts', lines('rule'));
    agent.shell(`git add -A && git commit -m 'Add the rules' 2>&1 | tail -5`, { output: 'policy: not today' });
    s.edge(s.person(`git add -A && git commit -qm 'Add the rules'`), agent, { roles: ['WROTE'] });
  });

  stories(
    'a common message in another repository credits nobody',
    {
      'one that is read': (s) => ({ repository: s.anotherRepository() }),
      'one on another machine': (s) => ({ shownCwd: s.abroad }),
    },
    (s, place) => {
      s.launch(place(s)).shell(`git commit -qam 'Fix typo'`, { output: '' });
      s.credited(s.person(`${STAGE} && git commit -qm 'Fix typo'`));
    },
  );
});

describe('trailers', () => {
  stories(
    'a trailer names the session',
    {
      'buried by a squash': (key) => `Land it (#3)\n\n* Step one\n\nGit-Session-Id: ${key}\n\n* Step two\n\nMore text.`,
      'indented, in another case': (key) => `Land it\n\n    git-session-id: ${key.toUpperCase()}\n\nThe end.`,
    },
    (s, message) => {
      const key = s.recordWindow({ from: s.now, to: s.now + 5 * MINUTE }, { session_id: `e${s.number}f` });
      s.wait(3 * DAY);
      const sha = s.repository.commit(message(key));
      s.credited(sha, key);
      s.edge(sha, key, { method: 'TRAILER', level: 'PROVEN' });
    },
  );

  story("a trailer may give the harness's id", (s) => {
    const agent = s.launch({ format: 'codex' });
    agent.reply('Ready.');
    s.record(agent);
    s.credited(s.repository.commit(`Note it\n\nGit-Session-Id: ${agent.transcript.id}`), agent);
  });

  story('a key that two runs share names the nearer run', (s) => {
    const runs = [0, 1].map(() => {
      const agent = s.launch({ key: 'b0b0', sentinel: true });
      agent.reply('Ready.');
      s.record(agent);
      s.wait(4 * HOUR);
      const sha = s.repository.commit('Note it\n\nGit-Session-Id: b0b0');
      s.wait(9 * HOUR);
      return [agent.transcript.id, sha];
    });
    for (const [harnessKey, sha] of runs) s.delivered(harnessKey, sha);
  });
});

describe('merges and pull requests', () => {
  function branchWithWork(s) {
    s.repository.branch('topic');
    const author = s.launch({ format: 'codex' });
    const work = s.ship(author, 'quota');
    s.repository.checkout('main');
    return [author, work];
  }

  stories(
    'merging is not writing',
    {
      'git merge': (s, agent) => s.run(agent, 'git merge --no-ff --no-edit topic'),
      'git merge with a message': (s, agent) => s.run(agent, `git merge -q --no-ff -m 'Bring in the quota' topic`),
      'a merge finished by git commit': (s, agent) =>
        s.run(agent, 'git merge --no-ff --no-commit topic; git commit --no-edit'),
      'gh pr merge': (s, agent) =>
        s.run(agent, 'gh pr merge 31 --merge', {
          actually: `git merge -q --no-ff -m 'Merge pull request #31 from a/topic' topic`,
        }),
      'gh pr merge --auto': (s, agent) => {
        agent.shell('gh pr merge --auto --merge 31', { output: '' });
        s.wait(HOUR);
        return s.repository.merge('topic', 'Merge pull request #31 from a/topic');
      },
    },
    (s, merge) => {
      const [author, work] = branchWithWork(s);
      const merger = s.launch();
      const sha = merge(s, merger);
      s.credited(work, author);
      s.credited(sha, merger);
      s.edge(sha, merger, { roles: ['MERGED'] });
      s.blamed(sha, 'src/quota.ts', { 1: author });
      s.session(merger, { outcome: 'PRODUCTIVE' });
    },
  );

  story('a squash through gh leaves the lines with their writer', (s) => {
    const [author] = branchWithWork(s);
    const merger = s.launch();
    const actually = `git merge -q --squash topic >/dev/null && git commit -qm 'Quotas (#31)'`;
    const sha = s.run(merger, 'gh pr merge 31 --squash', { actually });
    s.edge(sha, merger, { method: 'MERGE_COMMAND', roles: ['MERGED'], share: 0 });
    s.edge(sha, author, { share: 1 });
  });

  story('merging the same number in another repository is not merging this one', (s) => {
    branchWithWork(s);
    s.launch({ repository: s.anotherRepository() }).shell('gh pr merge 31 --merge', { output: '' });
    s.credited(s.repository.merge('topic', 'Merge pull request #31 from a/topic', { committedAt: s.now + SECOND }));
  });

  stories(
    'a later squash is not the merge that a session asked for',
    {
      'in another repository': ['gh pr merge 31 --squash --repo other/project', ''],
      "by another repository's URL": ['gh pr merge https://github.com/other/project/pull/31', ''],
      'and was refused': ['gh pr merge 31 | tail -1', 'Pull request a/b#31 is not mergeable: checks are failing.'],
    },
    (s, [script, output]) => {
      s.person(`git remote add origin https://github.com/example/shop${s.number}.git`);
      s.launch().shell(script, { output });
      s.wait(HOUR);
      s.credited(s.repository.commit('Quotas (#31)'));
    },
  );

  stories(
    'catching up is not work',
    {
      'git pull': ['git pull --no-rebase --no-edit . main', 'NOOP', 0],
      'merging the default branch': ['git merge --no-edit main', 'UNKNOWN', null],
    },
    (s, [script, outcome, value]) => {
      branchWithWork(s);
      s.repository.commit('Move on');
      s.repository.checkout('topic');
      const agent = s.launch();
      const sha = s.run(agent, script);
      s.record(agent, { deliverables: [sha] });
      s.edge(sha, agent, { roles: ['MERGED'] });
      s.session(agent, { outcome, findings: [], reward: { value } });
    },
  );

  story('a fast-forward makes no commit', (s) => {
    const [author, work] = branchWithWork(s);
    s.launch().shell('git merge topic');
    s.credited(work, author);
  });

  stories(
    'an action on a pull request or an issue is work',
    {
      opened: ['gh pr create --fill', 'https://github.com/example/shop/pull/8', 'pullRequests'],
      reviewed: [`gh pr review 8 --approve -b 'Fine'`, '', 'pullRequests'],
      commented: [
        `gh issue comment 8 --body 'Seen'`,
        'https://github.com/example/shop/issues/8#issuecomment-1',
        'issues',
      ],
    },
    (s, [script, output, list]) => {
      const agent = s.launch();
      agent.shell(script, { output });
      s.session(agent, { outcome: 'PRODUCTIVE', deliverables: { [list]: [{ number: 8 }] } });
      s.session(agent, { reward: { value: expect.toSatisfy((value) => value > 0) } });
    },
  );

  story('looking at a pull request, or failing to open one, is not', (s) => {
    const agent = s.launch();
    agent.shell('gh pr view 8', { output: 'url: https://github.com/example/shop/pull/8' });
    const output =
      'a pull request for branch "a" into branch "main" already exists:\nhttps://github.com/example/shop/pull/8';
    agent.shell('gh pr create --fill', { output, exitCode: 1 });
    s.session(agent, { outcome: 'NOOP', deliverables: { pullRequests: [] } });
  });
});

describe('no-ops', () => {
  stories(
    'a command that changes something unseen is not one',
    {
      'a formatter': 'npx prettier --write .',
      'a patch in a file': 'git apply /var/fix.patch',
      'a redirect to a variable': 'echo done > "$OUT"',
      'a request to the forge': 'gh api repos/example/shop/issues -f title=Bug',
      'another forge': 'glab mr create --fill',
    },
    (s, script) => {
      const agent = s.launch();
      agent.shell(script, { output: '' });
      s.session(agent, { outcome: 'UNKNOWN' });
    },
  );

  stories(
    'checking and tidying up is one',
    {
      'quoting a commit in Python': `python3 -c 'print("""subprocess.run(["git", "commit", "-m", "Fix"])""")'`,
      tests: 'npm test',
      'a format check': 'cargo fmt --check',
      'a fresh start': 'git reset --hard && git clean -fd',
    },
    (s, script) => {
      const agent = s.launch();
      agent.shell(script, { output: '' });
      s.session(agent, { outcome: 'NOOP' });
    },
  );

  story('a session whose subagent left no transcript is not one', (s) => {
    const agent = s.launch({ format: 'codex' });
    s.hide(agent.subagent('Add tolls.', (child) => child));
    s.session(agent, { outcome: 'UNKNOWN' });
  });
});

describe('hints', () => {
  stories(
    'a run without a trajectory is hinted at by its window',
    {
      inside: [-MINUTE, 'TIME_WINDOW'],
      'just after': [29 * MINUTE, 'NEAREST_WINDOW'],
      'just before': [-39 * MINUTE, 'NEAREST_WINDOW'],
      'too long after': [31 * MINUTE],
    },
    (s, [offset, method]) => {
      s.wait(2 * HOUR);
      const key = s.recordWindow({ from: s.now - 10 * MINUTE, to: s.now });
      const sha = s.repository.commit('Tidy', { authoredAt: s.now + offset, committedAt: s.now + DAY });
      s.credited(sha);
      if (method) s.edge(sha, key, { method, level: 'WEAK' });
      else s.mentioned(sha);
    },
  );

  story('several windows are all listed, and a nearby one is not', (s) => {
    s.wait(2 * HOUR);
    const keys = [1, 2, 3].map((n) => s.recordWindow({ from: s.now - n * MINUTE, to: s.now + 9 * MINUTE }));
    s.recordWindow({ from: s.now + 5 * MINUTE, to: s.now + 9 * MINUTE });
    const sha = s.repository.commit('Tidy');
    s.mentioned(sha, ...keys);
    s.edge(sha, keys[0], { level: 'AMBIGUOUS' });
  });

  story('a session with a trajectory gets no hint from its window or its claim', (s) => {
    const agent = s.launch();
    const sha = s.repository.commit('Tidy', { files: { 'a.ts': lines('tidy') } });
    agent.shell('git log -1');
    s.record(agent, { deliverables: [sha], outcome: 'productive' });
    s.mentioned(sha);
    s.session(agent, { outcome: 'NOOP', findings: ['UNSUPPORTED_CLAIM'], reward: { value: 0 } });
  });

  story('a claim is a hint until the transcript of the real maker comes', function* (s) {
    const [from, agent] = [s.now - HOUR, s.launch()];
    const sha = s.ship(agent, 'ledger');
    const unclaimed = s.repository.commit('Tidy');
    const key = s.recordWindow({ from, to: s.now }, { deliverables: [sha, `Tidy (${unclaimed.slice(0, 8)})`] });
    const restore = s.hide(agent);
    yield;
    restore();
    s.mentioned(sha, agent);
    s.edge(unclaimed, key, { method: 'RECORD_CLAIM', level: 'WEAK' });
    s.session(key, { binding: 'MISSING', outcome: 'UNKNOWN', reward: { value: null } });
  });
});
