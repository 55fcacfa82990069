import type { Api } from '@matinee/testing/api';
import { pixelsInPicture } from '@matinee/testing/pixels';
import { echoingPage, secretInk } from '@matinee/testing/planted-secret';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { type App, serveApp } from './support/app.ts';
import { type Platform, startPlatform } from './support/platform.ts';

const pages = {
  '/keys': echoingPage,
  '/echo': `<input aria-label="Key" oninput="shown.textContent += event.data ?? String()" style="color: #00f; font: bold 30px serif"><p id="shown" style="color: #00f; font: bold 30px serif"></p>`,
  '/noisy': `<title>Noisy</title><h1>Guide</h1><p>Read <a href="/more">more</a></p><button>Save as draft</button><button>Save</button>
    <script>for (let i = 0; i < 3; i++) console.error('Boot failed'); fetch('http://127.0.0.1:1/api').catch(() => {})</script>`,
  '/stores': `<button onclick="signIn()">Sign in</button><p></p><script>
    const database = new Promise((resolve) => Object.assign(indexedDB.open('app'), {
      onupgradeneeded: ({ target }) => target.result.createObjectStore('keys'), onsuccess: ({ target }) => resolve(target.result) }));
    const store = async () => (await database).transaction('keys', 'readwrite').objectStore('keys');
    const show = async () => (await store()).get('token').onsuccess = ({ target }) =>
      document.querySelector('p').textContent = ['Has', document.cookie, localStorage.token, sessionStorage.token, target.result].join(' ');
    async function signIn() {
      document.cookie = 'in=cookie-token'; localStorage.token = 'local-token'; sessionStorage.token = 'session-token';
      (await store()).put('indexed-token', 'token').transaction.oncomplete = show;
    }
    show();</script>`,
};

let platform: Platform;
let api: Api;
let app: App;

beforeAll(async () => {
  [app, platform] = await Promise.all([serveApp(pages), startPlatform({ slots: 3 })]);
  ({ api } = platform);
});
afterEach(async () => {
  for (const { sessionId } of (await api.get('/live-sessions')).sessions)
    await api.delete(`/live-sessions/${sessionId}`);
});
afterAll(async () => {
  await platform.dispose();
  app.close();
});

async function start(request: object) {
  const session = await api.post('/live-sessions', request);
  const path = `/live-sessions/${session.sessionId}`;
  return {
    ...session,
    path,
    act: (action: object) => api.post(`${path}/action`, action),
    steps: async () => (await api.get(path)).steps,
  };
}
const runSaved = async (uiTestId: string, settings = {}) =>
  api.verdict(
    (await api.post(`/ui-tests/${uiTestId}/run`, { recordVideo: false, ...settings })).taskId,
  );

test('reads a page as content, finds an element, and keeps its console and network from the start', async () => {
  const { path } = await start({ startUrl: `${app.url}/noisy` });
  const inspect = (mode: string) => api.post(`${path}/inspect`, { mode });
  expect((await inspect('text')).text).toContain('Read more');
  expect((await inspect('markdown')).markdown).toContain(`# Guide\n\nRead [more](${app.url}/more)`);
  expect((await inspect('outline')).outline.headings).toEqual([{ level: 1, text: 'Guide' }]);
  expect((await inspect('links')).links).toEqual([{ text: 'more', href: `${app.url}/more` }]);
  expect(
    (await api.post(`${path}/find`, { query: 'save' })).elements.map(({ text }) => text),
  ).toEqual(['Save', 'Save as draft']);
  expect(await api.post(`${path}/count`, { target: { role: 'button' } })).toMatchObject({
    count: 2,
  });
  await expect
    .poll(async () => (await api.get(`${path}/console`)).entries)
    .toContainEqual(expect.objectContaining({ text: 'Boot failed', count: 3 }));
  await expect
    .poll(async () => (await api.get(`${path}/network?failedOnly=true`)).entries)
    .toMatchObject([{ url: 'http://127.0.0.1:1/api' }]);
});

test('records raw input from its stream, and a typed password becomes a secret bound to the origin', async () => {
  await api.put('/secrets/PASSWORD', { value: "another test's" });
  const session = await start({ startUrl: app.url });
  const { elements } = await api.post(`${session.path}/inspect`, {});
  const socket = new WebSocket(platform.url + session.signalPath, {
    headers: { authorization: `Bearer ${api.token}` },
  });
  const messages = [];
  let frames = 0;
  socket.on('message', (data: Buffer, isBinary) =>
    isBinary ? frames++ : messages.push(JSON.parse(data.toString())),
  );
  await expect.poll(() => frames).toBeGreaterThan(0);

  const send = (input: object) => socket.send(JSON.stringify(input));
  for (const [name, typed] of [
    ['Username', 'Ada'],
    ['Password', 'hunter2hunter2'],
    ['Sign in', ''],
  ]) {
    const { x1, y1 } = elements.find(({ text }) => text === name);
    for (const phase of ['move', 'down', 'up'])
      send({ action: 'pointer', phase, x: x1 + 5, y: y1 + 5 });
    for (const key of typed) send({ action: 'key', key });
  }
  await expect
    .poll(() => messages.findLast(({ type }) => type === 'session').session.steps)
    .toMatchObject([
      { type: 'goto' },
      { value: 'Ada' },
      { value: '{{secret.PASSWORD_2}}' },
      { type: 'click' },
    ]);
  socket.close();

  await session.act({
    step: {
      type: 'assertScript',
      script: "document.querySelector('[type=password]').value.length === 14",
    },
  });
  const { uiTestId } = await api.post(`${session.path}/save`, { name: 'Signs in' });
  expect((await api.get('/secrets')).secrets).toMatchObject([
    { name: 'PASSWORD', origins: [] },
    { name: 'PASSWORD_2', origins: [app.url] },
  ]);
  expect(
    JSON.stringify([
      messages,
      await platform.sql('SELECT * FROM sessions.sessions'),
      await api.post(`${session.path}/inspect`, {}),
    ]),
  ).not.toContain('hunter');
  expect(await runSaved(uiTestId)).toMatchObject({ status: 'passed' });
});

