import type { Api } from '@matinee/testing/api';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { type App, serveApp, waitAtGate } from './support/app.ts';
import { type Platform, startPlatform } from './support/platform.ts';
import { type Launched, matinee } from './support/processes.ts';

const leaseSeconds = 6;

let platform: Platform;
let api: Api;
let app: App;
let runners: Launched[] = [];

beforeAll(async () => {
  app = await serveApp({
    // It asks every second, which gives a test a clock that doesn't stand still.
    '/gate/frozen': '<script>setInterval(() => fetch("/tick"), 1000)</script>',
  });
  platform = await startPlatform({
    slots: 0,
    env: {
      MATINEE_LEASE_SECONDS: `${leaseSeconds}`,
      MATINEE_NO_RUNNER_SECONDS: '3',
      MATINEE_POOLS: JSON.stringify([{ name: 'burst', engines: ['chromium'] }]),
    },
  });
  ({ api } = platform);
});
afterEach(async () => {
  await Promise.all(runners.map((runner) => runner.stop('SIGKILL')));
  runners = [];
  await expect.poll(() => api.get('/runners')).toEqual({ runners: [] });
});
afterAll(async () => {
  await platform.dispose();
  app.close();
});

async function join(flags: string[] = [], tokenFields = {}, env = {}) {
  const { token } = await api.as('runner', tokenFields);
  const runner = matinee(['runner', '--url', platform.url, ...flags], {
    MATINEE_TOKEN: token,
    ...env,
  });
  runners.push(runner);
  await runner.printed(/Joined the grid/);
  return runner;
}

const visiting = (path: string) => ({ baseUrl: app.url, steps: [{ type: 'goto', url: path }] });

test('a run that no runner can take says so, and ends broken; one that a pool could take waits', async () => {
  const pooled = await api.queue(visiting('/'), { labels: { pool: 'burst' } });
  const unmatched = await api.queue(visiting('/'), { labels: { region: 'moon' } });

  const result = await api.verdict(unmatched);
  expect(result).toMatchObject({
    status: 'broken',
    error: 'No runner with the engine chromium and the labels region=moon came online within 3 s',
  });
  expect(result.resultData.extras.steps).toMatchObject([{ type: 'goto', status: 'skipped' }]);
  expect(await api.get(`/runner-tasks/${pooled}`)).toMatchObject({
    status: 'queued',
    statusReason: 'Waiting for the pool "burst" to start a runner',
  });
  expect(await api.post(`/runner-tasks/${pooled}/cancel`)).toMatchObject({ status: 'cancelled' });

  const session = await api.call('POST', '/live-sessions', { engine: 'firefox' });
  expect(session).toMatchObject({
    status: 409,
    body: {
      code: 'no_runner',
      error: expect.stringContaining('No runner with the engine firefox is online'),
    },
  });
});

test('a browser that is named is never swapped for the engine, also when it runs again', async () => {
  const enginesOf = async (settings: object) => {
    const id = await api.queue(visiting('/'), settings);
    const { taskId } = await api.post(`/runner-tasks/${id}/again`, {});
    const runs = [id, taskId].map((one) => api.post(`/runner-tasks/${one}/cancel`));
    return (await Promise.all(runs)).map(({ engine }) => engine).join();
  };
  expect(await enginesOf({ engine: 'chromium', browser: 'firefox' })).toBe('firefox,firefox');
  expect(await enginesOf({ engine: 'lightweight', browser: 'firefox' })).toBe(
    'lightweight,lightweight',
  );
  expect(await enginesOf({ engines: ['webkit'], browser: 'firefox' })).toBe('webkit,webkit');
});

