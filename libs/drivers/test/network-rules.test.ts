// One table of cases for every adapter of the network rules, so that a rule means the same on each.
import type { NetworkRule } from '@matinee/steps';
import { lacks } from '@matinee/testing/programs';
import { serveSite } from '@matinee/testing/site';
import { afterAll, beforeAll, describe, expect, test, vi } from 'vitest';
import { DeviceProxy } from '../src/android/traffic/proxy.ts';
import { playwright } from '../src/backends/playwright/library.ts';
import { Browsers, findChromium } from '../src/index.ts';

// With no build of Playwright's, the engines are stock Firefox and WebKitGTK.
vi.hoisted(() => (process.env.PLAYWRIGHT_BROWSERS_PATH = '/nowhere'));

const app = await serveSite({
  '/': '<h1>Home</h1>',
  '/moved': (_request, response) => response.writeHead(302, { location: '/later' }).end(),
});
const api = await serveSite();
const mock = await serveSite({
  '/echo': ({ method }, response, body) => response.writeHead(202).end(`${method} ${body}`),
  '/headers': ({ headers }, response) =>
    response.end([headers.authorization, headers.cookie, headers['x-tenant']].join()),
  '/moved': (_request, response) => response.writeHead(302, { location: '/final' }).end(),
  '/final': (_request, response) =>
    response.setHeader('access-control-allow-origin', '*').end('final'),
});
app.server.on('upgrade', ({ url, headers }, socket) => {
  app.requests.push({ url: url!, headers, body: '' });
  socket.destroy();
});
afterAll(() => [app, api, mock].forEach((site) => site.close()));

const stub = (body: string, more = {}) => ({ action: 'stub', body, ...more });
const mockAt = (path: string) => ({ action: 'mock', redirectUrl: mock.url + path });
const json = { method: 'PUT', headers: { 'content-type': 'application/json' }, body: '{}' };

interface Case {
  /** Their pattern is the case's own path. */
  rules: object[];
  request?: RequestInit;
  /** It goes to another origin than the page's. */
  isCrossOrigin?: boolean;
  /** What the page reads. */
  gives: object | 'failed';
  uses: string[];
  reachesServer?: boolean;
}

const cases: Record<string, Case> = {
  'a block': { rules: [{ action: 'block' }], gives: 'failed', uses: ['block'] },
  'a stub of JSON': {
    rules: [stub('{"a":1}', { status: 503 })],
    gives: { status: 503, type: 'application/json', body: '{"a":1}' },
    uses: ['stub'],
  },
  'an empty stub': {
    rules: [{ action: 'stub' }],
    gives: { status: 200, body: '' },
    uses: ['stub'],
  },
  "a stub with headers that were copied from a server's reply": {
    rules: [
      stub('plain text', {
        headers: { 'Content-Type': 'text/x', 'Content-Length': '2', 'Content-Encoding': 'gzip' },
      }),
    ],
    gives: { type: 'text/x', body: 'plain text' },
    uses: ['stub'],
  },
  'the first rule for the method, after the delays before it': {
    rules: [
      { action: 'block', method: 'get' },
      { action: 'delay', delayMs: 1 },
      stub('first', { method: 'post' }),
      stub('second'),
    ],
    request: { method: 'POST', body: 'it' },
    gives: { body: 'first' },
    uses: ['delay', 'stub'],
  },
  'a delay alone': {
    rules: [{ action: 'delay', delayMs: 1 }],
    gives: { body: 'ok' },
    uses: ['delay'],
    reachesServer: true,
  },
  'a mock of a write': {
    rules: [mockAt('/echo')],
    request: { method: 'POST', body: 'it' },
    gives: { status: 202, body: 'POST it' },
    uses: ['mock'],
  },
  'a mock at another origin, which gets no credentials': {
    rules: [mockAt('/headers')],
    request: { headers: { authorization: 'Bearer b', 'x-tenant': 't' } },
    gives: { body: ',,t' },
    uses: ['mock'],
  },
  'a mock that redirects': { rules: [mockAt('/moved')], gives: { body: 'final' }, uses: ['mock'] },
  'a stub of another origin': {
    rules: [stub('far')],
    isCrossOrigin: true,
    request: { credentials: 'include' },
    gives: { body: 'far' },
    uses: ['stub'],
  },
  'a stub with a CORS header of its own': {
    rules: [stub('far', { headers: { 'Access-Control-Allow-Origin': '*' } })],
    isCrossOrigin: true,
    gives: { body: 'far' },
    uses: ['stub'],
  },
  'a stub of a write that needs a preflight': {
    rules: [stub('saved', { method: 'PUT', status: 422 })],
    isCrossOrigin: true,
    request: json,
    gives: { status: 422, body: 'saved' },
    uses: ['stub'],
  },
  'a mock of a write that needs a preflight': {
    rules: [mockAt('/echo')],
    isCrossOrigin: true,
    request: json,
    gives: { body: 'PUT {}' },
    uses: ['mock'],
  },
};

