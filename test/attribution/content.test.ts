import { describe } from 'vitest';
import { DAY, HOUR } from '../../src/model/time.ts';
import { lines } from './code.ts';
import { EVERY_FORMAT, EVERY_HARNESS, stories, story } from './story.ts';

const COMMIT = `git add -A && git commit -qm 'Save my work'`;
const BOT = { name: 'renovate[bot]', email: 'bot@example.com' };

describe('content', () => {
  stories("a person commits an agent's file with a line of their own in it", EVERY_FORMAT, (s, format) => {
    const agent = s.launch({ format });
    agent.write('src/fees.ts', lines('fee'));
    s.wait(DAY);
    const files = { 'src/fees.ts': lines('fee', 4) + lines('typed', 2) + lines('fee', 4, 5) };
    const sha = s.repository.commit('Fees', { files });
    s.edge(sha, agent, { method: 'EDIT_CONTENT', roles: ['WROTE'], share: 0.8 });
    s.blamed(sha, 'src/fees.ts', { 4: agent, 5: null, 6: null, 7: agent });
  });

  stories(
    "a person commits an agent's small change",
    {
      'one new line': (agent) => agent.edit('base.ts', lines('base', 1), lines('base', 1) + lines('extra', 1)),
      'removed lines': (agent) => agent.edit('base.ts', lines('base', 4), ''),
      'part of a line': (agent) => agent.edit('base.ts', 'baseRule2 = defineRule', 'renamedRule2 = declareRule'),
      'part of a word': (agent) => agent.edit('base.ts', 'Rule2 = define', 'Renamed2 = other'),
      'a heredoc': (agent) => agent.shell(`cat >> base.ts <<'END'\n${lines('extra', 3)}END`),
      tee: (agent) => agent.shell(`mkdir lib && cd lib && tee a.ts >/dev/null <<'END'\n${lines('extra', 3)}END`),
      'a group of commands': (agent) => agent.shell(`{ cat <<'END'\n${lines('extra', 3)}END\n} > group.ts`),
      'git apply': (agent) => {
        const added = lines('extra', 3).replace(/^(?=.)/gm, '+');
        agent.shell(`git apply <<'END'\n--- /dev/null\n+++ b/new.ts\n@@ -0,0 +1,3 @@\n${added}END`);
      },
      "a notebook's cell": ({ transcript, repository }) => {
        const input = { notebook_path: `${repository.path}/book.ipynb`, new_source: lines('extra', 3) };
        transcript.answer(transcript.call('NotebookEdit', input), { content: 'Updated cell' });
        transcript.save();
        repository.write('book.ipynb', JSON.stringify({ source: lines('extra', 3).split(/(?<=\n)/) }, null, 1));
      },
      'a deleted file': (agent) => agent.shell('git rm -q base.ts'),
      'a file that it wrote and then moved': (agent) => {
        agent.write('draft.ts', lines('extra'));
        agent.shell('mv draft.ts final.ts');
      },
    },
    (s, change) => {
      const agent = s.launch();
      change(agent);
      s.credited(s.person(COMMIT), agent);
    },
  );

  story('a command whose effect is unknown is a hint', (s) => {
    const agent = s.launch();
    agent.shell('seq 7000 7020 >> base.ts');
    const sha = s.person(COMMIT);
    s.edge(sha, agent, { method: 'EDIT_PATH', level: 'WEAK' });
    s.session(agent, { outcome: 'UNKNOWN' });
  });

  stories(
    'lines that an edit repeats stay with their writer',
    {
      'as context': (agent) => agent.edit('rules.ts', lines('first'), lines('first') + lines('second')),
      'by writing the whole file': (agent) => agent.write('rules.ts', lines('first') + lines('second')),
    },
    (s, extend) => {
      const [first, second] = [s.launch({ format: 'gptme-tool' }), s.launch({ format: 'codex' })];
      first.write('rules.ts', lines('first'));
      extend(second);
      const sha = second.commit('Add rules');
      s.edge(sha, first, { roles: ['WROTE'], share: 0.5 });
      s.edge(sha, second, { roles: ['COMMITTED', 'WROTE'], share: 0.5 });
      s.blamed(sha, 'rules.ts', { 1: first, 8: first, 9: second });
    },
  );

  stories("a person's line stays theirs in a session's commit", EVERY_HARNESS, (s, format) => {
    const agent = s.launch({ format });
    s.repository.write('rules.ts', lines('typed', 2));
    agent.edit('rules.ts', lines('typed', 2), lines('typed', 2) + lines('rule', 6));
    const sha = agent.commit('Add rules');
    s.edge(sha, agent, { share: 0.75 });
    s.blamed(sha, 'rules.ts', { 1: null, 2: null, 3: agent });
  });

  stories("a person's lines stay theirs when a session writes back what it read", EVERY_FORMAT, function* (s, format) {
    const agent = s.launch({ format });
    s.repository.write('rules.ts', lines('typed', 4));
    agent.read('rules.ts');
    if (s.number % 2) yield;
    agent.write('rules.ts', lines('typed', 4) + lines('rule', 2));
    agent.write('rules.ts', lines('typed', 4) + lines('rule', 4));
    const sha = agent.commit('Add rules');
    s.edge(sha, agent, { share: 0.5 });
    s.blamed(sha, 'rules.ts', { 1: null, 4: null, 5: agent, 8: agent });
  });

  stories(
    'the shell reads a file too',
    { cat: 'cat base.ts rules.ts', sed: `cd . && sed -n '1,80p' rules.ts`, nl: 'nl -ba rules.ts | head -80' },
    (s, script) => {
      const agent = s.launch();
      s.repository.write('rules.ts', lines('typed', 4));
      agent.shell(script);
      agent.shell(`cat > rules.ts <<'END'\n${lines('typed', 4)}${lines('rule', 4)}END`);
      s.blamed(s.person(COMMIT), 'rules.ts', { 1: null, 4: null, 5: agent });
    },
  );

  stories(
    'lines that a session read are still its own',
    {
      'if it wrote them, and then deleted the file': (agent) => {
        agent.write('rules.ts', lines('rule'));
        agent.read('rules.ts');
        agent.shell('rm rules.ts');
      },
      'in another file': (agent) => {
        agent.repository.write('.git/rules.ts', lines('rule'));
        agent.read('.git/rules.ts');
      },
    },
    (s, read) => {
      const agent = s.launch({ format: 'codex' });
      read(agent);
      agent.write('rules.ts', lines('rule'));
      s.blamed(s.person(COMMIT), 'rules.ts', { 1: agent, 8: agent });
    },
  );

  story('a line goes to the last session that wrote it', (s) => {
    const [early, late] = [s.launch(), s.launch({ format: 'codex' })];
    early.write('rules.ts', lines('rule'));
    early.shell('rm rules.ts');
    late.write('rules.ts', lines('rule'));
    s.credited(s.person(COMMIT), late);
  });

  story('blanks and braces go with their neighbours', (s) => {
    const [first, second] = [s.launch(), s.launch()];
    const block = (topic) => `{\n${lines(topic, 3)}\n}\n`;
    first.write('rules.ts', block('first'));
    second.shell(`cat >> rules.ts <<'END'\n${block('second')}END`);
    s.blamed(s.person(COMMIT), 'rules.ts', { 1: first, 5: first, 6: first, 7: second, 12: second });
  });

  stories(
    'an edit that is not in the commit earns nothing',
    {
      rejected: (_s, agent) => agent.write('rules.ts', lines('rule'), { rejected: true }),
      'to another file': (_s, agent) => agent.write('sketch.ts', lines('rule')),
      'of boilerplate alone': (_s, agent) => agent.write('rules.ts', `import os\n\n}\n${lines('dropped')}`),
      'longer ago than the lookback': (s, agent) => {
        agent.write('rules.ts', lines('rule'));
        s.wait(31 * DAY);
      },
      'a rejected command': (_s, agent) =>
        agent.shell(`cat > rules.ts <<'END'\n${lines('rule')}END`, {
          exitCode: 1,
          output: "The user doesn't want to proceed with this tool use.",
        }),
      'never answered': (_s, { transcript, repository }) => {
        transcript.call('Write', { file_path: `${repository.path}/rules.ts`, content: lines('rule') });
        transcript.save();
      },
      ...Object.fromEntries(
        ['rm rules.ts', 'git clean -fd'].map((script) => [
          script,
          (_s, agent) => {
            agent.write('rules.ts', lines('rule'));
            agent.shell(script);
          },
        ]),
      ),
      ...Object.fromEntries(
        ['git checkout -- base.ts', 'git restore .', 'git reset --hard'].map((script) => [
          script,
          (_s, agent) => {
            agent.edit('base.ts', lines('base', 1), lines('base', 1) + lines('rule'));
            agent.shell(script);
          },
        ]),
      ),
      'taken back': (_s, agent) => {
        agent.edit('base.ts', lines('base', 1), lines('base', 1) + lines('rule'));
        agent.edit('base.ts', lines('rule'), '');
      },
    },
    (s, edit) => {
      edit(s, s.launch());
      const text = `import os\n\n}\n${lines('rule')}`;
      s.credited(s.repository.commit('Mine', { files: { 'rules.ts': text, 'base.ts': lines('base') + text } }));
    },
  );

  stories('a rejected edit is no work', { Codex: 'codex', gptme: 'gptme-xml' }, (s, format) => {
    const agent = s.launch({ format });
    agent.edit('base.ts', lines('base', 1), lines('rule'), { rejected: true });
    s.mentioned(s.repository.commit('Mine', { files: { 'base.ts': lines('rule') + lines('base', 7, 2) } }));
    s.session(agent, { outcome: 'NOOP' });
  });

  story('an edit after the commit did not write it', (s) => {
    const agent = s.launch();
    const sha = s.repository.commit('Mine', { files: { 'rules.ts': lines('rule') } });
    agent.write('rules.ts', lines('rule'));
    s.credited(sha);
  });

  story("a bot's change is not the session's, even where they made the same one", (s) => {
    const agent = s.launch();
    agent.edit('base.ts', lines('base', 3), lines('bumped', 3));
    s.credited(s.repository.commit('Update dependencies', { by: BOT }));
  });

  story('a new file outlives a hard reset', (s) => {
    const agent = s.launch();
    agent.write('rules.ts', lines('rule'));
    agent.shell('git reset --hard');
    s.credited(s.person(COMMIT), agent);
  });

  story('an edit lands once', (s) => {
    const agent = s.launch();
    const own = s.ship(agent, 'toll');
    s.credited(s.person(`sed -i.old '1,5d' src/toll.ts && rm src/*.old && ${COMMIT}`));
    const again = s.repository.commit('Mine', { files: { 'src/toll.ts': lines('typed') + lines('toll', 8) } });
    s.credited(again);
    s.delivered(agent, own);
  });

  story('an edit lands in two commits', (s) => {
    const agent = s.launch();
    agent.write('rules.ts', lines('rule', 12));
    const parts = [6, 12].map((count) => s.repository.commit('Part', { files: { 'rules.ts': lines('rule', count) } }));
    s.delivered(agent, ...parts);
  });

  stories(
    'blame looks through a later change of form',
    {
      indentation: (text) => text.replaceAll('export', '\t\texport'),
      'line endings and quotes': (text) => text.replaceAll(';\n', '\r\n').replaceAll("'", '"'),
    },
    (s, reformat) => {
      const agent = s.launch();
      s.ship(agent, 'toll');
      const sha = s.repository.commit('Format', { files: { 'src/toll.ts': reformat(lines('toll')) } });
      s.credited(sha);
      s.blamed(sha, 'src/toll.ts', { 1: agent, 8: agent });
    },
  );

  story('fingerprints outlive the transcript', function* (s) {
    const agent = s.launch({ format: 'codex' });
    agent.write('rules.ts', lines('rule'));
    yield;
    s.hide(agent);
    s.wait(20 * DAY);
    s.credited(s.person(COMMIT), agent);
  });

  story('an edit that was never committed proves the link to its file', (s) => {
    const agent = s.launch();
    agent.edit('base.ts', lines('base', 1), lines('rule'));
    const files = { edges: [{ method: 'EDIT_CALL', level: 'PROVEN', node: { path: 'base.ts' } }] };
    s.session(agent, { outcome: 'PRODUCTIVE', files });
  });
});

