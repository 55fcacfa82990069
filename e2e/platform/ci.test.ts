import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findChromium } from '@matinee/drivers';
import MarkdownIt from 'markdown-it';
import { chromium } from 'playwright-core';
import readExcel from 'read-excel-file/node';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { parse } from 'yaml';
import { checkout, runIn, runMatinee, scratchFolder, startMatinee } from '../support/cli.ts';
import { type App, serveApp, waitAtGate } from './support/app.ts';
import { type Platform, startPlatform } from './support/platform.ts';

let platform: Platform;
let app: App;
let env: Record<string, string>;
let flags: string[];

beforeAll(async () => {
  [app, platform] = await Promise.all([serveApp(), startPlatform()]);
  env = { MATINEE_TOKEN: (await platform.api.as('editor')).token };
  flags = ['--server', platform.url, '--base-url', app.url, '--no-video'];
});
afterAll(async () => {
  await platform.dispose();
  app.close();
});

const visit = (name: string, more = {}) => ({
  name,
  steps: [{ type: 'goto', url: `/hit/${name}` }],
  ...more,
});

test('a request with an Idempotency-Key makes its runs once, however often and at once it is sent', async () => {
  const { id } = await platform.api.post('/ui-tests', visit('once', { baseUrl: app.url }));
  const send = async (body: object) => {
    const headers = { authorization: `Bearer ${env.MATINEE_TOKEN}`, 'idempotency-key': 'job-17' };
    const reply = await fetch(`${platform.url}/api/v1/ui-tests/${id}/run`, {
      method: 'POST',
      headers,
      body: JSON.stringify(body),
    });
    return { status: reply.status, ...(await reply.json()) };
  };
  const replies = await Promise.all(Array.from({ length: 5 }, () => send({ repeat: 2 })));
  await platform.api.verdict(replies[0].taskId);
  expect([...replies, await send({ repeat: 2 })]).toEqual(
    Array(6).fill({ ...replies[0], status: 200 }),
  );
  expect(app.visits('/hit/once')).toBe(2);
  expect(await send({ repeat: 3 })).toMatchObject({ status: 422, code: 'key_reused' });
});

test("saved tests run by tag or by plan, under the CI job's branch, and finding none is an error", async () => {
  const { api } = platform;
  await Promise.all(
    [visit('a', { tags: ['smoke'] }), visit('b', { tags: ['smoke'] }), visit('c')].map((one) =>
      api.post('/ui-tests', one),
    ),
  );
  await api.post('/plans', { name: 'Every night / all', tests: { tags: ['smoke'] } });
  using folder = scratchFolder();
  const gitlab = {
    ...env,
    GITHUB_ACTIONS: '',
    GITLAB_CI: 'true',
    CI_COMMIT_SHA: 'abc123',
    CI_COMMIT_REF_NAME: 'new-cart',
  };
  for (const choice of [
    ['--tag', 'smoke'],
    ['--plan', 'Every night / all'],
  ]) {
    const { code, results } = await runIn(folder, [...choice, ...flags], gitlab);
    expect(code).toBe(0);
    expect(
      results.map(({ name, branch, commit }) => `${name} ${branch} ${commit}`).toSorted(),
    ).toEqual(['a new-cart abc123', 'b new-cart abc123']);
  }
  expect(await runMatinee(['run', '--tag', 'smok', ...flags], { env })).toEqual({
    code: 2,
    output: 'No tests found: no saved test has the tag smok.\n',
  });
  expect((await runMatinee(['run', '--plan', 'None', ...flags], { env })).code).toBe(2);
});

