import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { Browsers, findChromium } from '@matinee/drivers';
import { afterAll, describe, expect, test } from 'vitest';
import { WebSocket, WebSocketServer } from 'ws';
import {
  goto,
  guardedSites,
  holds,
  runSteps,
  signedIn,
  signIn,
  testTheBasics,
} from '../../libs/drivers/test/in-process.ts';
import { runIn, scratchFolder } from '../support/cli.ts';
import { savedCookie } from '../support/cookie.ts';

const profile = scratchFolder();
const flags = [
  '--headless',
  '--no-sandbox',
  '--remote-debugging-port=0',
  `--user-data-dir=${profile.path}`,
  'about:blank',
];
const chromium = spawn(findChromium()!, flags, {
  detached: true,
  stdio: ['ignore', 'ignore', 'pipe'],
});
const endpoint = await new Promise<string>((resolve) =>
  createInterface(chromium.stderr).on(
    'line',
    (line) => /ws:\S+/.test(line) && resolve(/ws:\S+/.exec(line)![0]),
  ),
);
const sites = await guardedSites();
const { addressRule, site } = sites;

afterAll(async () => {
  sites.close();
  process.kill(-chromium.pid!, 'SIGKILL');
  await once(chromium, 'close');
  profile.remove();
});

/** Stands in for a relay that asks for a token, and changes or refuses the making of contexts. */
async function relay(contexts: 'none' | 'with no way to us') {
  const server = new WebSocketServer({
    host: '127.0.0.1',
    port: 0,
    verifyClient: ({ req }) => req.headers.authorization === 'Bearer sesame',
  });
  server.on('connection', (client) => {
    const browser = new WebSocket(endpoint).on('message', (data: Buffer) =>
      client.send(String(data)),
    );
    const opened = once(browser, 'open');
    client.on('close', () => browser.close());
    client.on('message', async (data: Buffer) => {
      const message = JSON.parse(String(data));
      const { id, method, params } = message;
      await opened;
      if (contexts === 'none' && method.startsWith('Target.create'))
        return client.send(
          JSON.stringify({ id, error: { code: -32_000, message: 'Not supported' } }),
        );
      // On another machine, our proxy's address leads to something else.
      if (params?.proxyServer) params.proxyServer = `socks5://127.0.0.1:${server.address().port}`;
      browser.send(JSON.stringify(message));
    });
  });
  await once(server, 'listening');
  return {
    url: `ws://127.0.0.1:${server.address().port}/key-in-the-path`,
    [Symbol.dispose]: () => server.close(),
  };
}

async function runOn(cdp, ...runs: [steps: object[], more?: object][]) {
  const browsers = new Browsers({ cdp, addressRule });
  const results = await Promise.all(
    runs.map(([steps, more]) =>
      runSteps(browsers, 'chromium', steps, { baseUrl: site.url, ...more }),
    ),
  );
  await browsers.close();
  return results.map(({ outcome }) => outcome);
}

describe('a browser on this machine', () => {
  const browsers = new Browsers({ cdp: { url: endpoint }, addressRule });
  afterAll(() => browsers.close());
  testTheBasics(browsers, 'chromium', sites);
});

test('matinee run attaches by its flag, launches nothing, and leaves the browser running', async () => {
  using folder = scratchFolder({ 'a.test.json': { name: 'Home', steps: [goto(site.url)] } });
  const { results } = await runIn(folder, ['.', '--no-video', '--cdp-endpoint', endpoint], {
    CHROMIUM_PATH: '/no/such/browser',
  });
  expect([results[0].status, chromium.exitCode]).toEqual(['passed', null]);
});

test('a browser that the address rule misses is refused by name until it is allowed', async () => {
  using far = await relay('with no way to us');
  const [unknown] = await runOn({ url: far.url, token: 'wrong' }, [[goto('/')]]);
  expect(unknown).toMatch(/^broken: The browser at 127.0.0.1:\d+ couldn't be attached to.*401/);
  expect(unknown).not.toContain('key-in-the-path');
  const cdp = { url: far.url, token: 'sesame' };
  expect(await runOn(cdp, [[goto('/')]])).toEqual([
    expect.stringContaining('the capability "address rule"'),
  ]);
  expect(
    await runOn(
      { ...cdp, hasOwnNetwork: true },
      [[goto('/')]],
      [[{ type: 'request', url: sites.inner.url }]],
      [[goto('/')], { http: { headers: { a: 'b' } } }],
      [[{ type: 'assertDownload' }]],
    ),
  ).toEqual([
    'passed',
    expect.stringContaining("Matinee's own inner ports"),
    expect.stringContaining('the capability "http settings"'),
    expect.stringContaining('the capability "downloads"'),
  ]);
});

test('a browser with no contexts takes runs in turn, each with nothing of the last', async () => {
  using phone = await relay('none');
  const fresh = [goto('/'), holds(`${signedIn} === ',,,'`), signIn];
  const cookie = savedCookie('c', '1');
  const ada = {
    cookies: [cookie],
    origins: [
      {
        origin: site.url,
        localStorage: [{ name: 'l', value: '2' }],
        sessionStorage: [{ name: 's', value: '3' }],
      },
    ],
  };
  expect(
    await runOn(
      { url: phone.url, token: 'sesame', hasOwnNetwork: true },
      [fresh],
      [fresh],
      [
        [goto('/'), holds(`${signedIn} === 'c=1,2,3,'`)],
        { job: { storageStateId: 'ada', storageStates: { ada } } },
      ],
      [[{ type: 'switchUser', user: 'ada' }]],
    ),
  ).toEqual(['passed', 'passed', 'passed', expect.stringContaining('the capability "users"')]);
});
