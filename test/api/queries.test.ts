import { readFileSync } from 'node:fs';
import { buildSchema, getNamedType, isLeafType, isObjectType, isRequiredArgument } from 'graphql';
import { beforeAll, describe, expect, it } from 'vitest';
import { DAY, HOUR } from '../../src/model/time.ts';
import { code, correctEdge, idle, ship, startWorkspace, submitGrade } from '../support/consumers.ts';
import { Product } from '../support/product.ts';

const schema = buildSchema(readFileSync('schema.graphql', 'utf8'));
const START = Math.floor((Date.now() - 3 * DAY) / HOUR) * HOUR;
const iso = (at) => new Date(at).toISOString();
const SHIPPERS = ['s0', 's1', 's2', 's3', 's4', 's5'];
const shas = {};
let server;
let halfway;

beforeAll(async () => {
  const workspace = startWorkspace(START, { remote: 'https://git.example.com/example/project.git' });
  const { repository, clock } = workspace;
  shas.start = repository.head();
  // Each writes fewer lines and more tokens than the one before, and claims that one's commit too.
  for (const [index, key] of SHIPPERS.entries()) {
    if (index === 3) halfway = iso(clock.now + 30_000);
    const [format, model] = index % 2 ? ['codex', 'gpt-5.5'] : ['claude-code', 'claude-opus-4-6'];
    const agent = ship(workspace, key, {
      format,
      model,
      lines: 12 - index,
      path: `${index < 2 ? 'lib' : 'src'}/${key}.ts`,
    });
    shas[key] = agent.commits[0];
    const deliverables = [shas[key], shas[`s${index - 1}`]].filter(Boolean);
    workspace.record(agent, {
      deliverables,
      category: index < 4 ? 'code' : 'content',
      run_type: index ? 'timer' : 'manual',
    });
  }

  repository.branch('feature');
  const busy = workspace.launch({ key: 'busy', model: 'claude-sonnet-4-5' });
  for (const name of ['one', 'two', 'three'])
    busy.subagent(`Add ${name}.`, (subagent) => {
      subagent.write('app/hot.ts', `${repository.has('app/hot.ts') ? repository.read('app/hot.ts') : ''}${code(name)}`);
      subagent.write(`app/${name}.ts`, code(`${name}File`));
      shas[name] = subagent.commit(`Add ${name}`);
    });
  busy.shell('npm test', { output: 'FAIL\n', exitCode: 1 });
  busy.shell('gh pr create --fill', { output: 'https://git.example.com/example/project/pull/7\n' });
  workspace.record(busy);
  repository.checkout('main');
  shas.merge = repository.merge('feature', 'Merge pull request #7 from example/feature');

  for (const key of ['w0', 'w1', 'w2']) {
    const agent = workspace.launch({ key });
    agent.write('app/hot.ts', repository.read('app/hot.ts') + code(key, 12));
    agent.write(`app/${key}.ts`, code(`${key}File`));
    workspace.record(agent, { outcome: 'productive' });
  }
  shas.shared = repository.commit('Take the work of three sessions');

  clock.advance(2 * HOUR);
  const from = clock.now;
  for (const name of ['h0', 'h1', 'h2'])
    shas[name] = repository.commit(name, { files: { [`notes/${name}.md`]: code(name) } });
  workspace.recordWindow({ from, to: clock.now + 1000 }, { session_id: 'blind' });
  clock.advance(2 * HOUR);
  for (const key of ['u0', 'u1', 'u2']) {
    const agent = workspace.launch({ key });
    agent.write(`drafts/${key}.ts`, code(key));
    workspace.record(agent, { outcome: 'productive' });
  }
  idle(workspace, 'interactive');

  const others = ['alpha', 'zeta'].map((name, index) => startWorkspace(START - (index + 1) * DAY, { name }).repository);
  const product = await Product.create();
  await product.ingest(workspace, ...others.flatMap(({ path }) => ['--repo', path]));
  server = await product.serve();
  await submitGrade(server, 'busy', 0.9, { reason: 'Good.' });
  await correctEdge(server, 'busy', shas.one, 'CONFIRM');
});

