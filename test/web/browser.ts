import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, onTestFinished } from 'vitest';
import { TOKEN } from '../support/product.ts';
import { cleanUp } from '../support/scratch.ts';

const executablePath = (process.env.PATH ?? '')
  .split(delimiter)
  .map((folder) => join(folder, 'chromium'))
  .find(existsSync);

/** A machine with only Node and git skips the browser's tests. CI never does. */
export const withoutBrowser = !executablePath && !process.env.CI;

export async function launchBrowser() {
  if (!executablePath) throw new Error('CI is set, and there is no `chromium` on the PATH. Install it.');
  const browser = await chromium.launch({ executablePath });
  cleanUp(() => browser.close());
  return browser;
}

/** A new visitor's tab. Its test fails if a script throws, the policy is broken, or another host is asked. */
export async function visit(browser, server, address, { token = TOKEN, ...options } = {}) {
  const localStorage = token ? [{ name: 'receipts-token', value: token }] : [];
  const context = await browser.newContext({
    baseURL: server.url,
    timezoneId: 'America/New_York',
    storageState: { cookies: [], origins: [{ origin: server.url, localStorage }] },
    ...options,
  });
  context.setDefaultTimeout(60_000);
  const faults = [];
  context.on('weberror', (error) => faults.push(error.error().message));
  context.on('console', (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
  await context.route(
    ({ protocol, origin }) => protocol.startsWith('http') && origin !== server.url,
    (route) => faults.push(route.request().url()) && route.abort(),
  );
  onTestFinished(async () => {
    await context.close();
    expect(faults).toEqual([]);
  });
  const page = await context.newPage();
  await page.goto(address);
  return page;
}

export const card = (page, name) => page.getByRole('region', { name, exact: true });

/** Waits until the element shows each of the texts. */
export async function shows(locator, ...texts) {
  const shown = async () => (await locator.allInnerTexts()).join(' ').replace(/\s+/g, ' ');
  for (const text of texts) await expect.poll(shown, { timeout: 60_000 }).toContain(text);
}
