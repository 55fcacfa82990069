import { once } from 'node:events';
import { existsSync, symlinkSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { createServer } from 'node:tls';
import { type Api, apiAt } from '@matinee/testing/api';
import { generate } from 'selfsigned';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { serveApp, waitAtGate } from '../platform/support/app.ts';
import { matinee, root, scratchFolder } from '../platform/support/processes.ts';
import { serveExternalMetrics } from './metrics-adapter.ts';
import { followDocs, get, helm, kubectl } from './tools.ts';

const image = (name: string) => `localhost/matinee-${name}:test`;
const small = { resources: { requests: { cpu: '10m', memory: '64Mi' } } };
const values = {
  images: {
    services: image('services'),
    runner: image('runner'),
    postgres: image('stores'),
    nats: image('stores'),
    minio: image('stores'),
    pullPolicy: 'Never',
  },
  services: small,
  postgres: small,
  nats: small,
  minio: small,
  runners: { defaults: { ...small, slots: 2, minReplicas: 1, maxReplicas: 3 } },
  autoscaling: { externalMetric: 'matinee_pool_jobs', scaleDownSeconds: 5 },
};
const deploy = (changes = {}) =>
  helm(
    ['upgrade', '--install', 'matinee', 'charts/matinee', '-f', '-', '--timeout', '10m'],
    JSON.stringify({ ...values, ...changes }),
  );

const app = await serveApp({}, process.env.NODE_ADDRESS);
let url: string;
let api: Api;
let scaler: Api;
const adapter = await serveExternalMetrics(
  async (pool) => (await scaler.get(`/pools/${pool}`)).jobs,
);
afterAll(() => {
  for (const server of [app, adapter]) server.close();
});

const keys = async () => (await get('secret', 'matinee')).data;
const runnerPods = async () =>
  (await get('pods', '-l', 'matinee/tier=runner')).items.map(({ metadata }) => metadata);

async function rolledOut() {
  await kubectl(['rollout', 'status', 'deployments,statefulsets', '--timeout', '10m']);
  url = `http://${(await get('service', 'matinee-gateway')).spec.clusterIP}:8080`;
  const { adminToken, runnerToken } = await keys();
  [api, scaler] = [adminToken, runnerToken].map((token) => apiAt(url, atob(token)));
  await expect.poll(async () => (await fetch(`${url}/readyz`)).status).toBe(200);
}

test('a plain install comes up at two replicas with no restart, and passes helm test', async () => {
  await deploy();
  await rolledOut();
  const { items } = await get('pods');
  // Nine services, three stores and a runner.
  expect(items).toHaveLength(9 * 2 + 3 + 1);
  expect(
    items
      .filter(({ status }) => status.containerStatuses[0].restartCount > 0)
      .map(({ metadata }) => metadata.name),
  ).toEqual([]);
  expect(await helm(['test', 'matinee', '--logs', '--timeout', '5m'])).toContain('1 passed');
});

test('a runner has no service account token, no root and none of the inner credentials', async () => {
  const inRunner = (command: string) =>
    kubectl(['exec', 'deployment/matinee-runner-chromium', '--', 'sh', '-c', command]);
  expect(await inRunner('id -u; ls /var/run/secrets 2>&1; touch /app/x 2>&1; true')).toMatch(
    /^1000\n.*No such file.*\n.*Read-only/,
  );
  const variables = await inRunner('env');
  for (const [name, value] of Object.entries(await keys()))
    expect([name, variables.includes(atob(value))]).toEqual([name, name === 'runnerToken']);
  const { error } = await api.run({
    steps: [{ type: 'goto', url: 'http://matinee-runs:8080/healthz' }],
  });
  expect(error).toContain('inner ports');
});

test('runner pods grow with a burst and shrink after it, and an upgrade in the middle loses no run', async () => {
  const keysBefore = await keys();
  const rows = Array.from({ length: 60 }, (_row, n) => ({ n: String(n) }));
  const steps = [
    { type: 'goto', url: '/?n={{n}}' },
    { type: 'fill', target: { label: 'Username' }, value: 'User {{n}}' },
    { type: 'click', target: 'Sign in' },
    { type: 'assertText', target: '#msg', value: 'Welcome, User {{n}}' },
    { ...waitAtGate('upgraded'), timeoutMs: 900_000 },
  ];
  const taskId = await api.queue(
    { baseUrl: app.url, timeoutMs: 60_000, testTimeoutMs: 1_000_000, rows, steps },
    { recordVideo: true },
  );
  await expect.poll(() => app.visits('/gate/upgraded')).toBe(6);
  const old = (await runnerPods()).map(({ name }) => name);
  expect(old).toHaveLength(3);

  // Replaces every service and runner pod, while six runs are in the middle of a step.
  const settings = { MATINEE_LOG_LEVEL: 'debug' };
  await deploy({ settings, runners: { defaults: { ...values.runners.defaults, settings } } });
  await rolledOut();
  const draining = (await runnerPods())
    .filter(({ deletionTimestamp }) => deletionTimestamp)
    .map(({ name }) => name);
  expect(draining).toEqual(expect.arrayContaining(old));
  app.open('upgraded');

  await expect
    .poll(async () => (await api.get(`/runner-tasks/${taskId}?limit=1`)).counts, {
      timeout: 600_000,
    })
    .toEqual({ passed: rows.length });
  const { runs } = await api.get(`/runner-tasks/${taskId}`);
  expect(runs.filter(({ tries }) => tries[0].attempts !== 1)).toEqual([]);
  expect(rows.map(({ n }) => app.visits(`/?n=${n}`))).toEqual(rows.map(() => 1));
  expect(await keys()).toEqual(keysBefore);
  const video = runs[0].artifacts.find(({ name }) => name === 'video.webm');
  expect((await api.call('GET', video.url)).bytes).toHaveLength(video.size);
  await expect.poll(runnerPods).toHaveLength(1);
});

const definitions = process.env.KEDA_CRDS ?? '';
test.skipIf(!existsSync(definitions))(
  "where KEDA's definitions are installed, its objects are chosen and pass them (needs KEDA_CRDS)",
  async () => {
    await kubectl(['apply', '--server-side', '-f', definitions]);
    await kubectl(['wait', '--for', 'condition=Established', '-f', definitions]);
    const rendered = await helm([
      'template',
      'matinee',
      'charts/matinee',
      '--dry-run=server',
      '--set',
      'runners.defaults.minReplicas=0',
      '-s',
      'templates/autoscaling.yaml',
    ]);
    const accepted = await kubectl(
      ['create', '--dry-run=server', '--validate=strict', '-o', 'name', '-f', '-'],
      rendered,
    );
    expect(accepted.trim().split('\n').toSorted()).toEqual([
      'scaledobject.keda.sh/matinee-runner-chromium',
      'triggerauthentication.keda.sh/matinee-pools',
    ]);
  },
);

const modest = { services: { ...small, replicas: 1 }, autoscaling: { mode: 'none' } };
/** A client that is still connected to one would be cut off. */
const oldPodsGone = () =>
  expect
    .poll(async () =>
      (await get('pods')).items.filter(({ metadata }) => metadata.deletionTimestamp),
    )
    .toEqual([]);

async function uninstall() {
  await helm(['uninstall', 'matinee']);
  await expect.poll(async () => (await get('pods')).items).toEqual([]);
}

test('uninstalling keeps the data and its key', async () => {
  await api.put('/secrets/KEPT', { value: 'through-an-uninstall' });
  const [before] = (await api.get('/runner-tasks')).runs;
  await kubectl(['delete', 'pod', 'matinee-test']);
  await uninstall();

  await deploy(modest);
  await rolledOut();
  const { artifacts } = await api.get(`/runner-tasks/${before.id}`);
  expect((await api.call('GET', artifacts[0].url)).status).toBe(200);
  expect(
    await api.run({
      timeoutMs: 60_000,
      steps: [{ type: 'goto', url: `${app.url}/kept?{{secret.KEPT}}` }],
    }),
  ).toMatchObject({ status: 'passed' });
  expect(app.visits('/kept?through-an-uninstall')).toBe(1);
});

test('a runner from outside joins through the TLS host of the grid, and takes a run', async () => {
  const ingress = { enabled: true, host: 'matinee.test', gridHost: 'localhost', tlsSecret: 'tls' };
  await deploy({ ...modest, ingress });
  await rolledOut();
  await oldPodsGone();
  // In the place of an ingress controller.
  const { cert, private: key } = await generate([{ name: 'commonName', value: 'localhost' }], {
    algorithm: 'sha256',
  });
  const grid = (await get('service', 'matinee-grid')).spec.clusterIP;
  const door = createServer({ cert, key, ALPNProtocols: ['h2'] }, (outer) => {
    const inner = connect(9090, grid).on('error', () => outer.destroy());
    outer
      .on('error', () => inner.destroy())
      .pipe(inner)
      .pipe(outer);
  }).listen(443, '127.0.0.1');
  await once(door, 'listening');
  const authority = join(scratchFolder(), 'ca.pem');
  writeFileSync(authority, cert);

  const { token } = await api.post('/tokens', { name: 'outside', role: 'runner' });
  const runner = matinee(
    ['runner', '--url', url, '--slots', '1', '--labels', 'place=outside', '--engines', 'chromium'],
    {
      MATINEE_TOKEN: token,
      NODE_EXTRA_CA_CERTS: authority,
      GRPC_DEFAULT_SSL_ROOTS_FILE_PATH: undefined,
    },
  );
  onTestFinished(async () => void (await runner.stop(), door.close()));
  const steps = [{ type: 'goto', url: `${app.url}/?outside` }];
  expect(
    await api.run({ timeoutMs: 60_000, steps }, { labels: { place: 'outside' } }),
  ).toMatchObject({ status: 'passed' });
  expect(app.visits('/?outside')).toBe(1);
});

test("the docs' commands change the key, back up, and restore onto new volumes", async () => {
  const folder = scratchFolder();
  symlinkSync(join(root, 'charts'), join(folder, 'charts'));
  writeFileSync(join(folder, 'values.yaml'), JSON.stringify({ ...values, ...modest }));
  const follow = (words: string, env = {}) => followDocs('data.md', words, folder, env);
  const oldKeys = await keys();
  await follow('OLD=$(kubectl');
  const { runs } = await api.get('/runner-tasks');
  await follow('backup - >');
  const KEY = await follow('kubectl get secret matinee');
  expect(KEY).not.toBe(atob(oldKeys.encryptionKey));
  // An upgrade keeps the new key.
  await deploy(modest);
  expect(atob((await keys()).encryptionKey)).toBe(KEY);

  await uninstall();
  await kubectl(['delete', 'secret', 'matinee']);
  await kubectl(['delete', 'pvc', '--all']);
  await follow('--set restoring=true', { KEY });
  await rolledOut();

  expect((await api.get('/runner-tasks')).runs).toEqual(runs);
  const { artifacts } = await api.get(`/runner-tasks/${runs[0].id}`);
  expect((await api.call('GET', artifacts[0].url)).bytes).toHaveLength(artifacts[0].size);
  const steps = [{ type: 'goto', url: `${app.url}/restored?{{secret.KEPT}}` }];
  expect(await api.run({ timeoutMs: 60_000, steps })).toMatchObject({ status: 'passed' });
  expect(app.visits('/restored?through-an-uninstall')).toBe(1);
});
