import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { get } from 'node:http';
import { afterAll, beforeAll, expect, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { type App, serveApp } from '../platform/support/app.ts';
import { type Platform, startPlatform } from '../platform/support/platform.ts';
import { requestsFor } from './requests.ts';
import { hidden, makeThings, mark, type Things } from './things.ts';

let platform: Platform;
let app: App;
let things: Things;
let requests: ReturnType<typeof requestsFor>;
let callers;

const isStream = ({ template }) => template.endsWith('/stream');
// An attempt's routes know only the tokens of attempts, and a phone's those of phones.
const refusalOf = ({ permission }) => (['attempt', 'device'].includes(permission) ? 401 : 403);
const bodyOf = ({ text }) => text.slice(text.indexOf(']]') + 2);
const idsIn = (text: string) => text.match(/[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/g) ?? [];

beforeAll(async () => {
  const pages = {};
  const env = {
    MATINEE_POOLS: '[{"name":"chrome","engines":["chromium"]}]',
    MATINEE_PAIRING_PORT: '0',
  };
  [app, platform] = await Promise.all([serveApp(pages), startPlatform({ slots: 6, env })]);
  const { api } = platform;
  await api.post('/namespaces', { name: 'other' });
  things = await makeThings(api, app.url, (html) => (pages['/page'] = html));
  // These two need a device to come about, which e2e/android has.
  const [leaseId, snapshotId] = [randomUUID(), randomUUID()];
  await platform.sql(`
    INSERT INTO grid.device_leases (id, namespace, name, app, device, status, "holdTaskId", "ttlHours", "createdBy", "expiresAt")
      VALUES ('${leaseId}', 'default', '${mark}', 'com.example.shop', '', 'active', '', 1, '', now() + interval '1 day');
    INSERT INTO sessions.snapshots (id, namespace, name, app, "createdBy")
      VALUES ('${snapshotId}', 'default', '${mark}', 'com.example.shop', '')`);
  Object.assign(things, { leaseId, snapshotId });
  requests = requestsFor(await api.get('/openapi.json'), things);
  const token = async (role: string, namespace?: string) =>
    (await api.as(role, { namespace })).token;
  const outsider = await token('admin', 'other');
  // `may` is what a caller may do to our namespace, and `atHome` that it acts in its own.
  callers = {
    nobody: { may: [] },
    'a wrong token': { token: 'wrong', may: [] },
    'a runner': { token: await token('runner'), may: ['join', 'attach'] },
    'a viewer': { token: await token('viewer'), may: ['read'] },
    "another namespace's admin, asking for ours": {
      token: outsider,
      namespace: 'default',
      may: [],
    },
    "another namespace's admin": {
      token: outsider,
      atHome: true,
      may: ['read', 'write', 'admin', 'join', 'attach'],
    },
  };
  // Reading makes triage catch up, so that it has nothing left to write.
  await vi.waitUntil(async () => (await api.get('/ui-tests/triage')).tests[0]?.runs > 1, 60_000);
});
afterAll(async () => {
  await platform.dispose();
  app.close();
});

function addressOf({ namespace }, { path, query = {} }) {
  const url = new URL(path, platform.url);
  for (const [name, value] of Object.entries({ ...query, ...(namespace && { namespace }) }))
    url.searchParams.set(name, value);
  return url;
}
const headersOf = ({ token }) => (token ? { authorization: `Bearer ${token}` } : {});

async function send(caller, request) {
  const { method = 'GET', body } = request;
  const url = addressOf(caller, request);
  if (request.template && isStream(request)) {
    const socket = new WebSocket(url, { headers: headersOf(caller) });
    return once(socket, 'message')
      .then(
        ([message]) => ({ status: 200, text: String(message) }),
        (error) => ({ status: Number(/\d{3}/.exec(error.message)), text: '' }),
      )
      .finally(() => socket.terminate());
  }
  const sent =
    body === undefined ? {} : { body: Buffer.isBuffer(body) ? body : JSON.stringify(body) };
  const response = await fetch(url, { method, headers: headersOf(caller), ...sent });
  return {
    status: response.status,
    text: JSON.stringify([...response.headers]) + (await response.text()),
  };
}

/** Every row of every table, but for the other namespace's and what time or a refusal changes. */
async function snapshot() {
  const tables = await platform.sql(
    `SELECT format('%I.%I', schemaname, tablename) AS name FROM pg_tables
     WHERE schemaname NOT IN ('pg_catalog', 'information_schema')`,
  );
  const clocks = `'{seenAt,leaseUntil,activeAt,cpu,memory}'::text[]`;
  const rows = await platform.sql(
    tables
      .filter(({ name }) => !['gateway.audit', 'gateway.sign_in_attempts'].includes(name))
      .map(
        ({ name }) => `SELECT '${name} ' || (to_jsonb(t) - ${clocks})::text AS row FROM ${name} t
        WHERE to_jsonb(t)->>'namespace' IS DISTINCT FROM 'other'`,
      )
      .join(' UNION ALL '),
  );
  return new Set<string>(rows.map(({ row }) => row));
}

async function expectNoChange(work: (ourIds: Set<string>) => Promise<void>) {
  const before = await snapshot();
  // A runner that serves every namespace is everyone's to see.
  await work(
    new Set(idsIn([...before].filter((row) => /"namespace": "default"/.test(row)).join())),
  );
  const after = await snapshot();
  const onlyIn = (one, other) =>
    [...one].filter((row) => !other.has(row)).map((row) => row.slice(0, 700));
  expect({ lost: onlyIn(before, after), new: onlyIn(after, before) }).toEqual({
    lost: [],
    new: [],
  });
}

test(
  'no operation shows or changes anything for a caller who may not',
  { timeout: 300_000 },
  async () => {
    expect(requests.length).toBeGreaterThan(160);
    const faults = [];
    await expectNoChange(async (ourIds) => {
      for (const [who, caller] of Object.entries(callers)) {
        for (const request of requests) {
          const { permission, method, template, path, query, body } = request;
          const { status, text } = await send(caller, request);
          const fault = (what: string) => faults.push(`${who}: ${method} ${template} ${what}`);
          // An audit log repeats the paths that its own namespace's callers have asked for.
          const given = JSON.stringify(
            request.name === 'listAuditLog' ? requests.map((one) => one.path) : [path, query, body],
          );
          const isAllowed = permission === 'public' || caller.may.includes(permission);
          const isReader = permission === 'read' && isAllowed && !caller.atHome;
          const refusal = caller.token && caller.token !== 'wrong' ? refusalOf(request) : 401;

          if (!isAllowed && status !== refusal) fault(`gave ${status}, not ${refusal}`);
          if (isReader && status !== 200) fault(`gave ${status}: ${text.slice(-200)}`);
          if (status >= 500) fault(`gave ${status}`);
          if (caller.atHome && template.includes('{id}') && isAllowed && status !== 404) {
            const madeUp = await send(caller, {
              ...request,
              path: path.replace(idsIn(path)[0], randomUUID()),
            });
            if (method !== 'GET' || bodyOf(madeUp) !== bodyOf({ text }))
              fault(`gave ${status}, not 404`);
          }
          if (text.includes(hidden) || text.includes(things.token.token)) fault('showed a secret');
          if (isReader) continue;
          if (text.includes(mark)) fault('showed our text');
          if (
            permission !== 'join' &&
            idsIn(text).some((id) => ourIds.has(id) && !given.includes(id))
          )
            fault('showed one of our ids');
        }
      }
      expect(faults).toEqual([]);
    });
  },
);

test('artifact links need a reader of their namespace, and a trace link opens only its trace', async () => {
  const report = JSON.stringify(
    await Promise.all(
      [`/runner-tasks/${things.run.id}`, `/ui-visual/baselines/${things.baseline.id}`].map((path) =>
        platform.api.get(path),
      ),
    ),
  );
  const links = [...new Set(report.match(/\/api\/v1\/(artifacts|ui-visual)\/[^"]+/g))];
  expect(links.length).toBeGreaterThan(4);
  for (const path of links) {
    const statuses = await Promise.all(
      Object.values(callers).map(async (caller) => (await send(caller, { path })).status),
    );
    expect([path, ...statuses]).toEqual([path, 401, 401, 403, 200, 403, 404]);
  }

  const { url } = await platform.api.get(requests.find(({ name }) => name === 'getTraceLink').path);
  const trace = new URL(url).searchParams.get('trace');
  const pass = trace.split('/').at(-3);
  const other = things.run.artifacts.find(({ name }) => name !== 'trace.zip').name;
  // Only a browser resolves the viewer's host name.
  const statusOf = async (link: string) => {
    const { host, pathname } = new URL(link);
    const [response] = await once(get(platform.url + pathname, { headers: { host } }), 'response');
    return response.resume().statusCode;
  };
  expect(await statusOf(trace)).toBe(200);
  expect(await statusOf(trace.replace(/trace\.zip$/, other))).toBe(401);
  expect((await send({ token: pass }, { path: '/api/v1/ui-tests' })).status).toBe(401);
});

test("a viewer's input on a live stream is refused", async () => {
  await expectNoChange(async () => {
    const stream = requests.find(({ name }) => name === 'streamSession');
    const socket = new WebSocket(addressOf({}, stream), {
      headers: headersOf(callers['a viewer']),
    });
    const heard = [];
    socket.on('message', (message: Buffer, isBinary) => isBinary || heard.push(String(message)));
    await once(socket, 'open');
    for (const phase of ['down', 'up'])
      socket.send(JSON.stringify({ action: 'pointer', phase, x: 20, y: 20 }));
    await expect.poll(() => heard.join()).toContain('This needs the editor or admin role');
    socket.close();
  });
});

test("another namespace can't reach our things from inside a test, or raise its own rights", async () => {
  const outsider = callers["another namespace's admin"];
  const post = async (path: string, body: object) =>
    (await send(outsider, { method: 'POST', path: `/api/v1${path}`, body })).status;
  await send(outsider, { method: 'DELETE', path: '/api/v1/secrets/PASSWORD' });
  for (const step of [
    { type: 'use', test: things.test.id },
    { type: 'upload', target: 'a', files: [things.file.id] },
    { type: 'type', value: '{{secret.PASSWORD}}' },
    { type: 'switchUser', user: 'b', storageStateId: things.signIn.id },
  ]) {
    const theirs = { name: 'Theirs', steps: [step] };
    expect(await post('/ui-tests/run', { scripts: [{ test: theirs }] })).toBe(400);
    expect(await post('/ui-tests', theirs)).toBe(200);
  }
  expect(await post('/ui-packages/export', { folders: [''] })).toBe(400);
  expect((await send(outsider, { path: '/api/v1/ui-tests/contents' })).text).not.toContain(mark);
  expect(await post('/tokens', { name: 'Up', role: 'runner', shared: true })).toBe(403);
});

test('an editor or an admin is refused what needs a higher role', async () => {
  const may = {
    editor: ['read', 'write', 'attach'],
    admin: ['read', 'write', 'admin', 'join', 'attach'],
  };
  const tokens = { editor: await platform.api.as('editor'), admin: await platform.api.as('admin') };
  await expectNoChange(async () => {
    for (const [role, { token }] of Object.entries(tokens)) {
      for (const request of requests.filter(
        ({ permission }) => ![...may[role], 'public'].includes(permission),
      ))
        expect([role, request.name, (await send({ token }, request)).status]).toEqual([
          role,
          request.name,
          refusalOf(request),
        ]);
    }
  });
});

// Last, because it does change things. Without it, a refusal above could be of a bad request.
test('the same requests find their things for the owner, and the snapshot sees what they change', async () => {
  const before = await snapshot();
  const rank = ({ method, template, name }) =>
    method === 'DELETE'
      ? 1000 - template.length + 100 * Number(name === 'deleteUser')
      : method === 'GET'
        ? 0
        : 1;
  const refused = [];
  for (const request of requests.toSorted((a, b) => rank(a) - rank(b))) {
    if (['public', 'attempt', 'device', 'account'].includes(request.permission)) continue;
    const { status, text } = await send(platform.api, request);
    // 409 and 422 are the answers of a thing that was found, but isn't in the state for this.
    if (![200, 409, 422].includes(status))
      refused.push(`${request.name} ${status} ${bodyOf({ text })}`);
  }
  expect(refused).toEqual([]);
  expect([...(await snapshot())].filter((row) => !before.has(row)).length).toBeGreaterThan(30);
});
