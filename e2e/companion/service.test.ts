// The service against a scripted phone. Phones call a second replica, and people the platform's own.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Api } from '@matinee/testing/api';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { buildApk } from '../android/simulator/index.ts';
import { connect, transports } from '../mcp/client.ts';
import { serveApp, waitAtGate } from '../platform/support/app.ts';
import { matinee } from '../platform/support/processes.ts';
import { useStudio } from '../studio/support/studio.ts';
import { scratchFolder } from '../support/cli.ts';
import { lacks } from '../support/programs.ts';
import { pairingLink } from './pairing.ts';
import { figures, healthy, openingOf, pairAt, pairPhone, phoneAt, wav } from './phone.ts';
import { startReplica } from './replica.ts';
import { testTheStudio } from './studio.ts';
import { startWebView } from './web-view.ts';

// A scripted phone is silent between its requests, however long the machine takes over those.
const patient = { MATINEE_COMPANION_PRESENCE_SECONDS: '3600' };
const studio = useStudio({ slots: 0, env: { ...patient, MATINEE_PAIRING_PORT: '0' } });
let api: Api;
let replica: Awaited<ReturnType<typeof startReplica>>;

beforeAll(async () => {
  api = studio.platform.api;
  await api.post('/namespaces', { name: 'other' });
  replica = await startReplica(studio.platform, patient);
});
afterAll(() => replica?.stop());

async function newPhone(name?: string) {
  const { id, token } = await pairPhone(api, name);
  return { ...phoneAt(replica.url, id, token), live: `/companion/live/${id}` };
}
const described = async ({ id }) =>
  (await api.get('/companion/devices')).devices.find((device) => device.id === id);
const start = ({ live }, steps: object[] = [{ type: 'back' }], more = {}) =>
  api.post(`${live}/run`, { scenario: { name: 'A scenario', steps, ...more } });
const reportOf = ({ id }) => api.get(`/companion/runs/${id}`);
const statusOf = async (...request: Parameters<Api['call']>) => (await api.call(...request)).status;
const passed = { status: 'passed', durationMs: 5 };
const crash = {
  id: 'a',
  at: 1e12,
  appVersion: '0.1.0',
  thread: 'main',
  message: 'Boom',
  stack: 'at \0',
};