const networkRules = [
  ...Object.values(cases).flatMap(({ rules }, index) =>
    rules.map((rule) => ({ urlPattern: `/case/${index}`, ...rule })),
  ),
  { urlPattern: '**/socket', action: 'block' },
  { urlPattern: '/later', action: 'stub', body: 'stubbed' },
] as NetworkRule[];

/** A page of `app`, whose requests pass the rules. */
interface RuledPage {
  evaluate: (expression: string) => Promise<unknown>;
  onRule: (listener: (rule: NetworkRule) => void) => unknown;
  close: () => Promise<unknown>;
}

async function openOn(engine: string): Promise<RuledPage> {
  const browsers = new Browsers();
  const viewport = { width: 800, height: 600 };
  const driver = await browsers.open({ engine, viewport, networkRules });
  await driver.navigation!.goto(app.url, 60_000);
  return {
    evaluate: (expression) => driver.script!.evaluate(expression, {}),
    onRule: driver.network!.onRule,
    close: () => driver.close().then(() => browsers.close()),
  };
}

/** Chromium takes the place of an app's WebView. */
async function openBehindDeviceProxy(): Promise<RuledPage> {
  const proxy = new DeviceProxy({ rules: networkRules, captures: false });
  await proxy.server.listen();
  const browser = await playwright().chromium.launch({ executablePath: findChromium() });
  const page = await browser.newPage({
    proxy: { server: `http://127.0.0.1:${proxy.server.port}`, bypass: '<-loopback>' },
  });
  await page.goto(app.url);
  return {
    evaluate: (expression) => page.evaluate(expression),
    onRule: proxy.rules.uses.add,
    close: () => browser.close().then(() => proxy.server.close()),
  };
}

for (const [adapter, program, open] of [
  ['Playwright over CDP', undefined, () => openOn('chromium')],
  ['Playwright over BiDi', 'firefox-esr', () => openOn('firefox')],
  ['Lightpanda', 'lightpanda', () => openOn('lightweight')],
  ["WebDriver's proxy", 'WebKitWebDriver', () => openOn('webkit')],
  ["Android's proxy", undefined, openBehindDeviceProxy],
] as const)
  describe.skipIf(program && lacks(program))(`${adapter}`, () => {
    let page: RuledPage;
    const used: string[] = [];
    beforeAll(async () => {
      page = await open();
      page.onRule(({ action }) => used.push(action));
      await page.evaluate("document.cookie = 'c=1'");
      return () => page.close();
    });

    async function outcomeOf(expression: string) {
      for (const list of [used, app.requests, api.requests]) list.length = 0;
      const gives = await page.evaluate(expression);
      const seen = [...app.requests, ...api.requests].filter(({ url }) => url !== '/favicon.ico');
      return { gives, uses: used, reachesServer: seen.length > 0 };
    }

    test.for(Object.keys(cases).map((name, index) => [name, index] as const))(
      '%s',
      async ([name, index]) => {
        const { isCrossOrigin, request = {}, gives, uses, reachesServer = false } = cases[name]!;
        const url = `${(isCrossOrigin ? api : app).url}/case/${index}`;
        const read = `async (reply) => ({ status: reply.status, type: reply.headers.get('content-type'), body: await reply.text() })`;
        expect(
          await outcomeOf(
            `fetch('${url}', ${JSON.stringify(request)}).then(${read}).catch(() => 'failed')`,
          ),
        ).toMatchObject({ gives, uses, reachesServer });
      },
    );

    test("a redirect's later request is seen only by a proxy, which can't tell it from a new one", async () => {
      const { gives } = await outcomeOf("fetch('/moved').then((reply) => reply.text())");
      expect(gives).toBe(adapter.endsWith('proxy') ? 'stubbed' : 'ok');
    });

    // A device's proxy can't tell a WebSocket's tunnel from one for HTTPS. Its own tests cover that.
    test.skipIf(open === openBehindDeviceProxy)('no rule sees a WebSocket', async () => {
      const socket = `new WebSocket('ws://127.0.0.1:${app.port}/socket')`;
      expect(
        await outcomeOf(`new Promise((done) => (${socket}.onerror = () => done(true)))`),
      ).toMatchObject({ uses: [], reachesServer: true });
    });
  });
