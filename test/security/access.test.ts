import { once } from 'node:events';
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { get } from 'node:http';
import { join } from 'node:path';
import { serverAudits } from 'graphql-http';
import { describe, expect, it } from 'vitest';
import { Product, sourcesOf, TOKEN } from '../support/product.ts';
import { scratchFolder } from '../support/scratch.ts';
import { inStore } from '../support/store.ts';
import { createToken, newWorkspace, ship } from '../support/stories.ts';

const ESCAPES = '\u001b]0;title\u0007\u001b[2J\u009b31m\u202e';
const workspace = newWorkspace();
const agent = workspace.launch({ key: 'beef', prompt: `Do it ${ESCAPES} now` });
agent.write('a.ts', `export const somethingDistinctive = '${ESCAPES}';\n`);
agent.write('<b>[x](y).ts', 'export const somethingElseEntirely = 2;\n');
const sha = agent.commit(`Add ${ESCAPES} <img src=x> [link](https://example.com) *bold*`);
workspace.record(agent, { model: `model${ESCAPES}` });

const product = await Product.create();
const server = await product.serve(sourcesOf(workspace));
await product.run(['ingest']);

const call = (path, token, body) =>
  fetch(server.url + path, {
    method: body ? 'POST' : 'GET',
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json' },
    body: body && JSON.stringify(body),
  });
const push = (method, token, ...args) => call(`/push/${method}`, token, { machine: 'local', args });

describe('tokens', () => {
  const graphql = (query) => async (token) =>
    !(await server.respond(query, {}, token)).errors?.some(({ extensions }) => extensions.code === 'FORBIDDEN');
  const http = (send) => async (token) => {
    const response = await send(token);
    await response.arrayBuffer();
    expect([200, 403]).toContain(response.status);
    return response.ok;
  };
  const ACTIONS = {
    query: graphql('{ sessions { totalCount } }'),
    metrics: http((token) => call('/metrics', token)),
    diff: graphql(`{ commit(sha: "${sha}") { diff { text } } }`),
    prompt: graphql('{ session(key: "beef") { prompt } }'),
    grade: graphql(
      'mutation { gradeSubmit(session: "none", grade: { digest: "", grader: "g", score: 1 }) { userErrors { message } } }',
    ),
    correct: graphql(
      'mutation { edgeCorrect(commit: "none", session: "none", verdict: REJECT, reason: "r") { userErrors { message } } }',
    ),
    withdraw: graphql(
      'mutation { edgeCorrectionWithdraw(commit: "none", session: "none") { userErrors { message } } }',
    ),
    push: http((token) => push('apply', token, [])),
    finish: graphql('mutation { sessionFinish(record: {}) { session { key } } }'),
    pushLedger: http((token) => push('apply', token, [{ tombstones: [] }])),
    rebuild: http((token) => push('settle', token, true)),
    export: http((token) => call('/export', token)),
    forget: graphql('mutation { sessionForget(session: "none") { userErrors { message } } }'),
    removeSource: graphql('mutation { sourceRemove(path: "none") { userErrors { message } } }'),
    listTokens: graphql('{ tokens { name } }'),
    createToken: graphql('mutation { tokenCreate(name: "", scopes: [ADMIN]) { userErrors { message } } }'),
    revokeToken: graphql('mutation { tokenRevoke(name: "none") { userErrors { message } } }'),
  };

  it.each([
    ['READ', ['query', 'metrics']],
    ['TRANSCRIPTS', ['query', 'metrics', 'diff', 'prompt']],
    ['GRADE', ['query', 'metrics', 'diff', 'grade', 'correct', 'withdraw']],
    ['INGEST', ['push']],
    ['INGEST READ', ['query', 'metrics', 'push', 'finish']],
    ['ADMIN', Object.keys(ACTIONS)],
  ])('with %s do what that allows, and no more', async (scopes, expected) => {
    const token = await createToken(server, scopes.replace(' ', '-'), ...scopes.split(' '));
    const allowed = [];
    for (const [name, attempt] of Object.entries(ACTIONS)) if (await attempt(token)) allowed.push(name);
    expect(allowed).toEqual(expected);
  });

  it.each(['/graphql?query={__typename}', '/metrics', '/export'])('are needed for %s', async (path) => {
    expect((await fetch(server.url + path)).status).toBe(401);
    expect((await call(path, `${TOKEN}x`)).status).toBe(401);
  });

  it('are created, listed and revoked by command', async () => {
    const token = (await product.run(['token', 'create', 'bot', '--scope', 'read,grade'])).trim();
    expect((await server.post('{ sessions { totalCount } }', {}, token)).status).toBe(200);
    expect(await product.run(['token', 'list'])).toMatch(/^bot +read,grade /m);
    await product.run(['token', 'revoke', 'bot']);
    expect((await server.post('{ sessions { totalCount } }', {}, token)).status).toBe(401);
  });

  it('are given to a browser for the login code, once', async () => {
    const tokenAt = async (url) => /rcpt_\w+/.exec(await (await fetch(url)).text())?.[0];
    expect(await tokenAt(`${server.url}/login?code=wrong`)).toBeUndefined();
    const token = await tokenAt(server.loginUrl);
    expect([await ACTIONS.prompt(token), await ACTIONS.listTokens(token)]).toEqual([true, false]);
    expect(await tokenAt(server.loginUrl)).toBeUndefined();
  });
});