/** `within` is the query with `@` for the connection, whose result is aliased as `page`. */
async function page(within, field, args, label) {
  const all = [args, 'first: $first, last: $last, after: $after, before: $before'].filter(Boolean).join(', ');
  const selection = `page: ${field}(${all}) {
    totalCount pageInfo { hasNextPage hasPreviousPage startCursor endCursor } edges { cursor node { ${label} } } nodes { ${label} }
  }`;
  const query = `query ($first: Int, $last: Int, $after: String, $before: String) { ${within.replace('@', selection)} }`;
  return async (variables) => {
    let found = await server.query(query, variables);
    while (!found.page) [found] = Object.values(found);
    return found.page;
  };
}

/** The whole list, after checking that pages of two give the same from either end. */
async function walk(within, field, args, label) {
  const fetch = await page(within, field, args, label);
  const whole = await fetch({ first: 1000 });
  expect(whole.totalCount).toBe(whole.edges.length);
  expect(whole.nodes).toEqual(whole.edges.map(({ node }) => node));
  const [forward, backward] = [[], []];
  for (let info = { hasNextPage: true }; info.hasNextPage; ) {
    const { edges, pageInfo, totalCount } = await fetch({ first: 2, after: info.endCursor });
    expect([totalCount, pageInfo.hasPreviousPage]).toEqual([whole.totalCount, forward.length > 0]);
    forward.push(...edges);
    info = pageInfo;
  }
  for (let info = { hasPreviousPage: true }; info.hasPreviousPage; ) {
    const { edges, pageInfo } = await fetch({ last: 2, before: info.startCursor });
    expect(pageInfo.hasNextPage).toBe(backward.length > 0);
    backward.unshift(...edges);
    info = pageInfo;
  }
  expect(forward).toEqual(whole.edges);
  expect(backward).toEqual(whole.edges);
  const between = await fetch({ after: whole.pageInfo.startCursor, before: whole.pageInfo.endCursor });
  expect(between.edges).toEqual(whole.edges.slice(1, -1));
  const names = Object.fromEntries(Object.entries(shas).map(([name, sha]) => [sha, name]));
  return whole.nodes.map((node) => Object.values(node)[0]).map((value) => names[value] ?? value);
}

const words = (text) => (text ? text.split(' ') : []);
const [BUSY, PROJECT] = ['session(key: "busy") { @ }', 'repository(name: "project") { @ }'];
const [HOT, DELIVERED] = ['file(path: "app/hot.ts") { @ }', 'session(key: "busy") { deliverables { @ } }'];
const SHARED = () => `commit(sha: "${shas.shared}") { @ }`;
const BUSY_FILES = 'app/hot.ts app/one.ts app/three.ts app/two.ts';
const RECORDED = 's0 s1 s2 s3 s4 s5 busy w0 w1 w2 blind u0 u1 u2';