test('a private runner gets no run that uses a secret', async () => {
  await api.post('/namespaces', { name: 'apart' });
  await join([], { namespace: 'apart' }, { MATINEE_RUNNER_PRIVATE: 'true' });
  const apart = await api.as('editor', { namespace: 'apart' });
  await apart.put('/secrets/KEY', { value: 'a-private-value' });

  const [secret, plain] = await Promise.all([
    apart.run(visiting('/?key={{secret.KEY}}'), { labels: { os: process.platform } }),
    apart.run(visiting('/')),
  ]);
  expect(secret).toMatchObject({
    status: 'broken',
    error: expect.stringContaining('access to secrets'),
  });
  expect(plain.status).toBe('passed');
});

test('a lost runner costs a run an attempt, and a live session none of its steps', async () => {
  const lost = await join(['--slots', '2']);
  const { sessionId } = await api.post('/live-sessions', { startUrl: app.url });
  await api.post(`/live-sessions/${sessionId}/action`, { action: 'tap-element', match: 'Sign in' });
  const taskId = await api.queue({ baseUrl: app.url, steps: [waitAtGate('lost')] });
  await expect.poll(() => app.visits('/gate/lost')).toBe(1);

  await join(['--name', 'second']);
  await lost.stop('SIGKILL');
  app.open('lost');

  expect(await api.verdict(taskId)).toMatchObject({
    status: 'passed',
    flaky: false,
    tries: [{ attempts: 2, runner: 'second' }],
  });
  await expect
    .poll(() => api.get(`/live-sessions/${sessionId}`))
    .toMatchObject({ status: 'ended', endReason: expect.stringContaining('runner was lost') });
  expect(await api.post(`/live-sessions/${sessionId}/save`, { name: 'Rescued' })).toMatchObject({
    actions: 2,
  });
});

test("a runner offers its labels, and its own variables win over those of the shell's other commands", async () => {
  const runner = matinee(['runner', '--labels', 'region=eu,team=qa'], {
    MATINEE_ADMIN_URL: platform.url,
    MATINEE_RUNNER_TOKEN: (await api.as('runner')).token,
    MATINEE_URL: app.url,
    MATINEE_TOKEN: 'wrong',
  });
  runners.push(runner);
  await runner.printed(/Joined the grid/);
  expect((await api.get('/runners')).runners).toMatchObject([
    { labels: { region: 'eu', team: 'qa' } },
  ]);
});

test('a runner with a wrong token says so, and one whose token is revoked leaves', async () => {
  const refused = await matinee(['runner', '--url', platform.url], { MATINEE_TOKEN: 'wrong' })
    .ended;
  expect(refused).toMatchObject({
    code: 1,
    output: expect.stringContaining('refused this runner: The token is wrong'),
  });

  await join([], { name: 'To revoke' });
  const { tokens } = await api.get('/tokens');
  await api.delete(`/tokens/${tokens.find(({ name }) => name === 'To revoke').id}`);
  await expect.poll(() => api.get('/runners')).toEqual({ runners: [] });
});

const joinAs = (name: string) => join(['--name', name, '--slots', '3'], { name });
const visit = (url: string) => ({ type: 'goto', url });
const queue = (...steps: object[]) => api.queue({ baseUrl: app.url, steps });
const jobs = () => platform.sql('SELECT "runnerId" IS NOT NULL AS held FROM grid.jobs');

test('a run and a live session outlast a stall of the services, and the run waits to act', async () => {
  await joinAs('patient');
  const { sessionId } = await api.post('/live-sessions', { startUrl: app.url });
  const clock = await queue(waitAtGate('frozen'), { type: 'wait', ms: 100_000 });
  const taskId = await queue(waitAtGate('stall'), visit('/after-stall'));
  app.open('frozen');
  await expect.poll(() => app.visits('/gate/stall') * app.visits('/tick')).toBeGreaterThan(0);
  const after = (seconds: number) => {
    const ticks = app.visits('/tick') + seconds;
    return expect.poll(() => app.visits('/tick')).toBeGreaterThan(ticks);
  };

  platform.process.child.kill('SIGSTOP');
  try {
    await after(leaseSeconds);
    app.open('stall');
    await after(2);
    expect(app.visits('/after-stall')).toBe(0);
  } finally {
    platform.process.child.kill('SIGCONT');
  }

  expect(await api.verdict(taskId)).toMatchObject({ status: 'passed', tries: [{ attempts: 1 }] });
  expect([app.visits('/gate/stall'), app.visits('/after-stall')]).toEqual([1, 1]);
  await api.post(`/live-sessions/${sessionId}/action`, { action: 'tap-element', match: 'Sign in' });
  await api.delete(`/live-sessions/${sessionId}`);
  await api.post(`/runner-tasks/${clock}/cancel`);
  await expect.poll(jobs).toEqual([]);
});

