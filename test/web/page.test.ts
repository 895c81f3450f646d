import { renameSync } from 'node:fs';
import { beforeAll, describe, expect, it } from 'vitest';
import { DAY, HOUR } from '../../src/model/time.ts';
import { Workspace } from '../../src/sample/workspace.ts';
import { EXAMPLE_QUERIES } from '../../src/server/example-queries.ts';
import { Product, TOKEN } from '../support/product.ts';
import { scratchFolder } from '../support/scratch.ts';
import { card, launchBrowser, shows, visit, withoutBrowser } from './browser.ts';

const HOSTILE = `<img src=x onerror="document.title='run'"><script>document.title='run'</script><i id="planted">&amp;</i>`;
const ODD_PATH = 'docs/100%25 a&b #1?.md';
const PROMPT = 'Back off between attempts.';
const RETRY = 'export const attempts = 5;\nexport const baseDelay = 250;\n';
const BACKOFF = 'export const delayFor = (attempt) => baseDelay * 2 ** attempt;';

function buildWorld() {
  const workspace = new Workspace(scratchFolder(), { startsAt: Date.now() - 2 * DAY });
  const { repository, clock } = workspace;
  const byHand = repository.commit('Start a queue', { files: { 'src/retry.ts': RETRY } });
  clock.advance(3 * HOUR);

  const writer = workspace.launch({ key: 'writer', model: 'claude-opus-4-6', prompt: PROMPT });
  const rival = workspace.launch({ key: 'rival', model: 'claude-sonnet-4-5', prompt: HOSTILE });
  writer.read('src/retry.ts');
  writer.edit('src/retry.ts', 'baseDelay = 250;\n', `baseDelay = 250;\n${BACKOFF}\n`);
  const backoff = writer.commit('Back off exponentially');
  rival.write(ODD_PATH, `${HOSTILE}\n`);
  const hostile = rival.commit(`${HOSTILE}\n\nAnd again: ${HOSTILE}`);
  rival.reply(HOSTILE);
  writer.reply('The delay now doubles.');
  workspace.record(writer);
  workspace.record(rival, { deliverables: [backoff, hostile], category: HOSTILE });
  clock.advance(3 * HOUR);

  const talker = workspace.launch({ key: 'talker', format: 'codex' });
  for (let step = 1; step <= 130; step++) talker.shell(`echo step ${step}`, { output: `said ${step}.` });
  workspace.record(talker);
  clock.advance(3 * HOUR);
  workspace.recordWindow({ from: clock.now - HOUR, to: clock.now }, { session_id: 'lost' });
  return { workspace, byHand, backoff, hostile };
}

