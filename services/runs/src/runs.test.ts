import { describe, expect, test } from 'vitest';
import { pairPhone } from '../../companion/test/phone.ts';
import { soon, useRuns } from '../test/services.ts';

const { api, sql, finish, running } = await useRuns();

const steps = [{ type: 'goto', url: '/' }];

test("a deleted test can't be run", async () => {
  const { id } = await api.post('/ui-tests', { name: 'Doomed', steps });
  await api.delete(`/ui-tests/${id}`);
  expect((await api.call('POST', `/ui-tests/${id}/run`)).status).toBe(404);
});

test('a run is refused before it is queued when something that it needs is missing', async () => {
  const refusal = async (test_: object, settings = {}) => {
    const { id } = await api.post('/ui-tests', { name: 'Needy', steps, ...test_ });
    const { status, body } = await api.call('POST', `/ui-tests/${id}/run`, settings);
    return `${status} ${body.error}`;
  };
  await api.put('/secrets/PASSWORD', { value: 'a-long-password' });
  await api.put('/environments/staging', {});
  expect(await refusal({ vars: { user: 'a' }, steps: [{ type: 'type', value: '{{usr}}' }] })).toBe(
    '400 "Needy": steps[0]: unknown variable {{usr}}. Did you mean "user"?',
  );
  expect(await refusal({ steps: [{ type: 'type', value: '{{secret.PASWORD}}' }] })).toBe(
    '400 There is no secret named PASWORD. Did you mean "PASSWORD"?',
  );
  expect(await refusal({}, { environment: 'stagin' })).toContain('Did you mean "staging"?');
  expect(await refusal({}, { storageStateId: 'gone' })).toBe(
    '400 saved sign-in state "gone" not found or expired',
  );
  expect(await refusal({}, { networkRules: [{ urlPattern: '/(/', action: 'block' }] })).toMatch(
    /^400 networkRules\[0\]\.urlPattern/,
  );
  expect(
    await refusal({ steps: [{ type: 'upload', target: 'File', files: ['/etc/hostname'] }] }),
  ).toContain("can't read files by path");
  expect(await refusal({ rows: 'rows.csv' })).toContain("can't read files by path");

  const first = await api.post('/ui-tests', { name: 'First', steps });
  const second = await api.post('/ui-tests', {
    name: 'Second',
    steps: [{ type: 'use', test: first.id }],
  });
  await api.put(`/ui-tests/${first.id}`, {
    name: 'First',
    steps: [{ type: 'use', test: second.id }],
  });
  expect((await api.call('POST', `/ui-tests/${first.id}/run`)).body.error).toBe(
    'sub-flows use each other in a cycle: "First" → "Second" → "First"',
  );
  expect((await api.get('/runner-tasks')).runs).toEqual([]);
});

test('rows make a batch with the worst status, and variables come from the test, the environment, the row and the run', async () => {
  const rows = await api.post(
    '/ui-files?name=rows.csv',
    Buffer.from('\uFEFFc;d;title\r\nrow;row;right\r\nrow2;row2;wrong\r\n'),
  );
  const baseUrl = 'https://staging.example.com';
  await api.put('/environments/staging', { baseUrl, vars: { b: 'env', c: 'env', d: 'env' } });
  const taskId = await api.queue(
    { baseUrl: 'http://127.0.0.1:1', vars: { a: 'test', b: 'test' }, rows: rows.id, steps },
    { environment: 'staging', envVars: { d: 'run' } },
  );
  const given = [];
  const batch = await finish(taskId, (job) => {
    given.push(job.test);
    return job.test.vars.title === 'right' ? undefined : 'Wrong title';
  });
  expect(batch).toMatchObject({
    status: 'failed',
    counts: { passed: 1, failed: 1 },
    runs: [
      { row: 1, status: 'passed', environment: 'staging' },
      { row: 2, status: 'failed' },
    ],
  });
  expect(given).toMatchObject(
    ['row', 'row2'].map((c) => ({ baseUrl, vars: { a: 'test', b: 'env', c, d: 'run' } })),
  );
});

test('a retry is another try, each is kept, and a pass on one is marked flaky', async () => {
  const errors = ['Visit 1'];
  const result = await finish(await api.queue({ steps }, { retries: 2 }), () => errors.shift());
  expect(result).toMatchObject({
    status: 'passed',
    flaky: true,
    try: 2,
    tries: [
      { status: 'failed', attempts: 1 },
      { status: 'passed', attempts: 1 },
    ],
  });
  expect(await api.get(`/runner-tasks/${result.id}?try=1`)).toMatchObject({
    status: 'failed',
    error: 'Visit 1',
  });
});

test('the first tries of a batch may share a tab, and a retry or another batch may not', async () => {
  const batches: (string | undefined)[] = [];
  const failsFirst = ({ batch }) => (batches.push(batch) === 1 ? 'Once' : undefined);
  const rows = [{ item: 'Hat' }, { item: 'Cap' }];
  await finish(await api.queue({ steps, rows }, { retries: 1 }), failsFirst);
  await finish(await api.queue({ steps }), failsFirst);
  const [first, , , other] = batches;
  expect(batches.slice(0, 3).toSorted()).toEqual([first, first, undefined]);
  expect(other).toEqual(expect.any(String));
  expect(other).not.toBe(first);
});

