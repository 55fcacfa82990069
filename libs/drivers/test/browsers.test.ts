import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type Driver, type Job, type OpenDriver, replay, type ReplayPorts } from '@matinee/replay';
import { lacks } from '@matinee/testing/programs';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { Browsers, startupProblem } from '../src/index.ts';

const asked: string[] = [];
const server = createServer((request, response) => {
  asked.push(request.url!);
  response.writeHead(200, { 'content-type': 'text/html' }).end('<h1>Hello</h1>');
});
await once(server.listen(0, '127.0.0.1'), 'listening');
const baseUrl = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
const browsers = new Browsers();

afterAll(async () => {
  await browsers.close();
  server.close().closeAllConnections();
});

/** Replays a test. `during` is called when its `wait` step begins. */
async function run(
  document: Omit<Job['test'], 'name'>,
  {
    during,
    open = browsers.open,
    job,
    ...ports
  }: Partial<ReplayPorts> & { during?: () => void; open?: OpenDriver; job?: Partial<Job> } = {},
) {
  let ending;
  const whole: Job = {
    test: { name: 'Test', baseUrl, ...document },
    subflows: {},
    engine: 'chromium',
    seed: 's',
    secrets: {},
    storageStates: {},
    evidence: { video: false, trace: false },
    ...job,
  };
  await replay(whole, open, {
    emit(event) {
      if (
        event.type === 'step' &&
        event.change.type === 'wait' &&
        event.change.status === 'running'
      )
        during?.();
      if (event.type === 'run-finished')
        ending = [event.status, event.error].filter(Boolean).join(': ');
    },
    readFile: () => Promise.reject(new Error('There are no files')),
    saveArtifact: async ({ name, contentType, data }) => ({
      name,
      contentType,
      url: name,
      size: data.length,
    }),
    ...ports,
  });
  return ending;
}

const open = { type: 'goto', url: '/' } as const;
const greeted = { type: 'assertVisible', target: 'Hello' } as const;
const forever = { type: 'wait', ms: 600_000, allowFail: true } as const;

const lacksPs = lacks('ps');

