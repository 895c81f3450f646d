import { describe } from 'vitest';
import { DAY, HOUR } from '../../src/model/time.ts';
import { lines } from './code.ts';
import { stories, story } from './story.ts';

const FORGET = 'git reflog expire --expire=now --all && git gc -q --prune=now';
const MOVE_ON = 'git checkout -q main && echo moved >> README.md && git commit -qam "Move on"';
const LAND = 'git checkout -q main && git merge -q --ff-only topic && git branch -qD topic';

/** A commit that no edit explains, so that content cannot stand in for the rule under test. */
const generate = (s, agent, name, flags = '') =>
  s.run(
    agent,
    `seq -f '${name}_limit_for_the_region_%g' 20 > ${name}.txt && git add -A && git commit ${flags} -m 'Generate the ${name} limits table'`,
  );

const REWRITES = {
  amended: `git commit -q --amend -m 'Better words' && ${LAND}`,
  rebased: `${MOVE_ON} && git rebase -q main topic && ${LAND}`,
  'cherry-picked': `${MOVE_ON} && git cherry-pick topic && git branch -qD topic`,
  'fixed up': `echo more >> rate.txt && git commit -qa --fixup HEAD && GIT_SEQUENCE_EDITOR=true git rebase -qi --autosquash main && ${LAND}`,
  squashed: `${MOVE_ON} && git merge -q --squash topic && git commit -q --no-edit && git branch -qD topic`,
  'squashed by a forge': `${MOVE_ON} && git merge -q --squash topic && git commit -qm 'Generate the rate limits table (#5)' && git branch -qD topic`,
};

