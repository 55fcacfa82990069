import { hashText } from '@matinee/steps';
import { lacks } from '@matinee/testing/programs';
import { jetstream, jetstreamManager } from '@nats-io/jetstream';
import { connect } from '@nats-io/transport-node';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { type App, serveApp } from './support/app.ts';
import { startMinio } from './support/minio.ts';
import { type Launched, matinee } from './support/processes.ts';
import { startSeparateServices } from './support/separate-services.ts';

const { MATINEE_TEST_FAULT_RUNS = '30', MATINEE_TEST_FAULT_SEED: seed = 'matinee' } = process.env;
const runCount = Number(MATINEE_TEST_FAULT_RUNS);
const rounds = Math.ceil(runCount / 100);
const patient = { timeout: 300_000, interval: 200 };

// Each load has an id of its own, so the app can tell one attempt's requests from another's.
const counter = `<button>Add</button><output>0</output><script>
  const [query, load, shown] = [new URLSearchParams(location.search), crypto.randomUUID(), document.querySelector('output')];
  document.querySelector('button').onclick = async () => {
    await fetch('/tick?n=' + query.get('n') + '&load=' + load);
    if (query.get('gate')) await fetch('/gate/' + query.get('gate') + '?' + load);
    shown.value++;
  };
</script>`;
const mustFail = (n: number) => n % 5 === 4;

function scriptFor(n: number, gate = '') {
  const add = (total: number) => [
    { type: 'click', target: 'Add' },
    { type: 'assertText', target: { css: 'output' }, value: String(total) },
  ];
  const wrong = mustFail(n)
    ? [{ type: 'assertText', target: { css: 'output' }, value: '99', timeoutMs: 200 }]
    : [];
  return {
    test: {
      name: String(n),
      timeoutMs: 200_000,
      steps: [
        { type: 'goto', url: `${app.url}/counter?n=${n}&gate=${gate}` },
        ...add(1),
        ...add(2),
        ...add(3),
        ...wrong,
      ],
    },
  };
}

let app: App;
let cluster: Awaited<ReturnType<typeof startSeparateServices>>;
let minio: Awaited<ReturnType<typeof startMinio>>;
let runnerToken: string;
const runners: Launched[] = [];
const accepted = new Map<number, string>();
let next = 0;

async function addRunner() {
  runners.push(
    matinee(['runner', '--url', cluster.api.url, '--slots', '2'], { MATINEE_TOKEN: runnerToken }),
  );
  await runners.at(-1).printed(/Joined the grid/);
}

/** Gives the numbers of the runs. A request that is refused makes none that we wait for. */
async function submit(count: number, gate?: string) {
  const numbers = Array.from({ length: count }, () => next++);
  const body = { scripts: numbers.map((n) => scriptFor(n, gate)), recordVideo: false };
  const reply = await cluster.api.call('POST', '/ui-tests/run', body).catch(() => undefined);
  if (reply?.status !== 200) return [];
  for (const [index, n] of numbers.entries()) accepted.set(n, reply.body.runIds[index]);
  return numbers;
}

const unfinished = async () =>
  (
    await Promise.all(
      ['queued', 'running'].map((status) => cluster.api.get(`/runner-tasks?status=${status}`)),
    )
  ).flatMap(({ runs }) => runs);
const ticksOf = (n: number) =>
  app.requests.flatMap(({ url }) => new RegExp(`^/tick\\?n=${n}&load=(.*)`).exec(url)?.[1] ?? []);
const heldAt = (gate: string) =>
  app.requests.filter(({ url }) => url.startsWith(`/gate/${gate}?`)).length;

const killService = (name: string) => async () => {
  await cluster.services[name].stop('SIGKILL');
  await submit(1);
  await cluster.start(name);
};
const killStore = (name: string) => async () => {
  cluster.stores[name].process.kill('SIGKILL');
  await submit(1);
};

/** Each strikes while every slot holds a run that is in the middle of its steps, which `release` lets go on. */
const faults = {
  ...Object.fromEntries(
    [
      'gateway',
      'recordings',
      'sessions',
      'baselines',
      'runs',
      'triage',
      'agent',
      'grid',
      'companion',
    ].map((name) => [name, killService(name)]),
  ),
  nats: killStore('nats'),
  postgres: killStore('postgres'),
  async runner() {
    await Promise.all([runners.shift().stop('SIGKILL'), addRunner()]);
  },
  async frozenRunner(release: () => void) {
    runners[0].child.kill('SIGSTOP');
    release();
    await expect.poll(unfinished, patient).toEqual([]);
    runners[0].child.kill('SIGCONT');
  },
  async objectStore(release: () => void) {
    await minio.kill();
    release();
    await expect.poll(unfinished, patient).toEqual([]);
    await minio.start();
  },
};

