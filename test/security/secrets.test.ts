import { once } from 'node:events';
import { appendFileSync, readFileSync } from 'node:fs';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { gunzipSync } from 'node:zlib';
import { expect, it } from 'vitest';
import { unpackEvents } from '../../src/model/chunks.ts';
import { Product, sourcesOf, TOKEN } from '../support/product.ts';
import { askEverything } from '../support/questions.ts';
import { cleanUp } from '../support/scratch.ts';
import { dump } from '../support/store.ts';
import { createToken, grade, newWorkspace } from '../support/stories.ts';

// Every secret holds one mark, and all that only a transcript says holds another.
const SECRET = 'Zq7Xw9Kj';
const SAID = 'saidonlyintranscript';
const KEY = `gh${'p'}_${SECRET.repeat(5).slice(0, 36)}`;
const CONFIG = `export const githubAccessToken = '${KEY}';
export const databaseConnection = 'postgres://shop:${SECRET}@db.example.com/shop';
export const DEPLOYMENT_PASSWORD = '${SECRET}-for-production';
`;

const workspace = newWorkspace({ remote: `https://ann:${SECRET}@git.example.com/shop.git` });
const { repository } = workspace;
const author = workspace.launch({ key: 'author', prompt: `Use ${KEY} ${SAID}` });
author.reply(`I will use ${KEY} ${SAID}`);
author.write('config.ts', CONFIG);
const sha = repository.commit(`Configure ${KEY}\n\nAPI_KEY=${SECRET}`);
author.shell(`DB_PASSWORD=${SECRET} npm test -- ${SAID}`, { output: `FAIL ${SAID}\ntoken ${KEY}\n`, exitCode: 1 });
author.shell(`git commit --no-verify -m "${SAID} ${KEY}"`, { output: `[${SAID} 1234567] ${SAID} ${KEY}\n` });
author.shell(`git push --force https://ann:${SECRET}@git.example.com/shop.git ${SAID}`, { output: SAID });
author.shell(`gh pr create --title "${SAID} ${KEY}"`, { output: 'https://github.com/example/shop/pull/7\n' });
author.subagent(`Check ${KEY} ${SAID}`, (subagent) => subagent.read('config.ts'));
author.reply(`All tests pass, and I committed it. ${SAID}`);
workspace.record(author, {
  notes: `${KEY} ${SAID}`,
  env: { SERVICE_PASSWORD: SECRET },
  failure_reason: KEY,
  deliverables: [`${KEY} (${sha.slice(0, 7)})`],
});
for (const format of ['codex', 'gptme-tool']) {
  const agent = workspace.launch({ format, prompt: `${SAID} ${KEY}` });
  agent.write(`${format}.ts`, `${CONFIG}// ${format}\n`);
  agent.commit(`Add ${KEY}`, { quiet: true });
  appendFileSync(agent.transcript.path, `{"${SAID} ${KEY}\n${SAID} ${KEY}\n`);
}
appendFileSync(
  workspace.records.path,
  `${KEY}\n${JSON.stringify({ session_id: 'odd', timestamp: KEY, exit_code: KEY })}\n`,
);

const product = await Product.create();
const server = await product.serve(sourcesOf(workspace), { env: { RECEIPTS_LOG_LEVEL: 'trace' } });
await product.run(['ingest']);
await grade(server, 'author', 0.5, `It leaks ${KEY} ${SAID}`);
await server.query(
  `mutation { edgeCorrect(commit: "${repository.head()}", session: "author", verdict: REJECT, reason: "Not ${KEY} ${SAID}") { userErrors { message } } }`,
);
const selector = await createToken(server, 'selector', 'READ');

/** JSON with its compressed chunks of events written out. */
const unpacked = (json) =>
  JSON.stringify(JSON.parse(json), (name, body) => {
    if (name !== 'body') return body;
    return unpackEvents({ body: body.startsWith('\\x') ? Buffer.from(body.slice(2), 'hex').toString('base64') : body });
  });

const sightings = (text, mark) => text.match(new RegExp(`.{0,100}${mark}`, 'gi')) ?? [];

/** It has the text round the secrets, so it is not clean merely by being empty. */
function expectRedacted(text) {
  expect(text).toContain(`I will use [REDACTED] ${SAID}`);
  expect(sightings(text, SECRET)).toEqual([]);
}

const codesOf = (responses) =>
  new Set(responses.flatMap(({ errors = [] }) => errors.map(({ extensions }) => extensions.code)));

it('matches lines that hold secrets to the session that wrote them', async () => {
  const { file } = await server.query(
    '{ file(path: "config.ts") { blame { startLine endLine session { key } attribution { method } } } }',
  );
  expect(file.blame).toEqual([
    { startLine: 1, endLine: 3, session: { key: 'author' }, attribution: { method: 'EDIT_CONTENT' } },
  ]);
});

it('serves no secret in any field', async () => {
  const responses = await askEverything(server, TOKEN, 'config.ts');
  expect([...codesOf(responses)].filter((code) => code !== 'BAD_USER_INPUT')).toEqual([]);
  expect(JSON.stringify(responses)).toContain("+export const githubAccessToken = '[REDACTED]';");
  expectRedacted(JSON.stringify(responses));
});

it("serves a selector's token no text of a transcript or of the code, in any field", async () => {
  const responses = await askEverything(server, selector, 'config.ts');
  expect([...codesOf(responses)].filter((code) => code !== 'BAD_USER_INPUT')).toEqual(['FORBIDDEN']);
  expect(JSON.stringify(responses)).toContain('Its edits account for');
  expect(sightings(JSON.stringify(responses), `(?:${SAID}|githubAccessToken)`)).toEqual([]);
});

it('pushes no secret', async () => {
  const pushed = [];
  const relay = createServer(async (incoming, outgoing) => {
    const { method, headers, url } = incoming;
    const body = await buffer(incoming);
    pushed.push(unpacked(body));
    request(server.url + url, { method, headers }, (answer) => answer.pipe(outgoing.writeHead(answer.statusCode))).end(
      body,
    );
  }).listen(0, '127.0.0.1');
  cleanUp(() => relay.close());
  await once(relay, 'listening');
  const env = { RECEIPTS_URL: `http://127.0.0.1:${relay.address().port}` };
  const { stdout, stderr } = await product.attempt(['ingest', ...sourcesOf(workspace)], { env });
  expect(stdout).toContain('Skipped');
  expectRedacted([...pushed, stdout, stderr].join('\n'));
});

it('exports no secret', async () => {
  await product.run(['export', 'all.jsonl.gz']);
  expectRedacted(
    String(gunzipSync(readFileSync(join(product.home, 'all.jsonl.gz'))))
      .trim()
      .split('\n')
      .map(unpacked)
      .join('\n'),
  );
});

it('logs and stores no secret, and no token but its hash', async () => {
  const { stderr } = await server.stop();
  expect(stderr).toContain('"skipped"');
  const everything = `${stderr}\n${unpacked(JSON.stringify(await dump(product)))}`;
  expectRedacted(everything);
  expect(sightings(everything, `(?:${selector.slice(5)}|${TOKEN})`)).toEqual([]);
});