describe.skipIf(withoutBrowser)('the web page', () => {
  let browser, product, server, world;
  const open = (address, options) => visit(browser, server, address, options);
  const main = (page) => page.getByRole('main');
  const link = (within, name) => within.getByRole('link', { name });

  beforeAll(async () => {
    world = buildWorld();
    product = await Product.create();
    [server, browser] = await Promise.all([product.serve(), launchBrowser()]);
    await product.ingest(world.workspace);
  });

  it('signs a browser in by the printed link, once', async () => {
    await shows(main(await open(server.loginUrl, { token: null })), 'Overview');
    await shows(main(await open(server.loginUrl, { token: null })), 'Token', 'Sign in');
  });

  it('asks for a token, says when one is refused, and then opens the shared address', async () => {
    const page = await open('/#/sessions/writer', { token: null });
    const submit = async (token) => {
      await page.getByLabel('Token').fill(token);
      await page.keyboard.press('Enter');
    };
    await shows(main(page), 'RECEIPTS_TOKEN');
    await submit('not-the-token');
    await shows(page.getByRole('alert'), 'refused');
    await submit(TOKEN);
    await shows(main(page), 'Session writer');
    await page.getByRole('button', { name: 'Sign out' }).click();
    await shows(main(page), 'Sign in');
  });

  it('shows the vitals, their charts, the claims and the arms', async () => {
    const page = await open('/', { colorScheme: 'dark' });
    await shows(main(page), 'Sessions 4', 'Commits shipped 2');
    await shows(card(page, 'Claimed against credited'), 'Claimed 3 Distinct 2 Credited 2', '1 refuted');
    await shows(card(page, 'Arms'), 'claude-code/sonnet 1 of 1');
    await page.waitForFunction(() => {
      const painted = (canvas) => canvas.getContext('2d').getImageData(0, 0, 300, 150).data.some(Boolean);
      return [...document.querySelectorAll('canvas')].filter(painted).length === 2;
    });
  });

  it('draws overlapping sessions above each other, with their commits', async () => {
    const timeline = card(await open('/#/sessions'), 'Timeline');
    const boxOf = (name) => link(timeline, name).boundingBox();
    const [writer, rival, talker] = await Promise.all(['writer', 'rival', 'talker'].map(boxOf));
    const commit = await boxOf(world.backoff.slice(0, 7));
    expect(rival.y).toBeGreaterThan(writer.y);
    expect(rival.x).toBeLessThan(writer.x + writer.width);
    expect(talker.x).toBeGreaterThan(writer.x + writer.width);
    expect(commit.x).toBeGreaterThan(writer.x);
    expect(commit.x).toBeLessThan(writer.x + writer.width);
  });

  it('keeps filters in the address, and offers to clear those that match nothing', async () => {
    const page = await open('/#/sessions');
    await page.getByLabel('Model').fill('sonnet');
    await page.keyboard.press('Enter');
    await page.waitForURL('**/#/sessions?model=sonnet');
    await page.reload();
    await shows(main(page), '1 session ', 'rival');
    await page.getByLabel('Outcome').selectOption('FAILED');
    await link(page, 'clear them').click();
    await shows(main(page), '4 sessions');
    expect(await page.getByLabel('Model').inputValue()).toBe('');
  });

  it('leads from a line to its evidence, prompt and tool call in one click, and into the session in two', async () => {
    const page = await open('/#/file?path=src/retry.ts');
    await shows(card(page, 'Who wrote it'), 'writer claude-opus-4-6 1 line', 'Writer unknown: 67% 2 lines');
    await page.getByText(BACKOFF).click();
    await shows(card(page, 'Line 3'), 'proven', `printed ${world.backoff.slice(0, 7)}`, PROMPT, BACKOFF);
    await link(card(page, 'Line 3'), 'Edit #2').last().click();
    await shows(card(page, 'Conversation'), 'Call 2 of 3');
    await shows(page.locator('.call[open]'), '#2 Edit', BACKOFF);
  });

  it('moves through a blame by keyboard, and calls a line that nobody is shown to have written unknown', async () => {
    const page = await open('/#/file?path=src/retry.ts&line=3');
    await shows(card(page, 'Line 3'), 'writer');
    await page.keyboard.press('k');
    await shows(card(page, 'Line 1'), 'Start a queue', 'Unknown.');
    await page.keyboard.press('Escape');
    await shows(main(page), 'Who wrote it');
  });

  it('steps through tool calls by keyboard, past the end of a page', async () => {
    const page = await open('/#/sessions/talker?call=90');
    const chosen = page.locator('.call[open]');
    await shows(chosen, 'said 90.');
    const last = 90 + (await page.locator('.call[open] ~ .call').count());
    expect(last).toBeLessThan(130);
    await page.goto(`/#/sessions/talker?call=${last}`);
    await shows(chosen, `said ${last}.`);
    await page.keyboard.press('j');
    await shows(chosen, `said ${last + 1}.`);
    await page.getByRole('button', { name: 'Show earlier steps' }).click();
    await shows(card(page, 'Conversation'), 'echo step 60 ');
  });

  it('says why a session has no reward, and which of its claims were dropped', async () => {
    const page = await open('/#/sessions/lost');
    await shows(card(page, 'Reward'), 'None', 'no trajectory', 'MISSING');
    await page.goto('/#/sessions/rival');
    await shows(card(page, 'Deliverables'), `claims ${world.backoff.slice(0, 7)} refuted credit goes to writer`);
  });

  it("shows a commit's sessions with their evidence, or that they are unknown", async () => {
    const page = await open('/#/commits?credited=yes');
    await shows(main(page), '2 commits');
    await link(page, 'Back off exponentially').click();
    await shows(card(page, 'Sessions and evidence'), 'writer proven', 'commit output', 'edit content');
    await shows(card(page, 'Diff'), `+${BACKOFF}`);
    await page.goto(`/#/commits/${world.byHand}`);
    await shows(card(page, 'Sessions and evidence'), 'Unknown');
  });

  it('finds a file by any part of its path, a commit by its SHA and a session by its key', async () => {
    const page = await open('/');
    const search = async (text) => {
      await page.keyboard.press('/');
      await page.keyboard.insertText(text);
      await page.keyboard.press('Enter');
    };
    await shows(main(page), 'Overview');
    await search(world.backoff.slice(0, 8));
    await shows(card(page, 'Commit'), 'Back off exponentially');
    await page.getByRole('heading', { level: 1 }).click();
    await search('writer');
    await shows(card(page, 'Session'), PROMPT);
    await page.getByRole('heading', { level: 1 }).click();
    await search('A&B #');
    await link(page, ODD_PATH).click();
    await shows(card(page, 'Blame'), 'rival');
  });

  it('shows hostile text as text in every view', async () => {
    const page = await open('/');
    const views = {
      '/?arms=CATEGORY': 'Arms',
      '/sessions': 'Sessions',
      '/sessions/rival?call=1': 'Conversation',
      '/commits': 'Commits',
      [`/commits/${world.hostile}`]: 'Diff',
      [`/file?${new URLSearchParams({ path: ODD_PATH, line: '1' })}`]: 'Line 1',
    };
    for (const [address, name] of Object.entries(views)) {
      await page.goto(`/#${address}`);
      await shows(card(page, name), HOSTILE);
      expect(await page.locator('#planted, main img, main script').count()).toBe(0);
    }
  });

  it('shows all but the text to a token without the TRANSCRIPTS scope, and says what is missing', async () => {
    const { token } = await product.json(['token', 'create', 'reader']);
    const page = await open('/#/file?path=src/retry.ts&line=3', { token });
    await shows(main(page), 'lacks the TRANSCRIPTS scope');
    await shows(card(page, 'Line 3'), 'writer proven', 'Hidden');
    await page.goto('/#/sessions/writer?call=2');
    await shows(page.locator('.call[open]'), '#2 Edit', 'Hidden');
    await shows(card(page, 'Deliverables'), 'Back off exponentially');
  });

  it('says what to do when an address names nothing, or the server does not answer', async () => {
    const page = await open('/#/nowhere');
    await shows(main(page), 'no such page');
    const mistakes = {
      '/sessions/nobody': 'no such session',
      '/sessions/writer?call=99': 'it made 3',
      '/commits/xyz': 'hexadecimal',
      '/file?path=none.ts': 'no such file',
    };
    for (const [address, text] of Object.entries(mistakes)) {
      await page.goto(`/#${address}`);
      await shows(main(page), text);
    }
    await page.context().setOffline(true);
    await link(page.getByRole('navigation'), 'Commits').click();
    await shows(page.getByRole('alert'), 'does not answer');
    await page.context().setOffline(false);
    await page.getByRole('button', { name: 'Try again' }).click();
    await shows(main(page), '3 commits');
  });

  it('opens GraphiQL signed in, with its examples, and with nothing from another host', async () => {
    const page = await open('/');
    await link(page, 'GraphiQL').click();
    await shows(page.locator('.graphiql-tabs'), ...EXAMPLE_QUERIES.map((query) => /^query (\w+)/.exec(query)[1]));
    await shows(page.locator('.graphiql-query-editor'), 'WhoMadeTheLatestCommits');
    await page.locator('.graphiql-execute-button').click();
    await shows(page.locator('.result-window'), world.hostile);
  });

  it('fills an empty store by itself, moves the window to old work, and does without a clone', async () => {
    const other = await Product.create();
    const page = await visit(browser, await other.serve(), '/');
    await shows(main(page), 'Nothing has been ingested yet', 'receipts ingest');

    const workspace = new Workspace(scratchFolder(), { startsAt: Date.parse('2024-03-10T12:00Z') });
    const agent = workspace.launch({ key: 'elder' });
    agent.write('old.ts', RETRY);
    agent.commit('Add old work');
    workspace.record(agent);
    await other.ingest(workspace);
    await shows(main(page), '4 Mar 2024 to 10 Mar 2024', 'Nothing is recent');

    renameSync(workspace.repository.path, `${workspace.repository.path}-moved`);
    await page.goto('/#/file?path=old.ts');
    await shows(page.getByRole('alert'), 'no clone', '--repo');
    await shows(card(page, 'History'), 'Add old work', 'elder');
  });
});
