import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { Browsers } from '@matinee/drivers';
import { replay } from '@matinee/replay';
import { applyEvent, queuedResult } from '@matinee/results';
import { serveSite } from '@matinee/testing/site';
import { afterAll, describe, expect, test } from 'vitest';
import { readSocksRequest, socksReplies } from '../libs/drivers/src/network/core/socks.ts';
import { sitDown } from './recording/person.ts';

// The only refused address that these tests aim at is a listener of their own.
const inner = await serveSite();
let innerConnections = 0;
inner.server.on('connection', () => innerConnections++);

const site = await serveSite({
  '/': '<h1>Home</h1>',
  '/redirect': (_request, response) => response.writeHead(302, { location: inner.url }).end(),
  '/frame': `<iframe src="${inner.url}"></iframe>`,
  '/worker.js': (_request, response) =>
    response
      .setHeader('content-type', 'text/javascript')
      .end(
        `onmessage = ({ ports }) => fetch('${inner.url}', { mode: 'no-cors' }).then(() => 'reached', () => 'failed').then((outcome) => ports[0].postMessage(outcome))`,
      ),
});
const proxy = await serveSite();
const tunnels: string[] = [];
proxy.server.on('connect', ({ url }, socket) => {
  tunnels.push(url!);
  const onward = connect(site.port, '127.0.0.1', () => socket.write('HTTP/1.1 200 OK\r\n\r\n'));
  socket
    .on('error', () => onward.destroy())
    .pipe(onward.on('error', () => socket.destroy()))
    .pipe(socket);
});
site.server.on('upgrade', (request, socket) => {
  site.requests.push({ url: request.url!, headers: request.headers, body: '' });
  socket.destroy();
});

const browsers = new Browsers({
  addressRule: { innerPorts: [{ host: 'localhost', port: inner.port }] },
});
afterAll(async () => {
  await browsers.close();
  for (const server of [inner, site, proxy]) server.close();
});

async function run(steps, more = {}) {
  const given = { name: 'A test', baseUrl: site.url, steps, ...more };
  const result = queuedResult('1', given, 'chromium');
  const evidence = { video: false, trace: false };
  const job = {
    test: given,
    subflows: {},
    engine: 'chromium',
    seed: '',
    secrets: {},
    storageStates: {},
    evidence,
  };
  await replay(job, browsers.open, {
    emit: (event) => applyEvent(result, event),
    readFile: () => Promise.reject(new Error('No files')),
    saveArtifact: async ({ name, contentType }) => ({ name, contentType, url: name, size: 0 }),
  });
  return { status: result.status, said: JSON.stringify(result.resultData.extras.steps) };
}

const goto = (url) => ({ type: 'goto', url });
const fails = (script) => [
  goto('/'),
  { type: 'assertScript', script: `${script}.then((outcome) => outcome === 'failed')` },
];
const asking = (worker) =>
  `Promise.resolve(${worker}).then((worker) => new Promise((resolve) => { const { port1, port2 } = new MessageChannel(); port1.onmessage = ({ data }) => resolve(data); worker.postMessage('', [port2]); }))`;
const opening = (url) =>
  `new Promise((resolve) => Object.assign(new WebSocket('${url}'), { onopen: () => resolve('reached'), onerror: () => resolve('failed') }))`;
const refusal = `port ${inner.port} is one of Matinee's own inner ports`;

test("a session's raw DevTools commands can't reach an inner port", async () => {
  await using person = await sitDown(browsers, { startUrl: site.url });
  const { value } = await person.ask('cdp', {
    method: 'Page.navigate',
    params: { url: inner.url },
  });
  expect([value.errorText, innerConnections]).toEqual([expect.stringMatching(/^net::/), 0]);
});