describe('rewrites', () => {
  for (const [how, flags] of [
    ['printed', ''],
    ['quiet', '-q'],
  ]) {
    stories(`a ${how} commit is followed when its original is gone`, REWRITES, (s, script) => {
      s.repository.branch('topic');
      const agent = s.launch({ format: flags ? 'codex' : 'claude-code' });
      generate(s, agent, 'rate', flags);
      s.wait(2 * DAY);
      const sha = s.person(`${script} && ${FORGET}`);
      s.edge(sha, agent, { method: 'REWRITE' });
      s.delivered(agent, sha);
      s.session(agent, { findings: [] });
    });
  }

  stories('a change counts once when its original was read', REWRITES, function* (s, script) {
    const twin = s.launch();
    generate(s, twin, 'cost');
    s.repository.branch('topic');
    const agent = s.launch();
    const original = generate(s, agent, 'rate');
    s.record(agent, { grades: { productivity: 0.7 } });
    yield;
    s.wait(HOUR);
    const sha = s.person(script);
    s.delivered(agent, sha);
    s.standing(original, { supersededBy: sha });
    s.sameReward(agent, twin);
    s.session(agent, { findings: [], graded: { value: 0.7 } });
  });

  story('the form on the default branch survives a later backport', (s) => {
    s.person('git branch release');
    const agent = s.launch();
    const original = s.ship(agent, 'toll');
    const backport = s.person('git checkout -q release && git cherry-pick -x main');
    s.repository.checkout('main');
    s.credited(backport, agent);
    s.standing(backport, { supersededBy: original });
    s.delivered(agent, original);
  });

  stories(
    'a squash is shared by who wrote its lines',
    { 'with the branch kept': 'true', 'with the branch gone': `git branch -qD topic && ${FORGET}` },
    (s, cleanUp) => {
      s.repository.branch('topic');
      const [first, second] = [s.launch({ format: 'gptme-markdown' }), s.launch()];
      s.ship(first, 'toll', { count: 12 });
      s.ship(second, 'fare', { count: 4, quiet: true });
      s.repository.commit('Mine', { files: { 'typed.ts': lines('typed', 4) } });
      const between = s.person(MOVE_ON);
      const sha = s.person(`git merge -q --squash topic && git commit -qm 'Charges (#9)' && ${cleanUp}`);
      s.edge(sha, first, { share: 0.6 });
      s.edge(sha, second, { share: 0.2 });
      s.delivered(first, sha);
      s.delivered(second, sha);
      s.mentioned(between);
    },
  );

  stories(
    'a step without telling lines goes into the squash',
    {
      'a move': ['git mv base.ts moved.ts'],
      'a move of a file that the branch changed': [
        'echo "export const lastResortLimit = readLimit(7);" >> base.ts',
        'git mv base.ts moved.ts',
      ],
      'a lock file': ['seq 9 > yarn.lock'],
      'an image': [`printf 'a\\0b' > logo.png`],
    },
    function* (s, steps) {
      s.repository.branch('topic');
      const agent = s.launch();
      for (const step of steps) s.run(agent, `${step} && git add -A && git commit -m Prepare`);
      s.ship(agent, 'toll');
      yield;
      s.delivered(agent, s.person(`git checkout -q main && git merge -q --squash topic && git commit -qm 'Both (#2)'`));
    },
  );

  story('a move that is squashed alone counts once', (s) => {
    s.repository.branch('topic');
    const agent = s.launch();
    s.run(agent, 'git mv base.ts moved.ts && git commit -m Move');
    s.delivered(agent, s.person(`git checkout -q main && git merge -q --squash topic && git commit -qm 'Tidy (#2)'`));
  });

  const landPiece = (s, name) =>
    s.person(`git checkout -q main && git checkout topic -- ${name}.ts && git commit -qm 'Land the ${name}s'`);
  const shipBoth = (s) => {
    s.repository.branch('topic');
    const agent = s.launch();
    for (const name of ['toll', 'fare']) agent.write(`${name}.ts`, lines(name));
    return [agent, agent.commit('Add charges')];
  };

  story('a commit that lands in pieces counts once', function* (s) {
    const [agent, whole] = shipBoth(s);
    const first = landPiece(s, 'toll');
    yield;
    const last = landPiece(s, 'fare');
    s.delivered(agent, first, last);
    s.standing(whole, { supersededBy: last });
  });

  story('a commit stands while half of it has not landed', (s) => {
    const [agent, whole] = shipBoth(s);
    s.credited(landPiece(s, 'toll'), agent);
    s.standing(whole);
  });

  stories(
    'a short key names a run of weeks ago',
    {
      'not in a plain commit': ['Tidy\n\n- Shorten the names', 'WEAK'],
      "in a forge's squash": ['Tidy (#3)', 'PROVEN'],
      "in git's squash": ['Squashed commit of the following:', 'PROVEN'],
    },
    (s, [message, level]) => {
      const agent = s.launch({ key: `c${s.number}c` });
      agent.reply('Done.');
      s.record(agent);
      s.wait(20 * DAY);
      const files = { 'typed.ts': lines('typed') };
      s.edge(s.repository.commit(`${message}\n\nGit-Session-Id: ${agent.key}`, { files }), agent, { level });
    },
  );

  story('a squash into a side branch counts once', (s) => {
    s.person('git branch develop && git checkout -qb topic');
    const agent = s.launch();
    s.ship(agent, 'toll');
    s.ship(agent, 'fare');
    const sha = s.person(`git checkout -q develop && git merge -q --squash topic && git commit -qm Charges`);
    s.repository.checkout('main');
    s.delivered(agent, sha);
  });

  story('reformatting a side branch squashes nothing', (s) => {
    s.repository.branch('topic');
    const agent = s.launch();
    const shas = [s.ship(agent, 'toll'), s.ship(agent, 'fare')];
    s.credited(
      s.repository.commit('Indent', { files: { 'src/toll.ts': lines('toll').replaceAll('export', ' export') } }),
    );
    s.repository.checkout('main');
    s.delivered(agent, ...shas);
  });

  stories('an attempt that lost has no part in the one that won', { alike: 2, identical: 0 }, (s, differing) => {
    const [lost, won] = ['lost', 'won'].map((name) => {
      const agent = s.launch({ repository: s.repository.worktree(`${s.repository.path}-${name}`, name) });
      agent.write('rules.ts', lines('rule', 12) + lines(name, differing));
      return [agent, agent.commit(`Add rules, ${name}`)];
    });
    s.credited(s.person('git merge -q won'), won[0]);
    s.credited(lost[1], lost[0]);
  });

  story('a generated file keeps its blank lines through a rebase', function* (s) {
    s.repository.branch('topic');
    const agent = s.launch();
    agent.shell('make table', { actually: `seq -f 'limit_for_the_region_%g' 9 | sed G > table.txt` });
    agent.commit('Tabulate');
    yield;
    s.edge(s.person(REWRITES.rebased), agent, { share: 1 });
  });

  story('a session that amends its commit with more work has one commit', function* (s) {
    const agent = s.launch();
    s.ship(agent, 'toll');
    yield;
    agent.write('src/fare.ts', lines('fare'));
    const sha = agent.commit('Add charges', { amend: true, quiet: true });
    s.delivered(agent, sha);
    s.edge(sha, agent, { share: 1 });
  });

  story("a session's edits are amended into a person's commit", (s) => {
    s.repository.commit('Mine', { files: { 'typed.ts': lines('typed') } });
    const agent = s.launch();
    agent.write('rules.ts', lines('rule'));
    s.edge(s.repository.amend(), agent, { method: 'EDIT_CONTENT', share: 0.5 });
  });

  const CARRIERS = {
    'picks it': 'git checkout -q main && git cherry-pick topic',
    'rewords it': `git commit --amend -m 'Better words'`,
    'squashes it': `git checkout -q main && git merge --squash topic && git commit -m 'Land the table'`,
  };

  stories("a session that carries a person's commit wrote none of it", CARRIERS, (s, script) => {
    s.repository.branch('topic');
    s.repository.commit('Mine', { files: { 'typed.ts': lines('typed') } });
    const agent = s.launch();
    const sha = s.run(agent, script);
    s.edge(sha, agent, { roles: ['COMMITTED'], share: 0 });
  });

  stories("a session that carries another's commit leaves it the share", CARRIERS, (s, script) => {
    s.repository.branch('topic');
    const [author, carrier] = [s.launch(), s.launch({ format: 'codex' })];
    generate(s, author, 'rate');
    const sha = s.run(carrier, script);
    s.credited(sha, author, carrier);
    s.edge(sha, author, { share: 1 });
    s.edge(sha, carrier, { share: 0 });
  });

  story("a session that rebases a person's commits has no credit for them", (s) => {
    s.repository.branch('topic');
    s.repository.commit('Mine', { files: { 'typed.ts': lines('typed') } });
    s.person(MOVE_ON);
    s.credited(s.run(s.launch(), 'git rebase main topic'));
  });

  story('a commit that was thrown away is no deliverable, and one with its subject is not a form of it', function* (s) {
    const agent = s.launch();
    s.ship(agent, 'toll');
    yield;
    s.person('git reset -q --hard HEAD~');
    s.credited(s.repository.commit('Add the toll rules', { files: { 'src/toll.ts': lines('typed') } }));
    s.delivered(agent);
  });
});