test('a name that looks like a formula, markup or a new line stays text in every report', async () => {
  const names = [
    '=1+1',
    '<script>alert(1)</script>',
    'Two\nlines | `a` [b](c) @all',
    '::error::x _x0041_',
  ];
  const failing = [
    { type: 'goto', url: '/' },
    { type: 'assertTitle', value: '<img src=x>', timeoutMs: 1 },
  ];
  using folder = scratchFolder(
    Object.fromEntries(names.map((name, at) => [`${at}.test.json`, { name, steps: failing }])),
  );
  const formats = { junit: 'r.xml', excel: 'r.xlsx', markdown: 'r.md', html: 'r.html' };
  const asked = Object.entries(formats).flatMap(([format, file]) => [`--${format}`, file]);
  const { results, output } = await runIn(folder, ['.', ...flags, ...asked], env);
  expect(output).not.toMatch(/^\s*(::|lines)/m);

  const fromServer = async (format: string) =>
    (await platform.api.call('GET', `/runner-tasks/${results[0].batchId}/report?format=${format}`))
      .bytes;
  const oneLine = names.map((name) => name.replace('\n', ' '));
  await using browser = await chromium.launch({ executablePath: findChromium() });
  const page = await browser.newPage();
  for (const read of [(format: string) => folder.read(formats[format]), fromServer]) {
    const [runs, steps] = await readExcel(await read('excel'));
    expect(runs.data.slice(1, 4).map(([name, status]) => [name, status])).toEqual(
      names.slice(0, 3).map((name) => [name, 'failed']),
    );
    expect(steps.data).toHaveLength(9);

    const cases = await page.evaluate(
      (xml) =>
        [
          ...new DOMParser()
            .parseFromString(xml, 'text/xml')
            .querySelectorAll('testcase:has(failure)'),
        ].map((one) => one.getAttribute('name')),
      String(await read('junit')),
    );
    expect(cases).toEqual(names);

    await page.goto('about:blank');
    await page.setContent(
      new MarkdownIt({ html: true, linkify: true }).render(String(await read('markdown'))),
    );
    expect(await page.locator('td:nth-child(2)').allTextContents()).toEqual(oneLine);
    expect(await page.locator('script, img, td:not(:first-child) a').count()).toBe(0);

    await page.setContent(String(await read('html')));
    for (const [at, text] of (await page.locator('summary').allTextContents()).entries())
      expect(text).toContain(names[at]);
    expect(await page.locator('script').count()).toBe(0);
    expect(
      await page
        .locator('img')
        .evaluateAll((images) => images.map(({ naturalWidth }) => naturalWidth)),
    ).toEqual([1280, 1280, 1280, 1280]);
  }
});

test("the GitHub action runs a pull request's tests on a local runner, which takes no other run", async () => {
  const { api } = platform;
  await api.post('/namespaces', { name: 'no-runners' });
  using folder = scratchFolder({
    'my tests/a.test.json': { name: 'Local', steps: [waitAtGate('local')] },
    'summary.md': '',
  });
  const { inputs, runs } = parse(readFileSync(join(checkout, 'action.yml'), 'utf8'));
  const given = {
    server: platform.url,
    token: api.token,
    paths: 'my tests\n',
    'base-url': app.url,
    'local-runner': 'true',
    arguments: '--namespace=no-runners\n--workers=2\n--no-video',
  };
  const variables = Object.entries(runs.steps[0].env).map(([name, expression]) => {
    const input = /inputs\.(\S+)/.exec(expression)[1];
    return [name, given[input] ?? inputs[input].default ?? ''];
  });
  const action = spawn('bash', ['-c', runs.steps[0].run], {
    cwd: folder.path,
    stdio: ['ignore', 'ignore', 'inherit'],
    env: {
      ...process.env,
      ...Object.fromEntries(variables),
      GITHUB_ACTIONS: 'true',
      GITHUB_ACTION_PATH: checkout,
      GITHUB_STEP_SUMMARY: 'summary.md',
      GITHUB_EVENT_NAME: 'pull_request',
      GITHUB_REF: 'refs/pull/7/merge',
      GITHUB_HEAD_REF: 'new-header',
      GITHUB_SHA: 'def456',
    },
  });
  const ended = once(action, 'close');
  await expect.poll(() => app.visits('/gate/local')).toBe(1);

  const local = (await api.get('/runners?namespace=no-runners')).runners.find(({ name }) =>
    name.includes('local runner'),
  );
  expect(local).toMatchObject({ slots: 2, busy: 1 });
  // More than the shared runner has slots for, so the local one's spare slot would get some.
  const other = await api.post('/ui-tests/run?namespace=no-runners', {
    scripts: [{ test: visit('other', { baseUrl: app.url }) }],
    repeat: 4,
    recordVideo: false,
  });
  await expect.poll(() => api.get(other.statusPath)).toMatchObject({ status: 'passed' });
  expect((await api.get(other.statusPath)).runs.map(({ tries }) => tries[0].runner)).not.toContain(
    local.name,
  );

  app.open('local');
  expect(await ended).toEqual([0, null]);
  expect(folder.read('summary.md').toString()).toBe('### ✅ Matinee: 1 passed\n');
  expect((await api.get('/runner-tasks?namespace=no-runners&search=Local')).runs).toMatchObject([
    { branch: 'new-header', commit: 'def456', file: 'my tests/a.test.json' },
  ]);
  await expect
    .poll(async () => (await api.get('/runners?namespace=no-runners')).runners)
    .toHaveLength(1);
});

