import { once } from 'node:events';
import { type Api, apiAt } from '@matinee/testing/api';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { type App, serveApp } from './support/app.ts';
import { type Platform, startPlatform } from './support/platform.ts';

let platform: Platform;
let api: Api;
let app: App;

beforeAll(async () => {
  [app, platform] = await Promise.all([serveApp(), startPlatform()]);
  ({ api } = platform);
  await api.post('/namespaces', { name: 'other' });
});
afterAll(async () => {
  await platform.dispose();
  app.close();
});

test("the first admin picks a namespace, and a reply's links stay in it", async () => {
  const { id } = await api.post('/ui-tests?namespace=other', {
    name: 'Theirs',
    steps: [{ type: 'goto', url: app.url }],
  });
  const { statusPath } = await api.post(`/ui-tests/${id}/run?namespace=other`, {});
  await expect.poll(() => api.get(statusPath)).toMatchObject({ status: 'passed' });
  expect((await api.call('GET', (await api.get(statusPath)).artifacts[0].url)).status).toBe(200);
  expect(await api.call('GET', '/ui-tests?namespace=nowhere')).toMatchObject({ status: 404 });
});

test('tokens are stored as hashes, expire, and end at once when revoked, streams included', async () => {
  const { id, token } = await api.post('/tokens', { name: 'Brief', role: 'viewer' });
  const stored = JSON.stringify(await platform.sql('SELECT * FROM gateway.tokens'));
  for (const secret of [token, api.token]) expect(stored).not.toContain(secret);
  expect(JSON.stringify(await api.get('/tokens'))).not.toContain(token);

  const session = await api.post('/live-sessions', {});
  const socket = new WebSocket(platform.url + session.signalPath, {
    headers: { authorization: `Bearer ${token}` },
  });
  await once(socket, 'message');
  await Promise.all([once(socket, 'close'), api.delete(`/tokens/${id}`)]);
  expect((await apiAt(platform.url, token).call('GET', '/ui-tests')).status).toBe(401);
  await api.delete(`/live-sessions/${session.sessionId}`);

  const expired = await api.as('viewer', { expiresAt: '2020-01-01T00:00:00Z' });
  expect((await expired.call('GET', '/ui-tests')).status).toBe(401);
});

test('a cookie works only from our own origin, also on a WebSocket', async () => {
  const signedIn = await fetch(`${platform.url}/api/v1/auth/sign-in`, {
    method: 'POST',
    body: JSON.stringify({ token: api.token }),
  });
  expect(signedIn.headers.get('set-cookie')).toMatch(/HttpOnly; SameSite=Lax/);
  const [cookie] = signedIn.headers.get('set-cookie').split(';');
  const post = async (headers) =>
    (
      await fetch(`${platform.url}/api/v1/ui-tests`, {
        method: 'POST',
        headers: { cookie, ...headers },
        body: '{"name":"A","steps":[]}',
      })
    ).status;
  expect([
    await post({ origin: platform.url }),
    await post({ origin: app.url }),
    await post({ origin: 'null' }),
    await post({}),
  ]).toEqual([200, 403, 403, 403]);

  const session = await api.post('/live-sessions', {});
  const open = (origin) => {
    const socket = new WebSocket(platform.url + session.signalPath, {
      headers: { cookie },
      origin,
    });
    return once(socket, 'open').then(() => socket.close());
  };
  await open(platform.url);
  await expect(open(app.url)).rejects.toThrow('403');
  await expect(open(undefined)).rejects.toThrow('403');
  await api.delete(`/live-sessions/${session.sessionId}`);
});

test('stored files are served sandboxed', async () => {
  const { id } = await api.post(
    '/ui-files?name=page.html',
    Buffer.from('<script>alert(1)</script>'),
  );
  const { artifacts } = await api.run(
    { steps: [{ type: 'goto', url: app.url }] },
    { recordVideo: true },
  );
  for (const path of [`/ui-files/${id}`, ...artifacts.map(({ url }) => url)]) {
    const { headers } = await api.call('GET', path);
    expect(headers.get('content-security-policy')).toMatch(/^sandbox;/);
    expect(headers.get('x-content-type-options')).toBe('nosniff');
  }
  expect((await api.call('GET', `/ui-files/${id}`)).headers.get('content-disposition')).toBe(
    'attachment; filename="page.html"',
  );
});