/** The connection, where it is, its arguments, what names an item, and the items or their number. */
const LISTS = [
  ['Query.sessions', '@', 'filter: { recorded: true }, orderBy: { direction: ASC }', 'key', RECORDED],
  ['Query.sessions', '@', '', 'key', 15],
  ['Query.sessions', '@', 'filter: { recorded: false }', 'key', 1],
  ['Query.sessions', '@', 'filter: { harness: "codex" }', 'key', 's5 s3 s1'],
  ['Query.sessions', '@', 'filter: { model: "sonnet" }', 'key', 'busy'],
  ['Query.sessions', '@', 'filter: { model: "gpt-5.5", category: "code" }', 'key', 's3 s1'],
  ['Query.sessions', '@', 'filter: { pathPrefix: "lib/" }', 'key', 's1 s0'],
  ['Query.sessions', '@', 'filter: { pathPrefix: "%" }', 'key', ''],
  ['Query.sessions', '@', 'filter: { outcome: UNKNOWN, binding: MISSING }', 'key', 'blind'],
  ['Query.sessions', '@', 'filter: { runType: "manual" }', 'key', 's0'],
  ['Query.sessions', '@', 'filter: { key: "s2" }', 'key', 's2'],
  ['Query.sessions', '@', 'filter: { repository: "alpha" }', 'key', ''],
  ['Query.sessions', '@', () => `filter: { until: "${halfway}" }`, 'key', 's2 s1 s0'],
  ['Query.sessions', '@', () => `filter: { since: "${halfway}", pathPrefix: "src/" }`, 'key', 's5 s4 s3'],
  ['Query.sessions', '@', 'filter: { runType: "timer" }, orderBy: { field: LINES }', 'key', 's1 s2 s3 s4 s5'],
  ['Query.sessions', '@', 'filter: { runType: "timer" }, orderBy: { field: ENDED_AT }', 'key', 's5 s4 s3 s2 s1'],
  ['Query.sessions', '@', 'orderBy: { field: COMMITS }', 'key', 15],
  ['Query.sessions', '@', 'orderBy: { field: OUTPUT_TOKENS, direction: ASC }', 'key', 15],
  [
    'Query.commits',
    '@',
    'filter: { repository: "project" }',
    'sha',
    'h2 h1 h0 shared merge three two one s5 s4 s3 s2 s1 s0 start',
  ],
  ['Query.commits', '@', '', 'sha', 17],
  [
    'Query.commits',
    '@',
    'filter: { harness: "codex" }, orderBy: { field: COMMITTED_AT, direction: ASC }',
    'sha',
    's1 s3 s5',
  ],
  ['Query.commits', '@', 'filter: { model: "sonnet", outcome: PRODUCTIVE }', 'sha', 'three two one'],
  ['Query.commits', '@', 'filter: { category: "content" }', 'sha', 's5 s4'],
  ['Query.commits', '@', 'filter: { pathPrefix: "notes/", credited: false }', 'sha', 'h2 h1 h0'],
  ['Query.commits', '@', () => `filter: { since: "${iso(START)}", until: "${halfway}" }`, 'sha', 's2 s1 s0 start'],
  ['Query.files', '@', 'filter: { pathPrefix: "src/" }', 'path', 'src/s2.ts src/s3.ts src/s4.ts src/s5.ts'],
  ['Query.files', '@', 'filter: { pathPrefix: "README" }, direction: DESC', 'path', 3],
  ['Query.files', '@', 'filter: { repository: "zeta" }', 'path', 'README.md'],
  ['Query.repositories', '@', '', 'name', 'alpha project zeta'],
  ['Query.repositories', '@', 'direction: DESC', 'name', 'zeta project alpha'],
  ['Query.rewards', '@', '', 'key', 15],
  ['Query.gradingQueue', '@', 'filter: { runType: "timer" }', 'key', 's1 s2 s3 s4 s5'],
  ['Repository.sessions', PROJECT, 'filter: { harness: "codex" }, orderBy: { direction: ASC }', 'key', 's1 s3 s5'],
  ['Repository.commits', PROJECT, 'filter: { pathPrefix: "src/" }, orderBy: { direction: ASC }', 'sha', 's2 s3 s4 s5'],
  ['Repository.files', PROJECT, 'pathPrefix: "notes/", direction: DESC', 'path', 'notes/h2.md notes/h1.md notes/h0.md'],
  ['PullRequest.commits', PROJECT.replace('@', 'pullRequest(number: 7) { @ }'), '', 'sha', 'merge three two one'],
  ['Session.commits', BUSY, '', 'sha', 'three two one'],
  ['Session.commits', BUSY, 'direction: ASC', 'sha', 'one two three'],
  ['Session.commits', 'session(key: "blind") { @ }', '', 'sha', ''],
  ['Session.commits', 'session(key: "blind") { @ }', 'minLevel: WEAK', 'sha', 'h2 h1 h0'],
  ['Session.files', BUSY, '', 'path', BUSY_FILES],
  ['Session.files', BUSY, 'pathPrefix: "app/t"', 'path', 'app/three.ts app/two.ts'],
  ['Session.subagents', BUSY, '', 'prompt', ['Add one.', 'Add two.', 'Add three.']],
  ['Session.toolCalls', BUSY, '', 'number', [1, 2, 3, 4, 5]],
  ['Session.toolCalls', BUSY, 'filter: { name: "Bash" }', 'number', [4, 5]],
  ['Session.toolCalls', BUSY, 'filter: { succeeded: true }', 'number', [1, 2, 3, 5]],
  ['Session.conversation', 'session(key: "s0") { @ }', '', '__typename', 'Message ToolCall ToolCall Message'],
  ['Deliverables.commits', DELIVERED, '', 'sha', 'one two three'],
  ['Deliverables.files', DELIVERED, '', 'path', BUSY_FILES],
  ['Deliverables.hints', DELIVERED.replace('busy', 'blind'), '', 'sha', 'h0 h1 h2'],
  ['Commit.sessions', SHARED, '', 'key', 3],
  ['Commit.files', SHARED, '', 'path', 'app/hot.ts app/w0.ts app/w1.ts app/w2.ts'],
  ['File.commits', HOT, '', 'sha', 'shared three two one'],
  ['File.commits', HOT, 'rev: "feature", direction: ASC', 'sha', 'one two three'],
  ['File.sessions', HOT, '', 'key', 4],
  ['File.sessions', HOT, 'direction: ASC, committed: true', 'key', 4],
  ['File.sessions', HOT, 'committed: false', 'key', ''],
  ['Audit.claims', 'audit { @ }', 'verdict: REFUTED', 'sha', 's4 s3 s2 s1 s0'],
  ['Audit.claims', 'audit { @ }', '', 'sha', 14],
  ['Audit.affectedSessions', 'audit { @ }', '', 'key', 's5 s4 s3 s2 s1'],
  ['Vitals.unlanded', 'vitals { @ }', '', 'key', 'u2 u1 u0'],
];