describe('pairing', () => {
  test('a code pairs one phone, and not once it is old', async () => {
    const { url, code } = Object.fromEntries(
      new URL(await pairingLink(studio.platform)).searchParams,
    );
    expect(url).toBe(api.url);
    const both = await Promise.all([pairAt(api.url, code), pairAt(replica.url, code)]);
    expect(both.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([200, 401]);

    const old = await api.post('/companion/pairings', { url: api.url });
    await studio.platform.sql(
      `UPDATE companion.pairings SET "expiresAt" = "expiresAt" - interval '5 minutes'`,
    );
    expect((await pairAt(api.url, old.code)).status).toBe(401);
  });

  test("a phone's token is refused on every other phone's routes, and on every operator's", async () => {
    const [phone, other] = [await newPhone(), await newPhone()];
    const job = await start(other);
    const runner = await api.as('runner');
    const { paths } = await api.get('/openapi.json');
    const wrong = [];
    const counts = { device: 0, operator: 0 };
    for (const [template, methods] of Object.entries(paths)) {
      for (const [method, { 'x-rules': rules }] of Object.entries(methods)) {
        if (rules.permission === 'public') continue;
        const isPhones = rules.permission === 'device';
        counts[isPhones ? 'device' : 'operator'] += 1;
        const values = { id: isPhones ? other.id : phone.id, jobId: job.id, queue: 'run' };
        const path = template.replaceAll(/\{(\w+)\}/g, (_whole, name) => values[name] ?? 'a');
        const callers = isPhones
          ? [
              [phone, 403],
              [runner, 401],
              [api, 401],
            ]
          : [[phone, 401]];
        for (const [{ token }, refusal] of callers) {
          const headers = { authorization: `Bearer ${token}` };
          const { status } = await fetch(api.url + path, { method: method.toUpperCase(), headers });
          if (status !== refusal) wrong.push(`${method} ${template} gave ${status}`);
        }
      }
    }
    expect(wrong).toEqual([]);
    expect(counts.device).toBeGreaterThan(12);
    expect(counts.operator).toBeGreaterThan(180);
    const mcp = { method: 'POST', headers: { authorization: `Bearer ${phone.token}` }, body: '{}' };
    expect((await fetch(`${api.url}/mcp`, mcp)).status).toBe(401);
    expect((await pairAt(api.url, phone.token)).status).toBe(401);
    const signIn = { method: 'POST', body: JSON.stringify({ token: phone.token }) };
    expect((await fetch(`${api.url}/api/v1/auth/sign-in`, signIn)).status).toBe(401);
    // Nor does its own path lead to another's job.
    for (const path of ['ack', 'result'])
      expect((await phone.call('POST', `/jobs/${job.id}/${path}`)).status).toBe(404);
    expect((await reportOf(job)).status).toBe('queued');
  });

  test("the window serves the phones' routes and nothing else, until its time is up", async () => {
    expect(await statusOf('POST', '/companion/pairings', {})).toBe(409);
    expect(await statusOf('POST', '/companion/address-check', { url: replica.url })).toBe(400);
    expect(await statusOf('PUT', '/companion/pairing-window', { address: 'lan' })).toBe(400);

    await api.put('/companion/pairing-window', { address: '127.0.0.1' });
    const { url, code } = await api.post('/companion/pairings', {});
    expect(await api.post('/companion/address-check', { url })).toEqual({ reachable: true });
    const { deviceId, token } = await (await pairAt(url, code)).json();
    const phone = phoneAt(url, deviceId, token);
    await phone.hello();
    const bridge = await phone.bridge(studio.platform.port);
    for (const path of [
      '/',
      '/metrics',
      '/readyz',
      '/api/v1/ui-tests',
      '/api/v1/companion/devices',
    ]) {
      const { status } = await fetch(url + path, {
        headers: { authorization: `Bearer ${api.token}` },
      });
      expect([path, status]).toEqual([path, 404]);
    }

    const cutOff = once(bridge, 'close');
    await api.put('/companion/pairing-window', { address: '127.0.0.1', minutes: 0.001 });
    await cutOff;
    expect(await api.get('/companion/addresses')).toMatchObject({ addresses: [] });
    await phoneAt(api.url, deviceId, token).hello();
  });
});

describe('queues', () => {
  test('a job reaches a waiting phone, comes again until it is taken, and ends once', async () => {
    const phone = await newPhone();
    for (const queue of ['run', 'load', 'fuzz', 'control'])
      expect((await phone.next(queue, 0)).status).toBe(204);
    expect((await phone.next('run', 26)).status).toBe(400);

    const waiting = phone.next('run');
    const steps = [{ type: 'fill', target: { testId: 'user', scope: 'Form' }, value: '{{who}}' }];
    const run = await start(phone, steps, { vars: { who: 'Ada' } });
    const { body: job } = await waiting;
    expect(job).toMatchObject({ id: run.id, consent: ['app-state'] });
    expect(job.steps).toEqual([
      {
        type: 'fill',
        target: { id: 'user', scope: { any: 'Form' } },
        value: 'Ada',
        timeoutMs: 10_000,
      },
    ]);
    expect((await phone.next('run', 0)).body).toEqual(job);
    await phone.post(`/jobs/${job.id}/ack`);
    await phone.post(`/jobs/${job.id}/ack`);
    expect((await phone.next('run', 0)).status).toBe(204);

    const ending = api.get(`/companion/runs/${run.id}?wait=25`);
    await phone.finish(job, { steps: [{ status: 'failed', durationMs: 9, error: 'Not found' }] });
    await phone.finish(job, { steps: [passed] });
    expect(await ending).toMatchObject({ status: 'failed', error: 'Step 1 (fill): Not found' });
    expect((await api.get(`/companion/usage?deviceId=${phone.id}`)).usage).toMatchObject([
      { passed: 0, failed: 1, broken: 0 },
    ]);
  });

  test('a cancel, a restart of the app, a goodbye and a revocation each end its jobs', async () => {
    const phone = await newPhone();
    const cancelled = await start(phone);
    await phone.take('run');
    await api.post(`/companion/runs/${cancelled.id}/cancel`);
    expect((await phone.take('control')).command).toEqual({ type: 'cancel', jobId: cancelled.id });
    await expect(phone.finish(cancelled, { steps: [passed] })).rejects.toThrow('job_over');

    const [taken, queued] = [await start(phone), await start(phone)];
    await phone.take('run');
    await phone.hello();
    expect((await reportOf(taken)).status).toBe('running');
    await phone.hello({ boot: 'second' });
    expect(await reportOf(taken)).toMatchObject({
      status: 'broken',
      error: 'The companion app was restarted',
    });
    expect((await reportOf(queued)).status).toBe('queued');

    const held = phone.next('load');
    await phoneAt(api.url, phone.id, phone.token).post('/goodbye');
    expect((await held).body.code).toBe('hello_needed');
    expect(await described(phone)).toMatchObject({ online: false, capabilities: [] });
    expect((await reportOf(queued)).status).toBe('broken');
    await expect(start(phone)).rejects.toThrow('phone_offline');

    await phone.hello();
    const [again, bridge] = [phone.next('load'), await phone.bridge(studio.platform.port)];
    await Promise.all([once(bridge, 'close'), api.delete(`/companion/devices/${phone.id}`)]);
    expect((await again).status).toBe(401);
    expect((await reportOf(cancelled)).status).toBe('cancelled');
  });

  test("a saved test runs, and what a phone can't honour is refused by name", async () => {
    const phone = await newPhone();
    const runSaved = async (fields: object) => {
      const saved = { name: 'Saved', platform: 'android', app: 'com.example.shop', ...fields };
      return api.post(`${phone.live}/run`, { uiTestId: (await api.post('/ui-tests', saved)).id });
    };
    const steps = [{ type: 'launch', key: 'a' }, { type: 'sms' }];
    await runSaved({ steps, tags: ['smoke'] });
    expect(await phone.take('run')).toMatchObject({
      consent: ['app-state', 'messages'],
      steps: [{ app: 'com.example.shop' }, { timeoutMs: 60_000 }],
    });
    for (const [fields, cause] of [
      [{ steps, after: steps }, 'after'],
      [{ steps: [{ type: 'clearData' }] }, 'clearData'],
      [{ steps: [{ type: 'assertText', target: 'a', value: 'b', not: true }] }, 'steps[0].not'],
      [{ steps: [{ type: 'click', target: { role: 'button' } }] }, 'role'],
      [{ steps: [{ type: 'fill', target: 'a', value: '{{secret.A}}' }] }, 'secrets are never'],
      [{ vars: { v: '' }, steps: [{ type: 'assertHidden', target: '{{v}}' }] }, '{{v}} is empty'],
    ] as const)
      await expect(runSaved(fields)).rejects.toThrow(cause);
  });

  test("a load job is capped by the phone's heat and battery", async () => {
    const phone = await newPhone();
    const request = { url: `${api.url}/healthz?key=hush`, headers: { authorization: 'hush' } };
    const saved = await api.post('/companion/load-tests', {
      name: 'Load',
      request,
      users: 40,
      seconds: 1,
    });
    const run = () => api.post(`${phone.live}/load`, { loadTestId: saved.id });
    for (const status of [{ thermal: 'severe' }, { battery: 19 }]) {
      expect((await phone.post('/status', { ...healthy, ...status })).maxUsers).toBe(0);
      await expect(run()).rejects.toThrow('no_headroom');
    }
    await phone.post('/status', { battery: 19, charging: true, thermal: 'moderate' });
    const { id } = await run();
    const job = await phone.take('load');
    expect(job).toMatchObject({ users: 10, request: { method: 'GET', ...request } });
    await phone.finish(job, { load: { ...figures, failed: 3, firstError: 'Status 500' } });
    const outcome = await api.get(`/companion/run-results/${id}`);
    expect(outcome).toMatchObject({
      status: 'failed',
      users: 10,
      askedUsers: 40,
      load: { p95Ms: 31 },
    });
    expect(JSON.stringify([outcome, await api.get('/companion/load-tests')])).not.toContain('hush');
  });

  test.skipIf(lacks('aapt2'))('an install gives its phone the APK', async () => {
    const phone = await newPhone();
    using folder = scratchFolder();
    await buildApk(join(folder.path, 'shop.apk'), 1);
    const apk = readFileSync(join(folder.path, 'shop.apk'));
    expect(await statusOf('POST', `${phone.live}/install`, wav())).toBe(400);
    await api.post(`${phone.live}/install`, apk);
    const job = await phone.take('install');
    expect((await phone.call('GET', `/jobs/${job.id}/file`)).bytes).toEqual(apk);
    await phone.finish(job);
    expect((await api.get(`/companion/run-results/${job.id}`)).status).toBe('passed');
  });
});

describe('sound', () => {
  test('the window is bounded, read in order, and dropped when listening ends', async () => {
    const phone = await newPhone();
    void phone.serve('control', () => undefined);
    const push = async (data: Buffer, type = 'audio/pcm', rate = 16_000) =>
      (await phone.call('POST', `/audio?rate=${rate}&ch=1`, data, type)).status;
    const read = (since = '0') => api.call('GET', `${phone.live}/audio?since=${since}`);
    expect(await push(Buffer.alloc(2))).toBe(409);
    await api.post(`${phone.live}/control`, { type: 'audio', on: true });
    expect(await push(Buffer.alloc(2 ** 18 + 2))).toBe(413);
    expect(await push(Buffer.alloc(2), 'text/plain')).toBe(415);

    for (let chunk = 1; chunk <= 18; chunk++) await push(Buffer.alloc(2 ** 18, chunk));
    await push(Buffer.from('ab'), 'audio/pcm', 8000);
    const { bytes, headers } = await read();
    expect([bytes.length / 2 ** 18, bytes[0], bytes.at(-1)]).toEqual([15, 4, 18]);
    expect([headers.get('x-audio-rate'), headers.get('x-audio-channels')]).toEqual(['16000', '1']);
    const rest = await read(headers.get('x-audio-next-seq'));
    expect([rest.body, rest.headers.get('x-audio-rate')]).toEqual(['ab', '8000']);

    await api.post(`${phone.live}/control`, { type: 'audio', on: false });
    expect(await push(Buffer.alloc(2))).toBe(409);
    expect(await studio.platform.sql('SELECT FROM companion.audio_chunks')).toEqual([]);
    await phone.post('/goodbye');
  });

  test("a run's clips, a crash and usage are read over MCP", async () => {
    const phone = await newPhone();
    const hello = await api.post('/companion/clips?name=hello.wav', wav());
    const unplayed = await api.post('/companion/clips?name=other.wav', wav());
    expect(await statusOf('POST', '/companion/clips?name=a.html', wav())).toBe(415);
    await expect(start(phone, [{ type: 'playAudio', clipId: 'a' }])).rejects.toThrow('not found');
    await start(phone, [
      { type: 'playAudio', clipId: hello.id },
      { type: 'recordAudio', ms: 100 },
    ]);
    const job = await phone.take('run');
    expect((await phone.call('GET', `/jobs/${job.id}/clips/${hello.id}`)).bytes).toEqual(wav());
    expect((await phone.call('GET', `/jobs/${job.id}/clips/${unplayed.id}`)).status).toBe(404);
    const keep = () => phone.post(`/jobs/${job.id}/clips?step=1`, wav(), 'audio/wav');
    const kept = await keep();
    expect(await keep()).toEqual(kept);
    await phone.finish(job, { steps: [passed, { ...passed, clipId: kept.id }] });
    await Promise.all([phone.post('/crashes', crash), phone.post('/crashes', crash)]);

    await using agent = await connect(transports['Streamable HTTP'](api, 'companion'));
    const [report] = (await agent.use('grid_scenario_reports', { runId: job.id })).runs;
    expect(report).toMatchObject({
      status: 'passed',
      steps: [{ clipId: hello.id }, { clipId: kept.id }],
      clips: [{ name: 'hello.wav' }, { contentType: 'audio/wav', size: wav().length }],
    });
    expect((await api.call('GET', report.clips[1].url)).bytes).toEqual(wav());
    const deviceId = phone.id;
    expect((await agent.use('companion_clips_list')).clips).toHaveLength(3);
    expect((await agent.use('companion_crashes_list', { deviceId })).crashes).toMatchObject([
      { message: 'Boom', stack: crash.stack },
    ]);
    expect((await agent.use('companion_usage_list', { deviceId })).usage).toMatchObject([
      { passed: 1 },
    ]);
    expect((await agent.use('grid_run_results', { deviceId })).results).toEqual([]);
    expect((await api.get('/storage')).parts.phones).toBe(wav().length);
  });
});

test('the relay takes one runner at a time, from its own namespace, and a saved test passes through it', async () => {
  const [phone, port, app] = await Promise.all([newPhone(), startWebView(), serveApp()]);
  onTestFinished(() => app.close());
  const relay = `${api.url.replace('http', 'ws')}/api/v1/companion/cdp/${phone.id}`;
  const [ours, shared, theirs] = await Promise.all(
    [{}, { shared: true }, { namespace: 'other' }].map((fields) => api.as('runner', fields)),
  );
  const bridged = async (asker: Api) =>
    (await asker.get('/companion/cdp-devices')).devices.map(({ id }) => id);
  expect((await openingOf(relay, ours.token)).text).toContain('phone_cannot');
  const bridge = await phone.bridge(port);
  await expect.poll(() => bridged(ours)).toEqual([phone.id]);
  expect(await bridged(theirs)).toEqual([]);
  expect((await openingOf(relay, theirs.token)).status).toBe(404);
  expect((await openingOf(relay, shared.token)).status).toBe(403);

  const runnerOn = (name: string) => {
    const env = {
      MATINEE_TOKEN: ours.token,
      MATINEE_RUNNER_CDP_ENDPOINT: relay,
      MATINEE_RUNNER_CDP_OWN_NETWORK: '1',
    };
    const runner = matinee(['runner', '--url', api.url, '--name', name, '--slots', '1'], env);
    onTestFinished(() => void runner.stop('SIGKILL'));
    return runner;
  };
  const first = runnerOn('first');
  const signIn = [
    { type: 'goto', url: '/' },
    { type: 'fill', target: { label: 'Username' }, value: 'Ada' },
    { type: 'click', target: 'Sign in' },
    { type: 'assertText', target: { css: '#msg' }, value: 'Welcome, Ada' },
  ];
  const queue = (steps: object[]) =>
    api.queue({ baseUrl: app.url, steps, timeoutMs: 60_000 }, { labels: { phone: phone.id } });
  const runs = [await queue([waitAtGate('second')]), await queue(signIn)];
  await expect.poll(() => app.visits('/gate/second')).toBe(1);
  const second = runnerOn('second');
  await second.printed(/already attached/);
  await second.stop('SIGKILL');
  app.open('second');
  // The runner lets go after the first, and attaches again at once.
  for (const run of runs) expect(await api.verdict(run)).toMatchObject({ status: 'passed' });
  await first.stop('SIGKILL');

  // A message in either direction can be larger than the broker's.
  await expect.poll(async () => (await described(phone)).attachedBy).toBeUndefined();
  const socket = new WebSocket(relay, { headers: { authorization: `Bearer ${ours.token}` } });
  await once(socket, 'open');
  const long = 'abcdefg'.repeat(250_000);
  socket.send(JSON.stringify({ id: 1, method: long }));
  expect(JSON.parse(String((await once(socket, 'message'))[0])).error.message).toContain(long);
  bridge.close();
  await once(socket, 'close');
  await expect.poll(() => bridged(ours)).toEqual([]);
  const [day] = (await api.get(`/companion/usage?deviceId=${phone.id}`)).usage;
  expect(day.attachedMs).toBeGreaterThan(0);
});

testTheStudio(studio);

// Last, because this replica ages out every silent phone.
test('a phone that falls silent ages out, and its run is broken', async () => {
  const phone = await newPhone();
  const run = await start(phone);
  await phone.take('run');
  const impatient = await startReplica(studio.platform, {
    MATINEE_COMPANION_PRESENCE_SECONDS: '0.3',
  });
  onTestFinished(impatient.stop);
  await expect
    .poll(() => reportOf(run))
    .toMatchObject({
      status: 'broken',
      error: expect.stringMatching(/stopped answering|disconnected/),
    });
  expect((await described(phone)).online).toBe(false);
  await expect(phone.post('/status', healthy)).rejects.toThrow('hello_needed');
});