test('a password that the page logs on each key is not in the console, whoever typed it', async () => {
  await api.put('/secrets/STORED', { value: 'swordfish-stored' });
  const { path, act } = await start({ startUrl: `${app.url}/keys` });
  const target = { label: 'Logged' };
  await act({ step: { type: 'click', target } });
  for (const key of 'marlin-by-hand') await act({ action: 'key', key });
  await act({ step: { type: 'fill', target, value: '{{secret.STORED}}' } });
  await expect
    .poll(async () => (await api.get(`${path}/console`)).entries)
    .toMatchObject([{ text: 'Too weak: [redacted]', count: 30 }]);
});

test('recorded steps can be edited, tried one by one, and saved after the session has stopped', async () => {
  const { path, act, steps } = await start({ startUrl: app.url });
  await act({ action: 'tap-element', match: 'Sign in' });
  await act({ action: 'fill', match: { label: 'Username' }, value: 'Ada' });
  await act({ action: 'reload' });
  await act({ action: 'tap-element', match: 'Sign in', record: false });
  const [, , fill, reload] = await steps();

  await api.delete(`${path}/steps/${reload.key}`);
  await api.post(`${path}/steps/${fill.key}/move`, { index: 1 });
  const check = { type: 'assertText', target: '#msg', value: 'Welcome, Ada', timeoutMs: 500 };
  await api.post(`${path}/steps`, { step: check });

  expect(await api.post(`${path}/replay`, { steps: [check] })).toMatchObject({ status: 'failed' });
  expect(await api.post(`${path}/replay`, {})).toMatchObject({ status: 'passed' });
  expect(await steps()).toHaveLength(4);

  await api.delete(path);
  const { uiTestId } = await api.post(`${path}/save`, { name: 'Edited' });
  expect(await runSaved(uiTestId)).toMatchObject({ status: 'passed' });
});

test('replays a saved test up to a step, records on from there, and saves a new version', async () => {
  const steps = [
    { type: 'goto', url: '/' },
    { type: 'fill', target: { label: 'Username' }, value: '{{user}}' },
    { type: 'assertText', target: '#msg', value: 'Welcome, {{user}}' },
  ];
  const { id } = await api.post('/ui-tests', {
    name: 'Unfinished',
    baseUrl: app.url,
    vars: { user: 'Grace' },
    steps,
  });
  const { path, act } = await start({});
  expect(await api.post(`${path}/replay`, { uiTestId: id, upTo: 2, record: true })).toMatchObject({
    status: 'passed',
  });
  await act({ action: 'tap-element', match: 'Sign in' });

  expect(await api.post(`${path}/save`, { uiTestId: id })).toEqual({
    uiTestId: id,
    name: 'Unfinished',
    version: 2,
    actions: 4,
  });
  expect((await api.get(`/ui-tests/${id}`)).steps).toMatchObject([
    steps[0],
    steps[1],
    { type: 'click' },
    steps[2],
  ]);
  expect(await runSaved(id)).toMatchObject({ status: 'passed' });
});

test('a sign-in in cookies and every kind of storage carries over, and is never dropped silently', async () => {
  const signedIn = {
    type: 'assertText',
    target: { css: 'p' },
    value: 'Has in=cookie-token local-token session-token indexed-token',
  };
  const first = await start({ startUrl: `${app.url}/stores` });
  await first.act({ action: 'tap-element', match: 'Sign in' });
  await first.act({ step: signedIn });
  const saved = await api.post(`${first.path}/save-state`, { name: 'Ada' });
  expect(saved).toMatchObject({ name: 'Ada', platform: 'web', createdBy: 'Admin' });

  const second = await start({ startUrl: `${app.url}/stores`, storageStateId: saved.id });
  await second.act({ step: signedIn });
  const { uiTestId } = await api.post(`${second.path}/save`, { name: 'Starts signed in' });
  expect(await runSaved(uiTestId)).toMatchObject({ status: 'passed' });
  const steps = [{ type: 'goto', url: `${app.url}/stores` }, signedIn];
  expect(await api.run({ steps }, { storageStateId: saved.id })).toMatchObject({
    status: 'passed',
  });
  expect(
    await api.run({ steps, storageStateId: saved.id, timeoutMs: 2000 }, { storageStateId: '' }),
  ).toMatchObject({ status: 'failed' });

  await api.delete(`/ui-storage-states/${saved.id}`);
  expect(
    await api.call('POST', `/ui-tests/${uiTestId}/run`, { storageStateId: saved.id }),
  ).toMatchObject({
    status: 400,
    body: { error: `saved sign-in state "${saved.id}" not found or expired` },
  });
});

test('stored secrets are covered on the live screen, each from when it is first named', async () => {
  await api.put('/secrets/FIRST', { value: 'first-stored-value' });
  await api.put('/secrets/SECOND', { value: 'another-stored-value' });
  const { path, act } = await start({ startUrl: `${app.url}/echo` });
  const inkAfter = async (value: string) => {
    await act({ step: { type: 'fill', target: { label: 'Key' }, value } });
    return pixelsInPicture((await api.call('GET', `${path}/screenshot`)).bytes, secretInk);
  };
  expect([await inkAfter('{{secret.FIRST}}'), await inkAfter('{{secret.SECOND}}')]).toEqual([0, 0]);
  expect(await inkAfter('plain words')).toBeGreaterThan(100);
});
