// What takes more than the service's own tests: the gateway, MCP, triage, a runner and the studio.
// Phones call a second replica, and people the platform's own.
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Api } from '@matinee/testing/api';
import { lacks } from '@matinee/testing/programs';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { WebSocket } from 'ws';
import { openingOf, pairAt, pairPhone, phoneAt, wav } from '../../services/companion/test/phone.ts';
import { buildApk } from '../android/simulator/index.ts';
import { connect, transports } from '../mcp/client.ts';
import { serveApp, waitAtGate } from '../platform/support/app.ts';
import { matinee } from '../platform/support/processes.ts';
import { useStudio } from '../studio/support/studio.ts';
import { scratchFolder } from '../support/cli.ts';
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

test("triage and a JUnit report have a phone's failure", async () => {
  const phone = await newPhone();
  const steps = [{ type: 'assertVisible', target: 'Basket' }];
  const { id: uiTestId } = await api.post('/ui-tests', {
    name: 'Basket',
    platform: 'android',
    steps,
  });
  const { id } = await api.post(`${phone.live}/run`, { uiTestId });
  const failed = { status: 'failed', durationMs: 9, error: 'Nothing matches "Basket"' };
  await phone.finish(await phone.take('run'), { steps: [failed] });
  await expect
    .poll(async () => (await api.get('/ui-tests/triage')).tests)
    .toContainEqual(
      expect.objectContaining({
        uiTestId,
        failRate: 1,
        lastFailure: expect.objectContaining({ id, cause: expect.stringContaining('Basket') }),
      }),
    );
  expect(await api.get(`/runner-tasks/${id}/report?format=junit`)).toMatch(
    /<failure.*Nothing matches/,
  );
});

testTheStudio(studio);