describe('a paired phone', () => {
  const passed = { status: 'passed', durationMs: 5 };
  const failed = { status: 'failed', durationMs: 9, error: 'Nothing matches "Basket"' };
  const check = { type: 'assertVisible', target: 'Basket' };
  const newPhone = () =>
    pairPhone({ ...api, url: `http://127.0.0.1:${running.companion.httpPort}` }, 'Pixel');
  const save = async (name: string, fields = {}) =>
    (await api.post('/ui-tests', { name, platform: 'android', steps: [check], ...fields })).id;
  const start = (phone, request: object) => api.post(`/companion/live/${phone.id}/run`, request);
  const runPlan = async (name: string, fields: object) =>
    (await api.post(`/plans/${(await api.post('/plans', { name, ...fields })).id}/run`, {})).taskId;
  const reaches = (id: string, status: string) =>
    expect
      .poll(async () => (await api.call('GET', `/runner-tasks/${id}`)).body.status, soon)
      .toBe(status);

  test('has its scenario listed and reported as any run, without what was typed', async () => {
    const phone = await newPhone();
    const scenario = {
      name: 'Typed',
      vars: { a: 'hush-1' },
      steps: [
        { type: 'fill', target: 'Password', value: 'hush-2 {{a}} {{b}}' },
        { type: 'back', disabled: true },
        check,
        { type: 'home' },
      ],
    };
    const { id } = await start(phone, { scenario, envVars: { b: 'hush-3' } });
    await reaches(id, 'queued');
    const job = await phone.take('run');
    await reaches(id, 'running');
    const skipped = { status: 'skipped', durationMs: 0 };
    await phone.finish(job, { steps: [passed, skipped, failed, skipped] });

    const run = await api.verdict(id);
    expect(run).toMatchObject({
      status: 'failed',
      engine: 'phone',
      createdBy: 'Admin',
      blocks: true,
      tries: [{ runner: 'Pixel' }],
    });
    expect(run.resultData.extras.steps).toMatchObject([
      passed,
      { status: 'skipped', skipReason: 'It is disabled' },
      { ...failed, title: 'Expect visible "Basket"' },
      { status: 'skipped' },
    ]);
    expect((await api.get('/runner-tasks?engine=phone&search=Typed')).runs).toMatchObject([{ id }]);
    expect(await api.get(`/runner-tasks/${id}/report?format=json`)).toMatchObject([
      { id, status: 'failed' },
    ]);
    const stored = await sql(
      'SELECT document, settings, result, outline FROM runs.scripts, runs.batches, companion.jobs',
    );
    expect(JSON.stringify([run, stored])).not.toContain('hush');
    await expect(api.post(`/runner-tasks/${id}/again`, {})).rejects.toThrow('values_not_kept');
  });

  test('runs a saved test again, and is told when that is cancelled', async () => {
    const [phone, uiTestId] = [await newPhone(), await save('Again')];
    const { id } = await start(phone, { uiTestId });
    await phone.finish(await phone.take('run'), { steps: [passed] });
    await reaches(id, 'passed');
    expect(await api.verdict(id)).toMatchObject({ uiTestId, version: 1 });

    const { taskId } = await api.post(`/runner-tasks/${id}/again`, {});
    const job = await phone.take('run');
    await reaches(taskId, 'running');
    await api.post(`/runner-tasks/${taskId}/cancel`);
    expect((await phone.take('control')).command).toEqual({ type: 'cancel', jobId: job.id });
    await reaches(taskId, 'cancelled');
    expect(await api.get(`/companion/runs/${job.id}`)).toMatchObject({
      status: 'cancelled',
      runId: taskId,
    });
  });

  test("runs a plan's Android tests, with their rows and retries, and they decide its outcome", async () => {
    const phone = await newPhone();
    const ids = [
      await save('A rows', {
        rows: [{ item: 'Hat' }, { item: 'Cap' }],
        steps: [{ ...check, target: '{{item}}' }],
      }),
      await save('B allowed', { steps: [{ ...check, allowFail: true }] }),
      await save('C unfit', { steps: [{ ...check, type: 'assertText', value: 'a', not: true }] }),
      await save('D web', { platform: 'web', steps }),
    ];
    const answers = { Hat: [failed, passed], Cap: [passed], Basket: [failed, failed] };
    void phone.serve('run', ({ steps: [{ target }] }) => ({
      steps: [answers[target.any].shift()],
    }));
    const settings = {
      phoneId: phone.id,
      retries: 1,
      failOnWarnings: true,
      baseUrl: 'https://example.com',
    };
    const batch = await finish(await runPlan('Mixed', { tests: { ids }, ...settings }));
    expect(batch.runs).toMatchObject([
      { engine: 'phone', row: 1, status: 'passed', flaky: true },
      { engine: 'phone', row: 2, status: 'passed', flaky: false },
      { status: 'failed', warningCount: 1 },
      { status: 'broken', error: expect.stringContaining('steps[0].not') },
      { engine: 'chromium', status: 'passed' },
    ]);
    expect(await api.get(`/plan-runs/${batch.id}`)).toMatchObject({ blocks: true });
    expect(await sql(`SELECT FROM grid.jobs WHERE engine = 'phone'`)).toEqual([]);
    await phone.post('/goodbye');
  });

  test("breaks a plan's test by leaving, and by being away", async () => {
    const phone = await newPhone();
    const taskId = await runPlan('Left', {
      tests: { ids: [await save('Left')] },
      phoneId: phone.id,
    });
    await phone.take('run');
    await phone.post('/goodbye');
    expect((await finish(taskId)).runs).toMatchObject([
      { status: 'broken', error: 'The phone disconnected' },
    ]);
    const again = await finish((await api.post(`/plan-runs/${taskId}/rerun-failed`)).taskId);
    expect(again).toMatchObject({
      blocks: true,
      runs: [{ status: 'broken', error: 'The phone is not connected' }],
    });
  });
});
