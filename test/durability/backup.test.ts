import { once } from 'node:events';
import { appendFileSync, copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { describe, expect, it } from 'vitest';
import { Product, sourcesOf } from '../support/product.ts';
import { cleanUp, scratchFolder } from '../support/scratch.ts';
import { contents, dump } from '../support/store.ts';
import { creditFor, grade, newWorkspace, ship } from '../support/stories.ts';

const workspace = newWorkspace();
const { repository } = workspace;
const kept = ship(workspace, 'kept', { prompt: 'Lines\u2028and\u2029paragraphs, a \0 and half a pair: \ud83d' });
const corrected = ship(workspace, 'corrected', { format: 'codex' });
const regretted = ship(workspace, 'regretted', { prompt: 'a confidential prompt' });
regretted.agent.subagent('a confidential task', (subagent) => subagent.read('README.md'));
const uncommitted = workspace.launch({ key: 'uncommitted' });
uncommitted.write('later.ts', 'export const writtenBeforeTheExport = committedOnlyAfterTheImport();\n');
for (const agent of [kept.agent, corrected.agent, regretted.agent, uncommitted]) workspace.record(agent);

// Whatever a store has taken in, its export must be fit to import.
const long = 'long/'.repeat(500);
const odd = workspace.launch({ key: 'odd', model: long });
odd.usage({ input: -5, output: 1.5 });
odd.shell('gh pr merge 99999999999 --squash', { output: '' });
odd.transcript.write({ path: long, text: 'x\n', existed: false });
odd.reply('Done.');
appendFileSync(
  odd.transcript.path,
  readFileSync(odd.transcript.path, 'utf8')
    .replaceAll('"Bash"', `"${long}"`)
    .replace(/"20\d\d-/g, '"1969-')
    .replaceAll(`"${repository.path}"`, `"/${long}"`)
    .replace(/toolu_/g, 'other_'),
);
workspace.record(odd, { project: long, exit_code: 1.5, grades: { productivity: 7 } });
workspace.recordWindow({ from: -2000, to: -1000 }, { session_id: long });

// The first store is always embedded, so a run against Postgres carries data between the two kinds.
const first = await Product.create({ embedded: true });
const second = await Product.create({ fresh: true });
const server = await first.serve(sourcesOf(workspace));
await first.run(['ingest']);
await grade(server, 'kept', 0.9, 'Sound work');
await grade(server, 'regretted', 0.1, 'a confidential reason');
await server.query(
  `mutation { edgeCorrect(commit: "${corrected.sha}", session: "corrected", verdict: REJECT, reason: "A person wrote it") { userErrors { message } } }`,
);

const folder = scratchFolder();
const [early, backup] = [join(folder, 'early.jsonl.gz'), join(folder, 'backup.jsonl.gz')];
await first.run(['export', early]);

describe('forget', () => {
  it('removes a session for good, even when its files grow, are copied, or come back in an import', async () => {
    await first.run(['forget', 'regretted']);
    regretted.agent.prompt('a confidential afterthought');
    copyFileSync(regretted.agent.transcript.path, join(workspace.trajectories, 'copy.jsonl'));
    workspace.records.update('regretted', { notes: 'confidential' });
    await first.run(['ingest', '--rebuild']);
    await first.run(['import', early]);
    expect(await server.query('{ session(key: "regretted") { key } }')).toEqual({ session: null });
    expect(await creditFor(server, regretted.sha)).toEqual([]);

    await first.run(['export', backup]);
    await server.stop();
    const tables = await dump(first);
    expect(JSON.stringify(tables).match(/.{0,80}confidential/g)).toBeNull();
    expect(new Set(tables.chunks.map((chunk) => chunk.trajectory_id)).size).toBe(4);
  });
});

describe('import', () => {
  it.each([
    ['is cut short', (bytes) => bytes.subarray(0, -200), 'unexpected end of file'],
    ['lacks its last line', (bytes) => gzipSync(gunzipSync(bytes).subarray(0, -13)), 'it is cut short'],
    [
      'fails its checksum',
      (bytes) => Buffer.from(bytes).fill(0, bytes.length - 8, bytes.length - 4),
      'incorrect data check',
    ],
    [
      'is from a newer version',
      (bytes) => gzipSync(String(gunzipSync(bytes)).replace(/"version":\d+/, '"version":999')),
      'newer version',
    ],
  ])('takes nothing from a file that %s', async (_, damage, cause) => {
    writeFileSync(join(folder, 'damaged'), damage(readFileSync(backup)));
    const { status, stderr } = await second.attempt(['import', join(folder, 'damaged')]);
    expect([status, stderr]).toEqual([1, expect.stringMatching(`${cause}.*Nothing was imported`)]);
  });

  it('gives another store the same facts, grades, corrections and answers, however often it is run', async () => {
    expect(await second.query('{ sessions { totalCount } }')).toEqual({ sessions: { totalCount: 0 } });
    await second.run(['import', backup]);
    await second.run(['import', backup]);
    // Of this host, or masked by this store's seed.
    const own = [
      'store_info',
      'sources',
      'positions',
      'checkouts',
      'holdings',
      'reward_feed',
      'edits',
      'commit_files',
      'commits',
      'commit_keys',
      'edges',
    ];
    const imported = await contents(second, ...own);
    expect(imported).toEqual(await contents(first, ...own));
    expect([imported.grades.length, imported.corrections.length, imported.tombstones.length]).toEqual([1, 1, 3]);
  });

  it('matches imported edits with a commit that is read later, and still refuses what was forgotten', async () => {
    const sha = repository.commit('Commit what was left');
    await second.run(['ingest', '--repo', repository.path, '--records', workspace.records.path]);
    expect(await creditFor(second, sha)).toEqual(['uncommitted']);
    expect(await second.query('{ session(key: "regretted") { key } }')).toEqual({ session: null });
  });

  it('carries it all back to an embedded store', async () => {
    const third = await Product.create({ embedded: true });
    await second.run(['export', backup]);
    await third.run(['import', backup]);
    const question = `{ sessions { nodes { key outcome prompt grades { score reason } reward { value } toolCalls { nodes { input output } } } }
      commits { nodes { sha onDefaultBranch corrections { reason } sessions { edges { method share node { key } } } } } }`;
    expect(await third.query(question)).toEqual(await second.query(question));
  });
});

describe('a large session', () => {
  const file = join(folder, 'large.jsonl.gz');
  const question = `{ sessions { nodes { key outcome startedAt reward { value } toolCalls { totalCount } } } }`;
  let source: Product;
  let lines: string[];

  it('is exported in lines of bounded size', async () => {
    const large = newWorkspace();
    const agent = large.launch({ key: 'large' });
    const text = (name) =>
      Array.from({ length: 10_000 }, (_, line) => `const ${name}x${line} = f(${line});\n`).join('');
    for (let n = 0; n < 60; n++)
      agent.transcript.write({ path: `/tmp/scratch${n}.ts`, text: text(`a${n}`), existed: false });
    agent.subagent('Do the work', (subagent) => subagent.write('work.ts', 'export const theWork = isDoneHere();\n'));
    large.record(agent);
    for (let n = 0; n < 6; n++) {
      const files = Object.fromEntries(
        Array.from({ length: 9 }, (_, part) => [`${n}-${part}.ts`, text(`b${n}${part}`)]),
      );
      large.repository.commit(`Add part ${n}`, { files });
    }
    source = await Product.create();
    await source.ingest(large);
    await source.run(['export', file]);
    lines = String(gunzipSync(readFileSync(file))).split('\n');
    expect(Math.max(...lines.map(({ length }) => length))).toBeLessThan(4.2 * 2 ** 20);
    for (const part of ['"edits":[{', '"commits":[{'])
      expect(lines.filter((line) => line.includes(part)).length).toBeGreaterThan(1);
  });

  it('is no no-op wherever its import stops, and is whole once that is run again', async () => {
    const target = await Product.create();
    const behind = await target.serve();
    const outcomes = [];
    let passing = 2;
    // Passes on so many batches, and then fails as a proxy does whose server is down.
    const proxy = createServer(async (asked, answer) => {
      if (asked.url === '/push/apply') {
        await target.run(['ingest']);
        const { sessions } = await behind.query(question);
        outcomes.push(...sessions.nodes.map(({ outcome }) => outcome));
        if (passing-- === 0) return asked.resume().on('end', () => answer.writeHead(502).end());
      }
      const options = { method: asked.method, headers: asked.headers };
      asked.pipe(request(behind.url + asked.url, options, (given) => given.pipe(answer.writeHead(given.statusCode))));
    }).listen(0, '127.0.0.1');
    cleanUp(() => proxy.close());
    await once(proxy, 'listening');
    const env = { RECEIPTS_URL: `http://127.0.0.1:${proxy.address().port}` };

    expect(await target.attempt(['import', file], { env })).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('Run the same import again to complete it'),
    });
    await target.run(['import', file], { env });
    expect(outcomes).toContain('UNKNOWN');
    expect(outcomes).not.toContain('NOOP');
    expect(await behind.query(question)).toEqual(await source.query(question));
    await behind.stop();
    const [imported, original] = [await dump(target), await dump(source)];
    const summaries = ({ trajectories }) => Object.fromEntries(trajectories.map(({ id, summary }) => [id, summary]));
    expect(summaries(imported)).toEqual(summaries(original));
    expect(imported.edits).toHaveLength(original.edits.length);
  });
});