/** The processes under this one whose command line has a flag. */
function descendantsWith(flag: string): number[] {
  const rows = execFileSync('ps', ['-A', '-ww', '-o', 'pid=,ppid=,args='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => ({ line, ids: line.trim().split(/\s+/, 2).map(Number) }));
  const under = (parent: number): typeof rows =>
    rows.filter(({ ids }) => ids[1] === parent).flatMap((row) => [row, ...under(row.ids[0]!)]);
  return under(process.pid)
    .filter(({ line }) => line.includes(flag))
    .map(({ ids }) => ids[0]!);
}

function kill(flag: string) {
  // Children first, since they would go with their parent before their turn.
  for (const pid of descendantsWith(flag).toReversed()) process.kill(pid, 'SIGKILL');
}

test('Chromium is detected, and another engine is refused by name', async () => {
  expect(await startupProblem('chromium')).toBeUndefined();
  expect(await run({ steps: [open] }, { job: { engine: 'mosaic' } })).toBe(
    'broken: The engine "mosaic" is not available here',
  );
});

test('a cancelled run still cleans up, and an abandoned one does nothing more', async () => {
  for (const how of ['cancel', 'abandon']) {
    const controller = new AbortController();
    const steps = [open, forever, { type: 'goto', url: `/${how}/next` } as const];
    const ending = await run(
      { steps, after: [{ type: 'goto', url: `/${how}/after` }] },
      { [how]: controller.signal, during: () => controller.abort() },
    );
    expect(ending).toBe('cancelled: The run was cancelled');
  }
  expect(asked.filter((url) => /cancel|abandon/.test(url))).toEqual(['/cancel/after']);
});

test('a step whose capability the engine lacks is refused by name', async () => {
  const withoutTabs: OpenDriver = async (options) => ({
    ...(await browsers.open(options)),
    tabs: undefined,
  });
  expect(await run({ steps: [open, { type: 'closeTab' }] }, { open: withoutTabs })).toBe(
    'broken: Close tab: This step needs the capability "tabs", which the chromium engine lacks',
  );
});

test.skipIf(lacksPs)(
  'a page that crashes fails its run, whose cleanup gets a new tab',
  async () => {
    const steps = [
      open,
      { type: 'wait', ms: 1 } as const,
      { type: 'assertVisible', target: 'Never', timeoutMs: 60_000 } as const,
    ];
    const ending = await run(
      { steps, after: [{ type: 'goto', url: '/after-crash' }] },
      { during: () => kill('--type=renderer') },
    );
    expect(ending).toBe('failed: Expect visible "Never": The page crashed');
    expect(asked).toContain('/after-crash');
  },
);

test.skipIf(lacksPs)(
  'a browser that dies breaks its run, and the next run gets a new one',
  async () => {
    const ending = await run(
      { steps: [open, forever] },
      { during: () => kill('--remote-debugging-pipe') },
    );
    expect(ending).toMatch(/^broken: .*The browser stopped unexpectedly/);
    expect(await run({ steps: [open, greeted] })).toBe('passed');
  },
);

test('a sign-in in any kind of storage carries over to a second user, and signing out sticks', async () => {
  const driver: Driver = await browsers.open({
    engine: 'chromium',
    viewport: { width: 400, height: 300 },
  });
  const inStore = (work: string) => `new Promise((done) => {
    const opening = indexedDB.open('auth');
    opening.onupgradeneeded = () => opening.result.createObjectStore('keys');
    opening.onsuccess = () => (opening.result.transaction('keys', 'readwrite').objectStore('keys').${work}.onsuccess = (event) => done(event.target.result));
  })`;
  await driver.navigation!.goto(baseUrl, 60_000);
  await driver.script!.evaluate(
    `document.cookie = 'c=1', localStorage.l = 2, sessionStorage.s = 3, ${inStore("put(4, 'i')")}`,
    {},
  );
  const saved = await driver.storage!.save();
  await driver.close();

  const signedIn = `[document.cookie, localStorage.l, sessionStorage.s, await ${inStore("get('i')")}].join() === 'c=1,2,3,4'`;
  const steps: Job['test']['steps'] = [
    { type: 'switchUser', user: 'ada', storageStateId: 'ada' },
    open,
    { type: 'assertScript', script: signedIn },
    { type: 'evaluate', script: 'sessionStorage.clear()' },
    { type: 'reload' },
    { type: 'assertScript', script: 'sessionStorage.length === 0' },
  ];
  expect(await run({ steps }, { job: { storageStates: { ada: saved } } })).toBe('passed');
  expect(await run({ steps })).toBe(
    'broken: Switch user ada: The saved sign-in "ada" is not available',
  );
});

test('the screen is still shown after a busy page has led to other sites', async () => {
  const spin = `void document.body.animate({ rotate: ['0deg', '360deg'] }, { duration: 1000, iterations: Infinity })`;
  const driver = await browsers.open({ engine: 'chromium', viewport: { width: 200, height: 200 } });
  onTestFinished(() => driver.close());
  let frames = 0;
  await driver.screencast!.start({ maxFps: 1000, inexactTimes: true }, () => frames++);
  for (let round = 0; round < 6; round++) {
    const site = round % 2 ? baseUrl : baseUrl.replace('127.0.0.1', 'localhost');
    await driver.navigation!.goto(site, 60_000);
    await driver.script!.evaluate(spin, {});
    frames = 0;
    await expect.poll(() => frames).toBeGreaterThan(2);
  }
});

test.skipIf(lacksPs)(
  'a browser that has done its share is replaced, and ends when its last run does',
  async () => {
    const children = () =>
      execFileSync('ps', ['-A', '-o', 'ppid=,pid=,comm='], { encoding: 'utf8' })
        .split('\n')
        .filter((line) => Number.parseInt(line, 10) === process.pid && /chrom/i.test(line));
    const before = children();
    const own = () => children().filter((line) => !before.includes(line));
    const recycling = new Browsers({ runsPerBrowser: 2 });
    const visit = { steps: [{ type: 'goto', url: '/' }] } as const;
    let release;
    const released = new Promise((resolve) => (release = resolve));

    const held = run(
      { steps: [...visit.steps, { type: 'assertTitle', value: 'Never', timeoutMs: 1 }] },
      { open: recycling.open, onFailure: () => released },
    );
    await run(visit, { open: recycling.open });
    const [first] = own();
    await run(visit, { open: recycling.open });
    expect(own()).toHaveLength(2);
    release();
    await held;
    await expect.poll(own).not.toContain(first);
    expect(own()).toHaveLength(1);
    await recycling.close();
    expect(own()).toEqual([]);
  },
);