describe('connections', () => {
  it('are all in the table of this test', () => {
    const all = Object.values(schema.getTypeMap())
      .filter(isObjectType)
      .flatMap((type) =>
        Object.values(type.getFields())
          .filter((field) => getNamedType(field.type).name.endsWith('Connection'))
          .map(({ name }) => `${type.name}.${name}`),
      );
    expect(new Set(LISTS.map(([name]) => name))).toEqual(new Set(all));
  });

  it.each(LISTS)('%s gives the same items forwards and backwards: %s, %s', async (name, within, args, label, items) => {
    const now = (value) => (typeof value === 'function' ? value() : value);
    const found = await walk(now(within), name.split('.')[1], now(args), label);
    if (typeof items === 'number') expect(found).toHaveLength(items);
    else expect(found).toEqual(Array.isArray(items) ? items : words(items));
  });
});

/** Every field of a type that needs no argument, and so on below it. */
function everything(type, depth) {
  const fields = Object.values(type.getFields()).flatMap((field) => {
    const inner = getNamedType(field.type);
    if (field.args.some(isRequiredArgument) || field.name === 'nodes') return [];
    if (isLeafType(inner)) return field.name === 'report' && depth < 1 ? [] : [field.name];
    const wraps = /(?:Connection|Edge)$/.test(inner.name);
    const below = depth > 0 && everything(inner, wraps ? depth : depth - 1);
    return below ? [`${field.name} { ${below} }`] : [];
  });
  return fields.join(' ');
}

describe('every field', () => {
  it.each([
    ['Session', () => 'session(key: "busy")'],
    ['Session', () => 'session(key: "blind")'],
    ['Session', () => 'session(key: "s1")'],
    ['Commit', () => `commit(sha: "${shas.one}")`],
    ['Commit', () => `commit(sha: "${shas.merge}")`],
    ['File', () => 'file(path: "app/hot.ts")'],
    ['Repository', () => 'repository(name: "example/project")'],
    ['Audit', () => 'audit'],
    ['Vitals', () => 'vitals'],
    ['Arm', () => 'arms'],
    ['RewardEntryConnection', () => 'rewards(basis: GRADE)'],
    ['BreakdownGroup', () => 'breakdown(by: [MODEL, HARNESS, CATEGORY, DIRECTORY, FILE])'],
    ['Ingestion', () => 'ingestion'],
  ])('of %s is answered without an error', async (type, root) => {
    const { data, errors } = await server.respond(`{ it: ${root()} { ${everything(schema.getType(type), 1)} } }`);
    expect(errors).toBeUndefined();
    expect(data.it).toBeTruthy();
  });
});

it('finds every kind of object again by its id', async () => {
  const { session } = await server.query(`{ session(key: "s0") {
    id repositories { id } commits { nodes { id } } files { nodes { id } } toolCalls { nodes { id } }
  } }`);
  const { repositories, commits, files, toolCalls } = session;
  for (const { id } of [session, repositories[0], commits.nodes[0], files.nodes[0], toolCalls.nodes[1]])
    expect((await server.query('query ($id: ID!) { node(id: $id) { id __typename } }', { id })).node).toEqual({
      id,
      __typename: id.split(':')[0],
    });
});

