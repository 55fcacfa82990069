import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { homedir, hostname, tmpdir } from 'node:os';
import { join } from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import type { Api } from '@matinee/testing/api';
import { unzipSync } from 'fflate';
import { expect, vi } from 'vitest';
import { readArchive } from '../../apps/cli/src/data/archive.ts';
import { acts, finish, readColours, review, says } from '../../services/agent/test/answers.ts';
import { serveModel } from '../../services/agent/test/model-server.ts';
import { pairPhone } from '../../services/companion/test/phone.ts';
import { startAdb, startDevice } from '../android/simulator/index.ts';
import { shop } from '../android/simulator/shop.ts';
import { requestsFor } from '../api/requests.ts';
import { hidden, makeThings, type Things } from '../api/things.ts';
import { serveApp } from '../platform/support/app.ts';
import { startPlatform } from '../platform/support/platform.ts';
import { matinee } from '../platform/support/processes.ts';
import { checkout, runMatinee } from '../support/cli.ts';
import { known, orderPage, readReply } from './release.ts';
import { runSaved } from './support.ts';

/** These describe the running platform, or are worked out afresh by each release. */
const notStored =
  /\/(openapi|schemas|runners|queue|pools|engines|addresses|auth|features|next-times|trend|viewer-link|export|report|stream|cdp|audit-log|storage$)|\/live\/|\/live-sessions\/\{id\}\/(?!fingerprints)/;

/** A test in a folder, with two versions, a sub-flow, rows, an upload, a secret and fingerprints. */
async function makeOrderTest(api: Api, baseUrl: string) {
  await api.put('/secrets/USER', { value: known.user });
  await api.put('/secrets/BOUND', {
    value: 'for-one-origin',
    origins: ['https://shop.example.com'],
  });
  const file = async (name: string, text: string) =>
    (await api.post(`/ui-files?name=${name}`, Buffer.from(text))).id;
  const open = await api.post('/ui-tests', {
    name: 'Open',
    folder: 'Shop/Flows',
    steps: [{ type: 'goto', url: '/order' }],
  });
  const test = {
    name: 'Order',
    folder: 'Shop',
    baseUrl: 'http://localhost:3000',
    steps: [{ type: 'use', test: open.id }],
  };
  const { id } = await api.post('/ui-tests', test);
  await api.put(`/ui-tests/${id}`, {
    ...test,
    description: 'Tab\t, \\N and "é"',
    rows: await file('rows.csv', 'size\n007\n'),
    vars: { unit: 'bytes' },
    networkRules: [{ urlPattern: '/ads', action: 'block' }],
    steps: [
      ...test.steps,
      { type: 'fill', target: { label: 'Name' }, value: '{{secret.USER}}' },
      {
        type: 'upload',
        target: { label: 'Receipt' },
        files: [await file('receipt.txt', 'Paid 42')],
      },
      { type: 'click', target: { css: '#order' }, timeoutMs: 3000 },
      {
        type: 'assertScript',
        script: `said.textContent.length === ${known.user.length + 2} && vars.size === '007'`,
      },
      { type: 'assertText', target: { css: '#said' }, value: '{{secret.USER}},7' },
    ],
  });
  expect((await runSaved(api, id, { baseUrl })).status).toBe('passed');
  return id;
}

/** A chat, kept steps, and a design review. */
async function makeAgentThings(api: Api, baseUrl: string) {
  const model = await serveModel();
  await api.post('/ai/profiles', { ...model.profile, isDefault: true, vision: true });
  const ended = async ({ id }) => api.get(`/agent/conversations/${id}?wait=55`);
  model.script(acts([1, says('#msg', 'Who are you?')]), finish());
  const documents = [{ path: 'asks.md', text: 'Check that the page says "Who are you?".' }];
  const kept = await ended(await api.post('/markdown-tests/run', { documents, baseUrl }));
  expect([kept.status, kept.error, model.takeFaults()]).toEqual(['passed', undefined, []]);
  model.script({ text: 'What shall I test?' });
  const chat = await ended(await api.post('/agent/chats', { message: 'Hello', baseUrl }));
  model.script(readColours, review);
  await api.run({ baseUrl, steps: [{ type: 'goto', url: '/' }, { type: 'visualAssess' }] });
  model.close();
  expect(model.takeFaults()).toEqual([]);
  return [kept.id, chat.id];
}

/** A held device and a snapshot, from the simulated device. */
async function makeDeviceThings(api: Api) {
  const adb = await startAdb();
  const device = await startDevice(adb);
  device.install(shop);
  const env = { ...adb.env, MATINEE_TOKEN: (await api.as('runner')).token };
  const runner = matinee(
    [
      'runner',
      '--platform',
      'android',
      '--engines',
      'android',
      '--name',
      'phones',
      '--url',
      api.url,
    ],
    env,
  );
  try {
    await vi.waitUntil(
      async () => JSON.stringify(await api.get('/ui-tests/engines')).includes('"android"'),
      60_000,
    );
    const { lease, holdTaskId } = await api.post('/ui-device-leases', {
      name: 'Held',
      existingAppId: shop,
    });
    await api.verdict(holdTaskId);
    await vi.waitUntil(
      async () => (await api.get('/ui-device-leases')).leases[0].status === 'active',
      60_000,
    );
    const { snapshot, captureTaskId } = await api.post('/ui-device-snapshots', {
      name: 'Kept',
      deviceLeaseId: lease.id,
    });
    expect((await api.verdict(captureTaskId)).status).toBe('passed');
    return { leaseId: lease.id, snapshotId: snapshot.id };
  } finally {
    await runner.stop();
    device.close();
    await adb.close();
  }
}

