// The service against a scripted phone. Phones call a second replica, and people the first.
import { once } from 'node:events';
import { recordingsService } from '@matinee/recordings-service';
import { startServices } from '@matinee/testing';
import { afterAll, describe, expect, test } from 'vitest';
import { figures, healthy, pairAt, pairPhone, phoneAt } from '../test/phone.ts';
import { companionService } from './index.ts';

// A scripted phone is silent between its requests, however long the machine takes over those.
const services = await startServices([recordingsService, companionService], {
  MATINEE_COMPANION_PRESENCE_SECONDS: '3600',
  MATINEE_PAIRING_PORT: '0',
});
afterAll(services.dispose);
const first = services.running.companion;
const api = { ...services.api, url: `http://127.0.0.1:${first.httpPort}` };
const second = `http://127.0.0.1:${(await services.replicate(companionService)).httpPort}`;

async function newPhone() {
  const { id, token } = await pairPhone(api);
  return { ...phoneAt(second, id, token), live: `/companion/live/${id}` };
}
const described = async ({ id }) =>
  (await api.get('/companion/devices')).devices.find((device) => device.id === id);
const start = ({ live }, steps: object[] = [{ type: 'back' }], more = {}, envVars?: object) =>
  api.post(`${live}/run`, { scenario: { name: 'A scenario', steps, ...more }, envVars });
const reportOf = ({ id }) => api.get(`/companion/runs/${id}`);
const statusOf = async (method: string, path: string, body?: unknown) =>
  (await api.call(method, path, body)).status;
const passed = { status: 'passed', durationMs: 5 };

describe('pairing', () => {
  test('a code pairs one phone, and not once it is old', async () => {
    const { url, code } = Object.fromEntries(
      new URL((await api.post('/companion/pairings', { url: api.url })).link).searchParams,
    );
    expect(url).toBe(api.url);
    const both = await Promise.all([pairAt(api.url, code), pairAt(second, code)]);
    expect(both.map(({ status }) => status).toSorted((a, b) => a - b)).toEqual([200, 401]);

    const old = await api.post('/companion/pairings', { url: api.url });
    await services.sql(
      `UPDATE companion.pairings SET "expiresAt" = "expiresAt" - interval '5 minutes'`,
    );
    expect((await pairAt(api.url, old.code)).status).toBe(401);
  });

  test("the window serves the phones' routes and nothing else, until its time is up", async () => {
    expect(await statusOf('POST', '/companion/pairings', {})).toBe(409);
    expect(await statusOf('POST', '/companion/address-check', { url: second })).toBe(400);
    expect(await statusOf('PUT', '/companion/pairing-window', { address: 'lan' })).toBe(400);

    await api.put('/companion/pairing-window', { address: '127.0.0.1' });
    const { url, code } = await api.post('/companion/pairings', {});
    expect(await api.post('/companion/address-check', { url })).toEqual({ reachable: true });
    const { deviceId, token } = await (await pairAt(url, code)).json();
    const phone = phoneAt(url, deviceId, token);
    await phone.hello();
    const bridge = await phone.bridge(first.httpPort);
    for (const path of [
      '/',
      '/metrics',
      '/readyz',
      '/api/v1/ui-tests',
      '/api/v1/companion/devices',
    ]) {
      const { status } = await fetch(url + path, {
        headers: await services.headersFor(),
      });
      expect([path, status]).toEqual([path, 404]);
    }

    const cutOff = once(bridge, 'close');
    await api.put('/companion/pairing-window', { address: '127.0.0.1', minutes: 0.001 });
    await cutOff;
    expect(await api.get('/companion/addresses')).toMatchObject({ addresses: [] });
    await phoneAt(api.url, deviceId, token).hello();
  });
});

