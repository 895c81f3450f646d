import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { parseRecord } from '../../src/readers/records/record.ts';
import { eventually, Product, sourcesOf } from '../support/product.ts';
import { cleanUp } from '../support/scratch.ts';
import { createToken, creditFor, logOf, newWorkspace, ship } from '../support/stories.ts';

const workspace = newWorkspace();

const isCredited = ({ agent, sha }) =>
  eventually(async () => expect(await creditFor(server, sha)).toEqual([agent.transcript.id]), 60_000);

const product = await Product.create();
let server = await product.serve();
const env = {
  RECEIPTS_URL: server.url,
  RECEIPTS_TOKEN: await createToken(server, 'agents', 'INGEST'),
  RECEIPTS_HOST: 'laptop',
};
const laptop = await Product.create({ embedded: true, fresh: true, env });
const worker = laptop.start(['worker', ...sourcesOf(workspace)]);

it('pushes from a host that has only an ingest token, and no store', async () => {
  await isCredited(ship(workspace, 'pushed'));
  const { ingestion } = await server.query('{ ingestion { sources { host } } }');
  expect(ingestion.sources).toEqual(Array(3).fill({ host: 'agents@laptop' }));
  expect(existsSync(join(laptop.env.RECEIPTS_DATA_DIR, 'postgres'))).toBe(false);
});

it('resumes after an outage, with each call stored once', async () => {
  const first = ship(workspace, 'interrupted');
  await server.stop('SIGKILL');
  first.agent.read('README.md');
  const second = ship(workspace, 'offline');
  await eventually(() => expect(logOf(worker).at(-1)).toMatchObject({ level: 'error' }));
  server = await product.serve(['--port', new URL(server.url).port]);
  await isCredited(first);
  await isCredited(second);
  const { session } = await server.query(
    `{ session(key: "${first.agent.transcript.id}") { toolCalls { totalCount } } }`,
  );
  expect(session.toolCalls.totalCount).toBe(3);
  worker.child.kill();
  expect(await worker.done).toMatchObject({ status: 0 });
});

it('pushes once with ingest, from where the worker stopped', async () => {
  const shipped = ship(workspace, 'once');
  expect(await laptop.json(['ingest'])).toMatchObject({ trajectories: 1, commits: 1 });
  await isCredited(shipped);
});

it('leaves out a project that would stop derivation, and takes the rest', async () => {
  const shipped = ship(workspace, 'beside');
  workspace.record(shipped.agent, { project: `/${randomBytes(2500).toString('hex')}` });
  const { problems } = await laptop.json(['ingest']);
  expect(problems).toMatchObject([
    { path: workspace.records.path, cause: expect.stringContaining('too long for a path') },
  ]);
  await eventually(async () => expect(await creditFor(server, shipped.sha)).toEqual([shipped.agent.key]));
});

it('refuses a pushed record that would stop derivation', async () => {
  const { record } = parseRecord({ session_id: 'overlong' }, 0);
  const records = [{ ...record, project: `/${randomBytes(2500).toString('hex')}` }];
  const response = await fetch(`${server.url}/push/apply`, {
    method: 'POST',
    headers: { authorization: `Bearer ${env.RECEIPTS_TOKEN}`, 'content-type': 'application/json' },
    body: JSON.stringify({ machine: 'laptop', args: [[{ records }]] }),
  });
  expect(response.status).toBe(422);
  expect(await response.text()).toContain('longer than 2000');
});

it.each(['ingest', 'worker'])('ends %s with the remedy for a token that the server refuses', async (command) => {
  const { status, stderr } = await laptop.attempt([command], { env: { RECEIPTS_TOKEN: 'wrong' } });
  expect(status).toBe(1);
  expect(stderr).toContain('refused the token. Set RECEIPTS_TOKEN');
});

it('ends a worker whose token lacks the scope, or is revoked under it', async () => {
  const reading = { RECEIPTS_TOKEN: await createToken(server, 'reader', 'READ') };
  expect(await laptop.attempt(['worker'], { env: reading })).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('INGEST scope'),
  });
  const brief = { RECEIPTS_TOKEN: await createToken(server, 'brief', 'INGEST') };
  const running = laptop.start(['worker', '--trajectories', workspace.trajectories], { env: brief });
  await eventually(() => expect(logOf(running).at(-1)).toMatchObject({ msg: 'read' }));
  await product.run(['token', 'revoke', 'brief']);
  expect(await running.done).toMatchObject({ status: 1, stderr: expect.stringContaining('refused the token') });
});

it('stops on SIGTERM while a server leaves it waiting', async () => {
  const silent = createServer((socket) => socket.resume().on('error', () => {})).listen(0, '127.0.0.1');
  cleanUp(() => silent.close());
  await once(silent, 'listening');
  const waiting = laptop.start(['worker'], { env: { RECEIPTS_URL: `http://127.0.0.1:${silent.address().port}` } });
  await once(silent, 'connection');
  waiting.child.kill();
  expect(await waiting.done).toMatchObject({ status: 0 });
});