const never = { type: 'assertTitle', value: '{{title}}', timeoutMs: 50 };

async function planOf(name: string, fields: object, more = {}) {
  const vars = { title: 'Never', user: 'none' };
  const { id } = await platform.api.post('/ui-tests', visit(name, { vars, ...more }));
  const tests = { ids: [id] };
  return platform.api.post('/plans', {
    name,
    tests,
    baseUrl: app.url,
    recordVideo: false,
    ...fields,
  });
}

async function runPlan({ id }, request: object) {
  const { api } = platform;
  const { taskId } = await api.post(`/plans/${id}/run`, request);
  const { status } = await api.verdict(taskId);
  await expect.poll(async () => (await api.get(`/plan-runs/${taskId}`)).finishedAt).toBeDefined();
  return status;
}

test("a plan runs on the job's own runner whatever its labels, and isn't repeated without it", async () => {
  const { api } = platform;
  const { id } = await planOf('labelled', { labels: { network: 'staging' } }, { steps: [never] });
  const job = startMatinee(['run', '--plan', id, '--local-runner', ...flags], { env });
  expect(await job.ended).toMatchObject({ code: 1, output: expect.stringContaining('1 failed') });
  const [{ taskId }] = (await api.get(`/plans/${id}/runs`)).runs;
  await expect(api.post(`/plan-runs/${taskId}/rerun-failed`)).rejects.toThrow(/that job again/);
});

test("a plan tests the environment that it is asked for, and not the plan's own deployment", async () => {
  const next = await serveApp();
  onTestFinished(() => next.close());
  await platform.api.put('/environments/next', { baseUrl: next.url, vars: { title: 'next' } });
  const steps = [{ type: 'goto', url: '/{{title}}-{{user}}' }];
  const plan = await planOf('live', { envVars: { title: 'live', user: 'ann' } }, { steps });
  expect(await runPlan(plan, { environment: 'next' })).toBe('passed');
  expect(next.visits('/next-ann')).toBe(1);
});

test("a plan's pass elsewhere, or with looser visual checks, announces no recovery", async () => {
  const { api } = platform;
  const plan = await planOf('main', { branch: 'main' }, { steps: [...visit('main').steps, never] });
  const channel = { name: 'Chat', kind: 'slack', url: `${app.url}/chat`, planIds: [plan.id] };
  const { id } = await api.post('/notifications/channels', channel);
  const messagesAfterPass = async (request: object) => {
    const passing = { branch: 'main', envVars: { title: '/hit/main' }, ...request };
    expect(await runPlan(plan, passing)).toBe('passed');
    return (await api.get(`/notifications/deliveries?channelId=${id}`)).deliveries;
  };
  expect(await runPlan(plan, {})).toBe('failed');
  expect(
    await messagesAfterPass({ baseUrl: app.url.replace('127.0.0.1', 'localhost') }),
  ).toHaveLength(1);
  expect(await messagesAfterPass({ visualThreshold: 1 })).toHaveLength(1);
  expect(await messagesAfterPass({})).toHaveLength(2);
});

test('the command waits through a restart of the server, and gives the verdict', async () => {
  using folder = scratchFolder({
    'a.test.json': { name: 'Restarted', steps: [waitAtGate('restart')] },
  });
  const { data, port } = platform;
  const command = startMatinee(['run', '.', ...flags], { cwd: folder.path, env });
  await expect.poll(() => app.visits('/gate/restart')).toBe(1);
  await platform.process.stop();
  await expect.poll(command.output).toContain('Waiting for it.');
  app.open('restart');
  platform = await startPlatform({ data, port });
  expect(await command.ended).toMatchObject({
    code: 0,
    output: expect.stringContaining('1 passed'),
  });
});