describe('HTTP', () => {
  it('passes the graphql-http audit', async () => {
    const fetchFn = (url, init) =>
      fetch(url, { ...init, headers: { ...init?.headers, authorization: `Bearer ${TOKEN}` } });
    const results = await Promise.all(serverAudits({ url: `${server.url}/graphql`, fetchFn }).map(({ fn }) => fn()));
    expect(results.length).toBeGreaterThan(50);
    expect(results.filter(({ status }) => status !== 'ok').map(({ name, reason }) => `${name}: ${reason}`)).toEqual([]);
  });

  it.each(['OPTIONS', 'POST'])('grants another origin nothing on %s', async (method) => {
    const headers = {
      origin: 'https://example.com',
      authorization: `Bearer ${TOKEN}`,
      'content-type': 'application/json',
    };
    const response = await fetch(`${server.url}/graphql`, { method, headers, body: '{"query":"{__typename}"}' });
    expect([...response.headers.keys()].filter((name) => name.startsWith('access-control'))).toEqual([]);
  });

  it.each([
    ['example.com', 403],
    ['localhost.example.com', 403],
    ['localhost:1234', 200],
  ])('answers the Host %s with %i on loopback', async (host, status) => {
    const [response] = await once(get(`${server.url}/healthz`, { headers: { host } }), 'response');
    expect(response.resume().statusCode).toBe(status);
  });

  it('names the field that is wrong in a pushed batch', async () => {
    const response = await push('apply', TOKEN, [{ commits: [{ sha: 'not a sha' }] }]);
    expect(response.status).toBe(422);
    expect(await response.text()).toContain('0.commits.0.sha');
  });
});

describe('limits', () => {
  const nested = (depth) => `{ session(key: "beef") { ${'parent { '.repeat(depth)} key ${'} '.repeat(depth)} } }`;

  it.each([
    ['depth', nested(25), /depth is 27, and the limit is 20/],
    ['fields', `{ ${Array.from({ length: 3001 }, (_, n) => `a${n}: __typename`).join(' ')} }`, /number of fields/],
    ['cost', '{ commits(first: 1000) { nodes { diff { text } blame(path: "a") { lines } } } }', /estimated cost/],
    ['page size', '{ sessions(first: 1001) { nodes { key } } }', /1000/],
    ['length', `{ ${'__typename '.repeat(10_001)} }`, /10000 tokens/],
  ])('refuse a query past the limit on %s', async (_, query, message) => {
    const { data, errors } = await server.respond(query);
    expect(data ?? null).toBeNull();
    expect(errors[0].message).toMatch(message);
  });

  it('refuse a body over 1 MiB', async () => {
    expect((await server.post('{ __typename }', { padding: 'x'.repeat(2 ** 20) })).status).toBe(413);
  });
});

