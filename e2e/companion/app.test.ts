// The app's real Java core against the real platform. Only Android is simulated, by SimulatedPhone.java.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Api } from '@matinee/testing/api';
import { lacks } from '@matinee/testing/programs';
import { serveSite } from '@matinee/testing/site';
import {
  afterAll,
  beforeAll,
  beforeEach,
  describe,
  expect,
  onTestFinished,
  test,
  vi,
} from 'vitest';
import { wav } from '../../services/companion/test/phone.ts';
import { buildApk } from '../android/simulator/index.ts';
import { serveApp, waitAtGate } from '../platform/support/app.ts';
import { startPlatform } from '../platform/support/platform.ts';
import { matinee } from '../platform/support/processes.ts';
import { useStudio } from '../studio/support/studio.ts';
import { scratchFolder } from '../support/cli.ts';
import { lacksJava, make } from './app-build.ts';
import { pairingLink } from './pairing.ts';
import { startWebView } from './web-view.ts';

/** Pairs the core, which then takes its owner's orders and says what its phone does. */
async function startApp(classPath: string, link: string) {
  const folder = scratchFolder();
  const options = ['-XX:TieredStopAtLevel=1', '-Djava.awt.headless=true', '-cp', classPath];
  const main = 'dev.matinee.companion.core.SimulatedApp';
  const java = spawn('java', [...options, main, folder.path, link], {
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const ended = once(java, 'close');
  const events: string[] = [];
  createInterface(java.stdout).on('line', (line) => events.push(line));
  const patience = { timeout: 60_000, interval: 20 };
  await vi.waitFor(() => expect(events[0]).toMatch(/^paired /), patience);
  const did = (event: string) => vi.waitFor(() => expect(events).toContain(event), patience);
  return {
    id: events[0].split(' ')[1],
    events,
    did,
    async tell(order: string) {
      events.length = 0;
      java.stdin.write(`${order}\n`);
      await did(`done ${order}`);
    },
    async stop() {
      java.kill('SIGKILL');
      await ended;
      folder.remove();
    },
  };
}

describe.skipIf(lacksJava())('the app’s core', () => {
  const studio = useStudio({ slots: 0 });
  let api: Api;
  let phone: Awaited<ReturnType<typeof startApp>>;
  let live: string;

  beforeAll(async () => {
    api = studio.platform.api;
    phone = await startApp(await make('core'), await pairingLink(studio.platform));
    live = `/companion/live/${phone.id}`;
    await phone.tell('connect');
    await phone.did('CONNECTED');
  });
  beforeEach(() => void (phone.events.length = 0));
  afterAll(() => phone?.stop());

  const described = async () =>
    (await api.get('/companion/devices')).devices.find(({ id }) => id === phone.id);
  const control = (command: object) => api.call('POST', `${live}/control`, command);
  const look = (route: string) => api.call('GET', `${live}/${route}`);
  const start = (steps: object[], more = {}) =>
    api.post(`${live}/run`, {
      scenario: { name: 'A scenario', timeoutMs: 60_000, steps, ...more },
    });
  async function outcomeOf(kind: string, { id }) {
    for (;;) {
      const outcome = await api.get(`/companion/${kind}/${id}?wait=25`);
      if (!['queued', 'running'].includes(outcome.status)) return outcome;
    }
  }
  const run = async (steps: object[], more = {}) => outcomeOf('runs', await start(steps, more));

  test('mirrors its screen to the studio, and takes a tap from it', async () => {
    const page = await studio.open('/ui/grid');
    await page.getByRole('link', { name: 'Java phone' }).click();
    const screen = page.getByRole('img', { name: 'The phone’s screen' });
    const redness = () =>
      screen.evaluate((canvas: HTMLCanvasElement) => {
        const [red, , blue] = canvas.getContext('2d').getImageData(9, 9, 1, 1).data;
        return red - blue;
      });
    await expect.poll(redness).toBeLessThan(-240);
    await screen.click();
    await expect.poll(redness).toBeGreaterThan(240);
    await expect.poll(() => phone.events.join()).toMatch(/touched (49|50)\d,(99|100)\d/);

    await control({ type: 'text', text: 'Zoë😀' });
    await control({ type: 'key', key: 'backspace' });
    expect(JSON.stringify((await look('elements')).body)).toContain('"Zoë"');
    expect((await look('element-at?x=0&y=650')).body).toMatchObject({
      target: { text: 'Sign in' },
      uniqueness: 'unique',
    });
    expect((await look('element-at?x=0')).status).toBe(400);
  });

  test('runs a scenario with a one-time code and sound, and fails one that is wrong', async () => {
    const clip = await api.post('/companion/clips?name=hello.wav', wav());
    const report = await run(
      [
        { type: 'rotate', to: 'landscape' },
        { type: 'fill', target: { placeholder: 'Name' }, value: 'Ada' },
        { type: 'click', target: 'Send code' },
        { type: 'sms', from: 'Shop' },
        { type: 'otp', target: { id: 'code' } },
        { type: 'click', target: 'Sign in' },
        { type: 'assertText', target: { id: 'message' }, value: 'Welcome, Ada' },
        { type: 'swipe', direction: 'up' },
        { type: 'playAudio', clipId: clip.id },
        { type: 'recordAudio', ms: 300 },
      ],
      { app: 'com.example.shop' },
    );
    expect(report).toMatchObject({ status: 'passed', steps: { 3: { digits: 6 } } });
    await phone.did('touched 500,1600 to 500,400');
    await phone.did(`played ${wav().length}`);
    await phone.did('restored');
    const { bytes } = await api.call('GET', `/companion/clips/${report.steps[9].clipId}`);
    expect(bytes.subarray(44)).toEqual(Buffer.from(Array.from({ length: 28_800 }, (_, at) => at)));

    const wrong = { type: 'assertText', target: { id: 'message' }, value: 'Ben', timeoutMs: 50 };
    expect(await run([wrong, { type: 'back' }])).toMatchObject({
      status: 'failed',
      steps: [{ error: expect.stringContaining('Welcome, Ada') }, { status: 'skipped' }],
    });
  });

  test('stops a run that is cancelled, and takes the next', async () => {
    const { id } = await start([
      { type: 'rotate', to: 'landscape' },
      { type: 'home' },
      { type: 'wait', ms: 500_000 },
    ]);
    await phone.did('pressed home');
    await api.post(`/companion/runs/${id}/cancel`);
    await phone.did('restored');
    expect((await run([{ type: 'back' }])).status).toBe('passed');
  });

  test('runs a load job, within what its heat allows', async () => {
    using site = await serveSite({
      '/broken': (_request, reply) => reply.writeHead(500).end(),
      '/silent': () => undefined,
    });
    const load = (path: string, seconds: number, more = {}) =>
      api.post(`${live}/load`, {
        test: { name: 'Load', request: { url: site.url + path }, users: 3, seconds, ...more },
      });
    const good = await outcomeOf('run-results', await load('/', 1));
    expect(good).toMatchObject({
      status: 'passed',
      load: { requests: site.requests.length, failed: 0, fewestUsers: 3 },
    });
    expect(site.requests[0].headers.authorization).toBeUndefined();

    expect(
      await outcomeOf('run-results', await load('/silent', 1, { timeoutMs: 300 })),
    ).toMatchObject({
      status: 'failed',
      load: { firstError: 'No whole answer within 300 ms' },
    });

    const long = await load('/broken', 100);
    await expect.poll(() => site.requests.map(({ url }) => url)).toContain('/broken');
    await phone.tell('heat severe');
    const cut = await outcomeOf('run-results', long);
    await phone.tell('heat none');
    expect(cut).toMatchObject({
      error: expect.stringContaining('too hot'),
      load: { failed: cut.load.requests, firstError: 'HTTP 500', fewestUsers: 0 },
    });
  });

  test('streams audio while somebody listens', async () => {
    await control({ type: 'audio', on: true });
    const heard = () => api.call('GET', `${live}/audio`);
    await expect.poll(async () => (await heard()).bytes.length).toBeGreaterThanOrEqual(19_200);
    const { bytes, headers } = await heard();
    expect([headers.get('x-audio-rate'), ...bytes.subarray(0, 3)]).toEqual(['48000', 0, 1, 2]);
    await control({ type: 'audio', on: false });
    await phone.did('capture closed');
  });

  test.skipIf(lacks('aapt2'))('installs an APK', async () => {
    using folder = scratchFolder();
    await buildApk(join(folder.path, 'shop.apk'), 1);
    const apk = readFileSync(join(folder.path, 'shop.apk'));
    const job = await api.post(`${live}/install?name=shop.apk`, apk);
    expect((await outcomeOf('run-results', job)).status).toBe('passed');
    await phone.did(`installed ${apk.length}`);
  });

  test('in private mode, shows nothing and runs nothing without consent', async () => {
    await phone.tell('private on');
    await expect.poll(async () => (await described()).capabilities).not.toContain('mirror');
    expect((await look('elements')).body.error).toContain('private mode');
    expect((await look('screen')).body.error).toContain('private mode');
    expect((await run([{ type: 'back' }])).error).toContain("didn't allow");
    await phone.did('asked [app-state]');
    expect(phone.events).not.toContain('pressed back');
    await phone.tell('private off');
  });

  test('relays a saved web test to Chromium, for one runner at a time', async () => {
    const [port, site, { token }] = await Promise.all([
      startWebView(),
      serveApp(),
      api.as('runner'),
    ]);
    onTestFinished(() => site.close());
    const bridged = async () => (await api.get('/companion/cdp-devices')).devices;
    await phone.tell(`bridge ${port}`);
    await expect.poll(bridged).toMatchObject([{ id: phone.id }]);
    const runnerOn = (name: string) => {
      const runner = matinee(['runner', '--url', api.url, '--name', name, '--slots', '1'], {
        MATINEE_TOKEN: token,
        MATINEE_RUNNER_CDP_OWN_NETWORK: '1',
        MATINEE_RUNNER_CDP_ENDPOINT: `${api.url.replace('http', 'ws')}/api/v1/companion/cdp/${phone.id}`,
      });
      onTestFinished(() => void runner.stop('SIGKILL'));
      return runner;
    };
    runnerOn('first');
    const taskId = await api.queue({
      baseUrl: site.url,
      steps: [
        waitAtGate('second'),
        { type: 'goto', url: '/' },
        { type: 'fill', target: { label: 'Username' }, value: 'Ada' },
        { type: 'click', target: 'Sign in' },
        { type: 'assertText', target: { css: '#msg' }, value: 'Welcome, Ada' },
      ],
      timeoutMs: 60_000,
    });
    await expect.poll(() => site.visits('/gate/second')).toBe(1);
    const second = runnerOn('second');
    await second.printed(/already attached/);
    await second.stop('SIGKILL');
    site.open('second');
    expect(await api.verdict(taskId)).toMatchObject({ status: 'passed' });
    await phone.tell('bridge off');
    await expect.poll(bridged).toEqual([]);
  });

  test('survives a restart of the server, and reports the run that ended meanwhile', async () => {
    const job = await start([{ type: 'home' }, { type: 'sms', from: 'Bank', timeoutMs: 200_000 }]);
    await phone.did('pressed home');
    const { data, port, process: server } = studio.platform;
    await server.stop();
    await phone.did('CONNECTING');
    await phone.tell('message 7788');
    studio.platform = await startPlatform({ data, port, slots: 0 });
    expect(await outcomeOf('runs', job)).toMatchObject({
      status: 'passed',
      steps: [{}, { digits: 4 }],
    });
    expect((await control({ type: 'key', key: 'back' })).status).toBe(200);
    await phone.did('pressed back');
  });

  test('says goodbye, uploads a crash when it is back, and stops once it is revoked', async () => {
    await phone.tell('leave');
    expect((await described()).online).toBe(false);
    await phone.tell('crash Boom');
    await phone.tell('connect');
    await expect
      .poll(async () => JSON.stringify(await api.get('/companion/crashes')))
      .toContain('IllegalStateException: Boom');
    await api.delete(`/companion/devices/${phone.id}`);
    await phone.did('REVOKED');
  });
});
