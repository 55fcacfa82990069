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
  platform = await startPlatform({ slots: 0, env: { MATINEE_LEASE_SECONDS: `${leaseSeconds}` } });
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

async function join(name: string) {
  const { token } = await api.as('runner', { name });
  const runner = matinee(['runner', '--url', platform.url, '--name', name, '--slots', '3'], {
    MATINEE_TOKEN: token,
  });
  runners.push(runner);
  await runner.printed(/Joined the grid/);
  return runner;
}

const visit = (url: string) => ({ type: 'goto', url });
const queue = (...steps: object[]) => api.queue({ baseUrl: app.url, steps });
const jobs = () => platform.sql('SELECT "runnerId" IS NOT NULL AS held FROM grid.jobs');

test('a run and a live session outlast a stall of the services, and the run waits to act', async () => {
  await join('patient');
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
  const runner = await join('frozen');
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
  const revoked = await join('revoked');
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

  await join('trusted');
  expect(await api.verdict(taskId)).toMatchObject({
    status: 'passed',
    tries: [{ attempts: 2, runner: 'trusted' }],
  });
  await expect.poll(jobs).toEqual([]);
});

test('a job leaves the queue if its runner is lost between its verdict and telling the grid', async () => {
  const runner = await join('lost');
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