test("a runner that stood still goes on with the runs that no other took, and doesn't blame the app", async () => {
  const runner = await joinAs('frozen');
  const passing = await queue(waitAtGate('passing'), visit('/after-freeze'));
  const failing = await queue(waitAtGate('failing'), {
    type: 'assertVisible',
    target: 'A message that has gone by now',
    timeoutMs: 100,
  });
  await expect.poll(() => app.visits('/gate/passing') + app.visits('/gate/failing')).toBe(2);

  runner.child.kill('SIGSTOP');
  const frozenAt = performance.now();
  await expect.poll(jobs).toEqual([{ held: false }, { held: false }]);
  await expect.poll(() => performance.now() - frozenAt).toBeGreaterThan(leaseSeconds * 1000);
  app.open('passing');
  app.open('failing');
  runner.child.kill('SIGCONT');

  expect(await api.verdict(passing)).toMatchObject({ status: 'passed', tries: [{ attempts: 1 }] });
  expect(await api.verdict(failing)).toMatchObject({
    status: 'broken',
    error: expect.stringMatching(/^The runner stood still for \d+ s.*A message that has gone/s),
    tries: [{ attempts: 1 }],
  });
  expect(app.visits('/after-freeze')).toBe(1);
  await expect.poll(jobs).toEqual([]);
});

test("a revoked runner's verdict is refused, and another runner does its run", async () => {
  const revoked = await joinAs('revoked');
  const taskId = await queue(waitAtGate('revoked'));
  await expect.poll(() => app.visits('/gate/revoked')).toBe(1);

  // It gets no word of the revocation before its verdict is due.
  revoked.child.kill('SIGSTOP');
  const { tokens } = await api.get('/tokens');
  await api.delete(`/tokens/${tokens.find(({ name }) => name === 'revoked').id}`);
  app.open('revoked');
  revoked.child.kill('SIGCONT');
  await revoked.printed(/Handed a job back/);
  expect(await api.get(`/runner-tasks/${taskId}`)).toMatchObject({ status: 'running' });

  await joinAs('trusted');
  expect(await api.verdict(taskId)).toMatchObject({
    status: 'passed',
    tries: [{ attempts: 2, runner: 'trusted' }],
  });
  await expect.poll(jobs).toEqual([]);
});

test('a job leaves the queue if its runner is lost between its verdict and telling the grid', async () => {
  const runner = await joinAs('lost');
  const taskId = await queue(waitAtGate('reported'));
  await expect.poll(() => app.visits('/gate/reported')).toBe(1);
  await platform.sql('CREATE TABLE grid.jobs_before AS TABLE grid.jobs');
  app.open('reported');
  expect(await api.verdict(taskId)).toMatchObject({ status: 'passed' });
  await expect.poll(jobs).toEqual([]);
  await runner.stop('SIGKILL');

  // No kill can be timed between the two, so the queue is put back as it would have left it.
  await platform.sql('INSERT INTO grid.jobs OVERRIDING SYSTEM VALUE TABLE grid.jobs_before');
  await expect.poll(jobs).toEqual([]);
  expect(await api.verdict(taskId)).toMatchObject({ status: 'passed', tries: [{ attempts: 1 }] });
});