async function finishedEvents() {
  const connection = await connect({
    servers: cluster.env.MATINEE_NATS_URL,
    token: cluster.env.MATINEE_NATS_TOKEN,
  });
  const { streams } = await jetstreamManager(connection);
  const stream = await jetstream(connection).streams.get('MATINEE_EVENTS');
  const { last_seq: last } = (await streams.info('MATINEE_EVENTS')).state;
  const messages = await Promise.all(
    Array.from({ length: last }, (_unused, index) => stream.getMessage({ seq: index + 1 })),
  );
  await connection.close();
  return messages
    .filter(({ subject }) => subject === 'events.run-finished')
    .map((message) => message.json().event);
}

describe.skipIf(lacks('minio'))(`${runCount} runs under faults, with the seed "${seed}"`, () => {
  beforeAll(async () => {
    [app, minio] = await Promise.all([serveApp({ '/counter': counter }), startMinio()]);
    cluster = await startSeparateServices({ ...minio.settings, MATINEE_LEASE_SECONDS: '10' });
    runnerToken = (await cluster.api.as('runner')).token;
    await Promise.all([addRunner(), addRunner()]);
  });
  afterAll(async () => {
    await Promise.all([
      ...runners.map((runner) => runner.stop('SIGKILL')),
      cluster?.dispose(),
      minio?.dispose(),
    ]);
    app.close();
  });

  const plan = Array.from({ length: rounds }, (_unused, round) =>
    Object.keys(faults)
      .map((fault) => ({ fault, gate: `${fault}-${round}` }))
      .toSorted((a, b) => hashText(`${a.gate}${seed}`) - hashText(`${b.gate}${seed}`)),
  ).flat();

  test.each(plan)(
    'every run ends after the fault $gate',
    { timeout: 900_000 },
    async ({ fault, gate }) => {
      const held = await submit(4, gate);
      await expect.poll(() => heldAt(gate), patient).toBeGreaterThanOrEqual(4);
      expect(held).toHaveLength(4);
      await submit(Math.max(0, Math.ceil(runCount / plan.length) - 4));

      await faults[fault](() => app.open(gate));
      app.open(gate);
      await expect.poll(unfinished, patient).toEqual([]);
      await expect
        .poll(async () => (await fetch(`${cluster.api.url}/readyz`)).status, patient)
        .toBe(200);
      await expect
        .poll(
          async () => (await cluster.api.get('/runners')).runners.map(({ busy }) => busy),
          patient,
        )
        .toEqual([0, 0]);
    },
  );

  test('each has one verdict, the right one, was never on two runners at once, and says if it was repeated', async () => {
    expect(accepted.size).toBeGreaterThanOrEqual(runCount);
    let repeated = 0;
    for (const [n, id] of accepted) {
      const { status, error, tries, resultData } = await cluster.api.get(`/runner-tasks/${id}`);
      expect({ n, status, error }).toMatchObject({ n, status: mustFail(n) ? 'failed' : 'passed' });
      const loads = ticksOf(n);
      const turns = loads.filter((load, index) => load !== loads[index - 1]);
      expect({ n, turns }).toEqual({ n, turns: [...new Set(loads)] });
      expect(loads.filter((load) => load === turns.at(-1))).toHaveLength(3);
      expect(tries).toHaveLength(1);
      expect(tries[0].attempts).toBeGreaterThanOrEqual(turns.length);
      const saysSo = (resultData.extras.notes ?? []).some((note) =>
        note.includes('A runner was lost'),
      );
      expect({ n, saysSo }).toEqual({ n, saysSo: tries[0].attempts > 1 });
      if (turns.length > 1) repeated += 1;
    }
    expect(repeated).toBeGreaterThanOrEqual(4 * rounds);

    const ids = [...accepted.values()].toSorted();
    await expect
      .poll(async () =>
        (await finishedEvents())
          .map(({ runId }) => runId)
          .filter((id) => ids.includes(id))
          .toSorted(),
      )
      .toEqual(ids);
  });

  test('evidence is read back from S3, whole and in part', async () => {
    const { artifacts } = await cluster.api.run(
      { steps: [{ type: 'goto', url: app.url }] },
      { recordVideo: true },
    );
    for (const { url, size } of artifacts)
      expect((await cluster.api.call('GET', url)).bytes).toHaveLength(size);
    const headers = { authorization: `Bearer ${cluster.api.token}`, range: 'bytes=1-3' };
    const part = await fetch(
      cluster.api.url + artifacts.find(({ name }) => name === 'video.webm').url,
      { headers },
    );
    expect(Buffer.from(await part.arrayBuffer()).toString('hex')).toBe('45dfa3');
  });
});
