import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Api } from '@matinee/testing/api';
import { unzipSync } from 'fflate';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { scratchFolder } from '../support/cli.ts';
import { type App, serveApp } from './support/app.ts';
import { type Platform, startPlatform } from './support/platform.ts';
import { matinee } from './support/processes.ts';

let platform: Platform;
let app: App;
let api: Api;
let viewer: Api;
let testId: string;
let planId: string;

const planted = /planted-\w+/g;
const http = {
  credentials: { username: 'qa', password: 'planted-password' },
  headers: {
    'x-bypass': 'planted-header',
    'x-mixed': 'planted-mixed{{pass}}',
    'x-named': '{{pass}}',
    'accept-language': 'de',
  },
  clientCert: { cert: 'public', key: 'planted-key', passphrase: 'planted-passphrase' },
  proxy: { server: 'qa:planted-server@localhost:1', username: 'qa', password: 'planted-proxy' },
};
const baseUrl = 'http://qa:planted-address@localhost:1';
const environment = {
  baseUrl,
  vars: { user: 'Ann', pass: 'planted-variable', apiToken: 'planted-token' },
  http,
};
const saved = {
  name: 'Order',
  baseUrl,
  vars: { user: 'Ann', pass: 'planted-variable' },
  http: { ...http, proxy: 'socks5://qa:planted-socks@localhost:1' },
  steps: [
    { type: 'goto', url: `${baseUrl}/cart` },
    { type: 'fill', target: { label: 'Password' }, value: 'planted-typed' },
    { type: 'request', url: '/api', headers: { authorization: 'Bearer planted-bearer' } },
    {
      type: 'request',
      url: '/in?api_key=planted-query',
      json: { user: { password: 'planted-json' } },
    },
  ],
};

beforeAll(async () => {
  [app, platform] = await Promise.all([serveApp(), startPlatform({ slots: 1 })]);
  ({ api } = platform);
  viewer = await api.as('viewer');
  await api.put('/environments/staging', environment);
  ({ id: testId } = await api.post('/ui-tests', saved));
  await api.put(`/ui-tests/${testId}`, { ...saved, description: 'The second version' });
  ({ id: planId } = await api.post('/plans', {
    name: 'Nightly',
    tests: { ids: [testId] },
    baseUrl,
    envVars: { password: 'planted-plan' },
    labels: { nobody: 'has' },
  }));
});
afterAll(async () => {
  await platform.dispose();
  app.close();
});

/** The planted values that a viewer finds at each address, also inside a zip file. */
async function leaksAt(paths: string[], method = 'GET', body?: unknown) {
  const leaks = [];
  for (const path of paths) {
    const { status, bytes } = await viewer.call(method, path, body);
    expect([path, status]).toEqual([path, 200]);
    const files = bytes.subarray(0, 2).toString() === 'PK' ? unzipSync(bytes) : { '': bytes };
    for (const [name, data] of Object.entries(files))
      for (const value of new Set(Buffer.from(data).toString().match(planted)))
        leaks.push(`${path} ${name} ${value}`);
  }
  return leaks;
}

const reportsOf = (id: string) =>
  ['json', 'junit', 'excel', 'markdown', 'html'].map(
    (format) => `/runner-tasks/${id}/report?format=${format}`,
  );

test('a viewer reads no credential that is written out', async () => {
  const { taskId } = await api.post(`/plans/${planId}/run`, { environment: 'staging' });
  await api.post(`/runner-tasks/${taskId}/cancel`);
  const paths = [
    '/environments',
    '/environments/staging',
    '/ui-tests/contents',
    '/plans',
    `/plans/${planId}`,
    ...['', '?version=1', '/versions', '/export?format=yaml', '/export'].map(
      (rest) => `/ui-tests/${testId}${rest}`,
    ),
    `/runner-tasks/${taskId}`,
    '/queue',
    ...reportsOf(taskId),
  ];
  expect(await leaksAt(paths)).toEqual([]);
  expect(await leaksAt(['/ui-packages/export'], 'POST', { ids: [testId] })).toEqual([]);
  expect(JSON.stringify(await api.get('/audit-log'))).not.toMatch(planted);

  const tool = await fetch(`${api.url}/mcp`, {
    method: 'POST',
    headers: {
      authorization: `Bearer ${viewer.token}`,
      'content-type': 'application/json',
      accept: 'application/json, text/event-stream',
    },
    body: JSON.stringify({
      jsonrpc: '2.0',
      id: 1,
      method: 'tools/call',
      params: { name: 'ui_test_get', arguments: { uiTestId: testId } },
    }),
  }).then((response) => response.text());
  expect(tool).toContain('{{hidden.credential}}');
  expect(tool).not.toMatch(planted);

  expect(await viewer.get('/environments/staging')).toMatchObject({
    baseUrl: 'http://qa:{{hidden.credential}}@localhost:1',
    vars: { user: 'Ann' },
    http: {
      credentials: { username: 'qa' },
      headers: { 'x-named': '{{pass}}', 'accept-language': 'de' },
    },
  });
});

test("a run sends an environment's credentials, and its evidence and a live session don't show them", async () => {
  const { credentials, headers } = http;
  await api.put('/environments/local', {
    baseUrl: app.url.replace('//', '//qa:planted-address@'),
    vars: environment.vars,
    http: { credentials, headers },
  });
  const steps = [
    { type: 'goto', url: '/' },
    { type: 'request', url: '/api' },
    { type: 'assertTitle', value: 'Another', timeoutMs: 1 },
  ];
  const run = await api.run({ steps }, { environment: 'local', recordTrace: true });
  expect(run.status).toBe('failed');
  expect(app.requests[0].headers).toMatchObject({
    'x-bypass': 'planted-header',
    'x-named': 'planted-variable',
  });
  const { sessionId } = await api.post('/live-sessions', { environment: 'local', startUrl: '/' });
  const paths = [
    ...['', '/diagnosis'].map((rest) => `/runner-tasks/${run.id}${rest}`),
    ...reportsOf(run.id),
    ...run.artifacts.map(({ url }) => url),
    ...['', `/${sessionId}`, `/${sessionId}/network`].map((rest) => `/live-sessions${rest}`),
  ];
  expect(await leaksAt(paths)).toEqual([]);
});

test("an editor saves back what it has read, and what a viewer has read can't be saved", async () => {
  for (const [path, stored] of [
    ['/environments/staging', environment],
    [`/ui-tests/${testId}`, saved],
  ] as const) {
    await api.put(path, await api.get(path));
    const { status, body } = await api.call('PUT', path, await viewer.get(path));
    expect([status, body.error]).toEqual([400, expect.stringContaining('a viewer read it')]);
    expect(await api.get(path)).toMatchObject(stored);
  }
});

test("a viewer's pull holds no credential, and pushing it loses none", async () => {
  using folder = scratchFolder({});
  const sync = (command: string, { token }: Api, ...rest: string[]) =>
    matinee([command, folder.path, '--server', api.url, ...rest], { MATINEE_TOKEN: token }).ended;
  expect(await sync('pull', viewer)).toMatchObject({
    code: 0,
    output: expect.stringContaining("viewers can't read"),
  });
  const file = join(folder.path, 'order.test.yaml');
  expect(readFileSync(file, 'utf8')).not.toMatch(planted);
  writeFileSync(file, readFileSync(file, 'utf8').replace('/cart', '/basket'));
  expect((await sync('push', api, '--force')).output).toContain('a viewer read it');
  expect(await api.get(`/ui-tests/${testId}`)).toMatchObject(saved);
});
