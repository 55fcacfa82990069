import type { Api } from '@matinee/testing/api';
import { pixelsInPicture } from '@matinee/testing/pixels';
import {
  leaksIn,
  otherInk,
  passwordTest,
  plantedPassword,
  secretInk,
  serveLeakySite,
} from '@matinee/testing/planted-secret';
import { strFromU8, unzipSync } from 'fflate';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { type Platform, startPlatform } from './support/platform.ts';

const site = await serveLeakySite();
let platform: Platform;
let api: Api;
let viewer: Api;

beforeAll(async () => {
  platform = await startPlatform();
  ({ api } = platform);
  viewer = await api.as('viewer');
});
afterAll(async () => {
  await platform.dispose();
  site.close();
});

async function leaksAt(paths: string[]): Promise<string[]> {
  const leaks = [];
  for (const path of paths) {
    const { status, bytes } = await viewer.call('GET', path);
    expect([path, status]).toEqual([path, 200]);
    leaks.push(...leaksIn(path, bytes));
  }
  return leaks;
}

test('a viewer finds no written password, key or token in a run, while it runs or after', async () => {
  const id = await api.queue(
    { ...passwordTest, baseUrl: site.url },
    { recordVideo: true, recordTrace: true },
  );
  const meanwhile = new Set<string>();
  let run;
  do {
    run = await viewer.get(`/runner-tasks/${id}`);
    for (const leak of leaksIn(run.status, JSON.stringify(run))) meanwhile.add(leak);
  } while (/queued|running/.test(run.status));
  expect([...meanwhile]).toEqual([]);

  const { steps } = run.resultData.extras;
  expect(steps.slice(-2).map(({ status }) => status)).toEqual(['failed', 'skipped']);
  expect([steps[2].title, steps.at(-1).title]).toEqual([
    'Fill #a with "[redacted]"',
    'Fill #never with "…"',
  ]);
  expect(leaksIn('sent', JSON.stringify(site.requests)).length).toBeGreaterThan(3);

  const reports = ['junit', 'html', 'markdown', 'excel', 'json'].map(
    (format) => `/runner-tasks/${id}/report?format=${format}`,
  );
  const artifacts = run.artifacts.map(({ url }) => url);
  expect(
    await leaksAt([
      '/runner-tasks',
      `/runner-tasks/${run.batchId}`,
      `/runner-tasks/${id}/diagnosis`,
      ...reports,
      ...artifacts,
    ]),
  ).toEqual([]);

  const read = async (name: string) =>
    (await viewer.call('GET', run.artifacts.find((each) => each.name === name).url)).bytes;
  expect(String(await read('console.txt'))).toContain('Pressed <[redacted]>');
  expect(String(await read('network.txt'))).toContain('/passwords?access_token=REDACTED');
  const picture = await read(steps.at(-2).screenshot);
  expect(await pixelsInPicture(picture, otherInk)).toBeGreaterThan(500);

  const trace = unzipSync(await read('trace.zip'));
  const named = strFromU8(trace['trace.network']).matchAll(
    /"_(?:sha1|file)":"(?:resources\/)?([^"]+)"/g,
  );
  const files = Array.from(named, ([, name]) => `resources/${name}`);
  expect(files.length).toBeGreaterThan(3);
  expect(files.filter((name) => !trace[name])).toEqual([]);
});

test('a password that a field or the page shows is covered in pictures', async () => {
  const steps = [
    { type: 'goto', url: '/passwords' },
    { type: 'fill', target: { css: '#c' }, value: 'admin' },
    { type: 'click', target: { css: '#show' } },
    { type: 'evaluate', script: `a.style.color = 'red'` },
    { type: 'fill', target: { css: '#a' }, value: plantedPassword },
    { type: 'click', target: { css: '#send' } },
    { type: 'assertText', target: { css: '#said' }, value: 'Refused' },
    { type: 'assertTitle', value: 'Home', timeoutMs: 100 },
  ];
  const { artifacts } = await api.run({ baseUrl: site.url, steps });
  const { bytes } = await viewer.call(
    'GET',
    artifacts.find(({ name }) => name === 'step-8-failed.jpg').url,
  );
  expect(await pixelsInPicture(bytes, secretInk)).toBe(0);
});

test('exports name a secret in place of a password that a target or a fingerprint shows', async () => {
  const steps = [
    { type: 'goto', url: '/passwords' },
    { type: 'fill', target: { css: '#a' }, value: plantedPassword },
    { type: 'fill', target: { css: '[autocomplete=current-password]' }, value: '{{again}}' },
  ];
  const run = await api.run({ baseUrl: site.url, vars: { again: `${plantedPassword}2` }, steps });
  expect(run.status).toBe('passed');
  const path = `/ui-tests/${run.uiTestId}`;
  expect(
    await leaksAt([`${path}/export`, `${path}/export?format=yaml`, `${path}/fingerprints`]),
  ).toEqual([]);
  expect(await viewer.get(`${path}/export`)).toContain('PASSWORD_2');
  const { status, bytes } = await viewer.call('POST', '/ui-packages/export', {
    ids: [run.uiTestId],
  });
  expect([status, ...leaksIn('package', bytes)]).toEqual([200]);
});

test('a password that is a common word spoils no name, fingerprint or verdict', async () => {
  const field = { css: 'input[type=password]', nth: 0 };
  const run = await api.run({
    baseUrl: site.url,
    steps: [
      { type: 'goto', url: '/passwords' },
      { type: 'fill', target: field, value: 'password', name: 'Enter the password' },
      { type: 'assertValue', target: field, value: 'password' },
      { type: 'fill', target: { css: '#b' }, value: 'passed' },
    ],
  });
  expect(run.status).toBe('passed');
  expect(run.resultData.extras.steps[1]).toMatchObject({
    name: 'Enter the password',
    title: 'Fill input[type=password] (nth 0) with "[redacted]"',
  });
  const { fingerprints } = await viewer.get(`/ui-tests/${run.uiTestId}/fingerprints`);
  expect(fingerprints[0].element.inputType).toBe('password');
  expect(JSON.stringify(fingerprints)).not.toContain('redacted');
});

test('a viewer of a live session reads no key or token, and an editor no bound secret', async () => {
  await api.put('/secrets/BOUND', { value: `${plantedPassword}3`, origins: [site.url] });
  const { sessionId } = await api.post('/live-sessions', { baseUrl: site.url, record: true });
  const path = `/live-sessions/${sessionId}`;
  const perform = (step: object) => api.post(`${path}/action`, { step });
  for (const step of passwordTest.steps.slice(0, 2)) await perform(step);
  await perform({ type: 'click', target: { css: '#a' } });
  for (const key of plantedPassword) await api.post(`${path}/action`, { action: 'key', key });
  await perform({ type: 'click', target: { css: '#send' } });
  await perform({ type: 'assertText', target: { css: '#said' }, value: 'Refused' });
  expect(JSON.stringify(await viewer.get(`${path}/console`))).toContain('Pressed <[redacted]>');
  expect(await leaksAt([path, `${path}/console`, `${path}/network`])).toEqual([]);

  await perform({ type: 'fill', target: { css: '#c' }, value: '{{secret.BOUND}}' });
  const script = `[...c.value].join(' ')`;
  const replies = [
    await api.call('POST', `${path}/evaluate`, { script }),
    await api.call('POST', `${path}/cdp`, {
      method: 'Runtime.evaluate',
      params: { expression: script },
    }),
  ];
  for (const { bytes } of replies) expect(String(bytes)).toContain('The secret BOUND is bound to');
  await api.delete(path);
});