describe('queues', () => {
  test('a job reaches a waiting phone, comes again until it is taken, and ends once', async () => {
    const phone = await newPhone();
    for (const queue of ['run', 'load', 'fuzz', 'control'])
      expect((await phone.next(queue, 0)).status).toBe(204);
    expect((await phone.next('run', 26)).status).toBe(400);

    const waiting = phone.next('run');
    const steps = [{ type: 'fill', target: { testId: 'user', scope: 'Form' }, value: '{{who}}' }];
    const run = await start(phone, steps, { vars: { who: 'Ada' } });
    const { body: job } = await waiting;
    expect(job).toMatchObject({ id: run.id, consent: ['app-state'] });
    expect(job.steps).toEqual([
      {
        type: 'fill',
        target: { id: 'user', scope: { any: 'Form' } },
        value: 'Ada',
        timeoutMs: 10_000,
      },
    ]);
    expect((await phone.next('run', 0)).body).toEqual(job);
    await phone.post(`/jobs/${job.id}/ack`);
    await phone.post(`/jobs/${job.id}/ack`);
    expect((await phone.next('run', 0)).status).toBe(204);

    const ending = api.get(`/companion/runs/${run.id}?wait=25`);
    await phone.finish(job, { steps: [{ status: 'failed', durationMs: 9, error: 'Not found' }] });
    await phone.finish(job, { steps: [passed] });
    expect(await ending).toMatchObject({ status: 'failed', error: 'Step 1 (fill): Not found' });
    expect((await api.get(`/companion/usage?deviceId=${phone.id}`)).usage).toMatchObject([
      { passed: 0, failed: 1, broken: 0 },
    ]);
  });

  test('a cancel, a restart of the app, a goodbye and a revocation each end its jobs', async () => {
    const phone = await newPhone();
    const cancelled = await start(phone);
    await phone.take('run');
    await api.post(`/companion/runs/${cancelled.id}/cancel`);
    expect((await phone.take('control')).command).toEqual({ type: 'cancel', jobId: cancelled.id });
    await expect(phone.finish(cancelled, { steps: [passed] })).rejects.toThrow('job_over');

    const [taken, queued] = [await start(phone), await start(phone)];
    await phone.take('run');
    await phone.hello();
    expect((await reportOf(taken)).status).toBe('running');
    await phone.hello({ boot: 'second' });
    expect(await reportOf(taken)).toMatchObject({
      status: 'broken',
      error: 'The companion app was restarted',
    });
    expect((await reportOf(queued)).status).toBe('queued');

    const held = phone.next('load');
    await phoneAt(api.url, phone.id, phone.token).post('/goodbye');
    expect((await held).body.code).toBe('hello_needed');
    expect(await described(phone)).toMatchObject({ online: false, capabilities: [] });
    expect((await reportOf(queued)).status).toBe('broken');
    await expect(start(phone)).rejects.toThrow('phone_offline');

    await phone.hello();
    const [again, bridge] = [phone.next('load'), await phone.bridge(first.httpPort)];
    await Promise.all([once(bridge, 'close'), api.delete(`/companion/devices/${phone.id}`)]);
    expect((await again).status).toBe(401);
    expect((await reportOf(cancelled)).status).toBe('cancelled');
  });

  test("a saved test runs, and what a phone can't honour is refused by name", async () => {
    const phone = await newPhone();
    const runSaved = async (fields: object) => {
      const saved = { name: 'Saved', platform: 'android', app: 'com.example.shop', ...fields };
      return api.post(`${phone.live}/run`, { uiTestId: (await api.post('/ui-tests', saved)).id });
    };
    const steps = [{ type: 'launch', key: 'a' }, { type: 'sms' }];
    await runSaved({ steps, tags: ['smoke'] });
    expect(await phone.take('run')).toMatchObject({
      consent: ['app-state', 'messages'],
      steps: [{ app: 'com.example.shop' }, { timeoutMs: 60_000 }],
    });
    for (const [fields, cause] of [
      [{ steps, after: steps }, 'after'],
      [{ steps: [{ type: 'clearData' }] }, 'clearData'],
      [{ steps: [{ type: 'assertText', target: 'a', value: 'b', not: true }] }, 'steps[0].not'],
      [{ steps, rows: [{ a: 'b' }] }, 'rows'],
      [
        { baseUrl: '{{secret.A}}', steps: [{ type: 'deepLink', url: '{{baseUrl}}' }] },
        'secrets are never',
      ],
      [
        {
          vars: { v: 'a'.repeat(600_000) },
          steps: Array.from({ length: 20 }, () => ({ type: 'deepLink', url: '{{v}}' })),
        },
        '10 million',
      ],
      [{ steps, lock: 'account' }, 'lock'],
      [{ steps: [{ type: 'launch', restart: true }] }, 'steps[0].restart'],
      [{ steps: [{ type: 'wait', until: 'settled' }] }, 'steps[0].until'],
      [{ steps: [{ type: 'assertSMS', matches: 'a' }] }, 'steps[0].matches'],
      [{ steps: [{ type: 'click', target: 'a', count: 2 }] }, 'steps[0].count'],
      [{ steps: [{ type: 'back', dialog: { accept: true } }] }, 'steps[0].dialog'],
      [{ steps: [{ type: 'assertHidden', target: { id: 'err', exact: false } }] }, 'exact: false'],
      [{ steps: [{ type: 'click', target: { text: 'a', scope: { css: 'b' } } }] }, 'css'],
      [
        { vars: { v: '{{totp.A}}' }, steps: [{ type: 'fill', target: 'a', value: '{{v}}' }] },
        'secrets are never',
      ],
      [{ steps: [{ type: 'click', target: { role: 'button' } }] }, 'role'],
      [{ steps: [{ type: 'fill', target: 'a', value: '{{secret.A}}' }] }, 'secrets are never'],
      [{ vars: { v: '' }, steps: [{ type: 'assertHidden', target: '{{v}}' }] }, '{{v}} is empty'],
    ] as const)
      await expect(runSaved(fields)).rejects.toThrow(cause);
  });

  test("a scenario follows the catalogue's rules, and its variables those of any test", async () => {
    const phone = await newPhone();
    for (const [step, cause] of [
      [{ type: 'wait' }, 'wait needs'],
      [{ type: 'assertText', target: 'a' }, 'assertText needs'],
      [{ type: 'assertText', target: 'a', matches: 'b' }, 'steps[0].matches'],
      [{ type: 'back', onlyIf: 'a' }, 'no earlier step is named'],
      [{ type: 'back', disabled: true }, 'every one is disabled'],
      [{ type: 'launch' }, 'launch needs'],
      [{ type: 'fill', target: 'a', value: '{{nobody}}' }, '{{nobody}}'],
    ] as const)
      await expect(start(phone, [step])).rejects.toThrow(cause);

    const vars = {
      greeting: 'Hello {{who}}',
      who: '{{name}}',
      name: 'Ada',
      unused: '{{secret.A}}',
    };
    const steps = [
      { type: 'fill', target: 'a', value: '{{greeting}} {{given}}', key: 'a' },
      { type: 'longPress', target: 'a' },
    ];
    await start(phone, steps, { vars }, { name: 'Bo', given: '{{as written}}' });
    expect((await phone.take('run')).steps).toEqual([
      { type: 'fill', target: { any: 'a' }, value: 'Hello Bo {{as written}}', timeoutMs: 10_000 },
      { type: 'longPress', target: { any: 'a' }, ms: 1000, timeoutMs: 10_000 },
    ]);
  });

  test("a load job is capped by the phone's heat and battery", async () => {
    const phone = await newPhone();
    const request = { url: `${api.url}/healthz?key=hush`, headers: { authorization: 'hush' } };
    const saved = await api.post('/companion/load-tests', {
      name: 'Load',
      request,
      users: 40,
      seconds: 1,
    });
    const run = () => api.post(`${phone.live}/load`, { loadTestId: saved.id });
    for (const status of [{ thermal: 'severe' }, { battery: 19 }]) {
      expect((await phone.post('/status', { ...healthy, ...status })).maxUsers).toBe(0);
      await expect(run()).rejects.toThrow('no_headroom');
    }
    await phone.post('/status', { battery: 19, charging: true, thermal: 'moderate' });
    const { id } = await run();
    const job = await phone.take('load');
    expect(job).toMatchObject({ users: 10, request: { method: 'GET', ...request } });
    await phone.finish(job, { load: { ...figures, failed: 3, firstError: 'Status 500' } });
    const outcome = await api.get(`/companion/run-results/${id}`);
    expect(outcome).toMatchObject({
      status: 'failed',
      users: 10,
      askedUsers: 40,
      load: { p95Ms: 31 },
    });
    expect(JSON.stringify([outcome, await api.get('/companion/load-tests')])).not.toContain('hush');
  });
});

