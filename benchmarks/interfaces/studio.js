// From asking for a page to the frame that shows its content, in a browser with an empty cache.
import { chromium } from 'playwright-core';
import which from 'which';
import { startPlatform } from '../../e2e/platform/support/platform.ts';

const executablePath = process.env.CHROMIUM_PATH ?? which.sync('chromium-headless-shell');
const stepCounts = [20, 2000];
const moves = 10;
const links = {
  Loopback: { latency: 0, downloadThroughput: -1, uploadThroughput: -1 },
  '40 ms, 10 Mbit/s': { latency: 40, downloadThroughput: 1.25e6, uploadThroughput: 1.25e6 },
};

/** Runs in the page. Gives the time of the frame that first has this element. */
function shown(selector) {
  return new Promise((resolve) => {
    const look = () =>
      document.querySelector(selector)
        ? setTimeout(() => resolve(performance.now()))
        : requestAnimationFrame(look);
    requestAnimationFrame(look);
  });
}

async function signedInPage(browser, api) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  await page.request.post(`${api.url}/api/v1/auth/sign-in`, { data: { token: api.token } });
  return page;
}

async function timePage(browser, api, { url, selector, link }) {
  const page = await signedInPage(browser, api);
  const devTools = await page.context().newCDPSession(page);
  await devTools.send('Network.enable');
  await devTools.send('Network.emulateNetworkConditions', { offline: false, ...link });
  await page.addInitScript(`window.shownAt = (${shown.toString()})(${JSON.stringify(selector)})`);
  await page.goto(url, { waitUntil: 'commit' });
  const ms = await page.evaluate('shownAt');
  await page.close();
  return ms;
}

/** The mean time from the key for the previous step to the frame that shows it selected. */
async function timeMoves(browser, api, url, count) {
  const page = await signedInPage(browser, api);
  await page.goto(url);
  await page.evaluate(shown, '[aria-current=step]');
  const startedAt = performance.now();
  for (let move = 1; move <= moves; move++) {
    await page.keyboard.press('k');
    await page.evaluate(shown, `li:nth-child(${count - move}) > [aria-current=step]`);
  }
  const ms = (performance.now() - startedAt) / moves;
  await page.close();
  return ms;
}

export async function timeStudio(appUrl) {
  const platform = await startPlatform();
  const browser = await chromium.launch({ executablePath });
  const { api } = platform;
  try {
    const rows = {};
    const views = { 'The list of tests': [`${api.url}/ui/tests`, 'main a[href^="/ui/tests/"]'] };
    for (const count of stepCounts) {
      const check = { type: 'assertTitle', value: 'Orders' };
      const steps = [{ type: 'goto', url: `${appUrl}/200` }, ...Array(count - 1).fill(check)];
      const { id, status } = await api.run({ steps });
      if (status !== 'passed') throw new Error(`The run of ${count} steps is ${status}`);
      const url = `${api.url}/ui/runs/uitest/${id}/report`;
      views[`A report of ${count} steps`] = [url, '[aria-current=step]'];
      rows[`Another step of ${count}`] = { Loopback: await timeMoves(browser, api, url, count) };
    }
    for (const [view, [url, selector]] of Object.entries(views))
      for (const [name, link] of Object.entries(links))
        (rows[view] ??= {})[name] = await timePage(browser, api, { url, selector, link });
    return rows;
  } finally {
    await browser.close();
    await platform.dispose();
  }
}
