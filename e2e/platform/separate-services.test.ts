import { afterAll, beforeAll, expect, test } from 'vitest';
import { type App, serveApp, waitAtGate } from './support/app.ts';
import { expectMainJob } from './support/main-job.ts';
import { launchService, startSeparateServices } from './support/separate-services.ts';

let cluster: Awaited<ReturnType<typeof startSeparateServices>>;
let app: App;

beforeAll(async () => {
  app = await serveApp();
  cluster = await startSeparateServices({ MATINEE_LEASE_SECONDS: '120' });
  const { url, token } = await cluster.api.as('runner');
  await cluster.start('runner', {
    MATINEE_URL: url,
    MATINEE_TOKEN: token,
    MATINEE_RUNNER_SLOTS: '2',
  });
  await cluster.services.runner.printed(/Joined the grid/);
});
afterAll(async () => {
  await cluster.dispose();
  app.close();
});

test('each service is alive and ready', async () => {
  for (const { httpPort } of Object.values(cluster.ports)) {
    for (const path of ['healthz', 'readyz'])
      expect((await fetch(`http://127.0.0.1:${httpPort}/${path}`)).status).toBe(200);
  }
});

test('records, saves, replays and exports a flow', async () => {
  await expectMainJob(cluster.api, app.url);
});

test('a run goes on, once, while the grid and its owner are killed and come back', async () => {
  const taskId = await cluster.api.queue({ baseUrl: app.url, steps: [waitAtGate('outage')] });
  await expect.poll(() => app.visits('/gate/outage')).toBe(1);
  await Promise.all(['grid', 'runs'].map((name) => cluster.services[name].stop('SIGKILL')));

  expect(await cluster.api.call('GET', `/runner-tasks/${taskId}`)).toMatchObject({
    status: 503,
    body: { code: 'unavailable' },
  });
  expect((await fetch(`${cluster.api.url}/readyz`)).status).toBe(503);
  app.open('outage');
  await cluster.start('runs');
  const submittedMeanwhile = await cluster.api.queue({ steps: [{ type: 'goto', url: app.url }] });
  await cluster.start('grid');

  expect(await cluster.api.verdict(taskId)).toMatchObject({
    status: 'passed',
    tries: [{ attempts: 1 }],
  });
  expect(await cluster.api.verdict(submittedMeanwhile)).toMatchObject({ status: 'passed' });
  expect(app.visits('/gate/outage')).toBe(1);
});

test('a live action gives its answer although the grid is killed while it waits', async () => {
  const { sessionId } = await cluster.api.post('/live-sessions', { startUrl: app.url });
  const acting = cluster.api.post(`/live-sessions/${sessionId}/action`, {
    step: waitAtGate('answer'),
  });
  await expect.poll(() => app.visits('/gate/answer')).toBe(1);
  await cluster.services.grid.stop('SIGKILL');
  app.open('answer');
  await cluster.start('grid');

  expect(await acting).toMatchObject({ result: { status: 'passed' } });
  expect(app.visits('/gate/answer')).toBe(1);
  await cluster.api.delete(`/live-sessions/${sessionId}`);
});

test('a runner that is told to stop finishes its run first, and ends its live session with the recording kept', async () => {
  const { sessionId } = await cluster.api.post('/live-sessions', { startUrl: app.url });
  const taskId = await cluster.api.queue({ baseUrl: app.url, steps: [waitAtGate('draining')] });
  await expect.poll(() => app.visits('/gate/draining')).toBe(1);

  const stopped = cluster.services.runner.stop();
  await expect
    .poll(async () => (await cluster.api.get('/runners')).runners[0]?.status)
    .toBe('draining');
  await expect
    .poll(() => cluster.api.get(`/live-sessions/${sessionId}`))
    .toMatchObject({
      status: 'ended',
      endReason: expect.stringContaining('shut down'),
      steps: [{ type: 'goto' }],
    });
  app.open('draining');

  expect(await cluster.api.verdict(taskId)).toMatchObject({
    status: 'passed',
    tries: [{ attempts: 1 }],
  });
  expect(await stopped).toMatchObject({ code: 0 });
});

test('each service stops cleanly on SIGTERM, and has logged only JSON', async () => {
  for (const [name, service] of Object.entries(cluster.services)) {
    const { code, output } = await service.stop();
    expect({ name, code }).toEqual({ name, code: 0 });
    for (const line of output.trim().split('\n'))
      expect(JSON.parse(line)).toMatchObject({ service: name, level: expect.any(String) });
  }
});

test('a service with a bad setting says which', async () => {
  const { code, output } = await launchService('recordings', { MATINEE_SERVICE_KEY: 'short' })
    .ended;
  expect(code).toBe(1);
  expect(output).toMatch(/The recordings service has a bad setting\. MATINEE_\w+: /);
});