/** Sets what is still unset, and ends whatever would go on changing. */
async function settle(api: Api, things: Things) {
  const inHalfAYear = ((new Date().getMonth() + 6) % 12) + 1;
  const schedule = { cron: `0 3 1 ${inHalfAYear} *`, timezone: 'Europe/Berlin' };
  await api.post('/plans', { name: 'Yearly', tests: { folders: ['Shop'] }, schedule });
  const expiresAt = new Date(Date.now() + 60 * 86_400_000).toISOString();
  await api.put(`/ui-tests/${things.test.id}/quarantine`, { owner: 'Payments', expiresAt });
  await api.put('/quotas', { parallelRuns: 9, liveSessions: 9 });
  await api.put('/retention', { runDays: 90, artifactDays: 60 });
  await api.put('/storage', { quotaBytes: 2 ** 30 });
  await api.put('/ui-tests/traffic-policy', { retentionDays: 7 });
  await api.post('/ui-apks?name=shop.apk', readFileSync(join(checkout, 'e2e/api/empty.apk')));
  await api.delete(`/ui-tests/${(await api.post('/ui-tests', { name: 'Deleted', steps: [] })).id}`);
  await api.post('/namespaces', { name: 'other' });
  await api.post('/ui-tests?namespace=other', { name: 'Theirs', steps: [] });

  await api.delete('/companion/pairing-window');
  await api.post(`/runner-tasks/${things.running}/cancel`);
  await api.verdict(things.running);
  await api.post(`/suite-runs/${things.suiteRun.id}/end`, {});
  for (const { sessionId } of (await api.get('/live-sessions')).sessions)
    await api.delete(`/live-sessions/${sessionId}`);
}

/** The text of a file, and of all that is packed in it. */
function textsIn(data: Buffer): string[] {
  if (data.toString('hex', 0, 2) === '1f8b') return textsIn(gunzipSync(data));
  if (data.toString('hex', 0, 4) !== '504b0304') return [data.toString('latin1')];
  return Object.values(unzipSync(data)).flatMap((file) => textsIn(Buffer.from(file)));
}

async function expectNothingOfThisMachine(folder: string) {
  const files = readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => statSync(join(folder, name)).isFile())
    .map((name) => ({ name, data: readFileSync(join(folder, name)) }));
  for await (const entry of readArchive(join(folder, 'backup.tar'), 'The backup'))
    files.push(entry);
  const own = [checkout, `${homedir()}/`, `${tmpdir()}/`, `"${hostname()}"`, `\t${hostname()}\t`];
  const found = files.flatMap(({ name, data }) =>
    own
      .filter((word) => textsIn(data).some((text) => text.includes(word)))
      .map((word) => `${name}: ${word}`),
  );
  expect(found).toEqual([]);
}

/** Fills a new installation through its API, and saves its backup, its replies and its tests as files. */
export async function makeRelease(folder: string) {
  mkdirSync(folder);
  const pages = { '/order': orderPage('order') };
  const env = { ...known.settings, MATINEE_PAIRING_PORT: '0' };
  const [app, platform] = await Promise.all([serveApp(pages), startPlatform({ slots: 6, env })]);
  const { api } = platform;
  try {
    // A trace names the runner's own files.
    const things = await makeThings(api, app.url, (html) => (pages['/page'] = html), {
      recordTrace: false,
    });
    const testId = await makeOrderTest(api, app.url);
    const conversations = await makeAgentThings(api, app.url);
    Object.assign(things, await makeDeviceThings(api));
    const phone = await pairPhone(api);
    await phone.post('/goodbye');
    await settle(api, things);
    await api.get('/ui-tests/triage');
    const isBusy = async () =>
      (
        await platform.sql(
          'SELECT FROM triage.pending UNION ALL SELECT FROM runs.outbox UNION ALL SELECT FROM grid.outbox',
        )
      ).length;
    await vi.waitUntil(async () => !(await isBusy()), 60_000);

    const paths = [
      ...requestsFor(await api.get('/openapi.json'), things)
        .filter(
          ({ method, template, permission }) =>
            method === 'GET' &&
            permission !== 'attempt' &&
            permission !== 'device' &&
            !notStored.test(template),
        )
        .map(({ path, query }) =>
          `${path.replace('/api/v1', '')}?${new URLSearchParams(query)}`.replace(/\?$/, ''),
        ),
      ...things.run.artifacts.map(({ url }) => url.replace('/api/v1', '')),
      ...conversations.map((id) => `/agent/conversations/${id}`),
      ...['', '?version=1', '/versions', '/fingerprints'].map(
        (rest) => `/ui-tests/${testId}${rest}`,
      ),
      '/ui-tests?namespace=other',
      '/ui-tests?deleted=true',
    ];
    const replies = {};
    for (const path of paths) replies[path] = await readReply(api, path);
    const facts = {
      testId,
      signIn: { id: things.signIn.id, cookie: `a=${hidden}` },
      member: { email: things.user.email, password: `${hidden}-password` },
      token: things.token.token,
      phone: { id: phone.id, token: phone.token },
      auditLog: (await readReply(api, '/audit-log?limit=500')).entries,
      replies,
    };
    writeFileSync(join(folder, 'facts.json.gz'), gzipSync(JSON.stringify(facts)));

    for (const args of [
      ['backup', 'backup.tar', '--data', platform.data],
      ['pull', 'tests', '--server', api.url],
      ['package', 'export', 'package.zip', '--folder', 'Shop', '--server', api.url],
    ])
      expect(
        await runMatinee(args, { cwd: folder, env: { ...env, MATINEE_TOKEN: api.token } }),
      ).toMatchObject({ code: 0 });
    await expectNothingOfThisMachine(folder);
  } catch (error) {
    rmSync(folder, { recursive: true });
    throw error;
  } finally {
    await platform.dispose();
    app.close();
  }
}
