import type { Api } from '@matinee/testing/api';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { type App, serveApp, waitAtGate } from './support/app.ts';
import { type Platform, startPlatform } from './support/platform.ts';
import { type Launched, matinee } from './support/processes.ts';

let platform: Platform;
let api: Api;
let app: App;
let runners: Launched[] = [];

beforeAll(async () => {
  app = await serveApp();
  const pools = JSON.stringify([
    { name: 'special', engines: ['chromium'], labels: { gpu: 'yes' } },
    { name: 'burst', engines: ['chromium'] },
  ]);
  platform = await startPlatform({
    slots: 0,
    env: { MATINEE_LEASE_SECONDS: '8', MATINEE_NO_RUNNER_SECONDS: '3', MATINEE_POOLS: pools },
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
  expect(await api.get('/ui-tests/engines')).toMatchObject({
    engines: [{ engine: 'chromium', runners: 0 }],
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

test('a run that waits for a busy runner is not given up, and namespaces take turns', async () => {
  await api.post('/namespaces', { name: 'other' });
  const other = await api.as('editor', { namespace: 'other' });
  await join(['--slots', '1', '--labels', 'region=eu,team=qa'], { shared: true });
  const first = await api.queue(
    { baseUrl: app.url, steps: [waitAtGate('busy')] },
    { labels: { region: 'eu' } },
  );
  await expect.poll(() => app.visits('/gate/busy')).toBe(1);
  expect((await other.get('/runners')).runners).toMatchObject([
    { busy: 1, labels: { region: 'eu', team: 'qa' } },
  ]);

  const many = await api.queue({
    ...visiting('/turn/many'),
    rows: [{ n: '1' }, { n: '2' }, { n: '3' }],
  });
  const one = await other.queue(visiting('/turn/one'));
  // This one's end shows that the time limit has passed for the others too.
  await api.verdict(await api.queue(visiting('/'), { labels: { region: 'moon' } }));
  expect(await other.get(`/runner-tasks/${one}`)).toMatchObject({
    status: 'queued',
    statusReason: 'Waiting for a free slot on a runner',
  });

  app.open('busy');
  for (const taskId of [first, many])
    expect(await api.verdict(taskId)).toMatchObject({ status: 'passed' });
  expect(app.requests.map(({ url }) => url).filter((url) => url.startsWith('/turn/'))).toEqual([
    '/turn/one',
    '/turn/many',
    '/turn/many',
    '/turn/many',
  ]);
});

test("a runner sees only its namespace's jobs, and a private one gets no secrets", async () => {
  await api.post('/namespaces', { name: 'apart' });
  await join([], { namespace: 'apart' }, { MATINEE_RUNNER_PRIVATE: 'true' });
  const apart = await api.as('editor', { namespace: 'apart' });
  await apart.put('/secrets/KEY', { value: 'a-private-value' });

  expect(await api.get('/runners')).toEqual({ runners: [] });
  const [foreign, secret, plain] = await Promise.all([
    api.run(visiting('/'), { labels: { os: process.platform } }),
    apart.run(visiting('/?key={{secret.KEY}}'), { labels: { os: process.platform } }),
    apart.run(visiting('/')),
  ]);
  expect(foreign.status).toBe('broken');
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

test("a runner's own variables win over those of the shell's other commands", async () => {
  const runner = matinee(['runner'], {
    MATINEE_ADMIN_URL: platform.url,
    MATINEE_RUNNER_TOKEN: (await api.as('runner')).token,
    MATINEE_URL: app.url,
    MATINEE_TOKEN: 'wrong',
  });
  runners.push(runner);
  await runner.printed(/Joined the grid/);
  expect((await api.get('/runners')).runners).toHaveLength(1);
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

test('each job counts for one pool, for an autoscaler that has a shared token', async () => {
  const scaler = await api.as('runner', { shared: true });
  const demand = () =>
    Promise.all(
      ['burst', 'special'].map(async (name) => (await scaler.get(`/pools/${name}`)).jobs),
    );
  const rows = [{ n: '1' }, { n: '2' }, { n: '3' }];
  const tasks = [
    await api.queue({ baseUrl: app.url, rows, steps: [waitAtGate('pools')] }),
    await api.queue({ ...visiting('/'), rows, lock: 'one at a time' }),
    await api.queue(visiting('/'), { labels: { gpu: 'yes' } }),
  ];
  expect(await demand()).toEqual([4, 1]);
  await api.put('/quotas', { parallelRuns: 2 });
  expect((await demand()).reduce((a, b) => a + b)).toBe(2);
  await api.put('/quotas', { parallelRuns: null });

  await join(['--slots', '2', '--labels', 'pool=burst'], { shared: true });
  await expect
    .poll(() => scaler.get('/pools/burst'))
    .toEqual({ name: 'burst', queued: 2, running: 2, jobs: 4 });
  expect((await (await api.as('runner')).call('GET', '/pools/burst')).status).toBe(403);
  for (const taskId of tasks) await api.post(`/runner-tasks/${taskId}/cancel`);
  await expect.poll(demand).toEqual([0, 0]);
});