describe('arguments and paths', () => {
  it("are never taken for git's options", async () => {
    const written = join(scratchFolder(), 'written');
    const { errors } = await server.respond(
      `query($option: String!) {
        commit(sha: $option) { sha }
        repository(name: "project") { commit(rev: $option) { sha } }
        a: file(path: "a.ts") { blame(rev: $option) { lines } }
        b: file(path: "a.ts") { commits(rev: $option) { totalCount } }
        c: commit(sha: "${sha}") { blame(path: $option) { lines } }
      }`,
      { option: `--output=${written}` },
    );
    expect(new Set(errors.map(({ extensions }) => extensions.code))).toEqual(new Set(['BAD_USER_INPUT']));
    expect(existsSync(written)).toBe(false);
  });

  it('never make the server read what is not a source', async () => {
    const other = newWorkspace();
    const stranger = ship(other, 'stranger', { prompt: 'not a source' });
    const { path, id } = stranger.agent.transcript;
    const climbing = `${workspace.trajectories}/${'../'.repeat(20)}${path.slice(1)}`;
    for (const [key, pointer] of Object.entries({ direct: path, climbing })) {
      const record = {
        session_id: key,
        trajectory_path: pointer,
        journal_path: pointer,
        project: other.repository.path,
      };
      await server.query(
        'mutation($record: JSONObject!) { sessionFinish(record: $record) { userErrors { message } } }',
        { record },
      );
    }
    const source = { kind: 'trajectories', path: other.trajectories };
    expect((await call('/ingest', TOKEN, { sources: [source], rebuild: false })).status).toBe(403);
    expect((await push('addSources', TOKEN, [{ ...source, origin: 'named' }])).status).toBe(200);
    await product.run(['ingest']);

    expect(
      await server.query(
        `{ session(key: "${id}") { key } commit(sha: "${stranger.sha}") { sha } climbing: session(key: "climbing") { binding } }`,
      ),
    ).toEqual({ session: null, commit: null, climbing: { binding: 'MISSING' } });
    writeFileSync(join(workspace.repository.path, 'untracked.txt'), 'not a source');
    for (const file of [path, 'untracked.txt', '../records/session-records.jsonl']) {
      const response = await server.respond(`{ commit(sha: "${sha}") { blame(path: "${file}") { lines } } }`);
      expect(response.data.commit?.blame ?? []).toEqual([]);
    }
    expect((await fetch(`${server.url}/..%2f..%2fpackage.json`)).status).toBe(404);
  });
});

describe('text from a transcript or a commit', () => {
  it.each([
    [['show', 'beef']],
    [['show', 'beef', '--json']],
    [['report', 'beef']],
    [['blame', 'a.ts']],
    [['blame', 'a.ts', '--line', 1]],
  ])('cannot drive the terminal in %j', async (command) => {
    const printed = await product.run(command, { cwd: workspace.repository.path });
    expect(printed).toContain('beef');
    expect([...'\u001b\u0007\u009b\u202e'].filter((control) => printed.includes(control))).toEqual([]);
  });

  it('is escaped in a Markdown card', async () => {
    const { report } = (await server.query('{ session(key: "beef") { report } }')).session;
    expect(report).toContain(String.raw`\<img src=x\> \[link\](https\://example.com) \*bold\*`);
    expect(report).toContain(String.raw`\<b\>\[x\](y).ts`);
  });
});

it('makes a private token when none is set, and tells a client nothing of an internal error but that', async () => {
  await server.stop();
  await inStore(product, (sql) => sql('alter table receipts.session_details rename to elsewhere'));
  const broken = await product.serve([], { env: { RECEIPTS_TOKEN: '' } });
  const file = join(product.env.RECEIPTS_DATA_DIR, 'token');
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const response = await broken.respond('{ session(key: "beef") { prompt } }', {}, readFileSync(file, 'utf8').trim());
  expect(response.errors).toMatchObject([{ extensions: { code: 'INTERNAL_SERVER_ERROR' } }]);
  expect(JSON.stringify(response)).not.toMatch(/session_details|select|\.js/);
  expect((await broken.stop()).stderr).toContain('session_details');
});

it('never takes a created token for the admin token, even once it is revoked', async () => {
  const own = await Product.create();
  const env = { RECEIPTS_TOKEN: (await own.run(['token', 'create', 'reader'])).trim() };
  const refusal = /did not start.*token create.*Unset it/;
  await expect(own.serve([], { env })).rejects.toThrow(refusal);
  await own.run(['token', 'revoke', 'reader']);
  await expect(own.serve([], { env })).rejects.toThrow(refusal);

  await (await own.serve([], { env: { RECEIPTS_TOKEN: '' } })).stop();
  const generated = readFileSync(join(own.env.RECEIPTS_DATA_DIR, 'token'), 'utf8').trim();
  const again = await own.serve([], { env: { RECEIPTS_TOKEN: generated } });
  expect(await again.query('{ tokens { name } }', {}, generated)).toEqual({ tokens: [] });
});