it.each([
  '',
  'nonsense',
  'Arm:x',
  'Session:x',
  'Session:\0',
  'Commit:x',
  'File:x',
  'File:x/y',
  'Repository:x',
  'ToolCall:x',
])('answers null for the id "%s", which names nothing', async (id) => {
  expect(await server.respond('query ($id: ID!) { node(id: $id) { id } }', { id })).toEqual({ data: { node: null } });
});

it("says which lines of a shared commit are each session's, and when a diff is cut", async () => {
  const { session } = await server.query(`{ session(key: "w1") { deliverables { commits { edges {
    share insertions lines { path startLine endLine } node { whole: diff { truncated } cut: diff(maxBytes: 300) { text truncated } }
  } } } } }`);
  const [{ share, insertions, lines, node }] = session.deliverables.commits.edges;
  expect(share).toBeCloseTo(1 / 3, 2);
  expect(insertions).toBe(16);
  expect(lines).toEqual([
    { path: 'app/hot.ts', startLine: 25, endLine: 36 },
    { path: 'app/w1.ts', startLine: 1, endLine: 4 },
  ]);
  expect([node.whole.truncated, node.cut.truncated]).toEqual([false, true]);
  expect(node.cut.text.length).toBeLessThanOrEqual(300);
});

it.each([
  '{ __typename }',
  '{ __type(name: "Arm") { name } }',
  '{ session(key: "s0") { conversation { nodes { __typename at ... on ToolCall { name } } } } }',
  '{ sessions(first: 2, filter: { outcome: PRODUCTIVE }) { nodes { key @include(if: true) startedAt record } } }',
  '{ commit(sha: "main") { sha } }',
  'query ($order: SessionOrder) { sessions(first: 2, orderBy: $order) { nodes { key } } }',
  'query ($by: [ArmAttribute!] = [MODEL], $unset: RewardBasis) { arms(by: $by, basis: $unset) { name mean } }',
  'query ($level: ConfidenceLevel!) { session(key: "blind") { commits(minLevel: $level) { totalCount } } }',
  'query ($since: DateTime) { sessions(filter: { since: $since }, orderBy: { direction: ASC }) { nodes { key } } }',
])('answers %s the same however often it is asked', async (query) => {
  const answers = [];
  for (let run = 0; run < 6; run++) {
    const { data, errors } = await server.respond(query, {
      order: { field: 'ENDED_AT' },
      level: 'WEAK',
      since: halfway,
    });
    answers.push([data, errors?.map(({ message, extensions }) => [message, extensions])]);
  }
  expect(answers).toEqual(Array(6).fill(answers[0]));
});

it.each([
  ['{ sessions(after: "nonsense") { totalCount } }', 'BAD_USER_INPUT', /not a cursor/],
  ['{ sessions(first: 1, last: 1) { totalCount } }', 'BAD_USER_INPUT', /not both/],
  ['{ sessions(first: 1001) { totalCount } }', 'LIMIT_EXCEEDED', /0 to 1000/],
  ['{ sessions(last: -1) { totalCount } }', 'LIMIT_EXCEEDED', /0 to 1000/],
  ['{ sessions(filter: { repository: "typo" }) { totalCount } }', 'BAD_USER_INPUT', /Those known are: .*alpha/],
  ['{ session(key: "s") { key } }', 'BAD_USER_INPUT', /several sessions.*Session:/],
  ['{ commit(sha: "main") { sha } }', 'BAD_USER_INPUT', /hexadecimal/],
  ['{ file(path: "README.md") { path } }', 'BAD_USER_INPUT', /several repositories/],
  ['{ file(path: "app/hot.ts") { blame(rev: "--all") { endLine } } }', 'BAD_USER_INPUT', /revision --all/],
  ['{ file(path: "app/hot.ts") { blame(line: 0) { endLine } } }', 'BAD_USER_INPUT', /no line 0/],
  ['{ vitals(days: 0) { line } }', 'BAD_USER_INPUT', /from 1 to/],
  ['{ arms(halfLifeDays: 0) { name } }', 'BAD_USER_INPUT', /above 0/],
  ['{ breakdown(by: [DIRECTORY], depth: 0) { name } }', 'BAD_USER_INPUT', /depth/],
])('refuses %s with a code and a cause', async (query, code, message) => {
  const { errors } = await server.respond(query);
  expect(errors[0]).toMatchObject({ extensions: { code }, message: expect.stringMatching(message) });
});