describe('folders', () => {
  stories(
    'work on another machine is tied by its content',
    {
      Linux: (s) => ({ shownCwd: s.abroad, format: 'gptme-xml' }),
      macOS: (s) => ({ shownCwd: `/Users/dev/My Code/${s.number}`, format: 'codex' }),
      Windows: (s) => ({ shownCwd: `C:\\Users\\dev\\${s.number}` }),
    },
    (s, place) => {
      const agent = s.launch(place(s));
      agent.write('src/fees.ts', lines('fee', 12));
      s.credited(s.person(COMMIT), agent);
      const next = s.launch(place(s));
      next.edit('base.ts', lines('base', 1), lines('extra', 2));
      s.credited(s.person(COMMIT), next);
    },
  );

  story('a later commit ties the folder of an earlier small edit', function* (s) {
    const agent = s.launch({ shownCwd: s.abroad });
    agent.edit('base.ts', lines('base', 1), lines('extra', 2));
    const small = s.person(COMMIT);
    yield;
    s.ship(s.launch({ shownCwd: s.abroad }), 'toll', { quiet: true, count: 1 });
    s.credited(small, agent);
  });

  story('two lines do not tie an unknown folder', (s) => {
    s.launch({ shownCwd: s.abroad }).edit('base.ts', lines('base', 1), lines('extra', 2));
    s.credited(s.person(COMMIT));
  });

  stories(
    'work in a worktree that is gone is found',
    { beside: (path) => `${path}-tree`, inside: (path) => `${path}/.claude/worktrees/a` },
    (s, where) => {
      const tree = s.repository.worktree(where(s.repository.path), 'topic');
      const agent = s.launch({ repository: tree });
      agent.write('src/fees.ts', lines('fee', 12));
      const sha = s.person(COMMIT, { repository: tree });
      s.person(`git worktree remove ${tree.path}`);
      s.blamed(sha, 'src/fees.ts', { 1: agent });
    },
  );

  story('a small edit in a nested worktree that is gone is found', (s) => {
    const tree = s.repository.worktree(`${s.repository.path}/.claude/worktrees/a`, 'topic');
    const agent = s.launch({ repository: tree });
    agent.edit('base.ts', lines('base', 1), lines('base', 1) + lines('extra', 2));
    s.credited(s.person(COMMIT, { repository: tree }), agent);
    s.person(`git worktree remove ${tree.path}`);
  });

  story('of parallel attempts in two worktrees, the one that was committed has the credit', (s) => {
    const [kept, lost] = ['kept', 'lost'].map((name) =>
      s.launch({ repository: s.repository.worktree(`${s.repository.path}-${name}`, name) }),
    );
    kept.write('rules.ts', lines('rule') + lines('kept', 2));
    lost.write('rules.ts', lines('rule') + lines('lost', 2));
    s.credited(s.person(COMMIT, { repository: kept.repository }), kept);
  });

  stories(
    'the same text in another repository is not this one',
    {
      'known by its path': false,
      'known by a commit made in it': true,
    },
    (s, abroad) => {
      const shownCwd = abroad ? s.abroad : undefined;
      const agent = s.launch({ repository: s.anotherRepository(), shownCwd });
      agent.write('rules.ts', lines('rule', 20));
      if (abroad) agent.commit('Add rules');
      s.wait(HOUR);
      s.mentioned(s.repository.commit('Borrow rules', { files: { 'rules.ts': lines('rule', 20) } }));
    },
  );
});