test('the audio buffer is bounded, read in order, and dropped when listening ends', async () => {
  const phone = await newPhone();
  void phone.serve('control', () => undefined);
  const push = async (data: Buffer, type = 'audio/pcm', rate = 16_000) =>
    (await phone.call('POST', `/audio?rate=${rate}&ch=1`, data, type)).status;
  const read = (since = '0') => api.call('GET', `${phone.live}/audio?since=${since}`);
  expect(await push(Buffer.alloc(2))).toBe(409);
  await api.post(`${phone.live}/control`, { type: 'audio', on: true });
  expect(await push(Buffer.alloc(2 ** 18 + 2))).toBe(413);
  expect(await push(Buffer.alloc(2), 'text/plain')).toBe(415);

  for (let chunk = 1; chunk <= 18; chunk++) await push(Buffer.alloc(2 ** 18, chunk));
  await push(Buffer.from('ab'), 'audio/pcm', 8000);
  const { bytes, headers } = await read();
  expect([bytes.length / 2 ** 18, bytes[0], bytes.at(-1)]).toEqual([15, 4, 18]);
  expect([headers.get('x-audio-rate'), headers.get('x-audio-channels')]).toEqual(['16000', '1']);
  const rest = await read(headers.get('x-audio-next-seq'));
  expect([rest.body, rest.headers.get('x-audio-rate')]).toEqual(['ab', '8000']);

  await api.post(`${phone.live}/control`, { type: 'audio', on: false });
  expect(await push(Buffer.alloc(2))).toBe(409);
  expect(await services.sql('SELECT FROM companion.audio_chunks')).toEqual([]);
  await phone.post('/goodbye');
});

// Last, because this replica ages out every silent phone.
test('a phone that falls silent ages out, and its run is broken', async () => {
  const phone = await newPhone();
  const run = await start(phone);
  await phone.take('run');
  await services.replicate(companionService, { MATINEE_COMPANION_PRESENCE_SECONDS: '0.3' });
  await expect
    .poll(() => reportOf(run))
    .toMatchObject({
      status: 'broken',
      error: expect.stringMatching(/stopped answering|disconnected/),
    });
  expect((await described(phone)).online).toBe(false);
  await expect(phone.post('/status', healthy)).rejects.toThrow('hello_needed');
});
