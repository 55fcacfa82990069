import { readFileSync } from 'node:fs';
import { credentials } from '@grpc/grpc-js';
import { connect } from '@nats-io/transport-node';
import { Client } from 'pg';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { RecordingsClient } from '../../libs/contracts/src/generated/matinee/v1/recordings.ts';
import { type App, serveApp, waitAtGate } from './support/app.ts';
import { stopWhileBusy } from './support/busy-stop.ts';
import { expectMainJob } from './support/main-job.ts';
import { type Platform, startPlatform } from './support/platform.ts';
import { descendantsOf, matinee, scratchFolder, stillAlive } from './support/processes.ts';

const env = { MATINEE_LEASE_SECONDS: '10' };
const onLinux = process.platform === 'linux';
let platform: Platform;
let app: App;

beforeAll(async () => {
  app = await serveApp();
  platform = await startPlatform({ env });
});
afterAll(async () => {
  await platform.dispose();
  app.close();
});

const restart = async () =>
  (platform = await startPlatform({ data: platform.data, port: platform.port, env }));

test('records, saves, replays and exports a flow, and has it all after a restart', async () => {
  const { uiTestId, result } = await expectMainJob(platform.api, app.url);
  const children = descendantsOf(platform.process.child.pid);

  expect(await stopWhileBusy(platform)).toMatchObject({ code: 0 });
  await expect.poll(() => stillAlive(children)).toEqual([]);
  await restart();

  expect(await platform.api.get(`/ui-tests/${uiTestId}`)).toMatchObject({
    name: 'Login flow',
    baseUrl: app.url,
  });
  expect(await platform.api.get(`/runner-tasks/${result.id}`)).toEqual(result);
  for (const { url, size } of result.artifacts)
    expect((await platform.api.call('GET', url)).bytes).toHaveLength(size);
});

test("a queued run isn't given up for the time in which the platform was stopped", async () => {
  const taskId = await platform.api.queue(
    { steps: [{ type: 'goto', url: app.url }] },
    { labels: { region: 'moon' } },
  );
  const age = `UPDATE grid.jobs SET "unmatchedSince" = now() - interval '1 day' WHERE "unmatchedSince" IS NOT NULL RETURNING id`;
  await expect.poll(() => platform.sql(age)).toHaveLength(1);
  await platform.process.stop();
  await restart();
  expect(await platform.api.get(`/runner-tasks/${taskId}?wait=1`)).toMatchObject({
    status: 'queued',
  });
  await platform.api.post(`/runner-tasks/${taskId}/cancel`);
});

test.skipIf(!onLinux)(
  'leaves no child after SIGKILL, and finishes the run that it had begun',
  async () => {
    const taskId = await platform.api.queue({ baseUrl: app.url, steps: [waitAtGate('killed')] });
    await expect.poll(() => app.visits('/gate/killed')).toBe(1);
    const children = descendantsOf(platform.process.child.pid);
    expect(children.map(({ name }) => name)).toEqual(
      expect.arrayContaining(['postgres', 'nats-server']),
    );

    await platform.process.stop('SIGKILL');
    await expect.poll(() => stillAlive(children)).toEqual([]);
    app.open('killed');
    await restart();

    const result = await platform.api.verdict(taskId);
    expect(result).toMatchObject({ status: 'passed', flaky: false, tries: [{ attempts: 2 }] });
    expect(result.resultData.extras.notes).toContainEqual(
      expect.stringContaining('A runner was lost'),
    );
  },
);

test.skipIf(!onLinux)('starts its database, broker and runner again when they die', async () => {
  const { pid } = platform.process.child;
  const children = descendantsOf(pid).filter(({ parent }) => parent === pid);
  expect(children).toHaveLength(3);
  for (const child of children) process.kill(child.pid, 'SIGKILL');
  await expect.poll(() => stillAlive(children)).toEqual([]);

  await expect.poll(async () => (await fetch(`${platform.url}/readyz`)).status).toBe(200);
  expect(await platform.api.run({ steps: [{ type: 'goto', url: app.url }] })).toMatchObject({
    status: 'passed',
  });
});

test('refuses a second instance on the same folder or port, and lives beside one that has its own', async () => {
  const sameFolder = await matinee(['up', '--port', '0', '--data', platform.data]).ended;
  expect(sameFolder).toMatchObject({
    code: 2,
    output: expect.stringContaining('Another Matinee is using the data folder'),
  });

  const data = scratchFolder();
  const samePort = await matinee(['up', '--port', String(platform.port), '--data', data]).ended;
  expect(samePort).toMatchObject({
    code: 2,
    output: expect.stringContaining(`Port ${platform.port} is in use`),
  });

  const other = await startPlatform({ data, env: { MATINEE_UI_TESTS_INPROCESS: 'false' } });
  expect(await other.api.get('/ui-tests')).toMatchObject({ tests: [] });
  expect(await other.api.get('/runners')).toEqual({ runners: [] });
  expect((await platform.api.get('/runners')).runners).toHaveLength(1);
  await other.dispose();
});

test.skipIf(!onLinux)('listens on loopback only', () => {
  const ports = Object.values(platform.servicePorts()).flatMap(({ httpPort, grpcPort }) =>
    [httpPort, grpcPort ?? []].flat(),
  );
  ports.push(Number(new URL(platform.databaseUrl()).port), natsPort());
  const listeners = ['tcp', 'tcp6']
    .flatMap((table) => [
      ...readFileSync(`/proc/net/${table}`, 'utf8').matchAll(/: (\w+):(\w{4}) \S+ 0A /g),
    ])
    .filter(([, , port]) => ports.includes(Number.parseInt(port, 16)));
  expect(listeners.map(([, address]) => address)).toEqual(ports.map(() => '0100007F'));
});

function natsPort() {
  return Number(/127\.0\.0\.1:(\d+)/.exec(readFileSync(`${platform.data}/nats.conf`, 'utf8'))[1]);
}

test('wants credentials on its database, its broker and each inner port', async () => {
  const database = new URL(platform.databaseUrl());
  database.password = 'a guess';
  await expect(new Client(database.href).connect()).rejects.toThrow(
    'password authentication failed',
  );
  await expect(connect({ servers: `127.0.0.1:${natsPort()}` })).rejects.toThrow(/authorization/i);

  const { recordings, runs, sessions, grid } = platform.servicePorts();
  const inner = [
    [recordings, 'ui-tests'],
    [runs, 'runner-tasks'],
    [sessions, 'live-sessions'],
    [grid, 'runners'],
  ];
  for (const [{ httpPort }, path] of inner) {
    const headers = {
      authorization: `Bearer ${platform.api.token}`,
      'x-matinee-identity': 'admin',
    };
    expect((await fetch(`http://127.0.0.1:${httpPort}/api/v1/${path}`, { headers })).status).toBe(
      401,
    );
  }
  const client = new RecordingsClient(
    `127.0.0.1:${recordings.grpcPort}`,
    credentials.createInsecure(),
  );
  const error = await new Promise((resolve) => client.getSecrets({ names: [] }, resolve));
  client.close();
  expect(String(error)).toContain('UNAUTHENTICATED');
});

test("keeps tests and pages away from the platform's inner ports", async () => {
  const inner = `http://127.0.0.1:${platform.servicePorts().runs.httpPort}/healthz`;
  for (const step of [
    { type: 'goto', url: inner },
    { type: 'request', url: inner.replace('127.0.0.1', 'localhost') },
  ]) {
    const { status, error } = await platform.api.run({ steps: [step] });
    expect(status).not.toBe('passed');
    expect(error).toMatch(/inner|own/);
  }
});