describe('an inner port is never reached, and the step says why', () => {
  const mock = {
    networkRules: [{ urlPattern: '**/mocked', action: 'mock', redirectUrl: inner.url }],
  };
  test.each([
    ['directly', 'failed', [goto(inner.url)]],
    ['by a name', 'failed', [goto(`http://db.localhost:${inner.port}/`)]],
    ['by another spelling', 'failed', [goto(`http://[::ffff:127.0.0.1]:${inner.port}/`)]],
    ['by a redirect', 'failed', [goto('/redirect')]],
    [
      'in a frame',
      'passed',
      [goto('/frame'), { type: 'assertScript', script: "document.readyState === 'complete'" }],
    ],
    ['by a WebSocket', 'passed', fails(opening(`ws://127.0.0.1:${inner.port}`))],
    ['by a worker', 'passed', fails(asking("new Worker('/worker.js')"))],
    [
      'by a service worker',
      'passed',
      fails(
        asking(
          "navigator.serviceWorker.register('/worker.js').then(() => navigator.serviceWorker.ready).then(({ active }) => active)",
        ),
      ),
    ],
    ['by a request step', 'failed', [{ type: 'request', url: inner.url }]],
    ["by a request step's redirect", 'failed', [{ type: 'request', url: '/redirect' }]],
    ['by a network rule', 'failed', [goto('/mocked')], mock],
    ['as a proxy', 'failed', [goto('/')], { http: { proxy: inner.url } }],
    ['through a proxy', 'failed', [goto(inner.url)], { http: { proxy: proxy.url } }],
    [
      'with http settings',
      'failed',
      [goto(inner.url)],
      { http: { headers: { a: 'b' }, origins: [inner.url] } },
    ],
  ])('%s', async (_way, status, steps, more = {}) => {
    expect(await run(steps, more)).toEqual({ status, said: expect.stringContaining(refusal) });
    expect([innerConnections, proxy.requests]).toEqual([0, []]);
  });
});

test("a file can't be opened", async () => {
  expect(await run([goto(import.meta.url)])).toEqual({
    status: 'failed',
    said: expect.stringContaining("a test can't open file: addresses"),
  });
});

test('a plain network error keeps its name', async () => {
  const gone = await serveSite();
  gone.close();
  await once(gone.server, 'close');
  for (const step of [goto(gone.url), { type: 'request', url: gone.url }])
    expect((await run([step])).said).toContain(`127.0.0.1:${gone.port} refused the connection`);
});

test("a test's own proxy carries its requests and tunnels, with its password", async () => {
  const http = { proxy: { server: proxy.url, username: 'ada', password: 'pw' } };
  const steps = [
    ...fails(opening(`ws://127.0.0.1:${site.port}/socket`)),
    { type: 'request', url: '/posted', json: { a: 1 } },
  ];
  expect((await run(steps, { http })).status).toBe('passed');
  // The full browser also asks for an icon.
  expect(proxy.requests.filter(({ url }) => !url.endsWith('/favicon.ico'))).toMatchObject([
    { url: `${site.url}/`, headers: { 'proxy-authorization': `Basic ${btoa('ada:pw')}` } },
    { url: `${site.url}/posted`, body: '{"a":1}' },
  ]);
  expect(tunnels).toEqual([`127.0.0.1:${site.port}`]);
  expect(site.requests.at(-1)!.url).toBe('/socket');
});

test('a SOCKS proxy carries everything but what bypasses it', async () => {
  const asked: string[] = [];
  const socks = createServer((client) => {
    void readSocksRequest(client.on('error', () => client.destroy())).then(({ host }) => {
      asked.push(host);
      client.write(socksReplies.connected);
      client.pipe(connect(site.port, '127.0.0.1').on('error', () => client.destroy())).pipe(client);
    });
  });
  await once(socks.listen(0, '127.0.0.1'), 'listening');
  const server = `socks5://127.0.0.1:${socks.address().port}`;
  const steps = ['a.localhost', 'b.direct.localhost'].flatMap((host) => [
    goto(`http://${host}:${site.port}/`),
    { type: 'assertVisible', target: 'Home' },
  ]);
  const { status } = await run(steps, { http: { proxy: { server, bypass: '.direct.localhost' } } });
  socks.close();
  expect([status, new Set(asked)]).toEqual(['passed', new Set(['a.localhost'])]);
});
