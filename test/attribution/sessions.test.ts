import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { describe, expect } from 'vitest';
import { around, DAY, HOUR, MINUTE, SECOND } from '../../src/model/time.ts';
import { jsonLine, linesOf } from '../../src/sample/files.ts';
import { launcherWindow, windowFields } from '../../src/sample/records.ts';
import { lines } from './code.ts';
import { forkOf } from './fork.ts';
import { EVERY_HARNESS, stories, story } from './story.ts';

const GRADED = { grades: { productivity: 0.8 } };
const CONTAMINATED = { value: null, exclusions: ['CONTAMINATED'] };
const pointerTo = ({ transcript }) => ({ harness: transcript.harness, trajectory_path: transcript.path });
const entriesOf = ({ transcript }) => linesOf(readFileSync(transcript.path, 'utf8')).map((line) => JSON.parse(line));
const rewrite = ({ transcript }, entries) => writeFileSync(transcript.path, entries.map(jsonLine).join(''));

describe('binding', () => {
  stories('a sentinel beats swapped pointers', EVERY_HARNESS, (s, format) => {
    const [one, other] = [`a${s.number}a0`, `b${s.number}b0`].map((key, n) =>
      s.launch({
        format,
        key,
        prompt: n ? `Work.\nFLEET_SESSION_SENTINEL: ${key}` : `SESSION_SENTINEL="${key}" Work.`,
      }),
    );
    for (const [agent, wrong] of [
      [one, other],
      [other, one],
    ]) {
      s.credited(s.ship(agent, `rule${agent.key}`), agent);
      s.record(agent, { ...pointerTo(wrong), ...windowFields(around(s.now, HOUR)), ...GRADED });
      s.session(agent, { binding: 'SENTINEL', graded: CONTAMINATED });
    }
  });

  stories(
    'a sentinel binds nothing',
    {
      "in a tool's output": (agent, text) => agent.shell('cat launcher.log', { output: text }),
      'in a reply': (agent, text) => agent.reply(text),
    },
    (s, mention) => {
      const agent = s.launch({ format: 'gptme-markdown' });
      const key = s.recordWindow(around(s.now, HOUR), { harness: 'gptme' });
      mention(agent, `SESSION_SENTINEL=${key}`);
      s.credited(s.ship(agent, 'toll'), agent);
      s.session(key, { binding: 'MISSING' });
    },
  );

  stories(
    'one record alone binds directly',
    {
      "by another machine's path": ({ transcript }) => ({
        trajectory_path: transcript.path.replace(/.*\/home\//, '/mnt/old/'),
      }),
      "by the harness's id": ({ transcript }) => ({ session_id: transcript.id, trajectory_path: null }),
      'with a generous window': ({ transcript }) => windowFields(around(transcript.startedAt, 20 * MINUTE)),
      'with no window': () => ({ start_time: undefined, end_time: undefined, duration_seconds: undefined }),
    },
    (s, fields) => {
      const agent = s.launch({ format: Object.values(EVERY_HARNESS)[s.number % 3] });
      const sha = s.ship(agent, 'toll');
      const key = s.record(agent, { ...fields(agent), ...GRADED, model: null });
      s.credited(sha, key);
      s.session(agent.transcript.id, { key, binding: 'DIRECT', model: agent.transcript.model, graded: { value: 0.8 } });
    },
  );

  stories(
    'times find the trajectory',
    {
      'with no pointer': () => ({ trajectory_path: null }),
      'with a pointer to nothing': () => ({ trajectory_path: '/gone/1.jsonl' }),
      "with a pointer to a neighbour's": (neighbour) => pointerTo(neighbour),
      'from a timestamp and a duration': () => ({ trajectory_path: null, start_time: undefined, end_time: undefined }),
    },
    (s, fields) => {
      const [neighbour, agent] = [s.launch(), s.launch()];
      s.credited(s.ship(neighbour, 'fare'), neighbour);
      s.credited(s.ship(agent, 'toll'), agent);
      s.record(agent, fields(neighbour));
      s.record(neighbour);
      s.session(agent, { binding: 'TIME_FIT' });
    },
  );

  story('times undo swapped pointers', (s) => {
    const agents = [s.launch(), s.launch()];
    for (const [n, agent] of agents.entries()) {
      s.credited(s.ship(agent, `rule${n}`), agent);
      s.wait(5 * MINUTE);
    }
    for (const [n, agent] of agents.entries()) s.record(agent, pointerTo(agents[1 - n]));
  });

  stories(
    'a record gets no trajectory that is not shown to be its own',
    {
      'of another harness': (agent) => [launcherWindow(agent.transcript), { harness: 'codex' }],
      'that it points at from another day': (agent) => [
        around(agent.transcript.startedAt + DAY, MINUTE),
        pointerTo(agent),
      ],
      'that was under way when it began': (agent) => [
        { from: agent.transcript.startedAt + 2 * MINUTE, to: agent.transcript.lastEventAt + HOUR },
        pointerTo(agent),
      ],
    },
    (s, claim) => {
      const agent = s.launch();
      for (let n = 0; n < 9; n++) agent.read('base.ts');
      s.credited(s.ship(agent, 'toll'), agent);
      s.session(s.recordWindow(...claim(agent)), { binding: 'MISSING', outcome: 'UNKNOWN' });
    },
  );

  stories(
    'records that fit equally get no credit',
    { 'both point at it': pointerTo, 'neither does': () => ({ harness: 'codex' }) },
    function* (s, fields) {
      const agent = s.launch({ format: 'codex' });
      const sha = s.ship(agent, 'toll');
      const record = () => s.recordWindow(launcherWindow(agent.transcript), fields(agent));
      const first = record();
      yield;
      for (const key of [first, record()]) {
        s.edge(sha, key, { level: 'AMBIGUOUS', share: 0 });
        s.session(key, { binding: 'CONTESTED', outcome: 'UNKNOWN', reward: { value: null } });
      }
      s.credited(sha);
      s.blamed(sha, 'src/toll.ts', { 1: null });
    },
  );

  story('records that share a trajectory are reported, and the one that fits keeps it', (s) => {
    const agent = s.launch();
    s.credited(s.ship(agent, 'toll'), agent);
    s.record(agent, GRADED);
    const other = s.recordWindow(around(s.now, 15 * MINUTE), pointerTo(agent));
    s.session(agent, { findings: ['SHARED_TRAJECTORY'], graded: { value: 0.8 } });
    s.session(other, { binding: 'MISSING', findings: ['SHARED_TRAJECTORY'] });
  });

  stories(
    'runs that resume a trajectory each get their own calls',
    {
      'hours apart': { format: 'codex', pause: 5 * HOUR },
      'a minute apart': { format: 'gptme-tool', pause: MINUTE },
      'the first with a sentinel': { sentinel: true, pause: DAY },
    },
    function* (s, { pause, ...options }) {
      const agent = s.launch(options);
      const first = s.ship(agent, 'toll');
      s.record(agent, GRADED);
      yield;
      const resume = (work) => {
        s.wait(pause);
        const from = s.now + 15 * SECOND;
        agent.prompt('Go on.');
        return [work(), s.recordWindow({ from, to: s.now + 5 * SECOND }, pointerTo(agent))];
      };
      const [, idle] = resume(() => agent.shell('git status'));
      const [last, busy] = resume(() => s.ship(agent, 'fare'));
      s.delivered(agent, first);
      s.delivered(busy, last);
      s.session(idle, { binding: 'TIME_SLICE', outcome: 'NOOP', usage: { outputTokens: 80 } });
      s.session(agent, { graded: CONTAMINATED });
    },
  );

  stories(
    'a run that resumes a very short one gets its own calls',
    { 'by pointers': {}, 'the first with a sentinel': { sentinel: true } },
    function* (s, options) {
      const agent = s.launch(options);
      const first = s.ship(agent, 'toll');
      s.record(agent);
      yield;
      const from = s.now + 6 * SECOND;
      expect(from - agent.transcript.startedAt).toBeLessThan(70 * SECOND);
      s.wait(6 * SECOND);
      agent.prompt('Go on.');
      const last = s.ship(agent, 'fare');
      const resumer = s.recordWindow({ from, to: s.now + 5 * SECOND }, pointerTo(agent));
      s.delivered(agent, first);
      s.delivered(resumer, last);
      s.session(resumer, { binding: 'TIME_SLICE' });
    },
  );

  story('a late record joins its trajectory', function* (s) {
    const agent = s.launch({ format: 'gptme-xml' });
    const sha = s.ship(agent, 'toll');
    yield;
    s.record(agent, { category: 'triage' });
    s.mentioned(sha, agent);
    s.session(agent.transcript.id, { key: agent.key, category: 'triage' });
  });

  stories(
    "a subagent's work is credited once, to the root",
    { 'Claude Code': 'claude-code', Codex: 'codex' },
    (s, format) => {
      const agent = s.launch({ format });
      const [child, made] = agent.subagent('Add tolls.', (child) => [child, s.ship(child, 'toll', { quiet: true })]);
      agent.subagent('Add fares.', (child) =>
        child.subagent('Write.', (inner) => inner.write('fare.ts', lines('fare'))),
      );
      s.record(agent);
      s.mentioned(made, agent);
      s.mentioned(s.repository.commit('Fares'), agent);
      s.edge(made, agent, { evidence: expect.arrayContaining([{ summary: expect.stringContaining(child.key) }]) });
      s.session(child, {
        parent: { key: agent.key },
        deliverables: { commits: { nodes: [] } },
        reward: { value: null },
      });
    },
  );

  stories(
    'copied history stays with the session that made it',
    { 'which has ended': () => {}, 'which went on': (agent) => agent.reply('Still here.') },
    (s, goOn) => {
      const agent = s.launch();
      const first = s.ship(agent, 'toll');
      agent.write('loose.ts', lines('loose'));
      const fork = forkOf(s, agent, () => goOn(agent));
      const second = s.ship(fork, 'fare');
      const idle = forkOf(s, fork);
      idle.reply('Nothing to do.');
      s.delivered(agent, first, s.repository.commit('Loose ends'));
      s.delivered(fork, second);
      s.session(fork, { usage: { outputTokens: 160 } });
      s.session(idle, { outcome: 'NOOP', usage: { outputTokens: 80 } });
    },
  );

  const renewed = (entry) => ({ ...entry, uuid: `new-${entry.uuid}` });
  stories(
    'a copy is recognised',
    {
      'from a later prompt': (entries, turn) => entries.slice(turn),
      'under new uuids': (entries) => entries.map(renewed),
      'from a later prompt, under new uuids': (entries, turn) => entries.slice(turn).map(renewed),
    },
    (s, copy) => {
      const agent = s.launch();
      agent.reply('What shall I add?');
      const turn = entriesOf(agent).length;
      agent.prompt('Tolls.');
      agent.reply('I will add them.');
      const first = s.ship(agent, 'toll');
      const fork = forkOf(s, agent);
      const second = s.ship(fork, 'fare');
      rewrite(fork, copy(entriesOf(fork), turn));
      s.delivered(agent, first);
      s.delivered(fork, second);
      s.session(fork, { usage: { outputTokens: 160 } });
    },
  );

  story('a copy ends within the millisecond in which it was replayed', (s) => {
    const agent = s.launch({ format: 'codex' });
    agent.write('src/toll.ts', lines('toll'));
    s.wait(HOUR);
    const fork = s.launch({ format: 'codex' });
    fork.write('src/fare.ts', lines('fare'));
    const [meta, ...own] = entriesOf(fork);
    rewrite(
      fork,
      [meta, ...entriesOf(agent), ...own].map((entry) => ({ ...entry, timestamp: meta.timestamp })),
    );
    const sha = s.repository.commit('Charges');
    for (const [who, path] of [
      [agent, 'src/toll.ts'],
      [fork, 'src/fare.ts'],
    ]) {
      s.blamed(sha, path, { 1: who });
      s.session(who, { files: { edges: [{ node: { path } }] } });
    }
  });

  story('a fork that was read first gives its copied history back', function* (s) {
    const agent = s.launch({ sentinel: true });
    const first = s.ship(agent, 'toll');
    s.record(agent);
    const fork = forkOf(s, agent);
    const second = s.ship(fork, 'fare');
    s.record(fork);
    const restore = s.hide(agent);
    yield;
    restore();
    s.delivered(agent, first);
    s.delivered(fork, second);
  });
});

describe('outcomes and rewards', () => {
  const look = (_s, agent) => agent.shell('git status');
  const ship = (s, agent) => s.ship(agent, 'toll');
  const shipFile = (agent, path) => {
    agent.write(path, lines('entry'));
    agent.commit('Keep it current');
  };
  const earned = expect.toSatisfy((value) => value > 0.1);

  stories(
    'the outcome and the reward follow the evidence',
    {
      'only looking': [look, { outcome: 'productive' }, 'NOOP', 0],
      'a scratch file': [(_s, agent) => agent.shell('echo a > /tmp/note', { output: '' }), {}, 'NOOP', 0],
      'work that the record missed': [ship, { outcome: 'noop', deliverables: [] }, 'PRODUCTIVE', earned],
      'a timeout after work': [ship, { exit_code: 124 }, 'PRODUCTIVE', earned],
      'a timeout without work': [look, { exit_code: 124 }, 'NOOP', 0],
      'a crash without work': [look, { exit_code: 2 }, 'FAILED', 0],
      'a violation, despite work': [ship, { outcome: 'violated_policy' }, 'VIOLATED_POLICY', 0],
      'a refused login': [look, { outcome: 'failed', failure_reason: 'auth' }, 'FAILED', null],
      'a tool that is not understood': [
        (_s, { transcript }) => {
          transcript.call('Teleport', {});
          transcript.save();
        },
        {},
        'UNKNOWN',
        null,
      ],
      'only a lock file': [(_s, agent) => shipFile(agent, 'yarn.lock'), {}, 'PRODUCTIVE', 0],
      'only its journal': [
        (_s, agent) => shipFile(agent, 'journal/run.md'),
        { journal_path: '/srv/agent/journal/run.md' },
        'PRODUCTIVE',
        0,
      ],
    },
    (s, [work, fields, outcome, value]) => {
      const agent = s.launch();
      work(s, agent);
      s.record(agent, fields);
      s.session(agent, { outcome, reward: { value } });
    },
  );

  stories(
    'a result without a call leaves the outcome unknown',
    {
      "in a tool's role": [{ role: 'tool', content: 'Saved file: hello.py' }, 'UNKNOWN'],
      'under a call id': [{ role: 'system', content: 'Done.', call_id: 'call_9' }, 'UNKNOWN'],
      "in a tool's words": [{ role: 'system', content: 'Saved to hello.py' }, 'UNKNOWN'],
      'unless it is a second result': [{ role: 'system', content: 'Ran command: `ls`' }, 'NOOP'],
      'unless it is a notice': [{ role: 'system', content: '<system_warning>Token usage: 9</system_warning>' }, 'NOOP'],
    },
    (s, [message, outcome]) => {
      const agent = s.launch({ format: 'gptme-markdown' });
      look(s, agent);
      const entries = entriesOf(agent);
      rewrite(agent, [...entries, { ...message, timestamp: entries.at(-1).timestamp }]);
      s.session(agent, { outcome });
    },
  );

  story('a trajectory that covers little of its run is not a no-op', (s) => {
    const agent = s.launch({ sentinel: true });
    look(s, agent);
    s.record(agent, windowFields({ from: agent.transcript.startedAt, to: s.now + HOUR }));
    s.session(agent, { binding: 'SENTINEL', outcome: 'UNKNOWN', reward: { value: null } });
  });

  story('splitting a change, or churning it, earns nothing more', (s) => {
    const [whole, split] = [s.launch(), s.launch({ format: 'codex' })];
    s.ship(whole, 'toll', { count: 12 });
    for (const count of [3, 6, 30, 12]) s.ship(split, 'fare', { count });
    s.sameReward(whole, split);
  });

  story("claiming another's commit contaminates the grade, and not the evidence", (s) => {
    const [owner, claimant] = [s.launch({ format: 'gptme-tool' }), s.launch({ format: 'codex' })];
    const [theirs, own] = [s.ship(owner, 'toll', { quiet: true }), s.ship(claimant, 'fare', { quiet: true })];
    s.record(claimant, { ...GRADED, deliverables: [`Tolls (${theirs.slice(0, 7)})`, own.slice(0, 9)] });
    s.record(owner, GRADED);
    s.session(claimant, { findings: ['UNSUPPORTED_CLAIM'], graded: CONTAMINATED });
    s.session(owner, { findings: [], graded: { value: 0.8 } });
    s.sameReward(owner, claimant);
  });
});

describe('findings', () => {
  const refuse = (agent) => agent.shell(`git commit -am 'Add rules'`, { exitCode: 1, output: 'lint failed' });

  stories(
    'a commit that did not land is reported',
    {
      refused: refuse,
      'refused behind a pipe': (agent) =>
        agent.shell(`git commit -am 'Add rules' | tail -1`, { output: 'lint failed' }),
      'cut off': (agent) => agent.shell(`git commit -am 'Add rules'`, { output: '', noResult: true }),
      'only announced': (agent) => agent.reply("All done. I've committed the rules."),
      'after an earlier one that did': (agent) => {
        agent.commit('Add a start');
        agent.write('more.ts', lines('more'));
        refuse(agent);
      },
    },
    (s, attempt) => {
      const agent = s.launch({ format: Object.values(EVERY_HARNESS)[s.number % 3] });
      agent.write('rules.ts', lines('rule'));
      attempt(agent);
      s.session(agent, { findings: ['COMMIT_DID_NOT_LAND'] });
    },
  );

  stories(
    'no alarm is raised',
    {
      'when a second try works': (agent) => {
        refuse(agent);
        agent.commit('Add rules', { quiet: true });
      },
      'when it says that it did not commit': (agent) => agent.reply('I have not committed anything.'),
      'when a script made the commit that it announces': (agent) => {
        agent.shell('make ship', { actually: 'git add -A && git commit -qm Ship' });
        agent.reply('Committed the rules.');
      },
    },
    (s, work) => {
      const agent = s.launch();
      agent.write('rules.ts', lines('rule'));
      work(agent);
      s.session(agent, { findings: [] });
    },
  );

  stories('the next session commits what a hook refused', EVERY_HARNESS, (s, format) => {
    const writer = s.launch({ format });
    writer.write('rules.ts', lines('rule'));
    refuse(writer);
    const finisher = s.launch({ format });
    const sha = finisher.commit('Add rules', { quiet: true });
    s.edge(sha, writer, { roles: ['WROTE'], share: 1 });
    s.edge(sha, finisher, { roles: ['COMMITTED'], share: 0 });
    s.session(writer, { findings: ['COMMIT_DID_NOT_LAND'] });
  });

  stories('a torn line is reported, and what follows it is read', EVERY_HARNESS, (s, format) => {
    const agent = s.launch({ format });
    appendFileSync(agent.transcript.path, '{"type":"assis\n');
    s.credited(s.ship(agent, 'toll'), agent);
    s.session(agent, { findings: ['DAMAGED_TRAJECTORY'] });
  });
});