describe('reverts', () => {
  stories(
    'a reverted commit earns nothing',
    {
      'git revert': 'git revert --no-edit HEAD',
      'by hand': `git rm -q src/toll.ts && git commit -qm 'Take the tolls out'`,
      'after other work': `echo more >> README.md && git commit -qam More && git revert --no-edit HEAD~`,
    },
    (s, script) => {
      const agent = s.launch();
      const sha = s.ship(agent, 'toll');
      s.wait(DAY);
      const revert = s.person(script);
      s.credited(revert);
      s.standing(sha, { revertedBy: revert });
      s.session(agent, { findings: ['REVERTED'], reward: { value: 0 } });
    },
  );

  story('reverting a squash reverts the work in it', (s) => {
    s.repository.branch('topic');
    const agent = s.launch();
    s.ship(agent, 'toll');
    s.person(`git checkout -q main && git merge -q --squash topic && git commit -qm 'Tolls (#4)'`);
    s.person('git revert --no-edit HEAD');
    s.session(agent, { findings: ['REVERTED'], reward: { value: 0 } });
  });

  story('reverting a merge reverts the commits that it brought in', (s) => {
    s.repository.branch('topic');
    const agent = s.launch();
    s.ship(agent, 'toll');
    s.ship(agent, 'fare');
    s.person(`${MOVE_ON} && git merge -q --no-edit topic`);
    s.person('git revert --no-edit -m 1 HEAD');
    s.session(agent, { findings: ['REVERTED', 'REVERTED'], reward: { value: 0 } });
  });

  story('a revert that is reverted leaves the work counted once', (s) => {
    const [agent, twin] = [s.launch(), s.launch()];
    s.ship(twin, 'fare');
    s.ship(agent, 'toll');
    s.person('git revert --no-edit HEAD');
    s.person('git revert --no-edit HEAD');
    s.session(agent, { findings: [] });
    s.sameReward(agent, twin);
  });

  story('a revert on a side branch leaves the default branch alone', (s) => {
    const agent = s.launch();
    const sha = s.ship(agent, 'toll');
    s.person('git checkout -qb trial && git revert --no-edit HEAD && git checkout -q main');
    s.standing(sha);
  });
});
