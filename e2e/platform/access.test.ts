import { once } from 'node:events';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { WebSocket } from 'ws';
import { type Api, apiAt } from './support/api.ts';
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

async function operations() {
  const { paths } = await api.get('/openapi.json');
  return Object.entries(paths).flatMap(([path, methods]) =>
    Object.entries(methods).map(([method, operation]) => ({
      method: method.toUpperCase(),
      path: path.replaceAll(/\{\w+\}/g, 'x'),
      permission: operation['x-rules'].permission,
    })),
  );
}

test('every operation refuses whoever lacks its permission', async () => {
  const callers = {
    stranger: { api: apiAt(platform.url, 'wrong'), may: [] },
    runner: { api: await api.as('runner'), may: ['join'] },
    viewer: { api: await api.as('viewer'), may: ['read'] },
    editor: { api: await api.as('editor'), may: ['read', 'write'] },
    admin: { api: await api.as('admin'), may: ['read', 'write', 'admin', 'join'] },
  };
  const guarded = (await operations()).filter(({ permission }) => permission !== 'public');
  expect(guarded.length).toBeGreaterThan(60);
  const letThrough = [];
  for (const { method, path, permission } of guarded) {
    if ((await fetch(platform.url + path, { method })).status !== 401)
      letThrough.push(`nobody: ${method} ${path}`);
    for (const [name, caller] of Object.entries(callers).filter(
      ([, { may }]) => !may.includes(permission),
    )) {
      const { status } = await caller.api.call(method, path);
      if (status !== 401 && status !== 403) letThrough.push(`${name}: ${method} ${path}`);
    }
  }
  expect(letThrough).toEqual([]);
});

test('a viewer can only read', async () => {
  const open = (await operations()).filter(
    ({ permission, method }) => permission === 'read' && method !== 'GET',
  );
  expect(open).toEqual([]);
});

test("a namespace sees nothing of another's", async () => {
  const { id } = await api.post('/ui-tests', {
    name: 'Ours',
    steps: [{ type: 'goto', url: app.url }],
  });
  const run = await api.verdict((await api.post(`/ui-tests/${id}/run`, {})).taskId);
  const { sessionId } = await api.post('/live-sessions', { startUrl: app.url });
  const signIn = await api.post(`/live-sessions/${sessionId}/save-state`, { name: 'Ours' });
  const file = await api.post('/ui-files?name=a.txt', Buffer.from('a'));
  await api.put('/secrets/OURS', { value: 'our-own-value' });
  await api.put('/environments/ours', {});

  const other = await api.as('admin', { namespace: 'other' });
  const ours = [
    `/ui-tests/${id}`,
    `/ui-tests/${id}/export`,
    `/ui-tests/${id}/versions`,
    `/runner-tasks/${run.id}`,
    `/runner-tasks/${run.batchId}`,
    run.artifacts[0].url,
    `/live-sessions/${sessionId}`,
    `/live-sessions/${sessionId}/screenshot`,
    `/ui-files/${file.id}`,
    '/environments/ours',
  ];
  for (const path of ours) {
    expect([path, (await api.call('GET', path)).status]).toEqual([path, 200]);
    expect([path, (await other.call('GET', path)).status]).toEqual([path, 404]);
    expect([path, (await other.call('GET', `${path}?namespace=default`)).status]).toEqual([
      path,
      403,
    ]);
  }
  for (const path of [
    `/ui-tests/${id}`,
    `/live-sessions/${sessionId}`,
    `/ui-storage-states/${signIn.id}`,
    '/secrets/OURS',
  ]) {
    expect([path, (await other.call('DELETE', path)).status]).toEqual([path, 404]);
  }
  for (const path of [
    '/ui-tests',
    '/runner-tasks',
    '/live-sessions',
    '/ui-storage-states',
    '/ui-files',
    '/secrets',
    '/environments',
  ]) {
    expect(Object.values(await other.get(path)).find(Array.isArray)).toEqual([]);
  }
  expect(await other.get(`/ui-tests/recent-runs?uiTestIds=${id}`)).toEqual({ tests: { [id]: [] } });
  for (const step of [
    { type: 'use', test: id },
    { type: 'upload', target: 'a', files: [file.id] },
    { type: 'type', value: '{{secret.OURS}}' },
    { type: 'switchUser', user: 'b', storageStateId: signIn.id },
  ]) {
    expect(
      (
        await other.call('POST', '/ui-tests/run', {
          scripts: [{ test: { name: 'Theirs', steps: [step] } }],
        })
      ).status,
    ).toBe(400);
  }
  expect(
    (await other.call('POST', '/tokens', { name: 'Up', role: 'admin', namespace: 'default' }))
      .status,
  ).toBe(403);
  expect(
    (await other.call('POST', '/tokens', { name: 'Up', role: 'runner', shared: true })).status,
  ).toBe(403);
  expect(await api.get(`/live-sessions/${sessionId}`)).toMatchObject({ status: 'open' });
  await api.delete(`/live-sessions/${sessionId}`);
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

test('bad requests get an error that names the cause', async () => {
  const refusal = async (...request: Parameters<Api['call']>) => {
    const { status, body } = await api.call(...request);
    return `${status} ${body.code}: ${body.error}`;
  };
  expect(await refusal('POST', '/ui-tests', Buffer.from('{"name":'))).toMatch(
    /^400 invalid_input: The body is not valid JSON/,
  );
  expect(await refusal('POST', '/ui-tests')).toMatch(/^400 invalid_input: name: is required/);
  expect(await refusal('POST', '/ui-tests', Buffer.alloc(6 * 2 ** 20))).toBe(
    '413 too_large: The body is over the limit of 5 MB',
  );
  expect(await refusal('POST', '/ui-tests', { name: 'a\0b', steps: [] })).toMatch(/^400 .*NUL/);
  expect(await refusal('GET', '/ui-tests?cursor=nonsense')).toMatch(/^400 invalid_input: cursor/);
  expect(await refusal('GET', '/ui-tests?limit=0')).toMatch(/^400 invalid_input: limit/);
  expect(await refusal('GET', '/nothing')).toMatch(/^404 not_found/);
  expect(await refusal('POST', '/namespaces', { name: '../up' })).toMatch(/^400/);
  expect(await refusal('POST', '/namespaces', { name: 'Other' })).toMatch(/^409 exists/);
});
